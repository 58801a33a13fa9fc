//go:build !js

package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"carryover/core"
	"carryover/core/view"
)

type compareCommand struct {
	JSON     bool     `name:"json" help:"Print JSON in place of the Markdown report."`
	Strategy []string `sep:"none" placeholder:"ID|FILE" help:"${compare_strategy}"`
	Window   positive `placeholder:"N" help:"The context window, such as 200000 or 200k. Default: each file's own, or its model's."`
	maxOutputFlag
	Set   []string `sep:"none" placeholder:"KEY=VALUE" help:"${compare_set}"`
	Sweep []string `sep:"none" placeholder:"KEY=A,B,…" help:"Also replay at each of these values of one parameter, or of window."`
	Price []string `sep:"none" placeholder:"KEY=VALUE" help:"${price}"`
	Quote bool     `help:"Quote what was lost. Without this, the output holds no transcript text."`
	configFlags
	Files []string `arg:"" name:"file" help:"Transcripts, folders of them, or - for standard input. The figures of several are added up."`
}

var compareHelp = kong.Vars{
	"compare_strategy": "One of ${strategies}, recorded or none, or a strategy file; ID:PRESET names a preset. May be repeated. " +
		"Default: all but repair.",
	"compare_set": "Change a parameter, or the preset, of every strategy that has it; may be repeated.",
	"price":       "Dollars for a million tokens of input, cache_read, cache_write or output, or the cache_minutes; may be repeated.",
}

func (*compareCommand) Help() string {
	return view.HeldFixed + `

Examples:

  carryover compare session.jsonl > report.md
  carryover compare ~/.claude/projects
  carryover compare --strategy codex:remote --strategy recorded --json rollout.jsonl
  carryover compare --strategy claude-code --sweep trigger_percent=50,70,90 *.jsonl
  carryover compare --price input=3 --price output=15 messages.json`
}

func (c *compareCommand) Run(term *terminal) error {
	queries, err := c.queries(term)
	if err != nil {
		return err
	}
	comparison, err := compareAll(term, c.Files, queries)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(term, comparison)
	}
	return term.print(string(core.Report(comparison).Data))
}

// queries lists what each file is asked: every strategy, then every value of the sweep.
func (c *compareCommand) queries(term *terminal) ([]view.ReplayQuery, error) {
	choices, err := c.choices(term)
	if err != nil {
		return nil, err
	}
	cut := view.Cut{Window: int(c.Window), MaxOutput: int(c.MaxOutput)}
	base := view.ReplayQuery{Cut: cut, Prices: map[string]string{}, Quote: c.Quote}
	for _, price := range c.Price {
		key, value, err := cutSetting("--price", price)
		if err != nil {
			return nil, err
		}
		base.Prices[key] = value
	}
	var queries []view.ReplayQuery
	for _, choice := range choices {
		base.Choice = choice.Choice
		queries = append(queries, base)
	}
	swept, err := c.sweep(base, choices)
	return append(queries, swept...), err
}

// sweep lists a query for each value of --sweep and for the current one, under each strategy that has its key.
func (c *compareCommand) sweep(base view.ReplayQuery, choices []describedChoice) (queries []view.ReplayQuery, err error) {
	switch {
	case len(c.Sweep) == 0:
		return nil, nil
	case len(c.Sweep) > 1:
		return nil, errors.New("--sweep varies one parameter: give it once, and fix the others with --set")
	}
	key, list, err := cutSetting("--sweep", c.Sweep[0])
	if err != nil {
		return nil, err
	}
	base.Quote = false
	for _, choice := range choices {
		parameter, has := findParameter(choice.strategy, key)
		if key == view.WindowKey && choice.strategy.ID != "" {
			parameter, has = view.WindowParameter, true
		}
		if !has {
			continue
		}
		values, err := parameter.ParseSweep(list)
		if err != nil {
			return nil, fmt.Errorf("--sweep, for %s: %w", choice.strategy.ID, err)
		}
		for _, value := range append(values, "") {
			base.Choice, base.Sweep = choice.Choice, view.Setting{Key: parameter.Key, Value: value}
			queries = append(queries, base)
		}
	}
	if len(queries) == 0 {
		return nil, noSuchKey(choices, key)
	}
	return queries, nil
}

// describedChoice is a choice with its strategy's description, which is empty for a baseline.
type describedChoice struct {
	view.Choice
	strategy view.Strategy
}

// set applies a setting, if the strategy has its key or its preset.
func (c *describedChoice) set(key, value string) bool {
	if parameter, has := findParameter(c.strategy, key); has {
		c.Set[parameter.Key] = value
		return true
	}
	if key == "preset" && slices.ContainsFunc(c.strategy.Presets, func(p view.Preset) bool { return strings.EqualFold(p.ID, value) }) {
		c.Preset = value
		return true
	}
	return false
}

func (c *compareCommand) choices(term *terminal) ([]describedChoice, error) {
	names := c.Strategy
	if len(names) == 0 {
		names = slices.DeleteFunc(strategyIDs(), func(id string) bool { return id == view.RepairStrategy })
	}
	choices := make([]describedChoice, len(names))
	for i, name := range names {
		var err error
		if choices[i], err = describeNamed(term, name); err != nil {
			return nil, err
		}
	}
	if err := c.configure(term, choices); err != nil {
		return nil, err
	}
	for _, setting := range c.Set {
		key, value, err := cutSetting("--set", setting)
		if err != nil {
			return nil, err
		}
		used := false
		for i := range choices {
			used = choices[i].set(key, value) || used
		}
		if !used && key == "preset" {
			return nil, fmt.Errorf("none of these strategies has the preset %q: \"carryover strategies\" lists them", value)
		} else if !used {
			return nil, noSuchKey(choices, key)
		}
	}
	return choices, nil
}

// configure gives the config files to every strategy that reads them.
func (c *compareCommand) configure(term *terminal, choices []describedChoice) error {
	configs, err := c.configs(term)
	unused := len(configs) > 0
	for i := 0; i < len(choices) && len(configs) > 0 && err == nil; i++ {
		if choices[i].strategy.ConfigFile != "" {
			choices[i].Configs, unused = configs, false
			_, err = term.describe(choices[i].Choice)
		}
	}
	if err == nil && unused {
		return errors.New("none of these strategies reads a config file: add --strategy " + configStrategy)
	}
	return err
}

func describeNamed(term *terminal, name string) (describedChoice, error) {
	choice, err := term.strategyNamed(name)
	c := describedChoice{Choice: choice}
	switch id := choice.Strategy; {
	case err != nil:
	case choice.File == "" && !slices.Contains(strategyIDs(), id):
		err = fmt.Errorf("unknown strategy %q: choose one of %s", name, strings.Join(strategyIDs(), ", "))
	case id != view.RecordedBaseline && id != view.NoneBaseline:
		c.strategy, err = term.describe(choice)
	case choice.Preset != "":
		err = fmt.Errorf("the baseline %s has no presets", id)
	}
	return c, err
}

func noSuchKey(choices []describedChoice, key string) error {
	var keys []string
	for _, choice := range choices {
		for _, parameter := range parametersOf(choice.strategy) {
			keys = append(keys, parameter.Key)
		}
	}
	if len(keys) == 0 {
		return errors.New("the baselines have no parameters: add a strategy")
	}
	slices.Sort(keys)
	return fmt.Errorf("none of these strategies has the parameter %q: choose one of %s", key, strings.Join(slices.Compact(keys), ", "))
}

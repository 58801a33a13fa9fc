//go:build !js

package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"carryover/core"
	"carryover/core/view"
)

const pluginStrategy = "oh-my-opencode"

type configFlags struct {
	Config []string `sep:"none" placeholder:"FILE" help:"An oh-my-opencode.json; may be repeated. One in .opencode/ wins over one in ~/.config/opencode/, and otherwise the later."`
}

// configuredStrategy is the strategy that --config implies, if it was given.
func (f configFlags) configuredStrategy() string {
	if len(f.Config) > 0 {
		return pluginStrategy
	}
	return ""
}

// configs reads the files, the one that wins last.
func (f configFlags) configs(term *terminal) ([]view.Config, error) {
	ranks := map[string]int{"opencode": -1, ".opencode": 1}
	rank := func(path string) int {
		absolute, _ := filepath.Abs(path) // without a working directory, the path tells nothing
		return ranks[filepath.Base(filepath.Dir(absolute))]
	}
	var configs []view.Config
	for _, path := range slices.SortedStableFunc(slices.Values(f.Config), func(a, b string) int { return rank(a) - rank(b) }) {
		text, err := term.readText(path)
		if err != nil {
			return nil, err
		}
		configs = append(configs, view.Config{Name: path, Text: text})
	}
	return configs, nil
}

// isStrategyFile tells the FILE of --strategy from an ID, which wins over a file of its name.
func isStrategyFile(name string) bool {
	if slices.Contains(replayable(), strings.ToLower(name)) {
		return false
	}
	_, err := os.Stat(name)
	return err == nil || name == "-" || strings.ContainsAny(name, `/\`) || strings.HasPrefix(strings.ToLower(filepath.Ext(name)), ".json")
}

// strategyNamed makes a choice of an ID, an ID:PRESET or a strategy file.
func (t *terminal) strategyNamed(name string) (choice view.Choice, err error) {
	choice = view.Choice{Strategy: name, Set: map[string]string{}}
	if !isStrategyFile(name) {
		choice.Strategy, choice.Preset, _ = strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":")
		return choice, nil
	}
	if choice.File, err = t.readText(name); err == nil && choice.File == "" {
		err = fmt.Errorf("the strategy file %s is empty", name)
	}
	return choice, err
}

// describe checks a choice, and passes on the remarks on its files.
func (t *terminal) describe(choice view.Choice) (view.Strategy, error) {
	strategy, err := core.Describe(choice)
	t.warn(strategy.Notes...)
	return strategy, err
}

// cutSetting splits a flag's KEY=VALUE. The key is spelled as the strategies spell theirs.
func cutSetting(flag, setting string) (key, value string, err error) {
	key, value, found := strings.Cut(setting, "=")
	if !found {
		return "", "", fmt.Errorf("%s takes KEY=VALUE, not %q", flag, setting)
	}
	return view.PlainKey(strings.ToLower(key)), strings.TrimSpace(value), nil
}

// readChoice reads the flags that say which strategy runs, and how.
func (f configFlags) readChoice(term *terminal, strategy, preset string, settings []string) (view.Choice, error) {
	choice, err := term.strategyNamed(strategy)
	if err != nil {
		return choice, err
	}
	choice.Preset = cmp.Or(preset, choice.Preset)
	for _, setting := range settings {
		switch key, value, err := cutSetting("--set", setting); {
		case err != nil:
			return choice, err
		case key == "preset":
			choice.Preset = value
		default:
			choice.Set[key] = value
		}
	}
	choice.Configs, err = f.configs(term)
	return choice, err
}

type saveStrategyCommand struct {
	Strategy string   `placeholder:"ID|FILE" help:"One of ${strategies}, or a strategy file. Default: claude-code, or oh-my-opencode with --config."`
	Preset   string   `placeholder:"ID" help:"A version or mode of the strategy; the first is the default."`
	Set      []string `sep:"none" placeholder:"KEY=VALUE" help:"Change a parameter; may be repeated."`
	Template string   `placeholder:"ID" help:"A summary template, in place of the strategy's own."`
	configFlags
}

func (*saveStrategyCommand) Help() string {
	return `Example:

  carryover save-strategy --strategy codex --set trigger_percent=70 > mine.json
  carryover compare --strategy codex --strategy mine.json session.jsonl`
}

func (c *saveStrategyCommand) Run(term *terminal) error {
	choice, err := c.readChoice(term, cmp.Or(c.Strategy, c.configuredStrategy(), "claude-code"), c.Preset, c.Set)
	if err != nil {
		return err
	}
	choice.Template = c.Template
	return term.save(core.SaveStrategy(choice))
}

type saveConfigCommand struct {
	Set []string `sep:"none" placeholder:"KEY=VALUE" help:"Change an option, or switch a hook on or off; may be repeated."`
	configFlags
}

func (*saveConfigCommand) Help() string {
	return `Without --config, it prints a new file. Do not redirect it onto the file that it reads.

Example:

  carryover save-config --config .opencode/oh-my-opencode.json --set preemptive_compaction_threshold=0.8 > new.json`
}

func (c *saveConfigCommand) Run(term *terminal) error {
	choice, err := c.readChoice(term, pluginStrategy, "", c.Set)
	if err != nil {
		return err
	}
	return term.save(core.SaveConfig(choice))
}

func (t *terminal) save(file view.File, err error) error {
	if err != nil {
		return err
	}
	t.warn(file.Warnings...)
	return t.printFile(file.Data)
}

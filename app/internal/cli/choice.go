//go:build !js

package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"carryover/core"
	"carryover/core/view"
)

// The strategies that run where none is named.
const (
	defaultStrategy = "claude-code"
	configStrategy  = "oh-my-opencode" // with --config
	budgetStrategy  = "carryover"      // with --budget, --pin or --drop
)

type configFlags struct {
	Config []string `sep:"none" placeholder:"FILE" help:"${config}"`
}

var configHelp = kong.Vars{
	"config": "An oh-my-opencode.json; may be repeated. One in .opencode/ wins over one in ~/.config/opencode/, and otherwise the later.",
}

// configuredStrategy is the strategy that --config implies, if it was given.
func (f configFlags) configuredStrategy() string {
	if len(f.Config) > 0 {
		return configStrategy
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
		text, err := term.files.Text(path)
		if err != nil {
			return nil, err
		}
		configs = append(configs, view.Config{Name: path, Text: text})
	}
	return configs, nil
}

// strategyIDs lists the strategies, and then the baselines of a replay.
func strategyIDs() []string {
	var ids []string
	for _, strategy := range core.Catalog().Strategies {
		ids = append(ids, strategy.ID)
	}
	return append(ids, view.RecordedBaseline, view.NoneBaseline)
}

// isStrategyFile tells the FILE of --strategy from an ID, which wins over a file of its name.
func isStrategyFile(name string) bool {
	if slices.Contains(strategyIDs(), strings.ToLower(name)) {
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
	if choice.File, err = t.files.Text(name); err == nil && choice.File == "" {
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

// parametersOf lists a strategy's parameters, which are the same in every preset. A baseline has none.
func parametersOf(strategy view.Strategy) []view.Parameter {
	if len(strategy.Presets) == 0 {
		return nil
	}
	return strategy.Presets[0].Parameters
}

func findParameter(strategy view.Strategy, key string) (view.Parameter, bool) {
	for _, parameter := range parametersOf(strategy) {
		if strings.EqualFold(parameter.Key, key) {
			return parameter, true
		}
	}
	return view.Parameter{}, false
}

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

// The strategies that run where none is named.
const (
	defaultStrategy = "claude-code"
	configStrategy  = "oh-my-opencode" // with --config
	budgetStrategy  = "carryover"      // with --budget, --pin or --drop
)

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

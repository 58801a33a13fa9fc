package state

import (
	"slices"
	"strconv"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// StrategyFile is the name of the file that defines a column's strategy, if one does.
const StrategyFile = "strategy file"

// ConfigPlaces are where a plugin looks for its config file. The later wins.
var ConfigPlaces = []struct{ Name, Path string }{{"user-wide", "~/.omo/omo.jsonc"}, {"project", ".omo/omo.jsonc"}}

// ToggleSettings opens or closes the settings. It leaves the summariser's pane, so that the worker stops sizing its request.
func (c *Column) ToggleSettings() { c.Editing, c.Summariser = !c.Editing, false }

// ShowSettings opens the summariser's pane, or else the parameters'.
func (c *Column) ShowSettings(summariser bool) {
	c.Editing, c.Summariser = true, summariser
	c.app.Screen.Refresh()
}

// running is the choice as it runs. Beside a real compaction, or in a replay's context, the file's version chooses its agent's preset.
func (c *Column) running() view.Choice {
	if a := c.app; a.Columns.Recorded != nil || a.Cut.Replayed {
		return a.Transcript.Overview.Nearest.For(c.Choice)
	}
	return c.Choice
}

// Preset is the one that runs.
func (c *Column) Preset() view.Preset { return c.Strategy.Preset(c.running().Preset) }

// SetPreset chooses a preset, and drops the user's edits.
func (c *Column) SetPreset(id string) {
	c.Choice.Preset, c.Choice.Set, c.Mistakes = id, map[string]string{}, map[string]Mistake{}
	c.app.Screen.Refresh()
}

// SetParameter takes a value as the user typed it. An empty one, or the default, is no edit.
func (c *Column) SetParameter(parameter view.Parameter, text string) {
	delete(c.Mistakes, parameter.Key)
	switch value, err := parameter.Parse(text); {
	case strings.TrimSpace(text) == "" || err == nil && value == parameter.Default:
		delete(c.Choice.Set, parameter.Key)
	case err != nil:
		c.Mistakes[parameter.Key] = Mistake{text, err.Error()}
	default:
		c.Choice.Set[parameter.Key] = text
	}
	c.app.Screen.Refresh()
}

// HasBudget is true of Carryover's own strategy, and of a file with its steps.
func (c *Column) HasBudget() bool { return c.budgetParameter() != nil }

// Budget is the one that the user or the strategy's file has set, or 0.
func (c *Column) Budget() int {
	if tokens, set := view.ParseNumber(c.Choice.Set[view.BudgetKey]); set {
		return tokens
	}
	return int(c.budgetParameter().Default)
}

func (c *Column) budgetParameter() *view.Parameter {
	if len(c.Strategy.Presets) == 0 {
		return nil
	}
	parameters := c.Preset().Parameters
	if at := slices.IndexFunc(parameters, func(p view.Parameter) bool { return p.Key == view.BudgetKey }); at >= 0 {
		return &parameters[at]
	}
	return nil
}

// SetBudget bounds the state of a strategy that has a budget.
func (c *Column) SetBudget(tokens int) {
	c.Choice.Set[view.BudgetKey] = strconv.Itoa(tokens)
	delete(c.Mistakes, view.BudgetKey)
	c.app.Screen.Refresh()
}

// FileText is the text in use of the StrategyFile, or of the config file in one of ConfigPlaces.
func (c *Column) FileText(name string) string {
	if name == StrategyFile {
		return c.Choice.File
	}
	return configText(c.Choice, name)
}

// SetFile takes such a file's text, once the worker has found that it runs.
// A text that is refused is kept with its mistake, and the column keeps its last settings.
func (c *Column) SetFile(name, text string) {
	if name == StrategyFile && text == "" {
		c.Mistakes[name] = Mistake{text, "It is empty."}
		return
	}
	adopt := func(strategy view.Strategy) {
		delete(c.Mistakes, name)
		c.Choice = withFile(c.Choice, name, text) // again, as other settings may have changed meanwhile
		c.adopt(strategy, name)
	}
	c.app.Columns.check(withFile(c.Choice, name, text), adopt, func(problem string) {
		c.Mistakes[name] = Mistake{text, Sentence(strings.TrimPrefix(problem, name+": "))}
	})
}

// AddFile adds a column whose strategy a file defines.
func (cs *Columns) AddFile(name, text string) {
	refuse := func(problem string) { cs.app.Alert.Text = "Could not load " + name + ". " + Sentence(problem) }
	if text == "" {
		refuse("it is empty")
		return
	}
	cs.check(view.Choice{File: text}, func(strategy view.Strategy) {
		c := cs.add(strategy)
		c.Choice.File, c.Choice.Strategy = text, ""
		cs.app.Alert.Dismiss()
		c.adopt(strategy, StrategyFile)
	}, refuse)
}

// PickFile lets the user choose a strategy file for AddFile.
func (cs *Columns) PickFile() { cs.app.browser.PickText(cs.AddFile) }

// SaveStrategy downloads the column's settings as a strategy file.
func (c *Column) SaveStrategy() { Fetch(c.app, protocol.AskStrategyFile, c.running(), c.saveSettings) }

// SaveConfig downloads them as its agent's config file.
func (c *Column) SaveConfig() { Fetch(c.app, protocol.AskConfigFile, c.Choice, c.saveSettings) }

func (c *Column) saveSettings(file view.File, content Blob) {
	c.SavedNotes = file.Warnings
	c.app.Save(file, content)
}

// check asks the worker whether a choice runs.
func (cs *Columns) check(choice view.Choice, runs func(view.Strategy), refused func(problem string)) {
	Ask(cs.app, protocol.AskStrategy, protocol.ChoiceAt{Cut: cs.app.Cut.Cut, Choice: choice}, func(reply Reply[view.Strategy]) {
		if reply.Error != "" {
			refused(strings.TrimPrefix(reply.Error, "the "+StrategyFile+": "))
			return
		}
		runs(reply.Answer)
	})
}

// adopt takes a strategy as a file has just changed it. What that file sets replaces the user's edits.
func (c *Column) adopt(strategy view.Strategy, file string) {
	c.Strategy, c.SavedNotes = strategy, nil
	if file == StrategyFile {
		c.Choice.Template, c.Choice.TemplateText = strategy.Template, strategy.TemplateText
	}
	for _, p := range strategy.Presets[0].Parameters {
		if p.Source == file {
			delete(c.Choice.Set, p.Key)
		}
	}
	c.app.Pins.share()
	c.app.Screen.Refresh()
}

func configText(choice view.Choice, name string) string {
	if at := slices.IndexFunc(choice.Configs, func(config view.Config) bool { return config.Name == name }); at >= 0 {
		return choice.Configs[at].Text
	}
	return ""
}

func withFile(choice view.Choice, name, text string) view.Choice {
	if name == StrategyFile {
		choice.File, choice.Strategy, choice.Set, choice.Template, choice.TemplateText = text, "", map[string]string{}, "", ""
		return choice
	}
	var configs []view.Config
	for _, place := range ConfigPlaces {
		config := view.Config{Name: place.Name, Text: configText(choice, place.Name)}
		if place.Name == name {
			config.Text = text
		}
		if strings.TrimSpace(config.Text) != "" {
			configs = append(configs, config)
		}
	}
	choice.Configs = configs
	return choice
}

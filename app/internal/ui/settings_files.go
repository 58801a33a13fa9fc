package ui

import (
	"maps"
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// configPlaces are where the plugin looks for its file. The later wins.
var configPlaces = []struct{ name, folder string }{{"user-wide", "~/.config/opencode/"}, {"project", ".opencode/"}}

const strategyFile = "strategy file"

// files is the part of a column's settings that reads the user's own files.
func (p part) files() app.UI {
	c := p.c
	var boxes []app.UI
	if c.Choice.File != "" {
		boxes = append(boxes, p.fileBox(strategyFile, "Edit it here, or drop a newer one", c.Choice.File, func(choice *view.Choice, text string) {
			choice.File, choice.Strategy, choice.Set, choice.Template, choice.TemplateText = text, "", map[string]string{}, "", ""
		}).Class("tall"))
	}
	for _, place := range configPlaces {
		if c.strategy.ConfigFile != "" {
			boxes = append(boxes, p.fileBox(place.name, "Paste or drop "+place.folder+c.strategy.ConfigFile, configText(c.Choice, place.name), func(choice *view.Choice, text string) {
				choice.Configs = withConfig(*choice, place.name, text)
			}))
		}
	}
	notes := c.strategy.Notes
	if c.savedNotes != nil {
		notes = c.savedNotes
	}
	save := func(kind protocol.Saved, label string) app.HTMLButton {
		return button("link", p.scope(string(kind)), func() { p.d.saveSettings(c, kind) }).Text(label)
	}
	return app.Div().Class("files").Body(
		app.Div().Body(boxes...),
		app.P().Class("saves").Body(
			save(protocol.ConfigFile, "Download "+c.strategy.ConfigFile).Hidden(c.strategy.ConfigFile == ""),
			save(protocol.StrategyFile, "Save as a strategy file"),
		),
		app.Div().Class("remarks").Role("status").Body(list(notes)),
	)
}

func configText(choice view.Choice, name string) string {
	if at := slices.IndexFunc(choice.Configs, func(config view.Config) bool { return config.Name == name }); at >= 0 {
		return choice.Configs[at].Text
	}
	return ""
}

func withConfig(choice view.Choice, name, text string) []view.Config {
	var configs []view.Config
	for _, place := range configPlaces {
		config := view.Config{Name: place.name, Text: configText(choice, place.name)}
		if place.name == name {
			config.Text = text
		}
		if strings.TrimSpace(config.Text) != "" {
			configs = append(configs, config)
		}
	}
	return configs
}

// fileBox takes a file's text by paste, drop or picker. A text that is refused stays
// in the box with its mistake, and the column keeps its last settings.
func (p part) fileBox(name, hint, text string, put func(*view.Choice, string)) app.HTMLDiv {
	d, c, id := p.d, p.c, p.scope("file/"+strings.ReplaceAll(name, " ", "-"))
	wrong, isWrong := c.mistakes[name]
	if isWrong {
		text = wrong.text
	}
	take := func(text string) {
		if name == strategyFile && text == "" {
			c.mistakes[name] = mistake{text, "It is empty."}
			return
		}
		choice := c.Choice
		put(&choice, text)
		d.check(choice, func(strategy *view.Strategy, problem string) {
			if delete(c.mistakes, name); strategy == nil {
				c.mistakes[name] = mistake{text, sentence(strings.TrimPrefix(problem, name+": "))}
				return
			}
			put(&c.Choice, text) // again, as other settings may have changed meanwhile
			c.adopt(*strategy, name)
			d.refresh()
		})
	}
	label := sentence(name)
	label = strings.TrimSuffix(label, ".") + when(name != strategyFile, " config")
	return app.Div().Class("file-box", when(text != "", "filled")).Body(
		app.Label().For(id).Text(label),
		button("link", id, func() { take("") }).Aria("label", "Clear the "+strings.ToLower(label)).Hidden(text == "" || name == strategyFile).Text("Clear"),
		app.Button().Type("button").Class("link").DataSet("fills", id).Aria("label", "Choose the "+strings.ToLower(label)).Text("Choose…"),
		app.Textarea().ID(id).DataSet("takes-file", "true").Attr("spellcheck", "false").Attr("wrap", "off").Placeholder(hint).
			Aria("invalid", isWrong).Attr("value", text).OnChange(func(ctx app.Context, _ app.Event) { take(valueOf(ctx)) }, app.EventScope(id)),
		app.Span().Class("mistake").Role("alert").Hidden(!isWrong).Text(wrong.problem),
	)
}

// check asks the worker whether a choice runs. The strategy is nil if it does not.
func (d *desk) check(choice view.Choice, done func(strategy *view.Strategy, problem string)) {
	d.ask(coreWorker, protocol.Request{Settings: &protocol.Settings{Cut: d.cut, Choice: choice}}, app.Null(), func(a answer) {
		if a.Error != "" {
			a.Strategy = nil
		}
		done(a.Strategy, strings.TrimPrefix(a.Error, "the "+strategyFile+": "))
	})
}

// adopt takes a strategy as a file has just changed it. What that file sets replaces the user's edits.
func (c *columnState) adopt(strategy view.Strategy, file string) {
	c.strategy, c.savedNotes = strategy, nil
	if file == strategyFile {
		c.Choice.Template, c.Choice.TemplateText = strategy.Template, strategy.TemplateText
	}
	maps.DeleteFunc(c.Choice.Set, func(key, _ string) bool {
		return slices.ContainsFunc(strategy.Presets[0].Parameters, func(p view.Parameter) bool { return p.Key == key && p.Source == file })
	})
}

func (d *desk) saveSettings(c *columnState, kind protocol.Saved) {
	d.ask(coreWorker, protocol.Request{Settings: &protocol.Settings{Choice: c.Choice, Save: kind}}, app.Null(), func(a answer) {
		if a.Error != "" {
			d.problem = sentence(a.Error)
			return
		}
		c.savedNotes = a.Export.Warnings
		bridge().Call("save", a.bytes, a.Export.Name, a.Export.Type)
	})
}

// loadStrategy is the entry of the "Add strategy" menu that makes a column of a file.
func (d *desk) loadStrategy() app.UI {
	return button("option load", "load", func() {
		var picked app.Func
		picked = d.callback(func(args []app.Value) {
			picked.Release()
			d.addFileColumn(args[0].String(), args[1].String())
		})
		bridge().Call("pickText", picked)
	}).DataSet("closes", "true").Body(app.Strong().Text("From a strategy file…"), span("about", "Save one under any column’s ⚙, and edit its trigger, steps and parameters."))
}

func (d *desk) addFileColumn(name, text string) {
	refuse := func(problem string) { d.problem = "Could not load " + name + ". " + sentence(problem) }
	if text == "" {
		refuse("it is empty")
		return
	}
	d.check(view.Choice{File: text}, func(strategy *view.Strategy, problem string) {
		if strategy == nil {
			refuse(problem)
			return
		}
		d.addColumn(*strategy, strategy.Presets[0].ID)
		c := d.columns[len(d.columns)-1]
		c.Choice.File, c.Choice.Strategy, d.problem = text, "", ""
		c.adopt(*strategy, strategyFile)
		d.refresh()
	})
}

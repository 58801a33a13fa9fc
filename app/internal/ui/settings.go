package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
)

// settings is the form under a column's ⚙, made from the strategy's own definition.
func (p part) settings() app.UI {
	d, c := p.d, p.c
	if !c.editing {
		return app.Div().Hidden(true)
	}
	if c.Summariser {
		return app.Div().Class("settings").Body(p.settingsTabs(), p.summariserSettings())
	}
	preset := c.strategy.Presets[slices.IndexFunc(c.strategy.Presets, func(preset view.Preset) bool { return preset.ID == c.Choice.Preset })]
	choose := func(id string) {
		c.Choice.Preset, c.Choice.Set, c.mistakes = id, map[string]string{}, map[string]mistake{}
		d.refresh()
	}
	return app.Div().Class("settings").Body(
		p.settingsTabs(),
		app.Div().Class("presets").Body(
			app.Div().Class("joined").Role("group").Aria("label", "Preset").Body(each(c.strategy.Presets, func(_ int, option view.Preset) app.UI {
				return button("button", p.scope(option.ID), func() { choose(option.ID) }).Aria("pressed", option.ID == preset.ID).Text(option.ID)
			})...),
			button("button", p.scope("reset"), func() { choose(c.Choice.Preset) }).Hidden(len(c.Choice.Set)+len(c.mistakes) == 0).Text("Reset"),
		),
		app.P().Class("about").Text(preset.About),
		p.files(),
		app.Div().Body(each(preset.Parameters, func(_ int, parameter view.Parameter) app.UI { return p.field(parameter) })...),
	)
}

func (p part) field(parameter view.Parameter) app.UI {
	c, key := p.c, parameter.Key
	value, edited := parameter.Default, false
	if text, found := c.Choice.Set[key]; found {
		value, _ = parameter.Parse(text) // only what parses is ever set
		edited = true
	}
	set := func(text string) {
		delete(c.mistakes, key)
		switch value, err := parameter.Parse(text); {
		case strings.TrimSpace(text) == "" || err == nil && value == parameter.Default:
			delete(c.Choice.Set, key)
		case err != nil:
			c.mistakes[key] = mistake{text, err.Error()}
		default:
			c.Choice.Set[key] = text
		}
		p.d.refresh()
	}

	wrong, isWrong := c.mistakes[key]
	shown := parameter.Text(value)
	if isWrong {
		shown = wrong.text
	}
	id, scope := p.scope(key), p.scope(c.Choice.Preset+"/"+key+"/"+parameter.Text(parameter.Default)+"/"+shown)
	input := app.Input().ID(id).Type("text").Value(shown).Aria("invalid", isWrong).OnChange(func(ctx app.Context, _ app.Event) {
		set(valueOf(ctx))
		ctx.JSSrc().Set("value", shown) // until the next render replaces it
	}, app.EventScope(scope))
	if parameter.Switch {
		input = app.Input().ID(id).Type("checkbox").Checked(value != 0).OnChange(func(ctx app.Context, _ app.Event) {
			set(strconv.FormatBool(ctx.JSSrc().Get("checked").Bool()))
		}, app.EventScope(scope))
	}
	return app.Div().Class("parameter", when(edited, "edited")).Body(
		app.Label().For(id).Text(key), span("source", parameter.Source), input,
		span("about", parameter.About), app.Span().Class("mistake").Role("alert").Hidden(!isWrong).Text(wrong.problem),
	)
}

// Package settings is the forms under a column's ⚙: its parameters, its files and its summariser.
package settings

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// form is what the pieces of one column's settings are drawn from.
type form struct {
	s     *state.App
	c     *state.Column
	shown *protocol.Column
}

func (f form) scope(name string) string { return el.Scope(f.c, name) }

// Draw draws a column's settings, which are made from its strategy's own definition.
func Draw(s *state.App, c *state.Column) app.UI {
	if !c.Editing {
		return app.Div().Hidden(true)
	}
	f := form{s, c, c.Shown()}
	if c.Summariser {
		return app.Div().Class("settings").Body(f.tabs(), f.summariser())
	}
	preset := c.Preset()
	return app.Div().Class("settings").Body(
		f.tabs(),
		app.Div().Class("presets").Body(
			el.Group("choices", "Preset").Body(el.Each(c.Strategy.Presets, func(_ int, option view.Preset) app.UI {
				return el.Button("button", f.scope(option.ID), func() { c.SetPreset(option.ID) }).
					Aria("pressed", option.ID == preset.ID).Text(option.ID)
			})...),
			el.Button("button", f.scope("reset"), func() { c.SetPreset(c.Choice.Preset) }).
				Hidden(len(c.Choice.Set)+len(c.Mistakes) == 0).Text("Reset"),
		),
		el.About(preset.About),
		f.files(),
		app.Div().Body(el.Each(preset.Parameters, func(_ int, parameter view.Parameter) app.UI { return f.parameter(parameter) })...),
	)
}

// tabs switches between the parameters and the summariser.
func (f form) tabs() app.UI {
	tab := func(name string, summariser bool) app.UI {
		return el.Button("settings-tab", f.scope(name), func() { f.c.ShowSettings(summariser) }).
			Aria("pressed", f.c.Summariser == summariser).Text(name)
	}
	done := el.Button("button done", f.scope("done"), f.c.ToggleSettings).Text("Done")
	return app.Div().Class("settings-tabs").Body(tab("Parameters", false), tab("Summariser", true), done)
}

func (f form) parameter(parameter view.Parameter) app.UI {
	c, key, value := f.c, parameter.Key, parameter.Default
	text, edited := c.Choice.Set[key]
	if edited {
		value, _ = parameter.Parse(text) // only what parses is ever set
	}
	wrong, isWrong := c.Mistakes[key]
	shown := parameter.Text(value)
	if isWrong {
		shown = wrong.Text
	}
	id, scope := f.scope(key), f.scope(c.Choice.Preset+"/"+key+"/"+parameter.Text(parameter.Default)+"/"+shown)
	input := app.Input().ID(id).Type("text").Value(shown).Aria("invalid", isWrong).OnChange(func(ctx app.Context, _ app.Event) {
		c.SetParameter(parameter, el.ValueOf(ctx))
		ctx.JSSrc().Set("value", shown) // until the next drawing replaces it
	}, app.EventScope(scope))
	if parameter.Switch {
		input = app.Input().ID(id).Type("checkbox").Checked(value != 0).OnChange(func(ctx app.Context, _ app.Event) {
			c.SetParameter(parameter, strconv.FormatBool(ctx.JSSrc().Get("checked").Bool()))
		}, app.EventScope(scope))
	}
	return app.Div().Class("parameter", el.When(edited, "edited")).Body(
		app.Label().For(id).Text(key), el.Span("source", parameter.Source), input,
		el.Span("about", parameter.About), el.Span("mistake", wrong.Problem).Role("alert").Hidden(!isWrong),
	)
}

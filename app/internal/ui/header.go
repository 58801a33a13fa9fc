package ui

import (
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
)

// header names the open transcript, and sets the window.
type header struct {
	app.Compo
	Shared
}

var usualWindows = []int{32_000, 64_000, 128_000, 200_000, 272_000, 400_000, 1_000_000}

func (h *header) Render() app.UI {
	d := h.Desk
	o := d.opened.Overview
	facts := slices.DeleteFunc([]string{
		o.Version, o.Model, view.Plural(o.Counts.Requests, "request"),
		when(o.Counts.Compactions > 0, view.Plural(o.Counts.Compactions, "compaction")),
	}, func(fact string) bool { return fact == "" })
	return app.Header().Class("top").Body(
		brand(),
		d.viewTabs(),
		app.H1().Title(o.Title).Text(o.Name),
		d.formatMenu(),
		span("facts", strings.Join(facts, " · ")),
		notes("warnings", view.Plural(len(o.Warnings), "warning"), o.Warnings),
		notes("history", "How this state was made", o.History),
		d.related(),
		h.window(),
		d.listButton("Sessions"),
		button("button", "open", func() {
			d.choosing, d.shelf.shown, d.problem = true, false, ""
			d.ctx.Defer(func(app.Context) { bridge().Call("focusBox") })
		}).Text("Open…"),
	)
}

func notes(class, label string, lines []string) app.UI {
	return menu("notes "+class, label, app.Text(label), list(lines)).Hidden(len(lines) == 0)
}

func (h *header) window() app.UI {
	d := h.Desk
	b := d.screen.Budget
	setWindow := func(window int) { d.setCut(view.Cut{At: d.cut.At, Window: window, MaxOutput: d.cut.MaxOutput}) }
	choices := each(usualWindows, func(_ int, window int) markup {
		return option(window, window == b.Window, escaped(view.Number(window)))
	})
	return app.Div().Class("window").Body(
		app.Label().For("window").Text("Window"),
		app.Div().Class("joined").Body(
			d.sizeInput("window", b.Window, setWindow).Title("The window is "+b.WindowSource),
			menu("right", "More limits", icon(downIcon),
				app.P().Class("about").Text("This window is "+b.WindowSource+"."),
				button("option", "own", func() { setWindow(0) }).DataSet("closes", "true").Hidden(d.cut.Window == 0).Text("Back to the transcript’s own"),
				picks("windows", group(choices), setWindow),
				app.Div().Class("field").Body(
					app.Label().For("output").Text("Output limit"),
					d.sizeInput("output", b.MaxOutput, func(limit int) { d.setCut(view.Cut{At: d.cut.At, Window: d.cut.Window, MaxOutput: limit}) }),
				),
			),
		),
	)
}

// sizeInput takes a number of tokens. Emptied, it gives 0: the default.
func (d *desk) sizeInput(id string, value int, set func(int)) app.HTMLInput {
	return app.Input().ID(id).Type("text").Attr("inputmode", "numeric").Value(view.Number(value)).OnChange(func(ctx app.Context, _ app.Event) {
		text := strings.TrimSpace(valueOf(ctx))
		ctx.JSSrc().Set("value", view.Number(value)) // until the answer replaces it
		if n, ok := view.ParseNumber(text); text == "" || ok && n > 0 && n <= view.MaxTokens {
			d.problem = ""
			set(n)
		} else {
			d.problem = "“" + text + "” is not a number of tokens from 1 to " + view.Number(view.MaxTokens) + ". Write it as 200000, 200,000 or 200k."
		}
	}, app.EventScope(id, value))
}

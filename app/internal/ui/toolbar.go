package ui

import (
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// toolbar holds the controls that act on all columns.
type toolbar struct {
	app.Compo
	Shared
}

const mostColumns = 6

func (t *toolbar) Render() app.UI {
	d := t.Desk
	step, steps := d.currentStep(), d.steps()
	move := func(label, path string, to func() int) app.UI {
		return button("button", label, func() { d.goToStep(to()) }).Aria("label", label).Title(label).
			Aria("disabled", max(1, min(to(), steps)) == step).Body(icon(path))
	}
	return app.Div().Class("toolbar").Body(
		app.Div().Class("stepper").Role("group").Aria("label", "Steps").Body(
			app.Div().Class("joined").Body(
				move("First step", firstIcon, func() int { return 1 }),
				move("Previous step", previousIcon, func() int { return d.currentStep() - 1 }),
			),
			app.Output().Text(fmt.Sprintf("Step %d of %d", step, steps)),
			app.Div().Class("joined").Body(
				move("Next step", nextIcon, func() int { return d.currentStep() + 1 }),
				move("Last step", lastIcon, d.steps),
			),
		),
		app.Input().ID("find").Type("search").Placeholder("Find text: did it keep this?").Aria("label", "Find text").OnInput(func(ctx app.Context, _ app.Event) {
			d.find = valueOf(ctx)
			d.rewind()
		}),
		t.shrinkButton(),
		t.addMenu(),
		d.continueButton(),
	)
}

// shrunk is the Cut.Window before and after the button that makes every strategy fire.
type shrunk struct{ from, to int }

// ownWindow is the Cut.Window that the user's model has, which a shrunken one is not.
func (d *desk) ownWindow() int {
	if d.cut.Window == d.shrunk.to {
		return d.shrunk.from
	}
	return d.cut.Window
}

func (t *toolbar) shrinkButton() app.UI {
	const leastUseful = 1000 // in less, a summary alone overflows
	d := t.Desk
	resize := func(window int) { d.setCut(view.Cut{At: d.cut.At, Window: window, MaxOutput: d.cut.MaxOutput}) }
	waiting := slices.ContainsFunc(d.screen.Columns, func(c protocol.Column) bool { return !c.Trace.Trigger.Fires })
	if !waiting && d.ownWindow() != d.cut.Window {
		return button("button", "restore", func() { resize(d.ownWindow()) }).Text("Restore the window")
	}
	return button("button shrink", "shrink", func() {
		d.shrunk = shrunk{d.ownWindow(), d.screen.FiringWindow}
		resize(d.shrunk.to)
	}).Hidden(!waiting || d.cut.Replayed || d.screen.FiringWindow < leastUseful).Text("Shrink the window to " + short(d.screen.FiringWindow) + " so that all fire")
}

func (t *toolbar) addMenu() app.UI {
	d := t.Desk
	options := each(d.opened.Catalog.Strategies, func(_ int, strategy view.Strategy) app.UI {
		return button("option", strategy.ID, func() {
			d.addColumn(strategy, strategy.Presets[0].ID)
			d.refresh()
		}).DataSet("closes", "true").Body(app.Strong().Text(strategy.Name), span("about", strategy.About))
	})
	return menu("add right", "Add strategy", app.Span().Body(app.Text("+ Add"), span("long", " strategy")), append(options, d.loadStrategy())...).Hidden(len(d.columns) >= mostColumns)
}

package compare

import (
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

const mostColumns = 6

// toolbar holds the controls that act on all columns.
func toolbar(s *state.App) app.UI {
	return app.Div().Class("toolbar").Body(
		stepper(&s.Steps),
		&el.Field{Text: s.Rows.Find, OnType: s.Rows.SetFind, Input: func() app.HTMLInput {
			return app.Input().ID("find").Type("search").Placeholder("Find: did it keep this?").Aria("label", "Find text")
		}},
		shrinkButton(s),
		addMenu(s),
	)
}

func stepper(steps *state.Steps) app.UI {
	current, count := steps.Current(), steps.Count()
	move := func(label, icon string, to func() int) app.UI {
		return el.Button("button", label, func() { steps.GoTo(to()) }).Aria("label", label).Title(label).
			Aria("disabled", max(1, min(to(), count)) == current).Body(el.Icon(icon))
	}
	return el.Group("stepper", "Steps").DataSet("repeats", "true").Body(
		app.Div().Class("joined").Body(
			move("First step", el.FirstIcon, func() int { return 1 }),
			move("Previous step", el.PreviousIcon, func() int { return steps.Current() - 1 }),
		),
		app.Output().Text(fmt.Sprintf("Step %d of %d", current, count)),
		app.Div().Class("joined").Body(
			move("Next step", el.NextIcon, func() int { return steps.Current() + 1 }),
			move("Last step", el.LastIcon, steps.Count),
		),
	)
}

func shrinkButton(s *state.App) app.UI {
	leastUseful := max(1000, s.Cut.MaxOutput+1) // in less, a summary alone overflows
	waiting := slices.ContainsFunc(s.Screen.Columns, func(c protocol.Column) bool { return !c.Trace.Trigger.Fires })
	if !waiting && s.Cut.Shrunk() {
		return el.Button("link", "restore", s.Cut.Restore).Text("Restore the window")
	}
	return el.Button("link", "shrink", s.Cut.Shrink).
		Hidden(!waiting || s.Cut.Replayed || s.Screen.FiringWindow < leastUseful).
		Text("Shrink the window to " + el.Short(s.Screen.FiringWindow) + ", so that all compact")
}

func addMenu(s *state.App) app.UI {
	option := func(button app.HTMLButton, name, about string) app.UI {
		return button.DataSet("closes", "true").Body(app.Strong().Text(name), el.Span("about", about))
	}
	options := el.Each(s.Transcript.Catalog.Strategies, func(_ int, strategy view.Strategy) app.UI {
		return option(el.Button("option", strategy.ID, func() { s.Columns.Add(strategy) }), strategy.Name, strategy.About)
	})
	const aboutFiles = "Save one under any column’s ⚙, and edit its trigger, steps and parameters."
	options = append(options, option(el.Button("option load", "file", s.Columns.PickFile), "From a strategy file…", aboutFiles))
	face := app.Span().Body(app.Text("+ Add"), el.Span("long", " strategy"))
	return el.Menu("add right", "Add strategy", face, options...).Hidden(len(s.Columns.All) >= mostColumns)
}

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
	const aboutFiles = "Save one under any column’s ⚙, and edit its trigger, steps and parameters."
	strategies := s.Transcript.Catalog.Strategies
	option := func(i int, class, name, about string) el.Markup {
		return el.Pick(i, el.Attrs{"class", class, "data-closes", "true"}, el.Tag("strong", nil, el.Escaped(name)), el.Cell("about", about))
	}
	options := el.Each(strategies, func(i int, strategy view.Strategy) el.Markup {
		return option(i, "option", strategy.Name, strategy.About)
	})
	options = append(options, option(len(strategies), "option load", "From a strategy file…", aboutFiles))
	picks := el.Picks("add", el.Div(options), func(i int) {
		if i == len(strategies) {
			s.Columns.PickFile()
		} else {
			s.Columns.Add(strategies[i])
		}
	})
	face := app.Span().Body(app.Text("+ Add"), el.Span("long", " strategy"))
	return el.Menu("add right", "Add strategy", face, picks).Hidden(len(s.Columns.All) >= mostColumns)
}

package compare

import (
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/detail"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

var budgetStops = []int{
	500, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12_000, 16_000, 20_000, 24_000, 32_000, 48_000, 64_000, 100_000, 150_000, 200_000,
}

// budgetSlider bounds the state of a strategy that has a budget.
func (p column) budgetSlider() app.UI {
	h := p.shown.Trace.Handover
	if h == nil {
		return app.Label().Hidden(true)
	}
	asked := h.Budget
	if set, ok := view.ParseNumber(p.c.Choice.Set[view.BudgetKey]); ok && set > 0 {
		asked = set
	}
	last, _ := slices.BinarySearch(budgetStops, p.shown.Trace.Cut.Window/2)
	last = min(last, len(budgetStops)-1)
	at, _ := slices.BinarySearch(budgetStops[:last], asked)
	move := func(stop int) { p.c.SetBudget(budgetStops[stop]) }
	about := "The most that the state may take. It takes " + view.Number(h.Tokens) + " tokens, as Markdown"
	return app.Label().Class("allowance").Title(about).Body(
		&el.Slider{Label: "Budget", ValueText: view.Number(asked) + " tokens", Max: last, Value: at, OnMove: move},
		app.Span().Text(el.Short(asked)),
	)
}

// leftOut lists the user's messages that the budget cut, to be pinned.
func (p column) leftOut() app.UI {
	pins, h, refusal := &p.s.Pins, p.shown.Trace.Handover, p.shown.Refusal
	if h == nil || len(h.LeftOut)+pins.Count() == 0 && refusal == "" {
		return app.Div().Hidden(true)
	}
	label := view.Plural(len(h.LeftOut), "message") + " of yours cut or left out"
	rows := el.Each(p.shown.LeftOut, func(_ int, row view.Row) el.Markup {
		return el.Tag("div", el.Attrs{"class", "row", "title", row.Place()},
			el.Cell("preview", row.Preview), el.Cell("figure", view.Number(row.Tokens)), el.FateLabel(protocol.Row{Row: row}),
			el.Pick(row.Item, el.Attrs{"class", "link", "title", detail.PinAbout}, "Pin"),
		)
	})
	earlier := len(h.LeftOut) - len(rows)
	return app.Div().Class("unkept").Body(
		app.P().Role("alert").Hidden(refusal == "").Text(el.When(refusal != "", state.Sentence(refusal)+" This shows that.")),
		el.Menu("caveats serious", label, app.Span().Text(label+" ›"),
			el.Picks("left out", el.Div(rows), func(item int) { pins.Toggle(item, true) }),
			el.About("These are the latest "+strconv.Itoa(protocol.MostLeftOut)+"; "+view.Number(earlier)+" more come before.").Hidden(earlier == 0),
		).Hidden(len(rows) == 0),
		el.Button("link", p.scope("unpin"), pins.Clear).
			Hidden(pins.Count() == 0).Text("Clear pins and drops ("+strconv.Itoa(pins.Count())+")"),
	)
}

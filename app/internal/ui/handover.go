package ui

import (
	"maps"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

var budgetStops = []int{500, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12_000, 16_000, 20_000, 24_000, 32_000, 48_000, 64_000, 100_000, 150_000, 200_000}

// budgetSlider bounds the state of a strategy that has a budget.
func (p part) budgetSlider() app.UI {
	h := p.shown.Trace.Handover
	if h == nil {
		return app.Label().Hidden(true)
	}
	d, c, asked := p.d, p.c, h.Budget
	if set, ok := view.ParseNumber(c.Choice.Set[view.BudgetKey]); ok && set > 0 {
		asked = set
	}
	last, _ := slices.BinarySearch(budgetStops, p.shown.Trace.Cut.Window/2)
	last = min(last, len(budgetStops)-1)
	at, _ := slices.BinarySearch(budgetStops[:last], asked)
	return app.Label().Class("allowance").Title("The state takes "+view.Number(h.Tokens)+" tokens of its budget, as Markdown").Body(
		&slider{Label: "Budget", ValueText: view.Number(asked) + " tokens", Max: last, Value: at, OnMove: func(stop int) {
			c.Choice.Set[view.BudgetKey] = strconv.Itoa(budgetStops[stop])
			delete(c.mistakes, view.BudgetKey)
			d.refresh()
		}},
		app.Span().Text(short(asked)),
	)
}

// handover is what the first column with a budget made of it, or nil.
func (d *desk) handover() *view.Handover {
	for _, shown := range d.screen.Columns {
		if shown.Trace.Handover != nil {
			return shown.Trace.Handover
		}
	}
	return nil
}

func (d *desk) setPins(pins map[int]bool) {
	d.pins = pins
	for _, c := range d.columns {
		if shown := d.shown(c); shown != nil && shown.Trace.Handover != nil {
			c.Choice.Pins = pins
		}
	}
	d.revealSelection()
	d.refresh()
}

// togglePin pins or drops an item, or undoes that.
func (d *desk) togglePin(item int, keep bool) {
	pins := map[int]bool{}
	maps.Copy(pins, d.pins)
	switch was, set := pins[item]; {
	case set && was == keep:
		delete(pins, item)
	case keep && !set && slices.Contains(d.handover().Pinned, item): // by the file, or with its call or result
		pins[item] = false
	default:
		pins[item] = keep
	}
	d.setPins(pins)
}

const pinAbout = "Keep it word for word in Carryover’s state"

// pinControls act on the selected item.
func (d *desk) pinControls(item int) app.UI {
	if item < 0 || d.handover() == nil {
		return app.Div().Hidden(true)
	}
	keep, set := d.pins[item]
	return app.Div().Class("joined").Body(
		button("button", "pin"+strconv.Itoa(item), func() { d.togglePin(item, true) }).
			Aria("pressed", slices.Contains(d.handover().Pinned, item)).Title(pinAbout).Text("Pin"),
		button("button", "drop"+strconv.Itoa(item), func() { d.togglePin(item, false) }).
			Aria("pressed", set && !keep).Title("Leave it out of Carryover’s state and its notes").Text("Drop"),
	)
}

// leftOut lists the user's messages that the budget cut, to be pinned.
func (p part) leftOut() app.UI {
	d, h := p.d, p.shown.Trace.Handover
	if h == nil || len(h.LeftOut)+len(d.pins) == 0 && p.shown.Refusal == "" {
		return app.Div().Hidden(true)
	}
	label := view.Plural(len(h.LeftOut), "message") + " of yours cut or left out"
	rows := each(p.shown.LeftOut, func(_ int, row view.Row) markup {
		return tag("div", attrs{"class", "row", "title", row.Place()}, cell("preview", row.Preview), cell("figure", view.Number(row.Tokens)), fateLabel(protocol.Row{Row: row}),
			pick(row.Item, attrs{"class", "link", "title", pinAbout}, "Pin"))
	})
	earlier := len(h.LeftOut) - len(rows)
	return app.Div().Class("unkept").Body(
		app.P().Role("alert").Hidden(p.shown.Refusal == "").Text(when(p.shown.Refusal != "", sentence(p.shown.Refusal)+" This shows that.")),
		menu("caveats serious", label, app.Span().Text(label+" ›"),
			picks("left out", group(rows), func(item int) { d.togglePin(item, true) }),
			app.P().Class("about").Hidden(earlier == 0).Text("These are the latest "+strconv.Itoa(protocol.MostLeftOut)+"; "+view.Number(earlier)+" more come before."),
		).Hidden(len(rows) == 0),
		button("link", p.scope("unpin"), func() { d.setPins(nil) }).Hidden(len(d.pins) == 0).Text("Clear pins and drops ("+strconv.Itoa(len(d.pins))+")"),
	)
}

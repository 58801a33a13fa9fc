// Package budget shows where the tokens went, at the top of Compare.
package budget

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// Draw draws the budget, the timeline and the largest items.
func Draw(s *state.App) app.UI {
	b := s.Screen.Budget
	var split view.Split
	for _, band := range b.Bands {
		split[slices.Index(view.Bands[:], band.Kind)] = band.Tokens
	}
	whole, used := max(b.Window, b.Used), view.Number(b.Used)
	if !b.Recorded {
		used = "≈ " + el.Rounded(b.Used)
	}
	return app.Section().Class("budget", el.When(s.Cut.TimelineShown, "unfolded")).Aria("label", "Token budget").Body(
		app.Div().Class("total").Body(
			app.P().Body(app.Strong().Title(view.Number(b.Used)).Text(used), app.Text(" of "+view.Number(b.Window))),
			accuracy(b, s.Transcript.Overview.Calibration),
		),
		app.Div().Class("bands").Body(
			app.Div().Class("budget-bar").Body(
				el.Stack(split, whole),
				app.Div().Class("excess").Style("left", el.Percent(b.Window, whole)).Hidden(b.Free >= 0),
			),
			legend(b),
		),
		Window(s),
		el.Button("link unfold", "unfold", s.Cut.ToggleTimeline).Aria("expanded", s.Cut.TimelineShown).
			Title("The timeline, and the largest items").Body(app.Text("Compacting "+s.Cut.Place()), el.Icon(el.DownIcon)),
		timeline(s),
		largest(s),
	)
}

func legend(b view.Budget) app.UI {
	entries := el.Each(b.Bands, func(_ int, band view.Band) el.Markup {
		size := el.Tag("b", nil, el.Escaped(el.Short(band.Tokens)))
		return el.Tag("li", el.Attrs{"title", band.About}, el.Swatch(band.Kind), el.Escaped(el.KindName(band.Kind)), size)
	})
	class, free := "free", el.Short(b.Free)+" free"
	if b.Free < 0 {
		class, free = "free over", el.Short(-b.Free)+" over"
	}
	return el.Tag("ul", el.Attrs{"class", "legend"}, append(entries, el.Tag("li", el.Attrs{"class", class}, el.Escaped(free)))...).UI()
}

// accuracy says how far the figures can be trusted.
func accuracy(b view.Budget, c view.Calibration) app.UI {
	label := fmt.Sprintf("estimate, ±%d%%", b.Margin)
	switch {
	case b.Recorded:
		label = "recorded; the split is an estimate"
	case !c.Calibrated:
		label = "plain counts: no usage in the file"
	}
	paragraphs := []string{state.Sentence(b.Basis), c.About}
	if b.Margin > 0 {
		paragraphs[0] += " On public transcripts, more than 19 in 20 such totals were within their margin."
	}
	if len(b.Bands) > 0 && b.Bands[0].About != "" {
		paragraphs = append(paragraphs, "Overhead. "+b.Bands[0].About)
	}
	paragraphs = append(paragraphs, "Each strategy decides by its own agent’s arithmetic. All columns are then measured on this one scale.")
	return el.Menu("accuracy", label, app.Text(label), el.Each(paragraphs, func(_ int, text string) app.UI { return app.P().Text(text) })...)
}

func largest(s *state.App) app.UI {
	rows := el.Each(s.Screen.Budget.Largest, func(_ int, row view.Row) el.Markup {
		selected := s.Selection.Shown() && s.Selection.Current.Item == row.Item
		return el.Pick(row.Item, el.Attrs{"class", "row", "aria-pressed", strconv.FormatBool(selected), "title", row.Preview}, el.RowCells(row))
	})
	return el.Group("largest", "Largest items").Body(
		app.H2().Text("Largest items"),
		el.Picks("largest", el.Div(rows), func(item int) { s.Selection.Select(s.Columns.Tab, item) }),
	)
}

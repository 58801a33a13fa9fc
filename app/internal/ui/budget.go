package ui

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
)

// budget shows where the tokens went.
type budget struct {
	app.Compo
	Shared
}

func (v *budget) Render() app.UI {
	b := v.Desk.screen.Budget
	var split view.Split
	for _, band := range b.Bands {
		split[slices.Index(view.Bands[:], band.Kind)] = band.Tokens
	}
	free := view.Number(b.Free) + " free"
	if b.Free < 0 {
		free = view.Number(-b.Free) + " over"
	}
	legend := each(b.Bands, func(_ int, band view.Band) markup {
		return tag("li", attrs{"title", band.About}, swatch(band.Kind), escaped(kindName(band.Kind)), tag("b", nil, escaped(short(band.Tokens))))
	})
	whole := max(b.Window, b.Used)
	return app.Section().Class("budget").Aria("label", "Token budget").Body(
		app.Div().Class("total").Body(
			app.P().Body(app.Strong().Text(when(!b.Recorded, "≈ ")+view.Number(b.Used)), app.Text(" of "+view.Number(b.Window))),
			v.accuracy(),
		),
		app.Div().Class("bands").Body(
			app.Div().Class("gauge").Body(
				stack(split, whole),
				app.Div().Class("excess").Style("left", percent(b.Window, whole)).Hidden(b.Free >= 0),
			),
			tag("ul", attrs{"class", "legend"}, append(legend, tag("li", attrs{"class", "free" + when(b.Free < 0, " over")}, escaped(free)))...).ui(),
		),
		&timeline{Shared: v.Shared},
		v.largest(),
	)
}

// accuracy says how far the figures can be trusted.
func (v *budget) accuracy() app.UI {
	b, c := v.Desk.screen.Budget, v.Desk.opened.Overview.Calibration
	label := "estimate, error unknown"
	switch {
	case b.Recorded:
		label = "recorded; the split is an estimate"
	case !c.Calibrated:
		label = "plain counts: no usage in the file"
	case c.Error != nil:
		label = fmt.Sprintf("estimate, typically ±%.1f%%", max(0.1, 100**c.Error))
	}
	paragraphs := []string{sentence(b.Basis), c.About}
	if len(b.Bands) > 0 && b.Bands[0].About != "" {
		paragraphs = append(paragraphs, "Overhead. "+b.Bands[0].About)
	}
	paragraphs = append(paragraphs, "Each strategy decides by its own agent’s arithmetic. All columns are then measured on this one scale.")
	return menu("accuracy", label, app.Text(label), each(paragraphs, func(_ int, text string) app.UI { return app.P().Text(text) })...)
}

func (v *budget) largest() app.UI {
	d := v.Desk
	rows := each(d.screen.Budget.Largest, func(_ int, row view.Row) markup {
		selected := d.selection != nil && d.selection.Item == row.Item
		return pick(row.Item, attrs{"class", "row", "aria-pressed", strconv.FormatBool(selected), "title", row.Preview}, rowCells(row))
	})
	return app.Div().Class("largest").Body(
		app.H2().Text("Largest items"),
		picks("largest", group(rows), func(item int) { d.selectItem(d.tab, item) }),
	)
}

package ui

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// columns lays the strategies side by side or, on a phone, behind tabs.
type columns struct {
	app.Compo
	Shared
}

func (v *columns) Render() app.UI {
	d := v.Desk
	var tabs, shown []app.UI
	if d.openCompaction() != nil {
		tabs, shown = append(tabs, d.happenedTab()), append(shown, &happened{Shared: v.Shared})
	}
	for _, c := range d.columns {
		if result := d.shown(c); result != nil {
			tabs = append(tabs, button("", strconv.Itoa(c.Key), func() {
				d.tab, c.rewind = c.Key, true
				d.refreshRows()
			}).Aria("pressed", d.tab == c.Key).Body(app.Strong().Text(c.strategy.Name), app.Span().Text("≈ "+short(result.Stage.Split.Total()))))
			shown = append(shown, &column{Shared: v.Shared, Key: c.Key})
		}
	}
	return app.Div().Class("compare").Body(
		app.Div().Class("tabs").Role("group").Aria("label", "Strategy").Body(tabs...),
		app.Div().Class("columns").Body(shown...),
	)
}

func scrollToLastColumn() {
	if all := app.Window().Get("document").Call("querySelector", ".columns"); all.Truthy() {
		all.Set("scrollLeft", all.Get("scrollWidth"))
	}
}

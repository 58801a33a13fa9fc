package ui

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
)

// detail shows the selected item, and its fate in each column.
type detail struct {
	app.Compo
	Shared
}

var tabs = []protocol.Tab{protocol.TextTab, protocol.DiffTab, protocol.TokensTab, protocol.SourceTab}

// showsItem is true once the worker has sent the selected item, and false as soon as the user closes it.
func (d *desk) showsItem() bool { return d.selection != nil && d.screen.Selected != nil }

func (v *detail) Render() app.UI {
	d := v.Desk
	if !d.showsItem() {
		return app.Section().Hidden(true)
	}
	selected := d.screen.Selected
	content := app.Raw("<div>" + selected.HTML + "</div>")
	if selected.Tab == protocol.TokensTab {
		content = d.tokenView()
	}
	return app.Section().Class("detail").Aria("label", "Selected item").Body(
		app.Header().Body(
			rowLabel(selected.Row).ui(), span("preview", selected.Row.Preview),
			span("about", selected.Row.Place()).Title(selected.Row.Origin),
			d.pinControls(selected.Row.Item),
			app.Div().Class("joined").Body(each(tabs, func(_ int, tab protocol.Tab) app.UI {
				return button("button", string(tab), func() {
					d.selection.Tab = tab
					d.refresh()
				}).Aria("pressed", tab == d.selection.Tab).Text(string(tab))
			})...),
			button("plain", "close", d.deselect).Aria("label", "Close the selected item").Body(icon(closeIcon)),
		),
		app.Div().ID("content").Class("content").TabIndex(0).Body(content),
		v.fates(),
	)
}

func (v *detail) fates() app.UI {
	d := v.Desk
	var fates []app.UI
	for _, shown := range d.screen.Columns {
		if s := shown.Selected; s != nil {
			fates = append(fates, button("option", strconv.Itoa(shown.Key), func() { d.selectItem(shown.Key, d.selection.Item) }).Aria("pressed", shown.Key == d.selection.Column).Body(
				app.Strong().Body(app.Text(shown.Trace.Name), fateLabel(s.Row).ui()), span("about", s.Reason),
			))
		}
	}
	return app.Div().Class("outcomes").Role("group").Aria("label", "Its fate in each column").Body(fates...)
}

// scrollToFirstMark brings the first match, or the first cut, into the panel's view.
func scrollToFirstMark() {
	panel := app.Window().GetElementByID("content")
	if !panel.Truthy() {
		return
	}
	const margin = 70 // pixels of what comes before
	top := 0
	if mark := panel.Call("querySelector", "mark, del"); mark.Truthy() {
		top = mark.Get("offsetTop").Int() - margin
	}
	panel.Set("scrollTop", max(0, top))
}

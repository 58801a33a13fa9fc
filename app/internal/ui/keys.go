package ui

import (
	"slices"

	"carryover/app/internal/protocol"

	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// listenForKeys walks the steps with ← and →, the rows with ↑ and ↓, finds with /
// and closes the selected item with Escape.
func (d *desk) listenForKeys() {
	app.Window().Call("addEventListener", "keydown", app.FuncOf(func(_ app.Value, args []app.Value) any {
		event := args[0]
		typing := event.Get("target").Call("closest", "input, textarea, select, .menu[open], .detail .content").Truthy()
		if d.screen == nil || d.choosing || d.currentView().name != compareView || typing || event.Get("altKey").Bool() || event.Get("ctrlKey").Bool() || event.Get("metaKey").Bool() {
			return nil
		}
		if action := d.keyAction(event.Get("key").String()); action != nil {
			event.Call("preventDefault")
			d.later(action)
		}
		return nil
	}))
}

func (d *desk) keyAction(key string) func() {
	switch {
	case key == "ArrowLeft":
		return func() { d.goToStep(d.currentStep() - 1) }
	case key == "ArrowRight":
		return func() { d.goToStep(d.currentStep() + 1) }
	case key == "/":
		return func() { app.Window().GetElementByID("find").Call("focus") }
	case key == "Escape" && d.continued != nil:
		return func() { d.continued = nil }
	case d.selection == nil:
		return nil
	case key == "Escape":
		return d.deselect
	case key == "ArrowUp":
		return func() { d.selectNeighbour(-1) }
	case key == "ArrowDown":
		return func() { d.selectNeighbour(1) }
	}
	return nil
}

func (d *desk) selectNeighbour(offset int) {
	for _, shown := range d.screen.Columns {
		if d.selection == nil || shown.Key != d.selection.Column {
			continue
		}
		rows := shown.Rows.Rows
		if at := slices.IndexFunc(rows, func(row protocol.Row) bool { return row.Item == d.selection.Item }) + offset; at >= 0 && at < len(rows) {
			d.selectItem(shown.Key, rows[at].Item)
		}
	}
}

package ui

import (
	"unicode/utf16"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
)

// listenForListKeys works the list of sessions, from its search field or from its rows.
func (d *desk) listenForListKeys() {
	app.Window().Call("addEventListener", "keydown", app.FuncOf(func(_ app.Value, args []app.Value) any {
		event, target := args[0], args[0].Get("target")
		if !d.onList() || target.Call("closest", "button").Truthy() || event.Get("isComposing").Bool() ||
			event.Get("altKey").Bool() || event.Get("ctrlKey").Bool() || event.Get("metaKey").Bool() {
			return nil
		}
		if action := d.listAction(event.Get("key").String(), target); action != nil {
			event.Call("preventDefault")
			d.later(action)
		}
		return nil
	}))
}

func (d *desk) listAction(key string, target app.Value) func() {
	const page = 10
	s := d.shelf
	if move := map[string]int{"ArrowDown": 1, "ArrowUp": -1, "PageDown": page, "PageUp": -page}[key]; move != 0 {
		return func() { d.moveInList(s.active + move) }
	}
	typing := target.Get("value").Truthy() // so the keys that move the caret keep their jobs
	switch {
	case key == "Enter":
		return func() {
			if len(s.rows) > 0 {
				d.openFile(s.rows[s.active].File)
			}
		}
	case key == "ArrowRight" && (!typing || target.Get("selectionStart").Int() == len(utf16.Encode([]rune(target.Get("value").String())))):
		return func() { d.expand(true) }
	case typing:
		return nil
	case key == "ArrowLeft":
		return func() { d.expand(false) }
	case key == "Home":
		return func() { d.moveInList(0) }
	case key == "End":
		return func() { d.moveInList(len(s.rows)) }
	case key == "Escape" && d.screen != nil:
		return func() { d.choosing = false }
	}
	return nil
}

func (d *desk) requery(change func(*folder.Query)) {
	change(&d.shelf.query)
	d.shelf.active = 0
	d.shelf.relist()
	d.moveInList(0)
}

// expand shows or hides the subagents of the active row's session.
func (d *desk) expand(open bool) {
	s := d.shelf
	if len(s.rows) == 0 || open && s.rows[s.active].Nested {
		return
	}
	for s.rows[s.active].Nested {
		s.active--
	}
	s.query.Expanded[s.rows[s.active].File] = open
	s.relist()
	d.moveInList(s.active)
}

// moveInList makes a row the active one, and scrolls to it.
func (d *desk) moveInList(row int) {
	s := d.shelf
	s.active = max(0, min(row, len(s.rows)-1))
	d.ctx.Defer(func(app.Context) {
		if list := app.Window().GetElementByID("session-rows"); list.Truthy() {
			y := s.active * sessionHeight
			top := min(y, max(list.Get("scrollTop").Int(), y+sessionHeight-list.Get("clientHeight").Int()))
			list.Set("scrollTop", top)
			d.later(func() { s.top = top / sessionHeight }) // a list mounted anew has had no scroll event
		}
	})
}

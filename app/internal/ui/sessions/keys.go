package sessions

import (
	"unicode/utf16"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
)

var moves = map[string]int{"ArrowDown": 1, "ArrowUp": -1, "PageDown": 10, "PageUp": -10}

// KeyAction is what a key does in the list, from its search field or from its rows, or nil.
func KeyAction(s *state.App, event app.Value) func() {
	list, key, target := &s.List, event.Get("key").String(), event.Get("target")
	typing := target.Get("value").Truthy() // so the keys that move the caret keep their jobs
	switch {
	case moves[key] != 0 && target.Call("closest", "[role=columnheader]").Truthy(): // so that Enter then opens, and does not sort
		return focusTable
	case target.Call("closest", "button, a, summary").Truthy() || event.Get("isComposing").Bool():
		return nil
	case moves[key] != 0:
		return func() { list.MoveTo(list.Active + moves[key]) }
	case key == "Enter":
		return func() { list.Open(list.Active) }
	case key == "ArrowRight" && (!typing || caretAtEnd(target)):
		return func() { list.Expand(true) }
	case typing:
		return nil
	case key == "ArrowLeft":
		return func() { list.Expand(false) }
	case key == "Home":
		return func() { list.MoveTo(0) }
	case key == "End":
		return func() { list.MoveTo(len(list.Rows)) }
	}
	return nil
}

func caretAtEnd(field app.Value) bool {
	return field.Get("selectionStart").Int() == len(utf16.Encode([]rune(field.Get("value").String())))
}

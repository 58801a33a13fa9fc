package compare

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
)

// KeyAction is what a key does in the view, or nil. It walks the steps with ← and →,
// the rows with ↑ and ↓, and finds with /.
func KeyAction(s *state.App, event app.Value) func() {
	typing := event.Get("target").Call("closest", "input, textarea, select, .menu[open], .detail .content").Truthy()
	switch key := event.Get("key").String(); {
	case typing:
		return nil
	case key == "ArrowLeft":
		return func() { s.Steps.Move(-1) }
	case key == "ArrowRight":
		return func() { s.Steps.Move(1) }
	case key == "/":
		return func() { app.Window().GetElementByID("find").Call("focus") }
	case !s.Selection.Shown():
		return nil
	case key == "ArrowUp":
		return func() { s.Selection.Move(-1) }
	case key == "ArrowDown":
		return func() { s.Selection.Move(1) }
	}
	return nil
}

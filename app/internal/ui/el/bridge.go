package el

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
)

// Bridge is what web/bridge.js and its neighbours give the page.
func Bridge() app.Value { return app.Window().Get("carryover") }

// Blob is a JavaScript Blob, File or Uint8Array.
type Blob struct{ JS app.Value }

// Slice is some of its bytes.
func (b Blob) Slice(from, to int) state.Blob { return Blob{b.JS.Call("slice", from, to)} }

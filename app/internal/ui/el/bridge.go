package el

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
)

// Bridge is what web/bridge.js and its neighbours give the page.
func Bridge() app.Value { return app.Window().Get("carryover") }

// Callback makes a function that JavaScript calls, and that may change the state.
func Callback(ctx app.Context, change func(args []app.Value)) app.Func {
	return app.FuncOf(func(_ app.Value, args []app.Value) any {
		ctx.Dispatch(func(app.Context) { change(args) })
		return nil
	})
}

// Once is a Callback that is called only once.
func Once(ctx app.Context, change func(args []app.Value)) (callback app.Func) {
	callback = Callback(ctx, func(args []app.Value) {
		callback.Release()
		change(args)
	})
	return callback
}

// Blob is a JavaScript Blob, File or Uint8Array.
type Blob struct{ JS app.Value }

// Slice is some of its bytes.
func (b Blob) Slice(from, to int) state.Blob { return Blob{b.JS.Call("slice", from, to)} }

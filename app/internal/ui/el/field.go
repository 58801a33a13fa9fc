package el

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// Field is an input that reports each key, and shows its text again when it is mounted anew. It
// sets the text only then: a drawing that lags behind the keys would undo them.
type Field struct {
	app.Compo
	Input  func() app.HTMLInput // all but its text
	Text   string
	OnType func(text string)
}

// Render draws all but the text.
func (f *Field) Render() app.UI {
	return f.Input().Attr("autocomplete", "off").OnInput(func(ctx app.Context, _ app.Event) { f.OnType(ValueOf(ctx)) })
}

// OnMount sets the text.
func (f *Field) OnMount(ctx app.Context) {
	ctx.PreventUpdate() // or the whole page would be drawn again
	f.JSValue().Set("value", f.Text)
}

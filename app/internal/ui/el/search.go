package el

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// Search is a search box that shows its text again when it is mounted anew. It sets the text
// only then: a drawing that lags behind the keys would undo them.
type Search struct {
	app.Compo
	ID, Label, Hint, Text string
	OnType                func(text string)
}

// Render draws all but the text.
func (s *Search) Render() app.UI {
	return app.Input().ID(s.ID).Type("search").Placeholder(s.Hint).Aria("label", s.Label).Attr("autocomplete", "off").
		OnInput(func(ctx app.Context, _ app.Event) { s.OnType(ValueOf(ctx)) })
}

// OnMount sets the text.
func (s *Search) OnMount(ctx app.Context) {
	ctx.PreventUpdate() // or the whole page would be drawn again
	s.JSValue().Set("value", s.Text)
}

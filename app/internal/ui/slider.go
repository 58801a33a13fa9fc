package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// slider is a range input. go-app sets attributes in a random order, and a browser clamps
// a value that comes before its maximum. So the value is no attribute: it is set afterwards.
type slider struct {
	app.Compo
	Label, ValueText string
	Min, Max, Value  int
	OnMove           func(value int)
}

func (s *slider) Render() app.UI {
	return app.Input().Type("range").Min(s.Min).Max(s.Max).Aria("label", s.Label).Aria("valuetext", s.ValueText).
		OnInput(func(ctx app.Context, _ app.Event) { s.OnMove(ctx.JSSrc().Get("valueAsNumber").Int()) })
}

func (s *slider) OnMount(ctx app.Context) {
	ctx.PreventUpdate() // or the whole page would render again
	s.setValue(ctx)
}

func (s *slider) OnUpdate(ctx app.Context) { ctx.Defer(s.setValue) }

func (s *slider) setValue(app.Context) { s.JSValue().Set("value", s.Value) }

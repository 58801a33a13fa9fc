package el

import "github.com/maxence-charriere/go-app/v10/pkg/app"

// Slider is a range input. go-app sets attributes in a random order, and a browser clamps
// a value that comes before its maximum. So the value is no attribute: it is set afterwards.
type Slider struct {
	app.Compo
	Label, ValueText string
	Min, Max, Value  int
	OnMove           func(value int)
}

// Render draws all but the value.
func (s *Slider) Render() app.UI {
	return app.Input().Type("range").Min(s.Min).Max(s.Max).Aria("label", s.Label).Aria("valuetext", s.ValueText).
		OnInput(func(ctx app.Context, _ app.Event) { s.OnMove(ctx.JSSrc().Get("valueAsNumber").Int()) })
}

// OnMount sets the first value.
func (s *Slider) OnMount(ctx app.Context) {
	ctx.PreventUpdate() // or the whole page would be drawn again
	s.setValue(ctx)
}

// OnUpdate sets each later one.
func (s *Slider) OnUpdate(ctx app.Context) { ctx.Defer(s.setValue) }

func (s *Slider) setValue(app.Context) { s.JSValue().Set("value", s.Value) }

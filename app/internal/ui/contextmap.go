package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"
)

// contextMap draws the context in its order, hatched where it was cut, and below
// it what remains. All columns share one scale.
func (p part) contextMap() app.UI {
	whole := p.d.screen.Scale
	pointer := app.I().Class("pointer").Hidden(true)
	if s := p.shown.Selected; s != nil && s.Span.Kind != "" {
		pointer = app.I().Class("pointer").Style("left", percent(s.Span.From, whole)).Style("width", percent(s.Span.Tokens, whole))
	}
	drawing := func(class, paths string) app.UI {
		return tag("svg", attrs{"class", class, "viewBox", "0 0 1000 1", "preserveAspectRatio", "none", "aria-hidden", "true"}, markup(paths)).ui()
	}
	return app.Div().Class("map").Body(
		span("caption", "was"),
		app.Div().Class("strip").Title("The context in order, oldest first. Hatched parts are no longer sent.").Body(
			drawing("layout", p.shown.Layout),
			app.Div().Class("hatch").Style("width", percent(p.shown.Trace.Before, whole)),
			drawing("remains", p.shown.Remains),
			pointer,
		),
		span("caption", "now"),
		stack(p.shown.Stage.Split, whole),
	)
}

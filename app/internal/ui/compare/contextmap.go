package compare

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/ui/el"
)

// contextMap draws the context in its order, hatched where it was cut, and below
// it what remains. All columns share one scale.
func (p column) contextMap() app.UI {
	whole := p.s.Screen.Scale
	pointer := app.I().Class("pointer").Hidden(true)
	if selected := p.shown.Selected; selected != nil && selected.Span.Kind != "" {
		span := selected.Span
		pointer = app.I().Class("pointer").Style("left", el.Percent(span.From, whole)).Style("width", el.Percent(span.Tokens, whole))
	}
	drawing := func(class, paths string) app.UI {
		attributes := el.Attrs{"class", class, "viewBox", "0 0 1000 1", "preserveAspectRatio", "none", "aria-hidden", "true"}
		return el.Tag("svg", attributes, el.Markup(paths)).UI()
	}
	return app.Div().Class("map").Body(
		el.Span("caption", "was"),
		app.Div().Class("strip").Title("The context in order, oldest first. Hatched parts are no longer sent.").Body(
			drawing("layout", p.shown.Layout),
			app.Div().Class("hatch").Style("width", el.Percent(p.shown.Trace.Before, whole)),
			drawing("remains", p.shown.Remains),
			pointer,
		),
		el.Span("caption", "now"),
		el.Stack(p.shown.Stage.Split, whole),
	)
}

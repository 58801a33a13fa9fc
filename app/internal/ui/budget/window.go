package budget

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

var usualWindows = []int{32_000, 64_000, 128_000, 200_000, 272_000, 400_000, 1_000_000}

// Window sets the window and the output limit.
func Window(s *state.App) app.UI {
	b := s.Screen.Budget
	choices := el.Each(usualWindows, func(_ int, window int) el.Markup {
		return el.Option(window, window == b.Window, el.Escaped(view.Number(window)))
	})
	return app.Div().Class("window").Body(
		app.Label().For("window").Text("Window"),
		el.Span("about", "assumed").Title("This window is "+b.WindowSource+".").Hidden(!b.WindowAssumed()),
		app.Div().Class("joined").Body(
			sizeInput("window", b.Window, s.Cut.TypeWindow).Title("The window is "+b.WindowSource),
			el.Menu("right", "More limits", el.Icon(el.DownIcon),
				el.About("This window is "+b.WindowSource+"."),
				el.Button("option", "own", func() { s.Cut.SetWindow(0) }).
					DataSet("closes", "true").Hidden(s.Cut.Window == 0).Text("Back to the transcript’s own"),
				el.Picks("windows", el.Div(choices), s.Cut.SetWindow),
				app.Div().Class("field").Body(
					app.Label().For("output").Text("Output limit"),
					sizeInput("output", b.MaxOutput, s.Cut.TypeMaxOutput),
				),
			),
		),
	)
}

// sizeInput takes a number of tokens.
func sizeInput(id string, value int, set func(text string)) app.HTMLInput {
	shown := view.Number(value)
	return app.Input().ID(id).Type("text").Attr("inputmode", "numeric").Value(shown).OnChange(func(ctx app.Context, _ app.Event) {
		set(el.ValueOf(ctx))
		ctx.JSSrc().Set("value", shown) // until the answer replaces it
	}, app.EventScope(id, value))
}

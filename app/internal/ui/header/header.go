// Package header names the open transcript, switches between its views, and sets the window.
package header

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/inputs"
	"carryover/app/internal/ui/sessions"
	"carryover/core/view"
)

var usualWindows = []int{32_000, 64_000, 128_000, 200_000, 272_000, 400_000, 1_000_000}

// Draw draws the header.
func Draw(s *state.App, views []el.View) app.UI {
	o := s.Transcript.Overview
	compactions := el.When(o.Counts.Compactions > 0, view.Plural(o.Counts.Compactions, "compaction"))
	return app.Header().Class("top").Body(
		el.Brand(),
		app.Nav().Class("views").Aria("label", "View").Body(el.Each(views, func(_ int, v el.View) app.UI {
			return el.Button("", v.Name, func() { s.Nav.Show(v.Name) }).Aria("pressed", v.Name == s.Nav.View).Text(v.Name)
		})...),
		app.H1().Title(o.Title).Text(o.Name),
		inputs.Menu(s),
		el.Span("facts", el.Dotted(o.Version, o.Model, view.Plural(o.Counts.Requests, "request"), compactions)),
		notes("warnings", view.Plural(len(o.Warnings), "warning"), o.Warnings),
		apiErrors(o.Errors),
		stuck(s),
		notes("history", "How this state was made", o.History),
		related(s),
		window(s),
		sessions.Button(s, "Sessions"),
		el.Button("button", "open", s.Nav.ChooseAnother).Text("Open…"),
	)
}

func notes(class, label string, lines []string) app.UI {
	return el.Menu("notes "+class, label, app.Text(label), el.List(lines)).Hidden(len(lines) == 0)
}

func apiErrors(errors []view.APIError) app.UI {
	label := view.Plural(view.CountErrors(errors), "API error")
	return el.Menu("notes warnings", label, app.Text(label), el.APIErrors(errors)).Hidden(len(errors) == 0)
}

func window(s *state.App) app.UI {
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

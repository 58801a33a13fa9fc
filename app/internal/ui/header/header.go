// Package header names the open transcript, switches between its views, and sets the window.
package header

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/budget"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/inputs"
	"carryover/app/internal/ui/sessions"
	"carryover/core/view"
)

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
		budget.Window(s),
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

// Package header names the open transcript, leads to its views, and says what matters most about it.
package header

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/inputs"
	"carryover/app/internal/ui/sessions"
	"carryover/core/view"
)

// Draw draws the header, and the verdict under it.
func Draw(s *state.App, views []el.View) app.UI {
	const newer = "Newer version"
	o, v := s.Transcript.Overview, s.Verdict()
	var tabs []app.UI
	for _, tab := range views {
		if tab.Name != state.ContinueView {
			tabs = append(tabs, link(s, "", tab.Name))
		}
	}
	// Each other view has a primary button of its own.
	primary := el.When(s.Nav.View == state.CompareView && len(v.Actions) == 0, "primary")
	return app.Div().Class("head").Body(
		app.Header().Class("top").Body(
			el.Brand(),
			app.Div().Class("file").Body(
				app.H1().Title(el.Dotted(o.Name, o.Title)).Text(o.Name),
				inputs.Menu(s),
				el.Span("facts", el.Dotted(o.Version, o.Model, view.Plural(o.Counts.Requests, "request"))),
				notes("warnings", view.Plural(len(o.Warnings), "warning"), o.Warnings),
				el.Menu("notes", newer, app.Text(newer), el.About(o.Unchecked)).Hidden(o.Unchecked == ""),
				apiErrors(o.Errors),
				notes("history", "How this state was made", o.History),
				related(s),
			),
			app.Nav().Class("views").Aria("label", "View").Body(tabs...),
			app.Div().Class("actions").Body(
				sessions.Link(s),
				el.Button("button", "open", s.Nav.ChooseAnother).Text("Open…"),
				link(s, "button "+primary, state.ContinueView),
			),
		),
		verdict(s, v),
	)
}

func link(s *state.App, class, name string) app.UI {
	current := "false"
	if name == s.Nav.View {
		current = "page"
	}
	return el.Link(class, name, func() { s.Nav.Show(name) }).DataSet("view", name).Aria("current", current).Text(name)
}

func notes(class, label string, lines []string) app.UI {
	return el.Menu("notes "+class, label, app.Text(label), el.List(lines)).Hidden(len(lines) == 0)
}

func apiErrors(errors []view.APIError) app.UI {
	label := view.Plural(view.CountErrors(errors), "API error")
	return el.Menu("notes warnings", label, app.Text(label), el.APIErrors(errors)).Hidden(len(errors) == 0)
}

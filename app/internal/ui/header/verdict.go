package header

import (
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
)

var signs = map[state.Tone]string{state.Bad: "✗", state.Warning: "!", state.Good: "✓"}

// verdict is the line under the header and, below it, what the file lacks and the way back to the last one.
func verdict(s *state.App, v state.Verdict) app.UI {
	o, back := &s.Transcript.Overview, "Back to "+s.Opener.Earlier()
	var actions []app.UI
	for i, action := range v.Actions {
		class := "link"
		if i == 0 {
			class = "button" + el.When(s.Nav.View == state.CompareView, " primary")
		}
		actions = append(actions, el.Button(class, v.Lead+action.Label, action.Do).Hidden(action.View == s.Nav.View).
			Body(el.Span("label", action.Label)))
	}
	offered := slices.ContainsFunc(v.Actions, func(a state.Action) bool { return a.Label == back })
	lacks := el.When(v.Text != o.CutOff && o.CutOff != "", o.CutOff+" ") + o.Lacks
	return app.Div().Class("verdict", string(v.Tone)).Role("region").Aria("label", "Verdict").Body(
		app.Div().DataSet("verdict", string(v.Tone)).Aria("busy", v.Pending).Body(
			app.I().Class("sign").Aria("hidden", true).Text(signs[v.Tone]),
			app.P().Aria("live", "polite").Body(app.Strong().Text(v.Lead), app.Text(" "+v.Text)),
			app.Div().Class("actions").Body(actions...),
		),
		el.Button("link back", "back", s.Opener.Return).Hidden(offered || s.Opener.Earlier() == "").Title(back).Body(el.Span("label", back)),
		app.P().Class("lacks").Role("note").Hidden(lacks == "").Text(lacks),
	)
}

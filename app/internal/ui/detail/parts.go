package detail

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// parts turns through a text that is too long to draw at once.
func parts(s *state.Selection, selected *protocol.Selected) app.UI {
	if selected.Parts < 2 {
		return app.Div().Hidden(true)
	}
	to := func(part int) app.HTMLButton {
		part = min(max(1, part), selected.Parts)
		return el.Button("button", strconv.Itoa(part), func() { s.ShowPart(part) }).Aria("disabled", part == selected.Part)
	}
	turn := func(label, icon string, part int) app.UI {
		return to(part).Aria("label", label).Title(label).Body(el.Icon(icon))
	}
	return el.Group("parts", "Parts of a long text").DataSet("repeats", "true").Body(
		app.Div().Class("joined").Body(
			turn("First part", el.FirstIcon, 1), turn("Previous part", el.PreviousIcon, selected.Part-1),
			turn("Next part", el.NextIcon, selected.Part+1), turn("Last part", el.LastIcon, selected.Parts),
		),
		app.Span().Role("status").Text("Part "+view.Number(selected.Part)+" of "+view.Number(selected.Parts)),
		to(selected.NextMatch).Hidden(selected.NextMatch == 0).Text("Next part with a match"),
	)
}

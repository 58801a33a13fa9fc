// Package compare is the Compare view: what each strategy would keep, step by step and side by side.
package compare

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/detail"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/forgotten"
	"carryover/core/view"
)

// View adds the view to a page.
func View(s *state.App) el.View {
	return el.View{Name: state.CompareView, Draw: func() []app.UI {
		return []app.UI{
			replayedBanner(s),
			el.Part("toolbar", func() app.UI { return toolbar(s) }),
			el.Part("errors", func() app.UI { return foundErrors(s) }),
			el.Part("columns", func() app.UI { return columns(s) }),
			detail.Draw(s),
		}
	}}
}

// replayedBanner says that the columns show a replay's contexts.
func replayedBanner(s *state.App) app.UI {
	return app.P().Class("replayed").Hidden(!s.Cut.Replayed).Body(
		app.Span().Body(
			app.B().Text("Replayed up to request "+view.Number(s.Cut.At)+". "),
			app.Text("Each column starts from what its own earlier compactions left, so it can differ from the recorded budget above."),
		),
		el.Button("link", "back", func() { s.Nav.Show(state.ReplayView) }).Text("Back to Replay"),
		el.Button("link", "recorded", s.Cut.UseRecorded).Text("Use the recorded context"),
	)
}

// foundErrors lists the API errors that have the text in the find box. They are in no column.
func foundErrors(s *state.App) app.UI {
	found := s.Forgotten.Query.Answer.Errors
	return el.Group("found-errors", "API errors that have this text").TabIndex(0).Hidden(len(found) == 0).Body(el.APIErrors(found))
}

// columns lays the strategies side by side or, on a phone, behind tabs.
func columns(s *state.App) app.UI {
	var tabs, drawn []app.UI
	tab := func(key int, name, about string, show func()) app.UI {
		return el.Button("", strconv.Itoa(key), show).Aria("pressed", s.Columns.Tab == key).Body(app.Strong().Text(name), app.Span().Text(about))
	}
	if s.Forgotten.Compaction != nil {
		tabs = append(tabs, tab(protocol.FromTranscript, "Recorded", "what happened", s.Columns.ShowRecordedTab))
		drawn = append(drawn, forgotten.Recorded(s))
	}
	for _, c := range s.Columns.All {
		if shown := c.Shown(); shown != nil {
			tabs = append(tabs, tab(c.Key, c.Strategy.Name, "≈ "+el.Short(shown.Stage.Split.Total()), func() { s.Columns.ShowTab(c) }))
			drawn = append(drawn, column{s, c, shown}.draw())
		}
	}
	return app.Div().Class("compare").Body(el.Group("tabs", "Strategy").Body(tabs...), app.Div().Class("columns").Body(drawn...))
}

// ScrollToLastColumn brings it into view.
func ScrollToLastColumn() {
	if all := app.Window().Get("document").Call("querySelector", ".columns"); all.Truthy() {
		all.Set("scrollLeft", all.Get("scrollWidth"))
	}
}

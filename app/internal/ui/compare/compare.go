// Package compare is the Compare view: what each strategy would keep, step by step and side by side.
package compare

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/budget"
	"carryover/app/internal/ui/detail"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/forgotten"
	"carryover/app/internal/ui/saved"
	"carryover/core/view"
)

// View adds the view to a page.
func View(s *state.App) el.View {
	return el.View{Name: state.CompareView, Draw: func() []app.UI {
		return []app.UI{
			el.Part("budget", func() app.UI { return budget.Draw(s) }),
			el.Part("banners", func() app.UI { return app.Div().Class("banners").Body(replayedBanner(s), savingBanner(s)) }),
			el.Part("toolbar", func() app.UI { return toolbar(s) }),
			el.Part("errors", func() app.UI { return foundErrors(s) }),
			el.Part("recalled", func() app.UI { return forgotten.Recalled(s) }),
			el.Part("columns", func() app.UI { return columns(s) }),
			el.Part("saved", func() app.UI { return saved.Draw(s.Columns.Saved, "") }),
			detail.Draw(s),
		}
	}}
}

// replayedBanner says that the columns show a replay's contexts.
func replayedBanner(s *state.App) app.UI {
	return app.P().Hidden(!s.Cut.Replayed).Body(
		app.Span().Body(
			app.B().Text("Replayed up to request "+view.Number(s.Cut.At)+". "),
			app.Text("Each column starts from what its own earlier compactions left, so it can differ from the recorded budget above."),
		),
		el.Button("link", "back", func() { s.Nav.Show(state.ReplayView) }).Text("Back to Replay"),
		el.Button("link", "recorded", s.Cut.UseRecorded).Text("Use the recorded context"),
	)
}

func savingBanner(s *state.App) app.UI {
	return app.P().Hidden(!s.Columns.ShowsSaving()).Body(
		app.Span().Body(app.B().Text("Showing the saving. "), app.Text("Every column sends repeated text only once.")),
		el.Button("link", "saving", s.Columns.HideSaving).Text("Stop showing it"),
	)
}

// foundErrors lists the API errors that have the text in the find box. They are in no column.
func foundErrors(s *state.App) app.UI {
	found := s.Forgotten.Query.Answer.Errors
	return el.Group("found-errors", "API errors that have this text").TabIndex(0).Hidden(len(found) == 0).Body(el.APIErrors(found))
}

// columns lays the strategies side by side or, on a phone, behind tabs.
func columns(s *state.App) app.UI {
	var tabs []app.UI
	drawn := []app.UI{rowHeadings(s.Screen.Columns)}
	for _, c := range s.Columns.Shown() {
		if shown := c.Shown(); shown != nil {
			tabs = append(tabs, el.Button("", el.Pointer(c), func() { s.Columns.ShowTab(c) }).Aria("pressed", s.Columns.Tab == c.Key).
				Body(app.Strong().Text(shown.Trace.Name), app.Span().Text("≈ "+el.Short(shown.Stage.Split.Total()))))
			drawn = append(drawn, column{s, c, shown}.draw())
		}
	}
	return app.Div().Class("compare").Body(el.Group("tabs", "Strategy").Body(tabs...), app.Div().Class("columns").Body(drawn...))
}

// ScrollToColumn brings the first column into view, or the last.
func ScrollToColumn(last bool) {
	if all := app.Window().Get("document").Call("querySelector", ".columns"); all.Truthy() {
		left := 0
		if last {
			left = all.Get("scrollWidth").Int()
		}
		all.Set("scrollLeft", left)
	}
}

// ScrollToItems brings the lists into view, where the screen is too short for all of a column.
func ScrollToItems() { el.ScrollIntoView(".column:has(.cells [aria-pressed=true]) > .rows") }

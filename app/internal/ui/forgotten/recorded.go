package forgotten

import (
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
)

// Recorded is the column of a recorded compaction, beside the simulated ones.
func Recorded(s *state.App) app.UI {
	const title, closing = "What really happened", "Close this column"
	return el.Part("recorded", func() app.UI {
		parts := []app.UI{app.Header().Body(
			app.H2().Text(title), el.Span("preset", ""), el.CloseButton("close", closing, s.Forgotten.CloseCompaction).Title(closing),
		)}
		r := s.Forgotten.Recorded()
		if r != nil {
			what, when := whatAndWhen(r)
			parts = append(parts,
				app.Div().Class("outcome").Body(
					el.Sizes(r.Before, r.After, false),
					app.P().Class("verdict").Body(app.Span().Text(what), app.Span().Text(when)),
				),
				app.Div().Class("panes").Body(
					app.Div().Class("score").Body(tallyBar(r.Tally), app.Strong().Text(r.Tally.Score())),
					Lookup(s, protocol.FromTranscript),
					el.Group("pane", "Losses").TabIndex(0).Body(
						app.P().Body(
							app.Text(r.Headline+" "),
							el.Button("link", "beside", s.Forgotten.ShowBesideSummary).Hidden(r.SummaryHTML == "").Text("See the real summary"),
						),
						losses(s, r),
					),
				),
				app.Footer().Body(reminder(&s.Forgotten, r)),
			)
		}
		current := el.When(s.Columns.Tab == protocol.FromTranscript, "current")
		return app.Section().Class("column", "recorded-column", current).Aria("label", title).Aria("busy", r == nil).Body(parts...)
	})
}

func whatAndWhen(r *protocol.Recorded) (what, when string) {
	what, when = strings.TrimSpace(r.Trigger+" compaction"), "no time recorded"
	if r.Partial {
		what = "clearing of old results"
	}
	if !r.Time.IsZero() { // the browser knows the user's zone and language
		options := map[string]any{"dateStyle": "medium", "timeStyle": "short"}
		when = app.Window().Get("Date").New(float64(r.Time.UnixMilli())).Call("toLocaleString", app.Undefined(), options).String()
	}
	return what + ", " + r.Place, when
}

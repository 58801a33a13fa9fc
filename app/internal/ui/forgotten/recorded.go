package forgotten

import (
	"cmp"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// The panes of a recorded compaction's column.
const (
	lostPane    = "Lost"
	summaryPane = "Summary"
	neededPane  = "Needed again"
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
			parts = append(parts, outcome(r), panes(s, r), reminder(&s.Forgotten, r))
		}
		current := el.When(s.Columns.Tab == protocol.FromTranscript, "current")
		return app.Section().Class("column", "recorded-column", current).Aria("label", title).Aria("busy", r == nil).Body(parts...)
	})
}

func outcome(r *protocol.Recorded) app.UI {
	what := strings.TrimSpace(r.Trigger + " compaction")
	if r.Partial {
		what = "cleared results"
	}
	when := "no time recorded"
	if !r.Time.IsZero() { // the browser knows the user's zone and language
		options := map[string]any{"dateStyle": "medium", "timeStyle": "short"}
		when = app.Window().Get("Date").New(float64(r.Time.UnixMilli())).Call("toLocaleString", app.Undefined(), options).String()
	}
	return app.Div().Class("outcome").Body(
		el.Sizes(r.Before, r.After, false),
		app.P().Class("verdict").Body(app.Span().Text(what+", "+r.Place), app.Span().Text(when)),
	)
}

func panes(s *state.App, r *protocol.Recorded) app.UI {
	pane := cmp.Or(s.Forgotten.Pane, lostPane)
	tab := func(name, count string) app.UI {
		return el.Button("button", name, func() { s.Forgotten.ShowPane(name) }).Aria("pressed", pane == name).Text(name + count)
	}
	var content app.UI
	switch {
	case pane == lostPane:
		content = lost(s, r)
	case pane == neededPane:
		content = needs(s, r.Hindsight)
	case r.SummaryHTML != "":
		content = app.Raw("<div>" + r.SummaryHTML + "</div>")
	case r.Author == view.Encrypted:
		content = el.About("The summary is encrypted: only the provider can read it.")
	default:
		content = el.About("No summary is recorded here.")
	}
	calls := el.When(r.Hindsight.Calls > 0, " ("+view.Number(r.Hindsight.Calls)+")")
	return app.Div().Class("panes").Body(
		app.Div().Class("score").Body(tallyBar(r.Tally), app.Strong().Text(state.Sentence(lostOf(r.Tally)+" facts"))),
		Lookup(s, protocol.FromTranscript),
		el.Group("joined", "Part of the record").Body(tab(lostPane, ""), tab(summaryPane, ""), tab(neededPane, calls)),
		el.Group("pane", pane).TabIndex(0).Body(content),
	)
}

func lost(s *state.App, r *protocol.Recorded) app.UI {
	note := ""
	switch {
	case len(r.Groups) == 0:
		note = "Every fact that Carryover found is still there, word for word."
	case r.Author == view.Encrypted:
		note = "The summary is encrypted. These went into it, and nobody but the provider can tell which came out."
	}
	fact := func(_ int, row view.FactRow) app.UI {
		text := app.Span().Class("fact").Title(row.Text).Body(factText(row)...)
		return app.Li().Body(briefVerdict(row.Fates[0]), text, sourceLink(s, row.Source, row.Opening), passage(row.Fates[0]))
	}
	return app.Div().Body(
		el.About(note).Hidden(note == ""),
		app.Div().Body(el.Each(r.Groups, func(_ int, group protocol.FactGroup) app.UI {
			older := group.Total - len(group.Rows)
			return app.Div().Class("group", literalClass(group.Kind)).Body(
				app.H3().Text(group.Kind.Heading()+" · "+view.Number(group.Total)),
				app.Ul().Body(el.Each(group.Rows, fact)...),
				el.About("And "+view.Number(older)+" older, which Replay lists.").Hidden(older == 0),
			)
		})...),
	)
}

func reminder(f *state.Forgotten, r *protocol.Recorded) app.UI {
	about := "A message for the agent, with what it still lacks."
	if r.Reminder == "" {
		about = "No reminder is needed: all of it was settled or came up again."
	}
	return app.Footer().Body(
		el.Button("button primary", "reminder", f.CopyReminder).Hidden(r.Reminder == "").Text(el.CopyLabel("Copy reminder", f.Copied != "")),
		el.Span("about", about),
	)
}

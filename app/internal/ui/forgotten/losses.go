package forgotten

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// losses leads with what is gone and what cannot be told, and folds the rest into counts.
func losses(s *state.App, r *protocol.Recorded) app.UI {
	h := r.Hindsight
	needed := "Dropped and then needed: " + view.Plural(h.Calls, "call") + ", about " + view.Number(h.Tokens) + " tokens."
	reworded := "Kept in other words: " + view.Plural(r.Reworded.Total, "fact") + "."
	return app.Div().Body(
		ranked(s, "Lost", r.Losses),
		ranked(s, r.WhyDoubts, r.Doubts),
		ranked(s, view.RemarksHeading, r.Remarks),
		fold(s, "reworded", el.When(r.Reworded.Total > 0, reworded), func() app.UI { return factList(s, r.Reworded, 0) }),
		fold(s, "minor", r.Folded, func() app.UI { return factList(s, r.Minor, 0) }),
		fold(s, "needed", el.When(h.Calls > 0, needed), func() app.UI { return needs(s, h) }),
	)
}

// ranked lists the gravest few, with the rest one click away.
func ranked(s *state.App, heading string, list protocol.FactList) app.UI {
	few := view.Few(list.Rows)
	rest := list.Total - len(few)
	return el.Group("ranked", heading).Hidden(list.Total == 0).Body(
		app.H3().Class("overline").Text(heading),
		factList(s, protocol.FactList{Rows: few, Total: len(few)}, 0),
		fold(s, heading, el.When(rest > 0, view.Number(rest)+" more"), func() app.UI { return factList(s, list, len(few)) }),
	)
}

// fold is a line that opens on a click. What it holds is drawn only then, and it is hidden without a label.
func fold(s *state.App, id, label string, draw func() app.UI) app.UI {
	open := label != "" && s.Forgotten.Unfolded[id]
	toggle := el.Button("", id, func() { s.Forgotten.ToggleFold(id) })
	parts := []app.UI{toggle.Aria("expanded", open).Body(el.Icon(el.NextIcon), app.Text(label))}
	if open {
		parts = append(parts, draw())
	}
	return app.Div().Class("fold").Hidden(label == "").Body(parts...)
}

func factList(s *state.App, list protocol.FactList, from int) app.UI {
	rows := el.Each(list.Rows[from:], func(_ int, row view.FactRow) app.UI {
		fate := row.Fates[0]
		return app.Li().Class(literalClass(row.Kind)).Body(
			app.Span().Class("fact").Attr("dir", "auto").Body(factText(row)...),
			app.Span().Class("about").Body(app.Text(row.Label()+" · "), sourceLink(s, row.Source, row.Opening), briefVerdict(fate)),
			el.About("Gone: "+row.Gone()).Hidden(row.Gone() == ""),
			passage(fate),
		)
	})
	unsent := list.Total - len(list.Rows)
	return app.Div().Body(
		app.Ul().Class("stated").Body(rows...),
		el.Button("link", "table", s.Forgotten.ShowInTable).Hidden(unsent == 0).Text("See the other "+view.Number(unsent)+" in the table"),
	)
}

func reminder(f *state.Forgotten, r *protocol.Recorded) app.UI {
	about := "A message for the agent, with all that it still lacks."
	if r.Reminder == "" {
		about = "No reminder: nothing was found missing that still applies at the session’s end."
	}
	return app.Div().Class("reminder").Body(
		el.Button("button primary", "reminder", f.CopyReminder).Hidden(r.Reminder == "").Text(el.CopyLabel("Copy reminder", f.Copied != "")),
		el.Span("about", about),
	)
}

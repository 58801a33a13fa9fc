package ui

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// happened is the column of a recorded compaction, beside the simulated ones.
type happened struct {
	app.Compo
	Shared
}

const happenedTitle = "What really happened"

// The column's panes.
const (
	lostPane    = "Lost"
	summaryPane = "Summary"
	neededPane  = "Needed again"
)

// cutAt is the Cut.At of a recorded compaction.
func (d *desk) cutAt(compaction int) int {
	if request := d.opened.Overview.Compactions[compaction].Request; request <= d.opened.Overview.Counts.Requests {
		return request
	}
	return 0
}

// showCompaction moves the cut to a recorded compaction, and opens its column.
func (d *desk) showCompaction(compaction int) {
	d.forgotten.recorded, d.tab = &compaction, protocol.FromTranscript
	if !d.showsFacts() {
		d.view = compareView
	}
	cut := d.cut
	cut.At, cut.Replayed = d.cutAt(compaction), false
	d.setCut(cut)
}

// openCompaction is the compaction whose column shows. That closes when the cut moves away.
func (d *desk) openCompaction() *int {
	if recorded := d.forgotten.recorded; recorded != nil && (d.cutAt(*recorded) != d.cut.At || d.cut.Replayed) {
		d.closeCompaction()
	}
	return d.forgotten.recorded
}

func (d *desk) closeCompaction() {
	if d.forgotten.recorded = nil; d.tab == protocol.FromTranscript {
		d.tab = d.columns[0].Key
	}
}

func (d *desk) happenedTab() app.UI {
	return button("", "recorded", func() { d.tab = protocol.FromTranscript }).Aria("pressed", d.tab == protocol.FromTranscript).
		Body(app.Strong().Text("Recorded"), app.Span().Text("what happened"))
}

func (v *happened) Render() app.UI {
	d := v.Desk
	open, h := d.forgotten.recorded, d.forgotten.answer.Happened
	ready := open != nil && h != nil && h.Index == *open
	parts := []app.UI{app.Header().Body(
		app.H2().Text(happenedTitle), span("preset", ""),
		button("plain", "close", d.closeCompaction).Aria("label", "Close this column").Title("Close this column").Body(icon(closeIcon)),
	)}
	if ready {
		parts = append(parts, v.outcome(h), v.panes(h), v.footer(h))
	}
	return app.Section().Class("column", "happened", when(d.tab == protocol.FromTranscript, "current")).Aria("label", happenedTitle).Aria("busy", !ready).Body(parts...)
}

func (v *happened) outcome(h *protocol.Happened) app.UI {
	what := strings.TrimSpace(h.Trigger + " compaction")
	if h.Partial {
		what = "cleared results"
	}
	time := "no time recorded"
	if !h.Time.IsZero() { // the browser knows the user's zone and language
		options := map[string]any{"dateStyle": "medium", "timeStyle": "short"}
		time = app.Window().Get("Date").New(float64(h.Time.UnixMilli())).Call("toLocaleString", app.Undefined(), options).String()
	}
	return app.Div().Class("outcome").Body(
		sizes(h.Before, h.After, false),
		app.P().Class("verdict").Body(app.Span().Text(what+", "+h.Place), app.Span().Text(time)),
	)
}

func (v *happened) panes(h *protocol.Happened) app.UI {
	d := v.Desk
	pane := cmp.Or(d.forgotten.pane, lostPane)
	tab := func(name, count string) app.UI {
		return button("button", name, func() { d.forgotten.pane = name }).Aria("pressed", pane == name).Text(name + count)
	}
	var content app.UI
	switch {
	case pane == lostPane:
		content = v.lost(h)
	case pane == neededPane:
		content = d.needs(h.Hindsight)
	case h.SummaryHTML != "":
		content = app.Raw("<div>" + h.SummaryHTML + "</div>")
	case h.Author == view.Encrypted:
		content = app.P().Class("about").Text("The summary is encrypted: only the provider can read it.")
	default:
		content = app.P().Class("about").Text("No summary is recorded here.")
	}
	return app.Div().Class("panes").Body(
		app.Div().Class("score").Body(tallyBar(h.Tally), app.Strong().Text(sentence(lostOf(h.Tally)+" facts"))),
		d.keeping(protocol.FromTranscript),
		app.Div().Class("joined").Role("group").Aria("label", "Part of the record").Body(
			tab(lostPane, ""), tab(summaryPane, ""), tab(neededPane, when(h.Hindsight.Calls > 0, " ("+view.Number(h.Hindsight.Calls)+")")),
		),
		app.Div().Class("pane").TabIndex(0).Role("group").Aria("label", pane).Body(content),
	)
}

func (v *happened) lost(h *protocol.Happened) app.UI {
	d := v.Desk
	note := ""
	switch {
	case len(h.Groups) == 0:
		note = "Every fact that Carryover found is still there, word for word."
	case h.Author == view.Encrypted:
		note = "The summary is encrypted. These went into it, and nobody but the provider can tell which came out."
	}
	return app.Div().Body(
		app.P().Class("about").Hidden(note == "").Text(note),
		app.Div().Body(each(h.Groups, func(_ int, group protocol.FactGroup) app.UI {
			return app.Div().Class("group", when(isLiteral(group.Kind), "literal")).Body(
				app.H3().Text(group.Kind.Heading()+" · "+view.Number(group.Total)),
				app.Ul().Body(each(group.Rows, func(_ int, row view.FactRow) app.UI {
					fate := row.Fates[0]
					return app.Li().Body(briefVerdict(fate), app.Span().Class("fact").Title(row.Text).Body(factText(row)...), d.sourceLink(row.Source, row.Opening), passage(fate))
				})...),
				app.P().Class("about").Hidden(len(group.Rows) == group.Total).Text(fmt.Sprintf("And %s older, which Replay lists.", view.Number(group.Total-len(group.Rows)))),
			)
		})...),
	)
}

// isLiteral reports whether facts of a kind are code, and not prose.
func isLiteral(kind view.FactKind) bool {
	return kind == view.ChangedFact || kind == view.ReadFact || kind == view.NameFact || kind == view.FailureFact
}

func (v *happened) footer(h *protocol.Happened) app.UI {
	d := v.Desk
	about := "A message for the agent, with what it still lacks."
	if h.Reminder == "" {
		about = "No reminder is needed: all of it was settled or came up again."
	}
	return app.Footer().Body(
		button("button primary", "reminder", func() {
			d.copyOut(app.ValueOf(d.forgotten.answer.Happened.Reminder), "Copied", &d.forgotten.copied)
		}).Hidden(h.Reminder == "").Text(cmp.Or(d.forgotten.copied, "Copy reminder")),
		span("about", about),
	)
}

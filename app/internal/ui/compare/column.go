package compare

import (
	"cmp"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/settings"
	"carryover/core/view"
)

// column is what the pieces of one strategy's column are drawn from.
type column struct {
	s     *state.App
	c     *state.Column
	shown *protocol.Column
}

func (p column) scope(name string) string { return el.Scope(p.c, name) }

func (p column) draw() app.UI {
	s, c := p.s, p.c
	return app.Section().Class("column", el.When(s.Columns.Tab == c.Key, "current"), el.When(c.Editing, "editing")).
		DataSet("strategy", c.Strategy.ID).Aria("label", c.Strategy.Name).Aria("busy", s.Screen.Busy() || s.Opener.Busy()).
		Body(p.heading(), p.outcome(), p.contextMap(), p.steps(), p.note(), p.fates(), p.rows(), settings.Draw(s, c), p.download())
}

func (p column) heading() app.UI {
	const remove = "Remove this column"
	s, c := p.s, p.c
	return app.Header().Body(
		app.H2().Title(c.Strategy.About).Text(c.Strategy.Name),
		el.Span("preset", p.shown.Trace.Preset+el.When(len(c.Choice.Set) > 0, ", edited")),
		p.budgetSlider(),
		el.Button("plain", p.scope("settings"), c.ToggleSettings).
			Aria("label", "Settings").Title("Preset, parameters and summary").Aria("expanded", c.Editing).Body(el.Icon(el.GearIcon)),
		el.CloseButton(p.scope("remove"), remove, func() { s.Columns.Remove(c) }).Title(remove).Hidden(len(s.Columns.All) == 1),
	)
}

func (p column) outcome() app.UI {
	trace, now := &p.shown.Trace, p.shown.Stage.Split.Total()
	recorded := now == trace.Before && p.s.Screen.Budget.Recorded && !trace.Cut.Replayed
	return app.Div().Class("outcome").Body(
		el.Sizes(trace.Before, now, recorded),
		app.P().Class("verdict").Body(p.verdict(), p.summaryLink()),
	)
}

func (p column) verdict() app.UI {
	trace, trigger := &p.shown.Trace, p.shown.Trace.Trigger
	grows := trace.After > trace.Before && !trigger.Fires && trace.Summary != ""
	switch {
	case grows && trace.Handover != nil && p.s.Screen.Budget.At == 0 && p.s.Transcript.Overview.Counts.Compactions > 0:
		return el.Span("fires", "Restores lost history").Title("It brings back what the recorded compactions left out")
	case grows:
		return el.Span("manual", "Too short to gain")
	case trace.Routine:
		return el.Span("fires", "Clears now, without its trigger")
	case !trigger.Fires:
		return el.Span("manual", el.When(trace.Summary != "", "Manual: ")+el.Short(trigger.Threshold-trigger.Count)+" under its trigger").
			Title("It would not compact by itself yet, so this is what a manual compaction would give")
	}
	return el.Span("fires", "Fires now")
}

var authorNotes = map[view.Author]string{
	view.Computed:  "Worked out from the whole transcript, with no model. What you see is what you get.",
	view.StandIn:   "The real agent asks a model. This summary is extracted from the transcript, under the agent’s own headings.",
	view.Recorded:  "What the agent really wrote at this cut.",
	view.Model:     "Written by the model at your endpoint.",
	view.Supplied:  "The text that you gave under Settings.",
	view.Encrypted: "Only the provider can read it. Its size is assumed.",
}

// summaryLink names the column's summary and counts its problems. It opens the summariser settings.
func (p column) summaryLink() app.UI {
	author, problems := p.shown.Trace.Summary, 0
	if p.shown.Summary != nil {
		problems = len(p.shown.Summary.Problems())
	}
	link := el.Button("author "+el.When(problems > 0, "flawed"), p.scope("author"), func() { p.c.ShowSettings(true) })
	return link.Title(authorNotes[author]).Body(
		app.Text(cmp.Or(string(author), "no")),
		el.Span(el.When(author != "", "long"), " summary"),
		app.Text(el.When(problems > 0, ", "+view.Plural(problems, "problem"))),
	)
}

package compare

import (
	"cmp"
	"fmt"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/saved"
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

func (p column) isRecorded() bool { return p.c.Recorded != nil }

func (p column) draw() app.UI {
	s, c := p.s, p.c
	return app.Section().Class("column", el.When(s.Columns.Tab == c.Key, "current"), el.When(c.Editing, "editing")).
		DataSet("strategy", c.Strategy.ID).Aria("label", c.Strategy.Name).Aria("busy", s.Screen.Busy() || s.Opener.Busy()).Body(
		p.heading(), p.outcome(), p.cells(), p.contextMap(), p.steps(), p.note(), p.filter(), p.rows(), settings.Draw(s, c), p.download(),
	)
}

func (p column) heading() app.UI {
	const remove = "Remove this column"
	s, c, budget := p.s, p.c, 0
	if c.HasBudget() {
		budget = c.Budget()
	}
	return app.Header().Body(
		app.H2().Title(c.Strategy.About).Text(c.Strategy.Name),
		el.Span("preset", p.shown.Trace.Preset+el.When(len(c.Choice.Set) > 0, ", edited")),
		saved.BudgetSlider(&p.shown.Trace, budget, c.SetBudget),
		el.Button("plain", p.scope("settings"), c.ToggleSettings).Hidden(p.isRecorded()).
			Aria("label", "Settings").Title("Preset, parameters and summary").Aria("expanded", c.Editing).Body(el.Icon(el.GearIcon)),
		el.CloseButton(p.scope("remove")+el.Pointer(c), remove, func() { s.Columns.Remove(c) }).
			Title(remove).Hidden(len(s.Columns.All) == 1 && !p.isRecorded()),
	)
}

func (p column) outcome() app.UI {
	trace, now := &p.shown.Trace, p.shown.Stage.Split.Total()
	size, change := "≈ "+el.Rounded(now), ""
	if now == trace.Before && p.s.Screen.Budget.Recorded && !trace.Cut.Replayed {
		size = view.Number(now)
	}
	switch percent := 100 * float64(trace.Before-now) / float64(max(1, trace.Before)); {
	case percent >= 0.5:
		change = fmt.Sprintf("−%.0f%%", percent)
	case now != trace.Before:
		change = el.Sign(now-trace.Before) + el.Short(max(now-trace.Before, trace.Before-now))
	}
	return app.Div().Class("outcome").Body(
		app.P().Class("sizes").Title(view.Number(trace.Before)+" → "+view.Number(now)+" tokens").
			Body(el.Span("term", "Size after "), app.Strong().Text(size), el.Span("change", change)),
		app.P().Class("when").Body(p.when(), p.summaryLink()),
	)
}

// when says whether the agent would compact here by itself.
func (p column) when() app.UI {
	trace, trigger, overview := &p.shown.Trace, p.shown.Trace.Trigger, &p.s.Transcript.Overview
	grows := trace.After > trace.Before && !trigger.Fires && trace.Summary != ""
	switch {
	case p.isRecorded():
		return el.Span("", "At "+overview.Compactions[*p.c.Recorded].Place).Title(el.CompactionName(overview.Compactions[*p.c.Recorded]))
	case grows && trace.Handover != nil && p.s.Screen.Budget.At == 0 && overview.Counts.Compactions > 0:
		return el.Span("", "Restores lost history").Title("It brings back what the recorded compactions left out")
	case grows:
		return el.Span("", "Too short to gain").Title("The summary is longer than what it replaces")
	case trace.Routine:
		return el.Span("due", "Clears old items now")
	case !trigger.Fires:
		return el.Span("", "Due in "+el.Short(trigger.Threshold-trigger.Count)+" tokens").
			Title("It would not compact by itself yet, so this is what a manual compaction would give")
	}
	return el.Span("due", "Compacts now")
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
	if compaction := p.c.Recorded; compaction != nil {
		return el.Button("link", fmt.Sprint("lost ", *compaction), func() { p.s.Forgotten.Show(*compaction) }).Text("What it lost")
	}
	author, problems := p.shown.Trace.Summary, 0
	if p.shown.Summary != nil {
		problems = len(p.shown.Summary.Problems())
	}
	return el.Button("author "+el.When(problems > 0, "flawed"), p.scope("author"), func() { p.c.ShowSettings(true) }).
		Title(authorNotes[author]).Text(cmp.Or(string(author), "no") + " summary" + el.When(problems > 0, ", "+view.Plural(problems, "problem")))
}

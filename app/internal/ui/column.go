package ui

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// column is one strategy's run.
type column struct {
	app.Compo
	Shared
	Key int
}

// part is what the pieces of a column render from.
type part struct {
	d     *desk
	c     *columnState
	shown *protocol.Column
}

// scope names a control of this column, for its handler.
func (p part) scope(name string) string { return strconv.Itoa(p.c.Key) + "/" + name }

func (v *column) Render() app.UI {
	d := v.Desk
	at := slices.IndexFunc(d.columns, func(c *columnState) bool { return c.Key == v.Key })
	if at < 0 || d.screen == nil || d.shown(d.columns[at]) == nil {
		return app.Section() // just removed; its parent is about to drop it
	}
	p := part{d, d.columns[at], d.shown(d.columns[at])}
	return app.Section().Class("column", when(d.tab == v.Key, "current"), when(p.c.editing, "editing")).
		DataSet("strategy", p.c.strategy.ID).Aria("label", p.c.strategy.Name).Aria("busy", d.busy || len(d.opening) > 0).Body(
		p.heading(), p.outcome(), p.contextMap(), p.steps(), p.note(), p.fates(), p.rows(), p.settings(), p.download(),
	)
}

func (p part) heading() app.UI {
	d, c := p.d, p.c
	return app.Header().Body(
		app.H2().Title(c.strategy.About).Text(c.strategy.Name),
		span("preset", p.shown.Trace.Preset+when(len(c.Choice.Set) > 0, ", edited")),
		p.budgetSlider(),
		button("plain", p.scope("settings"), p.toggleSettings).Aria("label", "Settings").Title("Preset, parameters and summary").Aria("expanded", c.editing).Body(icon(gearIcon)),
		button("plain", p.scope("remove"), func() { d.removeColumn(c) }).Aria("label", "Remove this column").Title("Remove this column").Hidden(len(d.columns) == 1).Body(icon(closeIcon)),
	)
}

func (p part) outcome() app.UI {
	trace, now := p.shown.Trace, p.shown.Stage.Split.Total()
	verdict := span("fires", "Fires now")
	if trace.Routine {
		verdict = span("fires", "Clears now, without its trigger")
	} else if trigger := trace.Trigger; !trigger.Fires {
		verdict = span("manual", when(trace.Summary != "", "Manual: ")+short(trigger.Threshold-trigger.Count)+" under its trigger").
			Title("It would not compact by itself yet, so this is what a manual compaction would give")
	}
	if trace.After > trace.Before && !trace.Trigger.Fires && trace.Summary != "" {
		verdict = span("manual", "Too short to gain")
		if trace.Handover != nil && p.d.screen.Budget.At == 0 && p.d.opened.Overview.Counts.Compactions > 0 {
			verdict = span("fires", "Restores lost history").Title("It brings back what the recorded compactions left out")
		}
	}
	return app.Div().Class("outcome").Body(
		sizes(trace.Before, now, now == trace.Before && p.d.screen.Budget.Recorded && !trace.Cut.Replayed),
		app.P().Class("verdict").Body(verdict, p.summaryLink()),
	)
}

// sizes is a context's tokens before and now, and the change.
func sizes(before, now int, recorded bool) app.UI {
	change := ""
	if now != before {
		change = signed(now-before) + fmt.Sprintf("%.0f%%", 100*float64(max(now-before, before-now))/float64(max(1, before)))
	}
	return app.P().Class("sizes").Body(
		span("before", view.Number(before)+" → "), app.Strong().Text(when(!recorded, "≈ ")+view.Number(now)), span("change", change),
	)
}

var authorNotes = map[view.Author]string{
	view.Computed:  "Worked out from the whole transcript, with no model. What you see is what you get.",
	view.StandIn:   "The real agent asks a model. This summary is extracted from the transcript, under the agent’s own headings.",
	view.Recorded:  "What the agent really wrote at this cut.",
	view.Model:     "Written by the model at your endpoint.",
	view.Supplied:  "The text that you gave under Settings.",
	view.Encrypted: "Only the provider can read it. Its size is assumed.",
}

func signed(n int) string {
	if n < 0 {
		return "−"
	}
	return "+"
}

// Package steps holds the triggers, steps and parts of steps that several strategies share.
package steps

import (
	"fmt"

	"carryover/core/internal/compact"
	"carryover/core/view"
)

// Estimated is how a trigger counts where no recorded usage applies.
const Estimated = "an estimate, as no size is recorded here"

// Notice reports the trigger's decision; every strategy starts with it.
var Notice = compact.Step{ID: "notice", Job: compact.Notice, Title: "Check the size", Run: func(c *compact.Context) compact.Outcome {
	d := c.Decision
	limit := view.Number(d.Threshold)
	counts := fmt.Sprintf("%s compacts at %s tokens (%s), and counts %s (%s). ", c.Plan.Name, limit, d.Limit, view.Number(d.Count), d.Counted)
	switch {
	case d.Waits != "":
		return compact.Outcome{Brief: "over " + limit + ", but it waits", Note: counts + d.Waits + ", so this shows a manual compaction."}
	case d.Threshold == 0:
		return compact.Outcome{Brief: "no room at all", Note: counts + "That leaves no room, so it would compact before every request."}
	case d.Count >= d.Threshold:
		return compact.Outcome{Brief: "over " + limit + ", so it compacts", Note: counts + "So it compacts now."}
	case d.Fires:
		return compact.Outcome{Brief: "too large to send", Note: counts + "It compacts anyway, as the next request is refused as too large."}
	}
	return compact.Outcome{
		Brief: "under " + limit + ", so not yet",
		Note:  counts + "That is " + view.Number(d.Threshold-d.Count) + " short, so this shows a manual compaction.",
	}
}}

// TriggerPercent is the parameter of PercentTrigger.
var TriggerPercent = compact.Number("trigger_percent", 80, 0, 100, compact.Chosen,
	"Share of the window at which it acts; 0 for before every request.")

// PercentTrigger is for strategies that model no agent, and so count on the calibrated scale.
func PercentTrigger(c *compact.Context) compact.Decision {
	percent := c.Value(TriggerPercent.Key)
	d := compact.Decision{Counted: "an estimate", Limit: fmt.Sprintf("%d%% of the window", percent)}
	d.Count, d.Threshold = c.Size.Total(), c.Cut.Window*percent/100
	d.Fires = d.Count >= d.Threshold
	return d
}

// PercentNotice is Notice, except that a trigger of 0 is meant.
var PercentNotice = compact.Step{ID: Notice.ID, Job: compact.Notice, Title: Notice.Title, Run: func(c *compact.Context) compact.Outcome {
	if c.Value(TriggerPercent.Key) == 0 {
		return compact.Outcome{Brief: "acts before every request", Note: c.Plan.Name + " acts before every request, however empty the window is."}
	}
	return Notice.Run(c)
}}

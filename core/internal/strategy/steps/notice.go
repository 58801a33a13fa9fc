// Package steps holds the triggers, steps and parts of steps that several strategies share.
package steps

import (
	"fmt"

	"carryover/core/internal/compact"
	"carryover/core/view"
)

// Estimated is how a trigger counts where no recorded usage applies.
const Estimated = "our estimate, standing in for usage"

// Notice reports the trigger's decision; every strategy starts with it.
var Notice = compact.Step{ID: "notice", Job: compact.Notice, Title: "Notice", Run: func(c *compact.Context) compact.Outcome {
	d := c.Decision
	counts := fmt.Sprintf("%s counts %s (%s)", c.Plan.Name, view.Number(d.Count), d.Counted)
	limit := fmt.Sprintf("%s (%s)", view.Number(d.Threshold), d.Limit)
	switch {
	case d.Threshold == 0:
		return compact.Outcome{
			Brief: "no room at all",
			Note:  counts + ", and its trigger (" + d.Limit + ") leaves no room, so it would compact before every request.",
		}
	case d.Count >= d.Threshold:
		return compact.Outcome{Brief: "over " + view.Number(d.Threshold), Note: counts + ", which reaches its trigger of " + limit + "."}
	case d.Fires:
		return compact.Outcome{
			Brief: "request refused",
			Note:  counts + ", under its trigger of " + limit + ", but the provider refuses the next request as too large.",
		}
	}
	return compact.Outcome{
		Brief: "under " + view.Number(d.Threshold),
		Note: fmt.Sprintf("%s, %s short of its trigger of %s, so this column shows a manual compaction.",
			counts, view.Number(d.Threshold-d.Count), limit),
	}
}}

// TriggerPercent is the parameter of PercentTrigger.
var TriggerPercent = compact.Number("trigger_percent", 80, 0, 100, compact.Chosen,
	"Share of the window at which it acts; 0 for before every request.")

// PercentTrigger is for strategies that model no agent, and so count on the calibrated scale.
func PercentTrigger(c *compact.Context) compact.Decision {
	percent := c.Value(TriggerPercent.Key)
	d := compact.Decision{Counted: "on the calibrated scale", Limit: fmt.Sprintf("%d%% of the window", percent)}
	d.Count, d.Threshold = c.Size.Total(), c.Cut.Window*percent/100
	d.Fires = d.Count >= d.Threshold
	return d
}

// PercentNotice is Notice, except that a trigger of 0 is meant.
var PercentNotice = compact.Step{ID: Notice.ID, Job: compact.Notice, Title: Notice.Title, Run: func(c *compact.Context) compact.Outcome {
	if c.Value(TriggerPercent.Key) == 0 {
		return compact.Outcome{Brief: "every request", Note: c.Plan.Name + " acts before every request, however empty the window is."}
	}
	return Notice.Run(c)
}}

// BriefPlace is for a Brief, which has no room for the name of an origin.
func BriefPlace(line int) string {
	if line == 0 {
		return "inherited"
	}
	return "line " + view.Number(line)
}

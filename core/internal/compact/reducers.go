package compact

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// triggerPercent is the parameter of percentTrigger.
var triggerPercent = number("trigger_percent", 80, 0, 100, chosen, "Share of the window at which it acts; 0 for before every request.")

// percentTrigger is for strategies that model no agent, and so count on the calibrated scale.
func percentTrigger(c *Context) Decision {
	percent := c.Value(triggerPercent.Key)
	d := Decision{Counted: "on the calibrated scale", Limit: fmt.Sprintf("%d%% of the window", percent)}
	d.Count, d.Threshold = c.Size.Total(), c.Cut.Window*percent/100
	d.Fires = d.Count >= d.Threshold
	return d
}

// percentNotice is noticeStep, except that a trigger of 0 is meant.
var percentNotice = Step{noticeStep.ID, notice, noticeStep.Title, func(c *Context) Outcome {
	if c.Value(triggerPercent.Key) == 0 {
		return Outcome{Brief: "every request", Note: c.Plan.Name + " acts before every request, however empty the window is."}
	}
	return noticeStep.Run(c)
}}

// results lists the tools' results, oldest first, cleared ones included.
func results(entries []Entry) []Entry {
	return where(entries, func(e Entry) bool { return e.Item.Kind == transcript.Result })
}

// blank clears the outputs of the tools that have a reason, with their media, and counts
// them. It leaves an output that is no longer than the placeholder.
func blank(entries []Entry, reasons map[*transcript.Tool]string) (changes []Change, outputs int) {
	cleared := map[*transcript.Tool]bool{}
	for _, e := range entries {
		isOutput := e.Item.Kind == transcript.Media && e.Text == "" || e.Item.Kind == transcript.Result && len(e.Text) > len(clip.Cleared)
		if reason := reasons[e.Item.Tool]; reason != "" && isOutput {
			changes, cleared[e.Item.Tool] = append(changes, replace(e, clip.Cleared, view.Offloaded, reason)), true
		}
	}
	return changes, len(cleared)
}

// drop takes entries out of the context, with no summary in their place.
func drop(entries []Entry, unwanted func(Entry) bool, reason string) Outcome {
	outcome := Outcome{Rebuild: []*transcript.Item{}}
	for _, e := range entries {
		if unwanted(e) {
			outcome.Changes = append(outcome.Changes, replace(e, e.Text, view.Dropped, reason))
		} else {
			outcome.Rebuild = append(outcome.Rebuild, e.Item)
		}
	}
	return outcome
}

// setOf tells the entries of some groups from all others.
func setOf(groups ...[]Entry) func(Entry) bool {
	members := map[*transcript.Item]bool{}
	for _, item := range itemsOf(groups...) {
		members[item] = true
	}
	return func(e Entry) bool { return members[e.Item] }
}

// protects reports whether the user has exempted a tool from pruning.
func (c *Context) protects(tool *transcript.Tool) bool {
	return slices.ContainsFunc(c.Plan.protected, func(name string) bool { return strings.EqualFold(name, tool.Name) })
}

// is reports whether the step has an id, in its own strategy or in a strategy file's mix.
func (s Step) is(id string) bool { return path.Base(s.ID) == id }

// plans reports whether the plan has a step.
func (c *Context) plans(id string) bool {
	return slices.ContainsFunc(c.Plan.Steps, func(s Step) bool { return s.is(id) })
}

// acted reports whether any of these steps has run and done something.
func (c *Context) acted(ids ...string) bool {
	return slices.ContainsFunc(c.done, func(s Step) bool { return slices.ContainsFunc(ids, s.is) })
}

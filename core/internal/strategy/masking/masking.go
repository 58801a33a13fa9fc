// Package masking is a baseline that blanks old tool results, and never summarises.
package masking

import (
	"fmt"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Strategy is the masking baseline.
var Strategy = compact.Strategy{
	ID: "masking", Name: "Masking",
	About: "A baseline: keep the last tool results, clear the rest, and never summarise.",
	Parameters: []view.Parameter{
		steps.TriggerPercent,
		compact.Number("keep_results", 10, 0, 100_000, compact.Chosen,
			"Newest results that stay. Those that the model has yet to read always do."),
	},
	Presets: []compact.Preset{
		{ID: "batched", About: "Masks when the window fills, so that the prompt cache lasts in between."},
		{
			ID: "continuous", About: "Masks before every request: the smallest context, and a broken cache each time.",
			Values: map[string]float64{steps.TriggerPercent.Key: 0},
		},
	},
	Trigger: steps.PercentTrigger,
	Steps:   []compact.Step{steps.PercentNotice, {ID: "mask", Job: compact.Offload, Title: "Clear old tool results", Run: mask}},
}

func mask(c *compact.Context) compact.Outcome {
	keep := c.Value("keep_results")
	entries := unmasked(c, keep)
	all, unread := compact.Results(entries), compact.LastRequest(entries)
	old, reason := map[*transcript.Tool]string{}, "older than the last "+view.Number(keep)+" results; its call stays, and can be run again"
	for _, e := range all[:max(0, len(all)-keep)] {
		if e.Item.Request != unread && !c.Protects(e.Item.Tool) {
			old[e.Item.Tool] = reason
		}
	}
	changes, masked := steps.ClearOutputs(entries, old)
	if masked == 0 {
		return compact.Skipped("none old enough",
			"It keeps the last %s, and any that the model has yet to read, which leaves no tool result to clear.", view.Number(keep))
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(masked, "result") + " cleared",
		Note: fmt.Sprintf("Cleared %s, and kept the last %s. Your messages, the replies and the tool calls stay word for word.",
			view.Plural(masked, "old result"), view.Number(keep)),
	}
}

// unmasked leaves out what a replay's last masking has dealt with, since that only ever grows.
func unmasked(c *compact.Context, keep int) []compact.Entry {
	if c.Past == nil {
		return c.Entries
	}
	from := len(c.Entries) - len(compact.EntriesFrom(c.Entries, c.Past.Fired))
	noneNew := len(compact.Results(c.Entries[from:])) == 0
	for spared, unread := 0, transcript.NoRequest; from > 0; from-- {
		item := c.Entries[from-1].Item
		if unread = max(unread, item.Request); item.Kind == transcript.Result {
			if spared++; spared > keep && item.Request != unread {
				break
			}
		} else if noneNew && spared == 0 && item.Request != transcript.NoRequest && item.Request < unread {
			break // nor was any result unread last time
		}
	}
	return c.Entries[from:]
}

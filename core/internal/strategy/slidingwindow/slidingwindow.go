// Package slidingwindow is a baseline that drops the oldest messages, and never summarises.
package slidingwindow

import (
	"fmt"
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/steps"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Strategy is the sliding-window baseline.
var Strategy = compact.Strategy{
	ID: "sliding-window", Name: "Sliding window",
	About: "A baseline: drop the oldest messages, and never summarise.",
	Parameters: []view.Parameter{
		steps.TriggerPercent,
		compact.Number("keep_percent", 50, 0, 100, compact.Chosen,
			"Share of the window that the context is cut down to. The last reply always stays."),
		compact.Switch("keep_first", 1, compact.Chosen, "Keep the opening: the first prompt, or the summary that stands for it."),
	},
	Presets: []compact.Preset{
		{ID: "batched", About: "Drops much at a time, so that the prompt cache lasts in between."},
		{
			ID: "continuous", About: "Drops only what the next request needs, and breaks the cache each time.",
			Values: map[string]float64{"keep_percent": 80},
		},
	},
	Trigger: steps.PercentTrigger,
	Steps:   []compact.Step{steps.PercentNotice, {ID: "slide", Job: compact.Apply, Title: "Drop the oldest messages", Run: slide}},
}

func slide(c *compact.Context) compact.Outcome {
	isPinned := compact.SetOf(c.System(), compact.Standing(c.Entries), opening(c))
	budget := c.Cut.Window * c.Value("keep_percent") / 100
	size, cut := c.Size.Total(), 0
	for _, next := range safeCuts(c.Entries) {
		if size <= budget {
			break
		}
		for _, e := range c.Entries[cut:next] {
			if !isPinned(e) {
				size -= e.Tokens
			}
		}
		cut = next
	}
	gone := compact.Where(c.Entries[:cut], func(e compact.Entry) bool { return !isPinned(e) })
	if len(gone) == 0 && size <= budget {
		return compact.Skipped("all fits", "The context, about %s tokens, is within the %s that it would be cut down to.",
			view.Number(size), view.Number(budget))
	} else if len(gone) == 0 {
		return compact.Skipped("nothing to drop", "Only the setup, the first message and the last reply are left, and those always stay.")
	}
	outcome := steps.Drop(c.Entries, compact.SetOf(gone), "it was among the oldest")
	outcome.Brief = view.Plural(len(gone), "item") + " dropped"
	outcome.Note = fmt.Sprintf("Dropped the oldest %s (about %s tokens) to come down to %s. No summary takes their place.",
		view.Plural(len(gone), "item"), view.Number(compact.TokensOf(gone)), view.Number(budget))
	return outcome
}

// opening is the first prompt with its attachments, or the first summary with its marker.
func opening(c *compact.Context) []compact.Entry {
	first := slices.IndexFunc(c.Entries, func(e compact.Entry) bool { return e.Item.IsPrompt() || compact.ClosesPrompts(e.Item) })
	if first < 0 || !c.On("keep_first") || c.Entries[first].Item.Request != transcript.NoRequest {
		return nil
	}
	if first > 0 && c.Entries[first-1].Item.Topic == transcript.Marker {
		return c.Entries[first-1 : first+1]
	}
	return compact.Where(c.Entries, func(e compact.Entry) bool {
		return e.Item.Message == c.Entries[first].Item.Message && e.Item.Tool == nil
	})
}

// safeCuts lists where a prompt or a reply starts with no call left open, up to the last reply.
func safeCuts(entries []compact.Entry) []int {
	ends := map[int]int{} // the last entry of each reply and its results
	for i, e := range entries {
		ends[e.Item.Request] = i
	}
	var cuts []int
	open, newest := -1, compact.LastRequest(entries)
	for i, e := range entries {
		if i > open && (e.Item.FromModel() || e.Item.IsPrompt()) {
			cuts = append(cuts, i)
		}
		if request := e.Item.Request; request != transcript.NoRequest {
			if open = max(open, ends[request]); request == newest {
				break
			}
		}
	}
	return cuts
}

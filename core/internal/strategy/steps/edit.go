package steps

import (
	"carryover/core/internal/compact"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// ClearOutputs clears the outputs of the tools that have a reason, with their media, and counts
// them. It leaves an output that is no longer than the placeholder.
func ClearOutputs(entries []compact.Entry, reasons map[*transcript.Tool]string) (changes []compact.Change, outputs int) {
	cleared := map[*transcript.Tool]bool{}
	for _, e := range entries {
		isOutput := e.Item.Kind == transcript.Media && e.Text == "" || e.Item.Kind == transcript.Result && len(e.Text) > len(clip.Cleared)
		if reason := reasons[e.Item.Tool]; reason != "" && isOutput {
			changes, cleared[e.Item.Tool] = append(changes, compact.Replace(e, clip.Cleared, view.Offloaded, reason)), true
		}
	}
	return changes, len(cleared)
}

// Drop takes entries out of the context, with no summary in their place.
func Drop(entries []compact.Entry, unwanted func(compact.Entry) bool, reason string) compact.Outcome {
	outcome := compact.Outcome{Rebuild: []*transcript.Item{}}
	for _, e := range entries {
		if unwanted(e) {
			outcome.Changes = append(outcome.Changes, compact.Replace(e, e.Text, view.Dropped, reason))
		} else {
			outcome.Rebuild = append(outcome.Rebuild, e.Item)
		}
	}
	return outcome
}

// WithMessage is the context's items, and after them a message of the harness's own.
func WithMessage(c *compact.Context, topic transcript.Topic, label, text string) []*transcript.Item {
	return append(compact.ItemsOf(c.Entries), compact.NewItem(transcript.Injected, topic, label, text))
}

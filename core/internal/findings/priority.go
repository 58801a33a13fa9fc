package findings

import (
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// SessionSize is the fixed overhead and every item, each counted once.
func SessionSize(t *transcript.Transcript, scale *tokens.Scale) int {
	all := make([]transcript.Entry, len(t.Items))
	for i, item := range t.Items {
		all[i] = transcript.Entry{Item: item, Text: item.Text}
	}
	size := scale.At(t.End(), t.Context(t.End())).Measure(all)
	total := size.Fixed
	for _, each := range size.Each {
		total += each
	}
	return total
}

// WastePriority is high from a third of the session's size, and medium from a twentieth.
func WastePriority(wasted, sessionSize int) view.Priority {
	const smallest = 10_000 // or a few words would be urgent in a short chat
	switch size := max(sessionSize, smallest); {
	case wasted >= size/3:
		return view.High
	case wasted >= size/20:
		return view.Medium
	}
	return view.Low
}

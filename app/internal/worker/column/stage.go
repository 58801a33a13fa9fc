package column

import (
	"slices"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// mapCells is the resolution of a context map: about one for each pixel.
const mapCells = 400

// Stage describes the context after so many steps.
func (r *Run) Stage(steps int) protocol.Stage {
	r.goTo(steps)
	stage := protocol.Stage{Step: r.step, Split: r.context.Split, Parts: map[protocol.Part]map[view.Fate]int{}}
	for _, part := range protocol.Parts {
		fates := map[view.Fate]int{}
		for _, e := range r.entries {
			if r.parts.has(part, e.Item) {
				fates[e.Fate]++
			}
		}
		stage.Parts[part] = fates
	}
	return stage
}

// Map places items where they stood before the first step, coarsely: all of them, and those that remain after so many steps.
func (r *Run) Map(steps int) (layout, remains []protocol.Span) {
	r.goTo(steps)
	remains = []protocol.Span{{Kind: view.Overhead, Tokens: min(r.context.Split[0], r.start.Split[0])}}
	for _, e := range r.context.Entries {
		if span, original := r.spans[e.Item.ID]; original && (e.Fate != view.Offloaded || 20*e.Tokens > span.Tokens && e.Tokens > 100) {
			span.Tokens = min(span.Tokens, e.Tokens)
			remains = append(remains, span)
		}
	}
	slices.SortStableFunc(remains, func(a, b protocol.Span) int { return a.From - b.From })
	return r.layout, r.coarsen(remains)
}

// coarsen merges neighbours that are too small to see; the larger gives the kind.
func (r *Run) coarsen(spans []protocol.Span) []protocol.Span {
	cell := r.start.Split.Total()/mapCells + 1
	var merged []protocol.Span
	largest := 0
	for _, span := range spans {
		if span.Tokens == 0 {
			continue
		}
		if n := len(merged); n > 0 && span.From+span.Tokens-merged[n-1].From <= cell {
			if last := &merged[n-1]; span.Tokens > largest {
				last.Kind, largest = span.Kind, span.Tokens
			}
			merged[n-1].Tokens = span.From + span.Tokens - merged[n-1].From
			continue
		}
		merged, largest = append(merged, span), span.Tokens
	}
	return merged
}

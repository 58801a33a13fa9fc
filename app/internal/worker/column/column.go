// Package column gives a strategy's run as a column of the page shows it: a map, a window of rows, and one item in detail.
package column

import (
	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
)

// Run is one result, with what stepping and scrolling through it would otherwise work out again.
type Run struct {
	session *core.Session
	result  *core.Result
	search  *Search
	start   core.Context
	parts   parts
	spans   map[int]protocol.Span // where each item stood before the first step
	layout  []protocol.Span       // the same, coarsely and in order

	step    int // of context
	context core.Context
	entries []*core.Entry // its entries, then those that are gone
}

// New prepares a result of the session. Its columns share one Search.
func New(session *core.Session, result *core.Result, search *Search) *Run {
	start := result.Context(0)
	r := &Run{session: session, result: result, search: search, start: start, parts: newParts(start.Entries), step: -1}
	r.spans = make(map[int]protocol.Span, len(start.Entries))
	layout := append(make([]protocol.Span, 0, 1+len(start.Entries)), protocol.Span{Kind: view.Overhead, Tokens: start.Split[0]})
	from := start.Split[0]
	for _, e := range start.Entries {
		span := protocol.Span{Kind: string(e.Item.Kind), From: from, Tokens: e.Tokens}
		r.spans[e.Item.ID], layout = span, append(layout, span)
		from += e.Tokens
	}
	r.layout = r.coarsen(layout)
	return r
}

func (r *Run) lastStep() int { return len(r.result.Trace().Steps) }

// goTo makes r.context the one after so many steps, or after the last if there are fewer.
func (r *Run) goTo(steps int) {
	if steps = min(max(steps, 0), r.lastStep()); steps == r.step {
		return
	}
	r.step, r.context = steps, r.result.Context(steps)
	r.entries = make([]*core.Entry, 0, len(r.context.Entries)+len(r.context.Gone))
	for _, part := range [][]core.Entry{r.context.Entries, r.context.Gone} {
		for i := range part {
			e := &part[i]
			if _, wasThere := r.spans[e.Item.ID]; !wasThere && e.Fate.Remains() { // from before an earlier compaction
				back := *e
				back.Fate, e = view.Added, &back
			}
			r.entries = append(r.entries, e)
		}
	}
}

// Package column gives a strategy's run as a column of the page shows it: a map, a window of rows, and one item in detail.
package column

import (
	"carryover/app/internal/protocol"
	"carryover/core"
)

// Run is one result, with what stepping and scrolling through it would otherwise work out again.
type Run struct {
	session *core.Session
	result  *core.Result
	search  *Search
	start   core.Context
	spans   map[int]protocol.Span // where each item stood before the first step

	step    int // of context
	context core.Context
}

// New prepares a result of the session. Its columns share one Search.
func New(session *core.Session, result *core.Result, search *Search) *Run {
	start := result.Context(0)
	spans := make(map[int]protocol.Span, len(start.Entries))
	from := start.Split[0]
	for _, e := range start.Entries {
		spans[e.Item.ID] = protocol.Span{Kind: string(e.Item.Kind), From: from, Tokens: e.Tokens}
		from += e.Tokens
	}
	return &Run{session: session, result: result, search: search, start: start, spans: spans, context: start}
}

func (r *Run) lastStep() int { return len(r.result.Trace().Steps) }

// goTo makes r.context the one after so many steps, or after the last if there are fewer.
func (r *Run) goTo(steps int) {
	if steps = min(max(steps, 0), r.lastStep()); steps != r.step {
		r.step, r.context = steps, r.result.Context(steps)
	}
}

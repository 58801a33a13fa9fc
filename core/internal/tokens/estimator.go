package tokens

import (
	"math"
	"slices"
	"sort"

	"carryover/core/transcript"
	"carryover/core/view"
)

// Estimator measures contexts that derive from one point of the transcript. The
// context at that point measures what was recorded for it, where anything was,
// and every strategy's result is on the same scale.
type Estimator struct {
	scale *Scale
	// Anchor is the latest request with a recorded size since the last full
	// compaction, or NoRequest. Exact is set if it was sent at this very point.
	Anchor int
	Exact  bool

	overhead    int
	shrink      float64
	unexplained int // recorded, but in no item; it leaves with the history
	history     int
}

// Size is a measured context.
type Size struct {
	Each  []int      // for each entry, without its hidden reasoning
	Split view.Split // its overhead band is the sum of the next three
	Fixed int
	// Hidden is reasoning that the file does not store.
	Hidden      int
	Unexplained int

	history int // tokens of the transcript's own items, the system prompt apart
}

// Total is the size of the whole prompt.
func (s Size) Total() int { return s.Split.Total() }

// At returns the estimator for context, which is the transcript's at p.
func (s *Scale) At(p transcript.Point, context []transcript.Entry) *Estimator {
	t := s.transcript
	g := &Estimator{scale: s, Anchor: transcript.NoRequest, shrink: 1}
	since, unstored := 0, 0
	if boundary := t.Boundary(p); boundary != nil {
		since, unstored = boundary.To, boundary.Unstored
	}
	sent := sort.Search(len(t.Requests), func(i int) bool {
		return t.Requests[i].Sent.Items > p.Items || t.Requests[i].Sent.Compactions > p.Compactions
	})
	for i := sent - 1; i >= 0 && t.Requests[i].Sent.Items >= since; i-- {
		if t.Requests[i].Usage.Prompt > 0 {
			g.Anchor, g.Exact = i, t.Requests[i].Sent == p
			break
		}
	}

	items := g.Measure(context).Total()
	total := items + int(s.afterCompaction(unstored))
	if g.Exact {
		total = t.Requests[g.Anchor].Usage.Prompt
	} else if g.Anchor != transcript.NoRequest {
		total = max(0, int(math.Round(g.unrounded(context)+s.residuals[g.Anchor])))
	}
	g.shrink = s.shrink(total, float64(items))
	size := g.Measure(context)
	g.overhead = min(s.overhead, total-size.Total())
	g.unexplained, g.history = total-size.Total()-g.overhead, size.history
	return g
}

// loads gives what each entry of a context adds to the prompt.
func (g *Estimator) loads(context []transcript.Entry) []load {
	loads := make([]load, len(context))
	earlierTurn := false
	for i, e := range slices.Backward(context) {
		if e.Item.Kind != transcript.Thinking || g.scale.keepsReasoning || !earlierTurn {
			loads[i] = g.scale.load(&g.scale.fit, e)
		}
		earlierTurn = earlierTurn || startsTurn(e.Item)
	}
	return loads
}

func (g *Estimator) unrounded(context []transcript.Entry) float64 {
	total := 0.0
	for _, l := range g.loads(context) {
		total += g.scale.total(l)
	}
	return total
}

// Measure sizes a context.
func (g *Estimator) Measure(context []transcript.Entry) Size {
	size := Size{Each: make([]int, len(context))}
	g.settle(&size)
	earlierTurn := false
	for i, e := range slices.Backward(context) {
		w := g.Weigh(e, earlierTurn)
		g.Add(&size, e.Item, w)
		size.Each[i], earlierTurn = w.Shown, earlierTurn || startsTurn(e.Item)
	}
	return size
}

// Reasoning is the whole size of a thinking item, stored or not.
func (g *Estimator) Reasoning(item *transcript.Item) int {
	return int(g.scale.reasoning[item.ID])
}

// Count is the plain count of a text, uncalibrated.
func (g *Estimator) Count(text string) int { return g.scale.counter.Count(text) }

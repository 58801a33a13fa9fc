package tokens

import (
	"math"
	"slices"
	"sort"

	"carryover/core/transcript"
	"carryover/core/view"
)

// Estimator sizes the contexts that derive from one point of the transcript. It gives
// the context at that point its recorded size, if it has one, so that every
// strategy's result is on the same scale.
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
	est := &Estimator{scale: s, Anchor: transcript.NoRequest, shrink: 1}
	since, unstored := 0, []*transcript.Unstored(nil)
	if boundary := t.Boundary(p); boundary != nil {
		since, unstored = boundary.To, boundary.Unstored
	}
	sent := sort.Search(len(t.Requests), func(i int) bool {
		return t.Requests[i].Sent.Items > p.Items || t.Requests[i].Sent.Compactions > p.Compactions
	})
	for i := sent - 1; i >= 0 && t.Requests[i].Sent.Items >= since; i-- {
		if t.Requests[i].Usage.Prompt > 0 {
			est.Anchor, est.Exact = i, t.Requests[i].Sent == p
			break
		}
	}

	items := est.Measure(context).Total()
	overhead := float64(s.overhead)
	if sent > 0 {
		overhead = s.overheads[sent-1]
	}
	total := items + int(overhead+s.unstored(&s.fit, unstored))
	if est.Exact {
		total = t.Requests[est.Anchor].Usage.Prompt
	} else if est.Anchor != transcript.NoRequest {
		total = max(0, int(math.Round(est.unrounded(context)+s.residuals[est.Anchor])))
	}
	est.shrink = s.shrink(total, float64(items))
	size := est.Measure(context)
	est.overhead = min(s.overhead, total-size.Total())
	est.unexplained, est.history = total-size.Total()-est.overhead, size.history
	return est
}

// loads gives what each entry of a context adds to the prompt.
func (est *Estimator) loads(context []transcript.Entry) []load {
	loads := make([]load, len(context))
	earlierTurn := false
	for i, e := range slices.Backward(context) {
		if e.Item.Kind != transcript.Thinking || est.scale.keepsReasoning || !earlierTurn {
			loads[i] = est.scale.load(&est.scale.fit, e)
		}
		earlierTurn = earlierTurn || startsTurn(e.Item)
	}
	return loads
}

func (est *Estimator) unrounded(context []transcript.Entry) float64 {
	total := 0.0
	for _, l := range est.loads(context) {
		total += est.scale.total(l)
	}
	return total
}

// Measure sizes a context.
func (est *Estimator) Measure(context []transcript.Entry) Size {
	size := Size{Each: make([]int, len(context))}
	est.updateOverhead(&size)
	earlierTurn := false
	for i, e := range slices.Backward(context) {
		w := est.Weigh(e, earlierTurn)
		est.Add(&size, e.Item, w)
		size.Each[i], earlierTurn = w.Shown, earlierTurn || startsTurn(e.Item)
	}
	return size
}

// Reasoning is the whole size of a thinking item, stored or not.
func (est *Estimator) Reasoning(item *transcript.Item) int {
	return int(est.scale.reasoning[item.ID])
}

// Count is the plain count of a text, uncalibrated.
func (est *Estimator) Count(text string) int { return est.scale.counter.Count(text) }

package tokens

import (
	"math"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// Weight is what one entry adds to a prompt.
type Weight struct {
	Shown  int
	Hidden int // reasoning that the file does not store
}

// Weigh sizes an entry, which may belong to an earlier turn than the last.
func (est *Estimator) Weigh(e transcript.Entry, earlierTurn bool) Weight {
	if e.Item.Kind == transcript.Thinking && earlierTurn && !est.scale.keepsReasoning {
		return Weight{}
	}
	l, shrink := est.scale.load(&est.scale.fit, e), est.shrink
	if e.Item.ID < 0 {
		shrink = 1 // a strategy's own text is sent in full
	}
	return Weight{int(math.Floor(est.scale.shown(l)) * shrink), int(math.Floor(l.hidden) * shrink)}
}

// Add changes a size by an item's weight, which is negative for what leaves. It does not touch Each.
func (est *Estimator) Add(size *Size, item *transcript.Item, w Weight) {
	size.Split[bandOf(item.Kind)] += w.Shown
	size.Hidden += w.Hidden
	if item.ID >= 0 && item.Kind != transcript.System {
		size.history += w.Shown
	}
	est.updateOverhead(size)
}

func (est *Estimator) updateOverhead(size *Size) {
	size.Fixed, size.Unexplained = est.overhead, est.unexplained
	if size.history < est.history {
		size.Unexplained = int(float64(est.unexplained) * (float64(size.history) / float64(est.history)))
	}
	size.Split[overheadBand] = size.Fixed + size.Hidden + size.Unexplained
}

// Running returns the estimator for a context that starts empty, and grows.
func (s *Scale) Running() *Estimator {
	return &Estimator{scale: s, Anchor: transcript.NoRequest, overhead: s.overhead, shrink: 1}
}

// SetUnexplained says how much of a running context is in no item. That much leaves with its history.
func (est *Estimator) SetUnexplained(size *Size, tokens int) {
	est.unexplained, est.history = tokens, size.history
	est.updateOverhead(size)
}

// Drift is how much more a request grew, by its recorded size, than its new items explain.
func (s *Scale) Drift(request int) int {
	if requests := s.transcript.Requests; request == 0 || requests[request].Sent.Compactions != requests[request-1].Sent.Compactions {
		return 0
	}
	return int(math.Round(s.residuals[request]) - math.Round(s.residuals[request-1]))
}

// Units is the length in JavaScript of a transcript's item, counted once for all replays.
func (est *Estimator) Units(item *transcript.Item) int {
	s := est.scale
	if s.units == nil {
		s.units = make([]int, len(s.transcript.Items))
	}
	if s.units[item.ID] == 0 {
		s.units[item.ID] = clip.Units(item.Text)
	}
	return s.units[item.ID]
}

// Reply estimates the size of a request's reply from its items.
func (s *Scale) Reply(request int) int {
	total := 0.0
	for _, item := range s.transcript.Items[s.transcript.Requests[request].Sent.Items:] {
		if item.Request > request {
			break
		}
		if item.Request == request && item.FromModel() {
			total += s.total(s.load(&s.fit, transcript.Entry{Item: item, Text: item.Text}))
		}
	}
	return int(total)
}

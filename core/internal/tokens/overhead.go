package tokens

import (
	"math"

	"carryover/core/transcript"
)

// fitOverhead takes the overhead from the first request, which holds least
// else, and the size of each encrypted summary from the request after it.
func (s *Scale) fitOverhead(f *fit, recorded []int) {
	epoch, guessed := -1, false
	s.walk(f, func(request int, t *tally) {
		if recorded[request] == 0 || t.epoch == epoch {
			return
		}
		rest := float64(recorded[request])/s.worth[request] - f.total(t.sent(f.keepsReasoning))
		switch {
		case epoch < 0:
			f.overhead, guessed = int(max(0, rest-s.unstored(f, t.unstored))), s.transcript.Midway
			if guessed {
				f.overhead = min(f.overhead, s.guessOverhead(recorded, recorded[request]))
			}
		case t.opaque != nil:
			f.summaries[t.opaque] = max(0, f.summarySize(t.opaque)+rest-float64(f.overhead))
		case guessed:
			f.overhead, guessed = int(max(0, rest-s.unstored(f, t.unstored))), false
		default:
			f.overhead = min(f.overhead, int(max(0, rest)))
		}
		epoch = t.epoch
	})
}

// guessOverhead is for a file whose first prompt holds history that it lacks. A cache hit
// far short of that prompt is of the tools and the system prompt, which sessions share.
func (s *Scale) guessOverhead(recorded []int, first int) int {
	const usual, beyondCached = 36_000, 8000 // the medians of public Claude Code sessions
	cached := math.MaxInt
	for i, request := range s.transcript.Requests {
		if recorded[i] > 0 && request.Usage.CacheRead > 0 {
			cached = min(cached, request.Usage.CacheRead)
		}
	}
	if cached < first*3/4 {
		return cached + beyondCached
	}
	return usual
}

// unstored sizes what a compaction put back without storing it.
func (s *Scale) unstored(f *fit, texts []*transcript.Unstored) float64 {
	if !f.calibrated {
		return 0
	}
	total := 0.0
	for _, text := range texts {
		count, known := s.unstoredCounts[text]
		// The fitted ratio is too low for a bare file, as it is mostly that of numbered lines.
		if !known && s.model.ratio*text.Times*float64(s.counter.Count(text.File)) <= float64(text.Limit) {
			count = text.Times * float64(s.counter.Count(text.Text))
		}
		s.unstoredCounts[text] = count
		total += f.ratio*count + 2*f.framing // as a call and its result
	}
	return total
}

// predict estimates each request as its items plus what the last recorded request left
// unexplained. Of that, a full compaction leaves only the overhead, and adds what it puts back.
func (s *Scale) predict(f *fit, recorded []int) {
	f.estimates, f.residuals, f.overheads = make([]int, len(recorded)), make([]float64, len(recorded)), make([]float64, len(recorded))
	overhead := float64(f.overhead)
	residual, unstored, epoch, edits := overhead, 0.0, 0, 0
	anchored := false // to a recorded request, since the last full compaction
	s.walk(f, func(request int, t *tally) {
		if t.epoch != epoch {
			unstored = s.unstored(f, t.unstored)
			residual, epoch, edits, anchored = overhead+unstored, t.epoch, t.edits, false
		}
		if s.transcript.Requests[request].DropsUnstored {
			residual, unstored = max(residual-unstored, min(residual, overhead)), 0
		}
		items := f.total(t.sent(f.keepsReasoning))
		f.estimates[request] = int(max(0, math.Round((items+residual)*s.worth[request])))
		if recorded[request] > 0 {
			miss := float64(recorded[request])/s.worth[request] - items - residual
			usage := s.transcript.Requests[request].Usage
			if anchored && miss > newTools && usage.CacheRead == 0 && usage.CacheWrite > 0 && t.edits == edits {
				overhead += miss
			}
			residual, anchored = residual+miss, true
		}
		f.residuals[request], f.overheads[request] = residual, overhead
	})
}

// newTools is the least unexplained growth that is put down to new tools, if the whole cache was lost with it.
// After a clearing it can also be the cleared results, which a resumed session sends again.
const newTools = 1500

package tokens

import (
	"math"

	"carryover/core/transcript"
)

// fit is a calibration against some of a transcript's recorded prompt sizes.
type fit struct {
	calibrated     bool
	overhead       int
	ratio, framing float64
	keepsReasoning bool
	reasoning      []float64                    // of each thinking item, stored or not
	summaries      map[*transcript.Item]float64 // of encrypted summaries, from the next prompt
	estimates      []int                        // of each request
	residuals      []float64                    // what each request's items leave unexplained
	overheads      []float64                    // what a compaction straight after each request would leave of that
}

func (f *fit) shown(l load) float64 { return f.ratio*l.text + f.framing*l.items + l.priced }
func (f *fit) total(l load) float64 { return f.shown(l) + l.hidden }

func (f *fit) summarySize(item *transcript.Item) float64 {
	const bytesPerToken, stripped = 12, 100
	if size, learnt := f.summaries[item]; learnt {
		return size
	}
	if item.Sealed > stripped {
		return float64(item.Sealed) / bytesPerToken
	}
	return unknownSummary
}

// calibrate fits the scale to the recorded sizes, of which 0 is unknown.
func (s *Scale) calibrate(recorded []int) fit {
	f := fit{ratio: 1, keepsReasoning: true, summaries: map[*transcript.Item]float64{}}
	for _, size := range recorded {
		f.calibrated = f.calibrated || size > 0
	}
	if f.calibrated {
		// Whether old reasoning is billed changes the ratio, so each answer gets a whole fit.
		const convincing = 300 // tokens of error saved
		usual, usualError := s.fitAssuming(s.model.keepsReasoning, recorded)
		other, otherError := s.fitAssuming(!s.model.keepsReasoning, recorded)
		if f = usual; usualError-otherError > convincing {
			f = other
		}
	} else if saved := s.transcript.Saved; saved != nil && saved.Ratio > 0 {
		f.calibrated, f.overhead, f.ratio, f.framing = true, saved.Overhead, saved.Ratio, saved.Framing
	}
	f.reasoning = s.sizeReasoning(&f)
	s.fitOverhead(&f, recorded)
	s.predict(&f, recorded)
	return f
}

// fitAssuming finds the ratio and the framing, and says how many tokens of growth they miss.
func (s *Scale) fitAssuming(keepsReasoning bool, recorded []int) (f fit, missed float64) {
	f = fit{
		calibrated: true, ratio: s.model.ratio, framing: s.model.framing,
		keepsReasoning: keepsReasoning, summaries: map[*transcript.Item]float64{},
	}
	steps := make([]growth, 0, len(spans)*len(recorded))
	for range 3 { // the reasoning is what the ratio leaves of each reply, and the reverse
		f.reasoning = s.sizeReasoning(&f)
		steps = s.growths(&f, recorded, steps[:0])
		s.fitGrowth(&f, steps)
	}
	for _, step := range steps {
		missed += math.Abs(step.recorded - f.total(step.added))
	}
	return f, missed
}

// growth is the change between two requests, with nothing removed between them.
type growth struct {
	recorded float64
	span     int // in requests
	added    load
}

// Short spans tell the ratio from the framing; long ones see through gateways that count the newest tokens twice.
var spans = [...]int{1, 4, 16}

// growths compares each recorded request with some earlier ones, and appends the differences to steps.
func (s *Scale) growths(f *fit, recorded []int, steps []growth) []growth {
	var run []growth // whole prompts, since the last compaction
	edits := 0
	s.walk(f, func(request int, t *tally) {
		if recorded[request] == 0 {
			return
		}
		if t.edits != edits {
			run, edits = run[:0], t.edits
		}
		now := growth{recorded: float64(recorded[request]) / s.worth[request], added: t.sent(f.keepsReasoning)}
		for _, span := range spans {
			if span <= len(run) {
				step, then := now, run[len(run)-span]
				step.recorded, step.span = step.recorded-then.recorded, span
				step.added.add(then.added, -1)
				steps = append(steps, step)
			}
		}
		run = append(run, now)
	})
	return steps
}

// fitGrowth finds the ratio and the framing from differences, which
// the overhead cannot disturb. Each is pulled gently toward the model's usual
// value, and steps that the file cannot explain are given little weight.
func (s *Scale) fitGrowth(f *fit, steps []growth) {
	const ratioPull, framingPull, noise = 2000.0, 0.2, 50.0
	for range 8 {
		xx, xn, nn := ratioPull, 0.0, framingPull
		xy, ny := ratioPull*s.model.ratio, framingPull*s.model.framing
		for _, step := range steps {
			added := step.added
			y := step.recorded - added.priced - added.hidden
			spread := noise + math.Abs(added.text)/10
			miss := (step.recorded - f.total(added)) / spread
			weight := 1 / spread / float64(step.span) / (1 + miss*miss/16) // spans overlap
			xx, xn, nn = xx+weight*added.text*added.text, xn+weight*added.text*added.items, nn+weight*added.items*added.items
			xy, ny = xy+weight*added.text*y, ny+weight*added.items*y
		}
		f.framing = min(max((xx*ny-xn*xy)/(xx*nn-xn*xn), 0), 200)
		f.ratio = min(max((xy-xn*f.framing)/xx, 0.5), 3)
	}
}

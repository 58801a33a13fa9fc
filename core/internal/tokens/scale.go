// Package tokens sizes a transcript: it counts the text, and calibrates those
// counts against the usage that the provider recorded.
package tokens

import (
	"math"

	"carryover/core/internal/tokens/bpe"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Scale turns the items of one transcript into its provider's tokens:
//
//	prompt = overhead + ratio × counted text + framing × items + media + reasoning
type Scale struct {
	transcript *transcript.Transcript
	counter    *bpe.Counter
	model      model
	counts     []int          // of each item's text
	units      []int          // of each item's text, once a replay has asked
	bandOf     []uint8        // of each item
	added      []added        // kept from one walk for the next
	recounts   map[string]int // of replacement texts
	worth      []float64      // of a token of the last model, in those of each request's

	unstoredCounts map[*transcript.Unstored]float64
	fit
	misses []float64 // of the held-out requests, in rising order
}

// unknownSummary is the size of an encrypted summary that nothing else reveals.
const unknownSummary = 3000

// NewScale counts and calibrates t. It calls progress with the share counted so far.
func NewScale(t *transcript.Transcript, counter *bpe.Counter, progress func(done float64)) *Scale {
	s := &Scale{
		transcript: t, counter: counter, model: describeModel(t.Model), worth: tokenWorths(t),
		counts: make([]int, len(t.Items)), recounts: map[string]int{}, unstoredCounts: map[*transcript.Unstored]float64{},
	}
	total, done, reported := 0, 0, 0
	for _, item := range t.Items {
		total, s.bandOf = total+len(item.Text), append(s.bandOf, uint8(bandOf(item.Kind)))
	}
	for i, item := range t.Items {
		s.counts[i] = counter.Count(item.Text)
		if done += len(item.Text); done-reported > 1<<19 {
			reported = done
			progress(float64(done) / float64(total))
		}
	}

	recorded := promptSizes(t)
	s.fit = s.calibrate(recorded)
	s.misses = s.holdOut(recorded)
	return s
}

func promptSizes(t *transcript.Transcript) []int {
	sizes := make([]int, len(t.Requests))
	for i, request := range t.Requests {
		sizes[i] = request.Usage.Prompt
	}
	return sizes
}

// Calibration describes the scale.
func (s *Scale) Calibration() view.Calibration {
	c := view.Calibration{
		Calibrated: s.calibrated, Encoding: s.counter.Encoding(), Overhead: s.overhead,
		Ratio: math.Round(s.ratio*1000) / 1000, Framing: math.Round(s.framing*10) / 10,
	}
	if len(s.misses) > 0 {
		c.Error, c.HighError = new(Median(s.misses)), new(s.highMiss())
	}
	return c
}

// Estimate is the prompt size predicted for a request, from those before it.
func (s *Scale) Estimate(request int) int { return s.estimates[request] }

// Timeline splits each request's prompt into bands, which add up to the
// recorded size where there is one.
func (s *Scale) Timeline() []view.Split {
	splits := make([]view.Split, len(s.transcript.Requests))
	s.walk(&s.fit, func(request int, t *tally) {
		total := s.transcript.Requests[request].Usage.Prompt
		if total == 0 {
			total = s.estimates[request]
		}
		bands, hidden := s.bands(t)
		shrink := s.shrink(total, sum(bands[:])+hidden)
		for i, tokens := range bands {
			splits[request][i] = int(tokens * shrink)
		}
		splits[request][overheadBand] = total - splits[request].Total()
	})
	return splits
}

// shrink is the factor that fits items of the given size into a known total.
// The provider can have been sent less than the file shows.
func (s *Scale) shrink(total int, items float64) float64 {
	if items == 0 {
		return 1
	}
	return min(1, float64(total-min(s.overhead, total/2))/items)
}

// count is the plain count of an entry's text.
func (s *Scale) count(e transcript.Entry) int {
	if e.Item.ID >= 0 && e.Text == e.Item.Text {
		return s.counts[e.Item.ID]
	}
	n, known := s.recounts[e.Text]
	if !known {
		if len(s.recounts) > 1<<12 {
			clear(s.recounts)
		}
		n = s.counter.Count(e.Text)
		s.recounts[e.Text] = n
	}
	return n
}

func sum(values []float64) float64 {
	total := 0.0
	for _, v := range values {
		total += v
	}
	return total
}

package handover

import (
	"container/heap"
	"slices"

	"carryover/core/internal/notes"
	"carryover/core/view"
)

// cover fills a state by greedy maximum coverage: it takes next the piece that has the most to say, for its
// size, in words that the state lacks. That needs no list of any language's common words, as those are soon all there.
func (s *selection) cover(limit int) {
	const mostMisses, leastValue = 40, 0.08 // below which a piece only repeats the state, whatever room is left
	var queue candidates
	offer := func(p piece, worth float64) {
		if worth == 0 || s.holds(p) {
			return
		}
		if value := worth * s.valueOf(p); value >= leastValue {
			heap.Push(&queue, &candidate{p, worth, value})
		}
	}
	offerAll := func(d *document) {
		for at, worth := range d.worth {
			offer(piece{document: d, passage: at}, worth)
		}
	}
	for _, d := range s.documents {
		offerAll(d)
	}
	for _, kind := range []struct {
		pieces []piece
		worth  float64
	}{
		{s.remarks(), 2}, {s.declared(), 2.5}, {s.mended(), 4}, {s.filesRead(), 1.1}, {s.lastSteps(), 0.8},
		{section(notes.Decisions, 0, view.DecisionFact)(s), 1},
	} {
		for i, p := range kind.pieces {
			offer(p, kind.worth*(1+decay(i, 10))/2)
		}
	}
	for misses := 0; len(queue) > 0 && misses < mostMisses; {
		c := heap.Pop(&queue).(*candidate)
		if s.holds(c.piece) {
			continue
		}
		if c.value = c.worth * s.valueOf(c.piece); len(queue) > 0 && c.value < queue[0].value { // others have been taken since it was valued
			heap.Push(&queue, c)
			continue
		}
		if c.value < leastValue {
			return
		}
		opens := c.document != nil && s.taken[c.document] == nil
		if !s.tryTake(c.piece, limit) {
			misses++
		} else if opens { // which makes its other passages cheaper
			offerAll(c.document)
		}
	}
}

// holds reports whether the state already has what a piece says.
func (s *selection) holds(p piece) bool {
	if p.document != nil {
		return s.has(p.document, p.passage)
	}
	_, whole := s.whole[p.source]
	return whole || slices.ContainsFunc(s.written[p.section][p.order], func(other piece) bool { return other.text == p.text })
}

// valueOf is what a piece would add for each token, of which it guesses the number.
func (s *selection) valueOf(p piece) float64 {
	const bytesPerToken, oneName = 4, 3 // so that a file named by a long id is worth no more than another
	d, gain, size := p.document, 0.0, 1
	if d == nil {
		if gain = s.gain(s.Cache.termsOf(p.label + p.text)); p.listed {
			gain = min(gain, oneName)
		}
		return gain / float64(1+s.cost(p, func(text string) int { return len(text) / bytesPerToken }))
	}
	taken := s.taken[d]
	for at := p.passage; at >= 0 && (taken == nil || !taken[at]); at = d.passages[at].parent {
		gain, size = gain+s.gain(d.passages[at].terms), size+1+(d.passages[at].end-d.passages[at].start)/bytesPerToken
	}
	if taken == nil {
		size += s.openingCost(d)
	}
	return gain / float64(size)
}

// gain is what some terms would add. One that the state has adds little.
func (s *selection) gain(terms []int32) (gain float64) {
	const repeated = 0.3
	for _, term := range terms {
		weight := s.Cache.terms[term].weight
		for range min(s.mentioned(term), 6) {
			weight *= repeated
		}
		gain += weight
	}
	return gain
}

type candidate struct {
	piece
	worth, value float64
}

type candidates []*candidate

func (c candidates) Len() int           { return len(c) }
func (c candidates) Less(i, j int) bool { return c[i].value > c[j].value }
func (c candidates) Swap(i, j int)      { c[i], c[j] = c[j], c[i] }
func (c *candidates) Push(x any)        { *c = append(*c, x.(*candidate)) }

func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

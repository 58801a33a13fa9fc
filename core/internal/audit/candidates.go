package audit

import (
	"cmp"
	"slices"

	"carryover/core/internal/facts"
	"carryover/core/transcript"
	"carryover/core/view"
)

// wordIndex finds facts by their words, so that a compaction need not look for every fact of the past.
type wordIndex struct {
	facts   []*facts.Fact // by kind, and then oldest first
	numbers map[*facts.Fact]int32
	byWord  map[hash][]int32 // each under its rarest word alone
	byStem  map[hash][]int32 // those that can be put in other words
	met     []*Compaction    // the last to have tried each
}

func (x *Index) indexWords() *wordIndex {
	w := &wordIndex{numbers: map[*facts.Fact]int32{}, byWord: map[hash][]int32{}, byStem: map[hash][]int32{}}
	for _, kind := range view.FactKinds {
		w.facts = append(w.facts, x.facts().OfKind(kind)...)
	}
	w.met = make([]*Compaction, len(w.facts))
	uses := map[hash]int{}
	for _, f := range w.facts {
		for _, each := range x.phrase(f).words {
			uses[each.whole]++
		}
	}
	for i, f := range w.facts {
		p, number := x.phrase(f), int32(i)
		if w.numbers[f] = number; len(p.words) > 0 {
			rarest := slices.MinFunc(p.words, func(a, b word) int { return uses[a.whole] - uses[b.whole] }).whole
			w.byWord[rarest] = append(w.byWord[rarest], number)
		}
		for ; p != nil && hasWording(f); p = p.part {
			for _, t := range p.terms {
				w.byStem[t.stem] = append(w.byStem[t.stem], number)
			}
		}
	}
	return w
}

// had lists the facts that held at a recorded compaction and that it Had, by kind and then oldest first.
func (c *Compaction) had() []*facts.Fact {
	if c.found != nil {
		return c.found
	}
	x, w, d := c.index, c.index.wordIndex(), c.before.document()
	boundary := cmp.Or(x.transcript.Boundary(c.Point), &transcript.Compaction{})
	var numbers []int32
	addStatedBy := func(item *transcript.Item) {
		for _, f := range x.facts().StatedBy(item) {
			numbers = append(numbers, w.numbers[f])
		}
	}
	for _, e := range c.before.entries {
		addStatedBy(e.Item)
	}
	for _, item := range x.transcript.Items[boundary.From:boundary.To] {
		addStatedBy(item)
	}
	for whole := range d.byWhole {
		for _, number := range w.byWord[whole] {
			if f := w.facts[number]; f.Holds(c.Point.Items) && d.has(x.phrase(f)) {
				numbers = append(numbers, number)
			}
		}
	}
	// Any other was last stated before the last summary, so only what retells that time can have it in other words.
	retold := d.stemsBefore(boundary.To)
	for stem := range retold {
		for _, number := range w.byStem[stem] {
			if w.met[number] == c {
				continue
			}
			if w.met[number] = c; w.facts[number].Holds(c.Point.Items) && d.mayBeSure(x.phrase(w.facts[number]), retold) {
				numbers = append(numbers, number)
			}
		}
	}
	slices.Sort(numbers)
	c.found = []*facts.Fact{}
	for _, number := range slices.Compact(numbers) {
		if f := w.facts[number]; f.Holds(c.Point.Items) && c.Had(x.Fact(f)) {
			c.found = append(c.found, f)
		}
	}
	return c.found
}

// stemsBefore is those that a search can hit, where the messages from an id on do not count.
func (d *document) stemsBefore(until int) map[hash]bool {
	stems := map[hash]bool{}
	for stem, places := range d.byStem {
		if len(places) < tooCommon && slices.ContainsFunc(places, func(at int32) bool { return d.counts(at, until) }) {
			stems[stem] = true
		}
	}
	return stems
}

// mayBeSure reports whether a phrase, or its part, would be surely matched if all of some stems stood in one sentence.
func (d *document) mayBeSure(p *phrase, stems map[hash]bool) bool {
	const rounding = 1e-9
	share := 0.0
	for i, weight := range d.weights(p) {
		if stems[p.terms[i].stem] {
			share += weight
		}
	}
	return share+rounding >= p.sureShare() || p.part != nil && d.mayBeSure(p.part, stems)
}

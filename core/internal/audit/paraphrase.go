package audit

import (
	"math"
	"slices"

	"carryover/core/transcript"
)

// phrase is words to look for.
type phrase struct {
	words     []word
	terms     []term // the words that carry meaning, each once
	sentences int
	enough    float64 // the share of it that a paraphrase has
	part      *phrase // that can stand for the whole, or nil
	parts     []part  // of a fact, once they have been asked for
	pointed   bool    // a paraphrase has some of it in one sentence
	rule      bool    // its negations and numbers must come through
	failure   bool    // it is only in a sentence that tells of one
}

type term struct {
	stem   hash
	weight float64
	sense  sense
	number bool
}

// sense is whether a sentence asks for a word or forbids it.
type sense int

const (
	forbidden sense = iota - 1
	unclear
	wanted
)

func (s *sentence) sense(w *word) sense {
	switch {
	case w.is(negated):
		return forbidden
	case s.open:
		return unclear
	}
	return wanted
}

func newPhrase(text string, rule bool) *phrase {
	const nameWeight = 2 // a retelling keeps names, whatever else it changes
	sentences := split(text)
	p, known := &phrase{sentences: len(sentences), rule: rule}, map[hash]bool{}
	for _, s := range sentences {
		p.words = append(p.words, s.words...)
		for _, w := range s.words {
			add := func(stem hash, weight float64) {
				if !known[stem] {
					known[stem], p.terms = true, append(p.terms, term{stem, weight, s.sense(&w), w.is(number)})
				}
			}
			switch {
			case w.is(common):
			case len(w.parts) > 0:
				add(w.stem, nameWeight/2)
				for _, part := range w.parts {
					add(part, nameWeight/2/float64(len(w.parts)))
				}
			case w.is(name):
				add(w.stem, nameWeight)
			default:
				add(w.stem, 1)
			}
		}
	}
	// The longer a text is, the less of it a retelling has. One in ten unrelated sentences gets about this much of a real summary.
	p.enough = min(0.6, max(0.25, 0.6-0.1*math.Log(float64(len(p.terms))/3)))
	return p
}

// sureShare is enough, by a margin.
func (p *phrase) sureShare() float64 {
	const margin, all = 1.3, 0.99
	return min(all, margin*p.enough)
}

// match is the sentence of a document that is most like a phrase.
type match struct {
	share    float64 // of the phrase's weight, in and around the sentence
	terms    int     // of the phrase, in the sentence itself
	sentence int
	close    bool
	sure     bool // it is close by a margin
	differs  bool // it would be close, but for a negation or a number
}

// What a word counts for, against one in the sentence itself.
const (
	nearby      = 0.7
	sameSection = 0.5
	sameEntry   = 0.4
	reversed    = 0.3
)

// hit is a term of a phrase in a sentence of a document.
type hit struct {
	term, sentence int
	word           int32 // its place in the document
	reversed       bool
}

// query is a phrase, and the id from which messages do not count.
type query struct {
	*phrase
	until int
}

// closest finds the passage that is most like a phrase.
func (d *document) closest(q query) match {
	if last := &d.last; last.query != q || last.words != len(d.words) {
		last.query, last.words, last.match = q, len(d.words), d.search(q)
	}
	return d.last.match
}

func (d *document) search(q query) match {
	p := q.phrase
	weights := d.weights(p)
	hits := d.hits(q, weights)
	var best match
	ignoringSense := 0.0
	found := anchors(hits, weights)
	for _, m := range found {
		var loose float64
		if m.share, loose = d.shareAround(m.sentence, p, hits, weights); p.rule && d.hasAnotherNumber(m.sentence, p, hits) {
			m.share *= reversed
		}
		const better = 1.15 // than a sentence that has more by itself, and so makes the plainer passage
		if m.share > better*best.share {
			best = m
		}
		best.share, ignoringSense = max(best.share, m.share), max(ignoringSense, loose)
	}
	// Common words come together by chance in a long text, so it takes more of them where no sentence has much.
	const little, more = 0.25, 1.25
	scattered := p.pointed && len(found) > 0 && (found[0].share < little || found[0].terms == 1 && len(p.terms) >= fewestTerms)
	best.close = best.share >= p.enough && (!scattered || best.share >= more*p.enough)
	if best.sure = best.close && best.share >= p.sureShare(); !best.sure && p.part != nil {
		if m := d.search(query{p.part, q.until}); m.sure || m.close && !best.close {
			return m
		}
	}
	best.differs = !best.close && best.share < p.enough && ignoringSense >= p.enough
	return best
}

// weights gives each term its share of a phrase, or is nil if most are too common. A word that the document has
// everywhere is weak evidence.
func (d *document) weights(p *phrase) []float64 {
	weights := make([]float64, len(p.terms))
	total, searched := 0.0, 0
	for i, t := range p.terms {
		if places := len(d.byStem[t.stem]); places < tooCommon {
			weights[i] = t.weight / dampings[places]
			total, searched = total+weights[i], searched+1
		}
	}
	if 2*searched < len(p.terms) {
		return nil
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}

var dampings = func() (byPlaces [tooCommon]float64) {
	for places := range byPlaces {
		byPlaces[places] = 1 + 0.2*math.Log(float64(max(1, places)))
	}
	return byPlaces
}()

// hits lists the occurrences of the terms that have a weight, by sentence. The list is good until the next search.
func (d *document) hits(p query, weights []float64) []hit {
	hits := d.spareHits[:0]
	for i, weight := range weights {
		if weight == 0 {
			continue
		}
		t := p.terms[i]
		for _, at := range d.byStem[t.stem] {
			if sentence := d.words[at].sentence; d.counts(at, p.until) && (!p.failure || d.sentences[sentence].has(failing)) {
				hits = append(hits, hit{i, int(sentence), at, p.rule && t.sense*d.sentences[sentence].sense(d.word(at)) < 0})
			}
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return (a.sentence-b.sentence)*len(weights) + a.term - b.term })
	d.spareHits = hits
	return hits
}

// counts reports whether a word is in a message before an id, or in what may retell one.
func (d *document) counts(at int32, until int) bool {
	item := d.entries[d.sentences[d.words[at].sentence].entry].Item
	return item.ID < until || item.Kind == transcript.Summary || item.Kind == transcript.Injected
}

// anchors lists the few sentences that have most of a phrase by themselves.
func anchors(hits []hit, weights []float64) []match {
	const most = 6
	found := make([]match, 0, most+1)
	var m match
	for i, h := range hits {
		if m.terms == 0 || h.term != hits[i-1].term {
			m = match{sentence: h.sentence, share: m.share + weights[h.term], terms: m.terms + 1}
		}
		if i+1 < len(hits) && hits[i+1].sentence == h.sentence {
			continue
		}
		at := len(found)
		for at > 0 && found[at-1].share < m.share {
			at--
		}
		found = slices.Insert(found, at, m)
		found, m = found[:min(most, len(found))], match{}
	}
	return found
}

// shareAround adds up the terms, each by how near it comes to a sentence. Loose is the same, whatever their sense.
func (d *document) shareAround(anchor int, p *phrase, hits []hit, weights []float64) (share, loose float64) {
	credits, at := make([]struct{ strict, loose float64 }, len(weights)), d.sentences[anchor]
	for _, h := range hits {
		credit := sameEntry
		switch s := d.sentences[h.sentence]; {
		case s.entry != at.entry:
			continue
		case h.sentence == anchor:
			credit = 1
		case max(h.sentence-anchor, anchor-h.sentence) <= 2*p.sentences:
			credit = nearby
		case s.section == at.section && max(h.sentence-anchor, anchor-h.sentence) <= 20*p.sentences:
			credit = sameSection
		}
		c := &credits[h.term]
		if c.loose = max(c.loose, credit); h.reversed {
			credit *= reversed
		}
		c.strict = max(c.strict, credit)
	}
	for i, c := range credits {
		share, loose = share+weights[i]*c.strict, loose+weights[i]*c.loose
	}
	return share, loose
}

// hasAnotherNumber reports whether a sentence lacks a number of a one-sentence phrase, and has another after a word in common.
func (d *document) hasAnotherNumber(anchor int, p *phrase, hits []hit) bool {
	lacks := false
	for i, t := range p.terms {
		lacks = lacks || t.number && !slices.ContainsFunc(hits, func(h hit) bool { return h.term == i && h.sentence == anchor })
	}
	if !lacks || p.sentences > 1 {
		return false
	}
	begun := false
	for _, w := range d.sentences[anchor].words {
		shared := slices.ContainsFunc(p.terms, func(t term) bool { return t.stem == w.stem })
		if begun = begun || shared; begun && w.is(number) && !shared {
			return true
		}
	}
	return false
}

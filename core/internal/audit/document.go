package audit

import (
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// document is the entries of a context that can tell of a fact without being its source.
type document struct {
	entries   []transcript.Entry
	sentences []placed
	words     []occurrence
	byStem    map[hash][]int32 // places among the words, of those that carry meaning
	byWhole   map[hash][]int32
	spareHits []hit

	last struct { // a verdict asks the same several times
		query
		words int
		match
	}
}

// placed is a sentence of one of a document's entries.
type placed struct {
	*sentence
	entry int
}

// occurrence is a word's sentence, and its place in that.
type occurrence struct{ sentence, place int32 }

func (d *document) word(at int32) *word {
	return &d.sentences[d.words[at].sentence].words[d.words[at].place]
}

// A word this common is no evidence, and would make a search quadratic.
const tooCommon = 300

func newDocument() *document {
	return &document{byStem: map[hash][]int32{}, byWhole: map[hash][]int32{}}
}

func (d *document) add(e transcript.Entry, sentences []sentence) {
	for i := range sentences {
		s := &sentences[i]
		for j := range s.words {
			w, at := &s.words[j], int32(len(d.words))
			if d.byWhole[w.whole] = append(d.byWhole[w.whole], at); !w.is(common) {
				d.byStem[w.stem] = append(d.byStem[w.stem], at)
			}
			for _, part := range w.parts {
				d.byStem[part] = append(d.byStem[part], at)
			}
			d.words = append(d.words, occurrence{int32(len(d.sentences)), int32(j)})
		}
		d.sentences = append(d.sentences, placed{s, len(d.entries)})
	}
	d.entries = append(d.entries, e)
}

// has reports whether the phrase's words are there in a row, whatever their case and punctuation. "Never use tabs" does not
// have the rule "Use tabs".
func (d *document) has(p *phrase) bool {
	if len(p.words) == 0 || len(p.words) > len(d.words) {
		return false
	}
	rarest, places := 0, d.byWhole[p.words[0].whole]
	for i := 1; i < len(p.words) && len(places) > 0; i++ {
		if others := d.byWhole[p.words[i].whole]; len(others) < len(places) {
			rarest, places = i, others
		}
	}
	return slices.ContainsFunc(places, func(at int32) bool {
		from := at - int32(rarest)
		if from < 0 || int(from)+len(p.words) > len(d.words) {
			return false
		}
		if p.rule && from > 0 && d.word(from-1).is(negator) && d.word(from).is(negated) {
			return false
		}
		for i, w := range p.words {
			if d.word(from+int32(i)).whole != w.whole {
				return false
			}
		}
		return true
	})
}

// quote gives a judgement the sentence of a match.
func (d *document) quote(j *view.Judgement, m match) {
	s := d.sentences[m.sentence]
	e := d.entries[s.entry]
	j.Passage, j.Where = excerpt(e.Text, s.Start, s.End), Place(e.Item)
}

// excerpt is text[start:end] on one line, with the rest of its line as far as there is room.
func excerpt(text string, start, end int) string {
	const margin, longest = 70, 420
	before, after := clip.Tail(text[:start], margin), clip.Head(text[end:], margin)
	if at := strings.LastIndexByte(before, '\n'); at >= 0 {
		before = before[at+1:]
	} else if len(before) < start {
		before = "…" + before[strings.IndexByte(before, ' ')+1:]
	}
	if at := strings.IndexByte(after, '\n'); at >= 0 {
		after = after[:at]
	} else if end+len(after) < len(text) {
		after = after[:strings.LastIndexByte(after, ' ')+1] + "…"
	}
	return clip.Line(before+text[start:end]+after, longest)
}

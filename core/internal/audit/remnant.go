package audit

import (
	"slices"

	"carryover/core/internal/facts"
)

// remnant finds a sentence in which words of a fact meet that a context has in few other places. That is no paraphrase, but seldom
// chance: a summary often cuts a fact down to a few words. It takes English, as only there are the common words known.
func (x *Index) remnant(f *facts.Fact, now *context) (match, bool) {
	const enough, shortest = 1.1, 150 // in a few lines, every word is rare
	s, d := x.Fact(f), now.document()
	if !hasWording(f) || !x.isEnglish(f) || len(d.words) < shortest || near(s, now).differs {
		return match{}, false
	}
	for q := queryFor(s, now); q.phrase != nil; q.phrase = q.part {
		if m := d.rarestMeeting(q); m.share >= enough {
			return m, true
		}
	}
	return match{}, false
}

// rarestMeeting finds the sentence with the rarest two or more words of a phrase. Each counts as 1 ÷ its uses in the document.
func (d *document) rarestMeeting(q query) (best match) {
	// A number is most often a list's.
	hits := slices.DeleteFunc(d.hits(q, d.weights(q.phrase)), func(h hit) bool { return h.reversed || q.terms[h.term].number })
	for len(hits) > 0 {
		m := match{sentence: hits[0].sentence}
		var words []int32 // a name is one, whatever its parts
		for last := -1; len(hits) > 0 && hits[0].sentence == m.sentence; hits = hits[1:] {
			if h := hits[0]; h.term != last && !slices.Contains(words, h.word) {
				words, last = append(words, h.word), h.term
				m.share += 1 / float64(len(d.byStem[q.terms[h.term].stem]))
			}
		}
		isName := q.rule && len(words) == 2 && max(words[0]-words[1], words[1]-words[0]) == 1 // of a rule's subject, as "Docker image" is
		if len(words) > 1 && !isName && m.share > best.share {
			best = m
		}
	}
	return best
}

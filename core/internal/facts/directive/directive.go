// Package directive tells what a prompt's author typed from what was pasted, and weighs each typed sentence by how likely it is to
// bind later work. It uses no model. Form counts in every language, and cue words in English: docs/accuracy.md says how well.
package directive

import (
	"cmp"
	"slices"
	"strings"

	"carryover/core/internal/text/prose"
)

// The least weights of a sentence that surely binds later work, of one that is likely to, and of one that may.
const (
	Sure     = 0.8
	Likely   = 0.5
	Possible = 0.3
)

// MostInDoubt is the greatest weight of a sentence that is not sure.
const MostInDoubt = 0.79

// Candidate is a typed sentence that may be an instruction, with the neighbour that it needs.
type Candidate struct {
	prose.Span
	Weight     float64
	Correction bool
	Leans      bool // on what the agent did last, as "Don't do that." does
	Opens      bool // the prompt
	Lasting    bool // it says, in English, how the product or the work should be
	Aside      bool // it may, unless the turn deals with it
}

// Reader reads the prompts of one conversation, in order. It learns from them whether their author writes English.
type Reader struct {
	words, english int
	briefed        bool
}

// Read lists the sentences of a prompt that may bind later work, in order and without overlap, and those that may end a rule.
// It leaves out only what surely does not: in English, a question or a plain request.
// If the prompt was typed on refusing a call, it puts the agent right, whatever its form.
func (r *Reader) Read(prompt string, refusing bool) ([]Candidate, []Withdrawal) {
	all := sentencesOf(prompt)
	said := make([]words, len(all))
	for i, s := range all {
		if s.End-s.Start <= longestSentence {
			said[i] = wordsOf(s.In(prompt))
		}
		if r.words += said[i].count; said[i].isEnglish(false) {
			r.english += said[i].count
		}
	}
	// After the brief, a long text with no "I" or "we" in it is most often a reviewer's, pasted to be acted on.
	const few = 3
	own := !r.briefed || len(all) <= few || slices.ContainsFunc(said, func(w words) bool { return personal.in(w.text) })
	r.briefed = r.briefed || len(all) > 0
	found := candidates(prompt, all, said, float64(r.english)/float64(max(1, r.words)), own)
	if refusing && len(all) > 0 && said[0].count > 3 {
		if len(found) == 0 || found[0].Start > all[0].Start {
			found = slices.Insert(found, 0, Candidate{Span: all[0].Span, Opens: true})
		}
		if first := &found[0]; first.Weight < Likely {
			first.Weight, first.Correction = Likely, true
		}
		// News and a plain order only steer one step. A reason outlasts the call, and so may a way that is asked for in its place.
		w := said[0]
		found[0].Lasting = found[0].Lasting || requests.open(w.text) || !w.asks && !w.opens(tasks) && w.reach(0, false) != momentary
		if grounds.in(w.text) {
			found[0].Weight, found[0].Lasting = max(found[0].Weight, probable), true
		}
	}
	return found, withdrawals(prompt, all, said)
}

func candidates(prompt string, all []sentence, said []words, englishShare float64, own bool) []Candidate {
	var found []Candidate
	amidEnglish, englishDocument := englishShare > 0.5, englishShare > 0.25 // as the items of a list have few small words
	for i := 0; i < len(all); i++ {
		s, w := all[i], said[i]
		// Only in English does a heading tell which of a document's lists has the rules.
		if w.count == 0 || s.heading && s.listed ||
			s.inDocument && !s.underRules && (englishDocument || !s.listed || w.isEnglish(true)) {
			continue
		}
		c := Candidate{Span: s.Span, Opens: i == 0}
		place := placeOf(all, i)
		if last := i + completion(prompt, all[i:], said[i:]); last > i {
			c.End, i = all[last].End, last
			w = wordsOf(clauseEnds.Replace(c.In(prompt)))
		}
		c.Correction = w.corrects() && !s.inDocument && !s.underRules
		c.Weight = weigh(c.In(prompt), s, w, c.Correction, place, amidEnglish)
		english := w.isEnglish(amidEnglish) || (w.own > 0 || amidEnglish && w.either > 0) && w.isEnglishEnough()
		if own && english && !s.inDocument && !s.handedOver && !s.heading && !introduces(c.In(prompt)) {
			reach := w.reach(c.Weight, s.listed || place > 1)
			c.Lasting, c.Aside = reach == lasting, reach == uncertain && place >= atAnEnd && lengthOf(c.In(prompt), w) >= fewestWords
		}
		if c.Lasting && place > 1 && c.Weight >= wished {
			c.Weight = max(c.Weight, probable)
		}
		if c.Lasting || c.Aside {
			c.Weight = max(c.Weight, remote)
		} else if c.Weight == 0 {
			continue
		}
		if (w.leans() || c.Lasting && w.opens(pointers) && opinions.in(w.text)) && (c.End == s.End || !introduces(s.In(prompt))) {
			found = lean(found, &c, all[:i], s)
		}
		found = append(found, c)
	}
	return weightiest(found)
}

var clauseEnds = strings.NewReplacer(". ", ", ", "! ", ", ", "\n", ", ")

// completion counts the sentences that the first needs after it: the short list after a colon, or what follows a bare "No.".
func completion(prompt string, all []sentence, said []words) int {
	const terse, longestList = 4, 400
	s, w := all[0], said[0]
	if len(all) == 1 {
		return 0
	}
	if !introduces(s.In(prompt)) {
		if w.count <= terse && !s.listed && w.corrects() && !w.lasts() && all[1].paragraph == s.paragraph && !said[1].asks {
			return 1
		}
		return 0
	}
	items, fragments := 0, true
	for items+1 < len(all) && all[items+1].listed && all[items+1].End-s.End <= longestList {
		items++
		fragments = fragments && said[items].count <= 2
	}
	orders := slices.ContainsFunc(w.clauses, isOrder) || w.text == " never " || w.text == " always "
	if orders || fragments && !namesRules(s.In(prompt)) {
		return items
	}
	return 0
}

// lean joins a sentence such as "Don't do that." to the one before it, or else marks it as being about the agent's last act.
func lean(found []Candidate, c *Candidate, before []sentence, s sentence) []Candidate {
	const nearest = 4 // bytes
	n := len(before)
	if n == 0 || before[n-1].End > s.Start || s.Start-before[n-1].End > nearest {
		c.Leans, c.Weight = true, min(c.Weight, probable)
		return found
	}
	c.Start = before[n-1].Start
	if last := len(found) - 1; last >= 0 && found[last].End > c.Start {
		c.Start, c.Weight, c.Correction = found[last].Start, max(c.Weight, found[last].Weight), c.Correction || found[last].Correction
		c.Lasting = c.Lasting || found[last].Lasting
		return found[:last]
	}
	return found
}

// weightiest bounds the candidates in doubt. A prompt with more is mostly a text that was pasted with nothing to mark it.
func weightiest(found []Candidate) []Candidate {
	const most = 100
	if len(found) <= most {
		return found
	}
	slices.SortStableFunc(found, func(a, b Candidate) int { return cmp.Compare(b.Weight, a.Weight) })
	kept := most
	for kept < len(found) && found[kept].Weight >= Sure {
		kept++
	}
	found = found[:kept]
	slices.SortFunc(found, func(a, b Candidate) int { return a.Start - b.Start })
	return found
}

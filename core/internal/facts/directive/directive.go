// Package directive tells what a prompt's author typed from what was pasted, and weighs each typed sentence by how likely it is to
// bind later work. It uses no model. Form counts in every language, and cue words in English: docs/accuracy.md says how well.
package directive

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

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
}

// Reader reads the prompts of one conversation, in order. It learns from them whether their author writes English.
type Reader struct {
	words, english int
}

// Candidates lists the sentences of a prompt that may bind later work, in order and without overlap.
// It leaves out only what surely does not: in English, a question or a plain request.
func (r *Reader) Candidates(prompt string) []Candidate {
	all := sentencesOf(prompt)
	said := make([]words, len(all))
	for i, s := range all {
		said[i] = wordsOf(s.In(prompt))
		if r.words += said[i].count; said[i].isEnglish(false) {
			r.english += said[i].count
		}
	}
	var found []Candidate
	for i := 0; i < len(all); i++ {
		s, w := all[i], said[i]
		if s.End-s.Start > longestSentence || w.count == 0 || s.inDocument && !s.underRules {
			continue
		}
		c := Candidate{Span: s.Span, Opens: i == 0}
		place := placeOf(all, i)
		if last := i + completion(prompt, all[i:], said[i:]); last > i {
			c.End, i = all[last].End, last
			w = wordsOf(clauseEnds.Replace(c.In(prompt)))
		}
		c.Correction = w.corrects() && !s.inDocument && !s.underRules
		c.Weight = weigh(c.In(prompt), s, w, c.Correction, place, 2*r.english > r.words)
		if c.Weight == 0 {
			continue
		}
		if w.leans() && (c.End == s.End || !introduces(s.In(prompt))) {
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
		return found[:last]
	}
	return found
}

// weigh goes by the cues where there are some, and by form where there are none.
func weigh(text string, s sentence, w words, correction bool, place float64, amidEnglish bool) float64 {
	weight, cued := w.rank()
	switch {
	case s.underRules && s.listed && !w.asks && (w.isImperative() || weight >= wished):
		weight = certain
	case s.underRules && !w.asks:
		weight = max(weight, probable)
	case correction && w.lasts():
		weight = max(weight, Sure)
	case correction:
		weight = max(weight, Possible)
	case cued:
	case w.isEnglish(amidEnglish):
		weight = w.uncued() * min(place, 1)
	case amidEnglish && w.isEnglishEnough() && (lengthOf(text, w) < 4 || shared.in(w.text) || tasks.in(w.text)):
		weight = formWeight(text, w) * place / 2 // more likely terse English than another language
	default:
		weight = formWeight(text, w) * place
	}
	if weight < remote {
		return 0
	}
	if s.heading && weight < Sure || introduces(text) {
		weight = min(weight, Likely) / 2
	}
	sure := weight >= Sure && !s.handedOver && !s.inDocument
	if isStressed(text) {
		weight += 0.1
	}
	if sure {
		return min(weight, 1)
	}
	return min(weight, MostInDoubt)
}

// formWeight is what a sentence's shape says in any language. A rule is short but no single word, asks nothing, and often names a file.
func formWeight(text string, w words) float64 {
	length, weight := lengthOf(text, w), 0.55
	switch {
	case length <= 1:
		return remote * float64(length)
	case w.asks:
		weight = faint
	case length == 2:
		weight = 0.45
	case length > 30:
		weight = 0.35
	case length > 14:
		weight = 0.45
	}
	if namesSomething(text) {
		weight += 0.05
	}
	return weight
}

// lengthOf counts a sentence's words, but for numbers and paths. In a script without spaces, a word is about two characters.
func lengthOf(text string, w words) int {
	fields := strings.Fields(masked(text))
	if w.count > 2*len(fields) && !w.isEnglishEnough() {
		return (w.count + 1) / 2
	}
	length := 0
	for _, field := range fields {
		if isPlain(field) || length > 0 && namesSomething(field) {
			length++
		}
	}
	return length
}

// placeOf is 1 for a sentence of a short prompt. In a long one it is more for one that is set apart, and less deep in a paragraph.
func placeOf(all []sentence, i int) float64 {
	const few = 5
	s := all[i]
	starts, ends := i == 0 || all[i-1].paragraph != s.paragraph, i == len(all)-1 || all[i+1].paragraph != s.paragraph
	switch {
	case len(all) > few && starts && ends && i > 0 && i < len(all)-1:
		return 1.2
	case i == 0 && !ends:
		return 0.9 // what opens a prompt is most often the request
	case len(all) <= few, s.listed, starts && ends:
		return 1
	case s.paragraph == all[0].paragraph && i < few, s.paragraph == all[len(all)-1].paragraph && len(all)-i <= few:
		return 0.85
	}
	return 0.7
}

func asks(sentence string) bool {
	end := strings.TrimRight(sentence, `!.*)_" `)
	return strings.HasSuffix(end, "?") || strings.HasSuffix(end, "？") || strings.HasSuffix(end, "؟") ||
		strings.HasSuffix(end, ";") && strings.ContainsFunc(end, func(r rune) bool { return unicode.Is(unicode.Greek, r) })
}

// namesSomething reports whether a sentence has code, a path, a file's name or a flag.
func namesSomething(text string) bool {
	for i := 1; i+1 < len(text); i++ {
		if c := text[i]; c == '`' || (c == '.' || c == '/' || c == '_' || c == '-' && text[i-1] == '-') && 'a' <= text[i+1] && text[i+1] <= 'z' {
			return true
		}
	}
	return false
}

// isStressed reports whether a sentence has bold type, an exclamation mark or a word in capitals that is too long for an acronym.
func isStressed(text string) bool {
	const shortest = 5
	text = masked(text)
	return prose.ContainsAny(text, "**", "!", "！") || slices.ContainsFunc(strings.Fields(text), func(word string) bool {
		word = strings.TrimRight(word, ".,:")
		return len(word) >= shortest && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsUpper(r) })
	})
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

// Find lists the candidates that are likely to bind later work, and the corrections.
func Find(prompt string) []Candidate {
	return slices.DeleteFunc(new(Reader).Candidates(prompt), func(c Candidate) bool { return c.Weight < wished && !c.Correction })
}

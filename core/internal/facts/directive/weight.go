package directive

import (
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/text/prose"
)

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
	case correction && w.count > 1:
		weight = max(weight, Possible)
	case cued:
	case w.isEnglish(amidEnglish):
		weight = w.uncued() * min(place, 1)
	case amidEnglish && w.isEnglishEnough() && (lengthOf(text, w) < 4 || s.handedOver || shared.in(w.text) || tasks.in(w.text)):
		weight = formWeight(text, w) * place / 2 // more likely terse English than another language
	case w.own > 0 && w.isEnglishEnough(): // perhaps English, and then it has no cue
		weight = min(wished, formWeight(text, w)*place)
	default:
		weight = formWeight(text, w) * place
	}
	if weight < remote {
		return 0
	}
	if s.heading && weight < Sure || introduces(text) {
		weight = min(weight, Likely) / 2
	}
	if s.inDocument && !s.underRules {
		return min(weight, possible)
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

// atAnEnd is the place of the first and the last few sentences of a long prompt.
const atAnEnd = 0.85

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
		return atAnEnd
	}
	return 0.7
}

func asks(sentence string) bool {
	if at := strings.LastIndex(sentence, " ("); at > 0 && strings.HasSuffix(sentence, ")") {
		sentence = sentence[:at] // an aside's question is not the sentence's
	}
	end := strings.TrimRight(sentence, `" `)
	return prose.IsQuestion(end) ||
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

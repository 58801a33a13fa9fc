package report

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
)

// Terms is the stems of the words that say what a text is about. Short words are left out, in any language, as most of them say little.
type Terms map[string]bool

// TermsOf reads the start of a text.
func TermsOf(text string) Terms {
	const read, shortest, stem = 12_000, 4, 6
	terms := Terms{}
	for _, word := range prose.Words(clip.Head(text, read)) {
		first, _ := utf8.DecodeRuneInString(word)
		dense := first >= 'ก' && !unicode.IsLower(first) // two characters of these scripts make a word
		if (utf8.RuneCountInString(word) >= shortest || dense) && !strings.Contains(commonWords, " "+word+" ") {
			terms[clip.Head(strings.TrimSuffix(word, "s"), stem)] = true
		}
	}
	return terms
}

const commonWords = " that this then them they there these those with from have what when which will would should " +
	"could want like just also yeah let's please your about into does some more than been were it's i'll i've "

// Share is the part of the terms that the others have too, or 0 if there are none.
func (t Terms) Share(others Terms) float64 {
	shared := 0
	for term := range t {
		if others[term] {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(t)))
}

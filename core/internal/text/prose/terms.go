package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/core/internal/text/clip"
)

// Terms is the stems of the words that say what a text is about, sorted. Short words are left out, in any language, as most say little.
type Terms []string

// TermsOf reads the start of a text.
func TermsOf(text string) Terms {
	const read, shortest, stem = 12_000, 4, 6
	words := Words(clip.Head(text, read))
	terms := words[:0]
	for _, word := range words {
		first, _ := utf8.DecodeRuneInString(word)
		dense := first >= 'ก' && !unicode.IsLower(first) // two characters of these scripts make a word
		if (utf8.RuneCountInString(word) >= shortest || dense) && !isCommon(word) {
			terms = append(terms, clip.Head(strings.TrimSuffix(word, "s"), stem))
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func isCommon(word string) bool {
	switch word {
	case "that", "this", "then", "them", "they", "there", "these", "those", "with", "from", "have", "what", "when", "which", "will",
		"would", "should", "could", "want", "like", "just", "also", "yeah", "let's", "please", "your", "about", "into", "does", "some",
		"more", "than", "been", "were", "it's", "i'll", "i've":
		return true
	}
	return false
}

// Has reports whether a term is among them.
func (t Terms) Has(term string) bool {
	_, found := slices.BinarySearch(t, term)
	return found
}

// Share is the part of the terms that the others have too, or 0 if there are none.
func (t Terms) Share(others Terms) float64 {
	few, many, shared := t, others, 0
	if len(few) > len(many) {
		few, many = many, few
	}
	for _, term := range few {
		if many.Has(term) {
			shared++
		}
	}
	return float64(shared) / float64(max(1, len(t)))
}

// Overlap is the part of the fewer terms that are among the others.
func (t Terms) Overlap(others Terms) float64 { return max(t.Share(others), others.Share(t)) }

package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
)

// term is a word or a name, by which passages are compared.
type term struct {
	text   string
	weight float64
}

func (m *Cache) numberOf(text string, weight float64) int32 {
	return m.numbers.of(text, func() int32 {
		m.terms = append(m.terms, term{text, weight})
		return int32(len(m.terms) - 1)
	})
}

// nameMark keeps a name, in which case counts, apart from the same word.
const nameMark = "`"

func (m *Cache) nameOf(text string) int32 { return m.numberOf(nameMark+text, 1) }

// findTerms lists the terms of a text, each once. Names and numbers weigh most,
// and then long words, which are the rare ones in any language.
func (m *Cache) findTerms(text string) []int32 {
	const longest, usual = 20_000, 7
	text = clip.Head(text, longest)
	terms := []int32{}
	for _, word := range prose.Words(text) {
		weight := float64(min(len(word), 2*usual)) / usual
		if strings.ContainsAny(word, "0123456789") {
			weight = 1.5
		}
		terms = append(terms, m.numberOf(word, weight))
	}
	for name := range prose.Names(text) {
		terms = append(terms, m.nameOf(name))
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

package handover

import (
	"strings"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/facts/reasons"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// Cache keeps what was worked out from each text, for later states of the same
// transcript. Those must have the same secrets and counter.
type Cache struct {
	passages memo[string, []passage]
	typed    memo[string, []prose.Span]
	mentions memo[*transcript.Item, []int32]

	numbers memo[string, int32] // of each term, as an index of terms
	terms   []term

	texts     memo[string, *knownText]
	textBytes int
}

type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) of(key K, work func() V) V {
	value, known := (*m)[key]
	if !known {
		if value = work(); *m == nil {
			*m = memo[K, V]{}
		}
		(*m)[key] = value
	}
	return value
}

// knownText is a part of some state. Most come up again in the next.
type knownText struct {
	tokens int     // 0 until it is counted
	terms  []int32 // nil until it is searched
}

func (m *Cache) textOf(text string) *knownText {
	const mostBytes, bytesPerEntry = 8 << 20, 80
	known := m.texts[text]
	if known == nil {
		if m.textBytes += len(text) + bytesPerEntry; m.texts == nil || m.textBytes > mostBytes {
			m.texts, m.textBytes = memo[string, *knownText]{}, len(text)
		}
		known = &knownText{}
		m.texts[strings.Clone(text)] = known // or it would hold on to the whole export that it is part of
	}
	return known
}

func (p *past) count(text string) int {
	known := p.Cache.textOf(text)
	if known.tokens == 0 {
		known.tokens = p.Count(text)
	}
	return known.tokens
}

// exported is the size that the budget bounds. No token spans the start of a
// heading, so the sections' counts add up to that of the whole.
func (p *past) exported(entries []transcript.Entry) (tokens int) {
	text, start := p.Export(entries), 0
	for at := 1; at < len(text); at++ {
		next := strings.IndexByte(text[at:], '#')
		if next < 0 {
			break
		}
		if at += next; text[at-1] == '\n' {
			tokens, start = tokens+p.count(text[start:at]), at
		}
	}
	return tokens + p.count(text[start:])
}

func (m *Cache) passagesOf(text string) []passage {
	return m.passages.of(text, func() []passage {
		passages := splitPassages(text)
		for i, p := range passages {
			passages[i].terms = m.findTerms(text[p.start:p.end])
			leadsToCall := i == len(passages)-1 && strings.HasSuffix(text[p.start:p.end], ":")
			passages[i].passing = p.form == sentence && (leadsToCall || reasons.IsPassing(text[p.start:p.end]))
		}
		return passages
	})
}

func (m *Cache) typedIn(prompt string) []prose.Span {
	return m.typed.of(prompt, func() []prose.Span { return directive.Typed(prompt) })
}

func (m *Cache) termsOf(text string) []int32 {
	known := m.textOf(text)
	if known.terms == nil {
		known.terms = m.findTerms(text)
	}
	return known.terms
}

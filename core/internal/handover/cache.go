package handover

import (
	"strings"

	"carryover/core/transcript"
)

// Cache keeps what was worked out from each item, for later states of the same
// transcript. Those must have the same name, directory, secrets and counter.
type Cache struct {
	thinned [][]*transcript.Item // by the number of blocks, less one
	last    *derived

	mentions     memo[*transcript.Item, []mention]
	declarations memo[*transcript.Item, []declaration]
	decisions    memo[*transcript.Item, []string]
	instructions memo[*transcript.Item, []instruction]
	errors       memo[*transcript.Item, string]
	commits      memo[*transcript.Item, string]
	checks       memo[*transcript.Tool, checkKinds]
	excerpts     memo[excerpt, string]
	fileKeys     memo[string, string]

	numbers memo[string, int32] // of each name, as an index of names
	names   []knownName

	repeats   []int32 // by item: a number that its exact repeats share, or 0 if it has none yet
	originals memo[repeat, int32]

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
	names  []int32 // nil until it is searched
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

type repeat struct{ tool, text string }

// repeatOf gives calls, or injected texts, one number if they are the same.
func (m *Cache) repeatOf(item *transcript.Item) int32 {
	if item.ID >= len(m.repeats) {
		m.repeats = append(m.repeats, make([]int32, item.ID+1-len(m.repeats))...)
	}
	if m.repeats[item.ID] == 0 {
		key := repeat{text: item.Text}
		if item.Kind == transcript.Call {
			key.tool = "call " + item.Tool.Name
		}
		m.repeats[item.ID] = m.originals.of(key, func() int32 { return int32(len(m.originals) + 1) })
	}
	return m.repeats[item.ID]
}

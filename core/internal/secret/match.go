package secret

import (
	"cmp"
	"index/suffixarray"
	"slices"
	"sort"
	"strings"
)

// span is where a text holds a credential, or a piece of one.
type span struct {
	from, to   int
	credential int
	unquoted   bool // it is a number in JSON
}

// matcher finds any number of known credentials in one pass over a text. A nil one finds none.
type matcher struct {
	forms    []form // sorted
	prefixes []int  // for each form, the longest other that it starts with, or -1
	starts   [1 << startBits]bool

	values string // those that are masked anywhere, unescaped, each on a line
	owners []span // of those lines
	pieces *suffixarray.Index
}

const startBits, startLength = 18, 4

func startOf(a, b, c, d byte) uint32 {
	return (uint32(a) | uint32(b)<<8 | uint32(c)<<16 | uint32(d)<<24) * 0x9E3779B1 >> (32 - startBits)
}

func newMatcher(forms []form) *matcher {
	m := &matcher{}
	var values strings.Builder
	for _, f := range forms {
		if f.anywhere() && f.asFound {
			m.owners = append(m.owners, span{from: values.Len(), to: values.Len() + len(f.text), credential: f.credential})
			values.WriteString(f.text + "\n")
		}
	}
	m.values = values.String()
	m.pieces = suffixarray.New([]byte(m.values))

	m.forms = slices.DeleteFunc(forms, func(f form) bool { return len(f.text) < startLength })
	slices.SortFunc(m.forms, func(a, b form) int { return cmp.Or(strings.Compare(a.text, b.text), b.credential-a.credential) })
	for i, f := range m.forms {
		m.prefixes = append(m.prefixes, m.prefixOf(f.text, i-1))
		m.starts[startOf(f.text[0], f.text[1], f.text[2], f.text[3])] = true
	}
	return m
}

// prefixOf is the longest form that text starts with, or -1, given the last that does not sort after it.
func (m *matcher) prefixOf(text string, last int) int {
	for last >= 0 && !strings.HasPrefix(text, m.forms[last].text) {
		last = m.prefixes[last]
	}
	return last
}

// spans are in order, and do not overlap.
func (m *matcher) spans(text string, cut bool) []span {
	if m == nil {
		return nil
	}
	found := m.wholes(text)
	found = append(found, m.piecesBetween(text, found)...)
	if cut {
		found = append(found, m.atCuts(text)...)
	}
	slices.SortStableFunc(found, func(a, b span) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	merged := found[:0]
	for _, at := range found {
		if last := len(merged) - 1; last >= 0 && at.from < merged[last].to {
			merged[last].to = max(merged[last].to, at.to)
		} else {
			merged = append(merged, at)
		}
	}
	return merged
}

func (m *matcher) wholes(text string) []span {
	var found []span
	for i := 0; i+startLength <= len(text); i++ {
		if !m.starts[startOf(text[i], text[i+1], text[i+2], text[i+3])] {
			continue
		}
		rest := text[i:]
		last := sort.Search(len(m.forms), func(f int) bool { return m.forms[f].text > rest }) - 1
		for at := m.prefixOf(rest, last); at >= 0; at = m.prefixes[at] {
			f := m.forms[at]
			if from, to := i+f.from, i+f.to; f.isCredentialAt(text, from, to) {
				found, i = append(found, span{from: from, to: to, credential: f.credential}), to-1
				break
			}
		}
	}
	return found
}

// isCredentialAt leaves it to Find where the same characters are likelier to be a name: the project's, one in a path, or a longer word.
func (f form) isCredentialAt(text string, from, to int) bool {
	before, after := byteAt(text, from-1), byteAt(text, to)
	inPath := after == '/' || (before == '/' || before == '\\') && after != '@' // not Oracle's user/password@host
	switch {
	case !f.anywhere():
		return f.to < len(f.text) || !wordBytes[after] || isFoundAt(text, from, to)
	case f.isName && before == '/' && after == '/':
		return false
	case f.isName && inPath || f.isProject:
		return isFoundAt(text, from, to)
	}
	return true
}

// isFoundAt reports whether Find takes this very place for a credential.
func isFoundAt(text string, from, to int) bool {
	const reach = 200
	value, before, after := text[from:to], text[max(0, from-reach):from], text[to:min(len(text), to+reach)]
	near := strings.ReplaceAll(before, value, "x") + value + strings.ReplaceAll(after, value, "x")
	return slices.ContainsFunc(Find(near), func(s Secret) bool { return s.Value == value })
}

// byteAt is 0 outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

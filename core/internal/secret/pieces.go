package secret

import (
	"slices"
	"sort"
	"strings"

	"carryover/core/internal/text/clip"
)

// Masking comes before any cut of ours. These are the pieces that a file already holds:
// its agent shortened an output, a terminal wrapped a line, or a reader made a one-line label.

const ellipsis = "…"

var alphanumerics = bytesOf("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789")

// turns counts the places where a capital follows a small letter, or a digit meets a letter.
func turns(text string) (n int) {
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if alphanumerics[a] && alphanumerics[b] && (a <= '9' != (b <= '9') || a >= 'a' && b < 'a') {
			n++
		}
	}
	return n
}

// looksGenerated tells Zq7xK2mP from orchard2024 and from MySecretPassword1.
func looksGenerated(text string) bool {
	n := turns(text)
	return n >= 3 && 5*n >= len(text)
}

// piecesBetween finds, outside the given spans, each word of eight characters or more that is part of a generated key.
func (m *matcher) piecesBetween(text string, wholes []span) []span {
	const shortest = 8
	var found []span
	at := 0
	for _, next := range append(slices.Clip(wholes), span{from: len(text), to: len(text)}) {
		for at < next.from {
			if c := text[at]; !alphanumerics[c] {
				if at++; c == '\\' && strings.IndexByte("nrt", byteAt(text, at)) >= 0 {
					at++
				}
				continue
			}
			from := at
			for at < next.from && alphanumerics[text[at]] {
				at++
			}
			if at-from < shortest || turns(text[from:at]) == 0 && at-from < 2*shortest {
				continue
			}
			if piece, is := m.piece(text, from, at); is {
				found, at = append(found, piece), piece.to
			}
		}
		at = next.to
	}
	return found
}

// piece grows a word into all that the text holds of its key there.
func (m *matcher) piece(text string, from, to int) (span, bool) {
	const reach = 32
	places := m.pieces.Lookup([]byte(text[from:to]), 1)
	if len(places) == 0 {
		return span{}, false
	}
	owner := m.ownerOf(places[0])
	head, tail := m.values[owner.from:places[0]], m.values[places[0]+to-from:owner.to]
	start, end := places[0], places[0]+to-from
	for start > places[0]-reach && alphanumerics[byteAt(m.values, start-1)] {
		start--
	}
	for end < start+2*reach && alphanumerics[m.values[end]] {
		end++
	}
	if !looksGenerated(m.values[start:end]) { // the readable part of a key, such as its project's name
		return span{}, false
	}
	for head != "" && isKeyByte(byteAt(text, from-1)) && head[len(head)-1] == text[from-1] {
		head, from = head[:len(head)-1], from-1
	}
	for tail != "" && isKeyByte(byteAt(text, to)) && tail[0] == text[to] {
		tail, to = tail[1:], to+1
	}
	// The rest may be on the line before or after, and too short to be known by itself.
	if before := strings.TrimSuffix(strings.TrimRight(text[:from], " \t\r\n"), `\n`); head != "" && strings.HasSuffix(before, head) {
		from = len(before) - len(head)
	}
	if after := strings.TrimLeft(strings.TrimPrefix(text[to:], `\n`), " \t\r\n"); tail != "" && strings.HasPrefix(after, tail) {
		to = len(text) - len(after) + len(tail)
	}
	return span{from: from, to: to, credential: owner.credential}, true
}

func isKeyByte(c byte) bool { return wordBytes[c] || c == '+' || c == '/' || c == '=' || c == '.' }

func (m *matcher) ownerOf(place int) span {
	return m.owners[sort.Search(len(m.owners), func(i int) bool { return m.owners[i].to > place })]
}

// atCuts finds the start of a credential just before the mark of a cut, and its end just after.
func (m *matcher) atCuts(text string) []span {
	var found []span
	for _, mark := range []string{ellipsis, "\n...", clip.Truncated} {
		for at := 0; ; {
			next := strings.Index(text[at:], mark)
			if next < 0 {
				break
			}
			if head, is := m.headBefore(text, at+next); is {
				found = append(found, head)
			}
			at += next + len(mark)
			if tail, is := m.tailAfter(text, at); is {
				found = append(found, tail)
			}
		}
	}
	return found
}

// Fewer characters than shortestAtCut are as likely to be something else. More than longestAtCut are known as a piece.
const shortestAtCut, longestAtCut = 3, 64

func (m *matcher) headBefore(text string, cut int) (span, bool) {
	for from := max(0, cut-longestAtCut); from <= cut-shortestAtCut; from++ {
		head := text[from:cut]
		if len(head) >= startLength && !m.starts[startOf(head[0], head[1], head[2], head[3])] {
			continue
		}
		at := sort.Search(len(m.forms), func(f int) bool { return m.forms[f].text >= head })
		if at == len(m.forms) {
			continue
		}
		if f := m.forms[at]; strings.HasPrefix(f.text, head) && f.from < len(head) && !f.isProject {
			return span{from: from + f.from, to: min(cut, from+f.to), credential: f.credential}, true
		}
	}
	return span{}, false
}

func (m *matcher) tailAfter(text string, cut int) (span, bool) {
	for to := min(len(text), cut+longestAtCut); to >= cut+shortestAtCut; to-- {
		if tail := text[cut:to]; !alphanumerics[byteAt(text, to)] && !strings.Contains(tail, "\n") {
			if places := m.pieces.Lookup([]byte(tail+"\n"), 1); len(places) > 0 {
				return span{from: cut, to: to, credential: m.ownerOf(places[0]).credential}, true
			}
		}
	}
	return span{}, false
}

package repeats

import (
	"math"

	"carryover/core/transcript"
)

// markBlocks marks the sentences that come again and again, and joins
// neighbours that come equally often into blocks.
func (f *finder) markBlocks() {
	const mostParagraphs = 6 // the rest of a longer document is one block
	f.countBesideRarer()
	prompt := indexPrompt(f.prompt)
	blocks := map[*tally]*block{}
	for m := range f.inputs {
		var previous *block
		often, started := 0, 0
		for i, l := range m.lines {
			breaks := l.afterGap || l.role == heading || i > 0 && l.listed != m.lines[i-1].listed || l.role == opening && !isEntry(l)
			if breaks && started < mostParagraphs {
				previous = nil
			}
			for j := range l.sentences {
				s := &l.sentences[j]
				if l.role != content {
					continue
				}
				k, t, key := ofItself, s.tally, s.key
				if !f.isInjected(m, t) || s.alike.messages > 2*t.messages {
					k, t, key = nearCopy, s.alike, s.shape
				}
				if s.block != nil || !f.isInjected(m, t) || k == nearCopy && !f.isTemplate(m, s) {
					previous = nil
					continue
				}
				if blocks[t] == nil {
					found := block{kind: k}
					if source := prompt.holder(m.item.Text[s.from:s.to]); source != nil && k == ofItself {
						found = block{kind: ofSystem, source: source}
					}
					if blocks[t] = &found; previous != nil && *previous == found && 4*min(often, t.messages) >= 3*max(often, t.messages) {
						blocks[t] = previous
					} else {
						started++
					}
				}
				s.mark = mark{block: blocks[t], slot: key, value: key}
				previous, often = s.block, t.messages
			}
		}
	}
}

// isEntry reports whether an opening line is one of several like it, as <rule> is in a list of rules.
func isEntry(l *line) bool { return l.tally.copies >= 2*l.tally.messages && l.text[0] != '`' }

// isInjected reports whether text comes too often, or too mechanically, for a person to be typing it.
func (f *finder) isInjected(m *message, t *tally) bool {
	const fewestOccasional = 6
	switch {
	case !m.isTyped():
		return t.messages >= fewestCopies
	case f.inEveryTurn(t.messages):
		return true
	}
	return (f.inMostTurns(t.messages) || t.messages >= fewestOccasional) && 5*t.beside >= 4*t.messages
}

// isTemplate reports whether a sentence is filled in by a program, with only its numbers changing.
func (f *finder) isTemplate(m *message, s *sentence) bool {
	const fewestWords = 6
	return s.words >= fewestWords && (!m.isTyped() || 5*s.alike.beside >= 4*s.alike.messages)
}

// countBesideRarer notes which sentences stand beside rarer words. Injected text
// does, since the user's message is there too; "continue" does not.
func (f *finder) countBesideRarer() {
	for m := range f.inputs {
		rarest, rarestShape := math.MaxInt/2, math.MaxInt/2
		var free []*sentence
		for _, l := range m.lines {
			for i := range l.sentences {
				if s := &l.sentences[i]; s.block == nil && l.role == content {
					if free = append(free, s); s.words > 0 {
						rarest, rarestShape = min(rarest, s.tally.messages), min(rarestShape, s.alike.messages)
					}
				}
			}
		}
		for _, s := range free {
			if 2*rarest <= s.tally.messages {
				s.tally.beside++
			}
			if 2*rarestShape <= s.alike.messages {
				s.alike.beside++
			}
		}
	}
}

// promptIndex knows every stretch of a few letters in the system prompt.
type promptIndex map[string]*transcript.Item

func indexPrompt(items []*transcript.Item) promptIndex {
	index, room := promptIndex{}, longestRead
	for _, item := range items {
		letters := lettersOf(item.Text[:min(len(item.Text), room)])
		room -= min(len(item.Text), room)
		for at := 0; at+openingLetters <= len(letters); at++ {
			if stretch := letters[at : at+openingLetters]; index[stretch] == nil {
				index[stretch] = item
			}
		}
	}
	return index
}

// holder returns the part of the system prompt that says the same as a
// sentence, however either is wrapped or labelled.
func (index promptIndex) holder(text string) *transcript.Item {
	for _, start := range starts(text) {
		letters := lettersOf(text[start:])
		if len(letters) < openingLetters || 2*start > len(text) {
			break
		}
		holder := index[letters[:openingLetters]]
		for at := 1; holder != nil && at+openingLetters <= len(letters); at++ {
			if index[letters[at:at+openingLetters]] == nil {
				holder = nil
			}
		}
		if holder != nil {
			return holder
		}
	}
	return nil
}

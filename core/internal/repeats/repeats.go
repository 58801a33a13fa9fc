// Package repeats finds the text that a harness injects again and again, and
// can leave it out. Every pass is linear in the text that it reads.
package repeats

import "carryover/core/transcript"

// kind is a way in which text repeats.
type kind string

const (
	ofSystem  kind = "system-prompt"
	ofItself  kind = "block"
	history   kind = "history"
	metadata  kind = "metadata"
	nearCopy  kind = "near-duplicate"
	summarise kind = "summary"
	growing   kind = "growing-list"
)

// isExact reports whether a copy can be left out with no loss at all.
func (k kind) isExact() bool { return k != nearCopy && k != summarise }

// block is one finding: the text that belongs to it is marked in the messages.
type block struct {
	kind   kind
	source *transcript.Item // the part of the system prompt that it repeats
}

// Review is what repeats in one transcript.
type Review struct {
	transcript *transcript.Transcript
	turns      int
	copies     map[*transcript.Item]*copies
}

// finder holds what the passes of Find share.
type finder struct {
	messages []*message // what was sent to the model in the user's turn, and its replies
	prompt   []*transcript.Item
	turns    int

	lines, sentences, shapes tallies
}

// Find reviews a transcript. A pass takes only the text that those before it
// left, so nothing is counted twice.
func Find(t *transcript.Transcript) *Review {
	f := gather(t)
	f.tally()
	for _, pass := range []func(){f.markSummaries, f.markHistory, f.markMetadata, f.markBlocks, f.dropNoise} {
		pass()
	}
	review := &Review{transcript: t, turns: f.turns, copies: map[*transcript.Item]*copies{}}
	for m := range f.inputs {
		if found := f.copiesIn(m); found != nil {
			review.copies[m.item] = found
		}
	}
	return review
}

// inputs yields the messages other than replies, which are those that can hold injected text.
func (f *finder) inputs(yield func(*message) bool) {
	for _, m := range f.messages {
		if !m.isReply() && !yield(m) {
			return
		}
	}
}

// fewestCopies is how often text must come before it counts as repeated.
const fewestCopies = 3

// inMostTurns reports whether so many messages are half the turns or more.
func (f *finder) inMostTurns(messages int) bool {
	return messages >= fewestCopies && 2*messages >= f.turns
}

// inEveryTurn allows for the odd turn that goes without.
func (f *finder) inEveryTurn(messages int) bool {
	return messages >= fewestCopies && 5*messages >= 4*(f.turns-1)
}

// tally is how often one text occurs.
type tally struct {
	messages, copies int
	first, last      *message
	beside           int  // messages in which it stands beside words that are rarer
	wasQuoted        bool // it was a quotation when it first came
}

type tallies map[hash]*tally

func (all tallies) add(key hash, m *message) *tally {
	t := all[key]
	if t == nil {
		t = &tally{first: m}
		all[key] = t
	}
	if t.copies++; t.last != m {
		t.messages, t.last = t.messages+1, m
	}
	return t
}

func (f *finder) tally() {
	f.lines, f.sentences, f.shapes = tallies{}, tallies{}, tallies{}
	for m := range f.inputs {
		for _, l := range m.lines {
			l.tally = f.lines.add(l.key.with(l.bullet()), m)
			for i := range l.sentences {
				s := &l.sentences[i]
				s.tally, s.alike = f.sentences.add(s.key, m), f.shapes.add(s.shape, m)
			}
		}
	}
}

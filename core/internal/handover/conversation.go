package handover

import (
	"iter"
	"math"
	"slices"
	"strings"

	"carryover/core/internal/reference"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// The lengths, in characters, at which a message is offered, from the shortest.
const (
	opening = 240
	brief   = 600
	medium  = 2000
	long    = 6000
	whole   = math.MaxInt
)

var promptLengths = []int{opening, brief, 2 * brief, medium, 3000, 4500, long, 10_000, 16_000, whole}

// bothEnds keeps about so many characters. A question, or what is left to do, often comes last.
func bothEnds(text string, length int, gap string) string {
	if len(text)-len(gap)-opening/2 <= length || len(clip.Head(text, length+len(gap)+opening/2)) == len(text) {
		return text
	}
	head, tail := clip.Head(text, length*3/4), clip.Tail(text, length/4)
	if at := max(strings.LastIndex(head, "\n"), strings.LastIndex(head, ". ")+1); at > len(head)*3/5 {
		head = head[:at]
	} else if at := strings.LastIndex(head, " "); at > len(head)/2 {
		head = head[:at]
	}
	for _, boundary := range []string{"\n", ". ", " "} {
		if at := strings.Index(tail, boundary); at >= 0 && at < len(tail)*2/3 {
			tail = tail[at+len(boundary):]
			break
		}
	}
	return strings.TrimSpace(head) + "\n" + gap + "\n" + strings.TrimSpace(tail)
}

// excerpt is a message at one of its lengths.
type excerpt struct {
	item   *transcript.Item
	length int
}

// abridged is a message whose middle can be looked up.
func (p *past) abridged(item *transcript.Item, length int) piece {
	if len(item.Text) <= length {
		return entryPiece(item, item.Text)
	}
	return entryPiece(item, p.Cache.excerpts.of(excerpt{item, length}, func() string {
		text := item.Text
		if item.Kind == transcript.User {
			text = prose.Typed(text)
		}
		return bothEnds(text, length, "[…] "+reference.Item(item, p.Name))
	}))
}

func (s *selection) openings() []piece {
	var pieces []piece
	for _, t := range s.firstAndLatest() {
		pieces = append(pieces, s.abridged(t.prompt, opening))
	}
	return pieces
}

// allPrompts is everything that the user typed, as one piece.
func (s *selection) allPrompts() iter.Seq[piece] {
	var all piece
	size := 0
	for _, t := range s.turns {
		if size += len(t.prompt.Text); size > 16*s.room {
			return slices.Values([]piece{})
		}
		all.entries = append(all.entries, transcript.Entry{Item: t.prompt, Text: t.prompt.Text})
	}
	return slices.Values([]piece{all})
}

// byLength offers each item at each length in turn, so that none is long before all are there.
func byLength(items []*transcript.Item, offer func(*transcript.Item, int) piece, lengths ...int) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for i, length := range lengths {
			for _, item := range items {
				if item != nil && (i == 0 || len(item.Text) > lengths[i-1]) && !yield(offer(item, length)) {
					return
				}
			}
		}
	}
}

func (s *selection) mainPrompts() iter.Seq[piece] {
	var items []*transcript.Item
	for _, t := range s.firstAndLatest() {
		items = append(items, t.prompt, t.expansion)
	}
	for _, t := range slices.Backward(s.turns[max(0, len(s.turns)-3):]) { // "yes, do it" needs what came before
		items = append(items, t.prompt)
	}
	return byLength(items, s.abridged, promptLengths...)
}

func (s *selection) otherPrompts() iter.Seq[piece] {
	var items []*transcript.Item
	for _, t := range slices.Backward(s.turns) {
		items = append(items, t.prompt)
	}
	return byLength(items, s.abridged, promptLengths...)
}

func (p *past) answerPiece(item *transcript.Item, length int) piece {
	if len(item.Text) <= length {
		return entryPiece(item, item.Text)
	}
	return entryPiece(item, p.Cache.excerpts.of(excerpt{item, length}, func() string {
		text := item.Text
		if len(text) <= 4*long {
			text = prose.Plain(text)
		}
		return bothEnds(text, length, "[…]")
	}))
}

// lastAnswers are what the agent said last, and what the latest prompt replies to.
func (s *selection) lastAnswers() iter.Seq[piece] {
	var items []*transcript.Item
	for _, t := range slices.Backward(s.turns) {
		if t.answer != nil && len(items) < 2 {
			items = append(items, t.answer)
		}
	}
	return byLength(items, s.answerPiece, opening, brief, medium/2, medium, long)
}

// answers say what came of each prompt that the state holds.
func (s *selection) answers() iter.Seq[piece] {
	var items []*transcript.Item
	for _, t := range slices.Backward(s.turns) {
		if _, held := s.held[t.prompt]; held {
			items = append(items, t.answer)
		}
	}
	return byLength(items, s.answerPiece, opening, brief, medium, long)
}

func isDocument(item *transcript.Item) bool {
	switch item.Topic {
	case transcript.Rules, transcript.Plan, transcript.Skill:
		return true
	}
	return item.Kind == transcript.System && item.Topic == ""
}

func documentKey(item *transcript.Item) string { return item.Label + clip.Head(item.Text, 60) }

// documents are the newest copies of what the harness gave the agent to work by.
func (s *selection) documents() iter.Seq[piece] {
	var items []*transcript.Item
	seen := map[string]bool{}
	for _, e := range slices.Backward(s.entries) {
		if item := e.Item; isDocument(item) && !seen[documentKey(item)] {
			seen[documentKey(item)], items = true, append(items, item)
		}
	}
	return byLength(items, s.abridged, brief, long, whole)
}

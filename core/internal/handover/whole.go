package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/transcript"
)

func wholly(item *transcript.Item) piece {
	return piece{entries: []transcript.Entry{{Item: item, Text: item.Text}}}
}

// mainPrompts offers the latest request and the first, each whole or else by its opening.
func (s *selection) mainPrompts() []piece {
	var pieces []piece
	first := slices.IndexFunc(s.turns, (*facts.Turn).IsRequest)
	for _, t := range append([]*facts.Turn{s.latest}, s.turns[max(0, first):first+1]...) {
		pieces = append(pieces, s.wholeOrOpening(s.documentOf[t.Prompt])...)
	}
	return pieces
}

func (s *selection) standingPieces() (pieces []piece) {
	for _, d := range s.standing {
		pieces = append(pieces, s.wholeOrOpening(d)...)
	}
	return pieces
}

// wholeOrOpening offers a text, and then its first passage, which comes with a pointer to the rest.
func (s *selection) wholeOrOpening(d *document) []piece {
	switch {
	case d == nil || len(d.passages) == 0:
		return nil
	case s.handsOverPlan(d.item):
		return []piece{{document: d}}
	}
	return []piece{wholly(d.item), {document: d}}
}

// allPrompts offers all that the user typed as one piece, and then all but the long messages, which are mostly pasted.
func (s *selection) allPrompts() []piece {
	var all, short piece
	for _, t := range slices.Backward(s.turns) {
		if len(all.entries) > s.room/4 {
			return nil
		}
		if t.IsRequest() && !s.handsOverPlan(t.Prompt) {
			if all.entries = append(all.entries, wholly(t.Prompt).entries...); len(t.Prompt.Text) <= shortPrompt {
				short.entries = append(short.entries, wholly(t.Prompt).entries...)
			}
		}
	}
	return []piece{all, short}
}

// wholeMessages offers the user's messages and the standing texts, and then the agent's last message.
func (s *selection) wholeMessages() []piece {
	var prompts, replies []piece
	for _, d := range s.documents {
		switch {
		case d.inNotes || s.handsOverPlan(d.item):
		case d.exact:
			prompts = append(prompts, wholly(d.item))
		case d.item == s.latest.Report() && !s.isPartlyStruck(d.item):
			replies = append(replies, wholly(d.item))
		}
	}
	return append(prompts, replies...)
}

// narrative is a model's account, whole or else as much of its start as there is room for.
func (s *selection) narrative() []piece {
	p := piece{section: notes.Narrative, text: s.Narrative}
	for p.text != "" && s.used+s.cost(p, s.count)+fenceCost > s.room {
		kept := strings.TrimSuffix(p.text, "\n"+gap)
		if p.text = strings.ToValidUTF8(kept[:len(kept)*2/3], ""); p.text != "" {
			p.text += "\n" + gap
		}
	}
	return []piece{p}
}

const fenceCost = 12

func (p *past) narrativeCost() int {
	if p.Narrative == "" {
		return 0
	}
	return p.count(p.Narrative) + 2*fenceCost
}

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
		if d := s.documentOf[t.Prompt]; d != nil && len(d.passages) > 0 {
			pieces = append(pieces, wholly(t.Prompt), piece{document: d})
		}
	}
	return pieces
}

// allPrompts offers all that the user typed as one piece, and then all but the long messages, which are mostly pasted.
func (s *selection) allPrompts() []piece {
	var all, short piece
	for _, t := range slices.Backward(s.turns) {
		if len(all.entries) > s.room/4 {
			return nil
		}
		if t.IsRequest() {
			if all.entries = append(all.entries, wholly(t.Prompt).entries...); len(t.Prompt.Text) <= shortPrompt {
				short.entries = append(short.entries, wholly(t.Prompt).entries...)
			}
		}
	}
	return []piece{all, short}
}

// wholeMessages offers the user's messages, and then the agent's last.
func (s *selection) wholeMessages() []piece {
	var prompts, replies []piece
	for _, d := range s.documents {
		switch {
		case d.inNotes:
		case d.exact:
			prompts = append(prompts, wholly(d.item))
		case d.item == s.latest.Report() && !s.isPartlyStruck(d.item):
			replies = append(replies, wholly(d.item))
		}
	}
	return append(prompts, replies...)
}

// standingTexts are the newest copies of what the harness gave the agent to work by.
func (s *selection) standingTexts() []piece {
	var pieces []piece
	seen := map[string]bool{}
	for _, item := range slices.Backward(s.Past) {
		if item.Topic == transcript.Rules || item.Topic == transcript.Skill || item.Kind == transcript.System && item.Topic == "" {
			if key := item.Label + item.Text[:min(len(item.Text), 60)]; !seen[key] {
				seen[key], pieces = true, append(pieces, wholly(item))
			}
		}
	}
	return pieces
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

package handover

import (
	"maps"
	"slices"
	"strings"

	"carryover/core/internal/notes"
	"carryover/core/internal/reference"
	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
)

// state puts the pieces in their order.
func (s *selection) state() *State {
	state := &State{TailAt: s.end, Noted: map[*transcript.Item]string{}}
	if s.tailAt < len(s.Past) {
		state.TailAt = s.Past[s.tailAt].ID
	}
	held := maps.Clone(s.whole)
	for d, taken := range s.taken {
		if _, whole := held[d.item]; !whole && !d.inNotes {
			held[d.item] = s.abridged(d, taken)
		}
	}
	state.Notes = &transcript.Item{ID: -1, Kind: transcript.Summary, Label: "handover notes", Request: transcript.NoRequest}
	prompts := 0
	for _, item := range slices.SortedFunc(maps.Keys(held), func(a, b *transcript.Item) int { return a.ID - b.ID }) {
		if state.Entries = append(state.Entries, s.entryOf(item, held[item])); item.Kind == transcript.User {
			prompts++
		}
	}
	text := notes.Intro(prompts, s.Directory)
	for section := range notes.Sections {
		text += s.section(section, state, held)
	}
	if slices.ContainsFunc(s.Past, func(item *transcript.Item) bool { return isExported(item) && held[item] != item.Original() }) {
		text += "\n" + markdown.Inert(reference.Transcript(s.Name)) + "\n"
	}
	state.Notes.Text = strings.TrimSuffix(text, "\n")
	at := 0
	for at < len(state.Entries) && state.Entries[at].Item.Kind == transcript.System { // an API wants those first
		at++
	}
	state.Entries = slices.Insert(state.Entries, at, transcript.Entry{Item: state.Notes, Text: state.Notes.Text})
	narrative := s.written[notes.Narrative][0]
	state.NarrativeCut = s.Narrative != "" && (narrative == nil || narrative[0].text != s.Narrative)
	return state
}

// countPrompts goes through the whole past, so it waits for the final state.
func (s *selection) countPrompts(state *State) {
	held := map[*transcript.Item]string{}
	for _, e := range state.Entries {
		held[e.Item] = e.Text
	}
	for _, t := range s.turns {
		if t.IsRequest() {
			if state.Prompts++; held[t.Prompt] != t.Prompt.Text && !s.holdsAsPlan(t.Prompt) {
				state.LeftOut = append(state.LeftOut, t.Prompt)
			}
		}
	}
}

func (s *selection) holdsAsPlan(prompt *transcript.Item) bool {
	return len(s.written[notes.Agreed]) > 0 && s.handsOverPlan(prompt)
}

func (s *selection) section(section notes.Section, state *State, held map[*transcript.Item]string) string {
	var lines []string
	for _, order := range slices.Sorted(maps.Keys(s.written[section])) {
		pieces := s.written[section][order]
		if p := pieces[0]; !s.isNeedless(p, held) {
			lines = append(lines, notes.Bullet(lineOf(pieces)))
			state.Noted[p.source] = section.Title()
		}
	}
	for d, taken := range s.taken {
		if d.inNotes && d.section == section {
			lines, state.Noted[d.item] = append(lines, notes.Bullet(s.abridged(d, taken))), section.Title()
		}
	}
	if delete(state.Noted, nil); len(lines) == 0 {
		return ""
	}
	text := "\n" + section.Heading() + "\n" + strings.Join(lines, "\n") + "\n"
	if section == notes.Index {
		state.IndexTokens = s.count(text)
	}
	return text
}

// isNeedless is true of a line that only stood in for an item, which the state has come to hold.
func (s *selection) isNeedless(p piece, held map[*transcript.Item]string) bool {
	if p.section == notes.Steps {
		return held[p.source] != ""
	}
	return p.section == notes.Remarks && strings.Contains(held[p.source], p.fact.Quote)
}

func lineOf(pieces []piece) string {
	first := pieces[0]
	if !first.listed {
		return first.text
	}
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		if texts[i] = p.text; p.section == notes.Read {
			texts[i] = p.label + p.text
		}
	}
	switch first.section {
	case notes.Read:
		return notes.Files(texts)
	case notes.Briefing:
		return first.label + strings.Join(texts, "; ")
	case notes.Index:
		return first.label + strings.Join(texts, " ")
	}
	return first.label + strings.Join(texts, ", ")
}

func isExported(item *transcript.Item) bool {
	return item.Kind != transcript.Thinking && item.Topic != transcript.Setup && item.Topic != transcript.Toolset
}

// entryOf copies what cannot stand as it is: a result without its call, or a pinned item of a kind that exports leave out.
func (s *selection) entryOf(item *transcript.Item, text string) transcript.Entry {
	if _, whole := s.whole[item]; !whole && item.Kind == transcript.Result {
		item = &transcript.Item{
			ID: -1, Kind: transcript.Injected, Label: "result of " + item.Tool.Name, Text: text, Request: transcript.NoRequest,
		}
	}
	if !isExported(item) {
		item = &transcript.Item{
			ID: -1, Kind: transcript.Injected, Label: "pinned " + string(item.Kind),
			Text: text, Request: transcript.NoRequest, Pinned: true,
		}
	}
	return transcript.Entry{Item: item, Text: text}
}

package handover

import (
	"path"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/markdown"
)

// indexRoom is what the less urgent parts leave for the index.
func (p *past) indexRoom(room int) int {
	return min(max(0, room-p.pinRoom)/4, largestIndex, 4*len(p.names))
}

// index lists the best names that the state does not yet hold, by file. It is at most a quarter of the state.
func (s *selection) index(state *State) string {
	const opening = "\n" + indexHeading + "\n"
	if s.used == 0 || s.used >= s.room {
		return ""
	}
	rest := s.exported(state.Entries)
	room := min(s.room-rest, rest*33/100, largestIndex) - s.count(opening)
	m := s.Cache
	var numbers []int32
	for _, e := range state.Entries {
		numbers = append(numbers, m.namesIn(e.Text)...)
	}
	held := make([]bool, len(m.names))
	for _, number := range numbers {
		held[number] = true
	}

	var labels []string
	groups := map[string][]string{}
	for _, n := range s.names {
		if held[n.number] {
			continue
		}
		text, cost := m.names[n.number].text, s.costInIndex(&m.names[n.number])
		if cost < 0 {
			continue
		}
		label := labelOf(text, n.file)
		if groups[label] == nil {
			cost += s.count(label+":") + 1
		}
		if cost > room {
			break
		}
		if groups[label] == nil {
			for found := range facts.Names(label) {
				if number, known := m.numbers[found]; known {
					held[number] = true
				}
			}
			labels = append(labels, label)
		}
		room, groups[label] = room-cost, append(groups[label], text)
		state.Names++
	}
	if len(labels) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString(opening)
	for _, label := range labels {
		text.WriteString(markdown.Inert(label+": "+strings.Join(groups[label], " ")) + "\n")
	}
	state.IndexTokens = s.count(text.String())
	return text.String()
}

// namesIn lists the names in a part of a state.
func (m *Cache) namesIn(text string) []int32 {
	known := m.textOf(text)
	if known.names == nil {
		known.names = []int32{}
		for found := range facts.Names(text) {
			known.names = append(known.names, m.numberOf(found))
		}
	}
	return known.names
}

// costInIndex is negative for a credential, or a part of one.
func (p *past) costInIndex(n *knownName) int {
	switch {
	case n.tokens != 0:
	case p.HoldsSecret != nil && p.HoldsSecret(n.text):
		n.tokens = -1
	default:
		n.tokens = int32(p.Count(" " + n.text))
	}
	return int(n.tokens)
}

func labelOf(name, file string) string {
	switch {
	case isFileName(name) || path.Base(file) == name:
		return "other files"
	case file == "":
		return "elsewhere"
	}
	return path.Base(strings.ReplaceAll(file, `\`, "/"))
}

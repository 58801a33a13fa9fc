package handover

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// name is a file name or an identifier, with how likely it is to be needed next.
type name struct {
	term  int32
	score float64
	used  bool // by the agent, or shown to it just now
}

// rankNames lists the names that are in use, by their mentions, which fade with age.
func (p *past) rankNames() []name {
	const oldest, justNow, shortHalfLife, longHalfLife = 150, 8, 6, 30 // calls
	var names []name
	places, age := map[int32]int{}, 0
	for _, item := range slices.Backward(p.Past) {
		if item.Kind == transcript.Call {
			age++
		}
		if age > oldest {
			break
		}
		weight := weightOf(item) * (decay(age, shortHalfLife) + decay(age, longHalfLife))
		if weight == 0 {
			continue
		}
		isFresh := age < justNow && p.latest.Report() == nil && (item.Tool == nil || item.Tool.Class != transcript.OtherTool)
		for _, term := range p.Cache.namesOf(item) {
			at, known := places[term]
			if !known {
				at, places[term], names = len(names), len(names), append(names, name{term: term})
			}
			n := &names[at]
			n.score, n.used = n.score+weight, n.used || item.FromModel() || isFresh
		}
	}
	names = slices.DeleteFunc(names, func(n name) bool { return !n.used })
	for i, n := range names {
		names[i].score *= priorOf(p.Cache.nameText(n.term))
	}
	slices.SortStableFunc(names, func(a, b name) int { return cmp.Compare(b.score, a.score) })
	return names
}

func (m *Cache) nameText(term int32) string { return m.terms[term].text[len(nameMark):] }

func weightOf(item *transcript.Item) float64 {
	switch {
	case item.Topic != "" || item.Kind == transcript.Summary:
		return 0
	case item.Kind == transcript.Call && item.Tool.Class != transcript.EditTool:
		return 2
	case item.Kind == transcript.Result && len(item.Tool.Paths) > 0, item.Kind == transcript.Injected:
		return 0.5
	}
	return 1
}

// priorOf weighs a name by its text alone. It favours short names, and marks down tests, which are seldom named twice.
func priorOf(text string) float64 {
	factor := math.Pow(1+float64(len(text))/5.5, -0.6)
	if prose.StartsWithAny(text, "Test", "test_") {
		factor /= 2
	}
	return factor
}

func (m *Cache) namesOf(item *transcript.Item) []int32 {
	const mostOfAnItem, longestName = 40_000, 48
	return m.mentions.of(item, func() (terms []int32) {
		text := item.Text
		if len(text) > mostOfAnItem {
			text = clip.Head(text, mostOfAnItem/2) + "\n" + clip.Tail(text, mostOfAnItem/2)
		}
		if item.Kind == transcript.Call {
			text = facts.InputText(text)
		} else if strings.HasPrefix(text, "Script completed\n") { // Codex prints what a script's commands gave as JSON
			text = facts.Unescaped(text)
		}
		for found := range prose.Names(text) {
			if len(found) <= longestName && !facts.IsToolWord(found) && !isHost(found) && !strings.Contains(found, "__") {
				terms = append(terms, m.nameOf(found))
			}
		}
		slices.Sort(terms)
		return slices.Compact(terms)
	})
}

// indexRoom is what the rest of a state leaves for the index.
func (s *selection) indexRoom() int {
	const share, most = 0.14, 600 // tokens
	return min(int(share*float64(max(0, s.room-s.onTop))), most, 4*len(s.names))
}

// index offers the best names that the state does not yet hold.
func (s *selection) index() []piece {
	const most = 150
	var pieces []piece
	for _, n := range s.names {
		text := s.Cache.nameText(n.term)
		if s.mentioned(n.term) == 0 && len(pieces) < most && (s.HoldsSecret == nil || !s.HoldsSecret(text)) {
			pieces = append(pieces, piece{section: notes.Index, text: text, listed: true})
		}
	}
	return pieces
}

func isHost(name string) bool {
	return slices.Contains([]string{".com", ".org", ".net", ".io", ".dev"}, path.Ext(name))
}

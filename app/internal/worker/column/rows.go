package column

import (
	"maps"
	"slices"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/transcript"
)

// Rows returns a window of the rows after so many steps.
func (r *Run) Rows(steps int, query protocol.RowQuery) protocol.Rows {
	r.goTo(steps)
	find := strings.ToLower(strings.TrimSpace(query.Find))
	entries := slices.DeleteFunc(slices.Clone(r.entries), func(e *core.Entry) bool {
		return query.Fate != "" && e.Fate != query.Fate || query.Part != "" && !r.parts.has(query.Part, e.Item) ||
			find != "" && !r.search.finds(e.Item, find)
	})
	if find != "" && query.Part == "" {
		entries = append(entries, r.foundEarlier(find, entries)...)
	}
	rows := protocol.Rows{Total: len(entries), From: query.From}
	rows.Revealed = slices.IndexFunc(entries, func(e *core.Entry) bool {
		return query.Reveal != nil && e.Item.ID == *query.Reveal || query.RevealTouched && r.touched(e)
	})
	if rows.Revealed >= 0 {
		rows.From = rows.Revealed - query.Count/3
	}
	rows.From = max(0, min(rows.From, len(entries)-query.Count))
	for _, e := range entries[rows.From:min(len(entries), rows.From+max(0, query.Count))] {
		rows.Rows = append(rows.Rows, r.row(e))
	}
	return rows
}

// foundEarlier searches what earlier compactions had taken before this one began, and it has not put back.
func (r *Run) foundEarlier(lower string, listed []*core.Entry) (found []*core.Entry) {
	isListed := make(map[int]bool, len(listed))
	for _, e := range listed {
		isListed[e.Item.ID] = true
	}
	for _, item := range r.result.Past() {
		if !isListed[item.ID] && r.search.finds(item, lower) {
			found = append(found, &core.Entry{Item: item, Text: item.Text, Fate: protocol.Earlier})
		}
	}
	return found
}

func (r *Run) touched(e *core.Entry) bool { return e.Step == r.step && r.step > 0 }

func (r *Run) row(e *core.Entry) protocol.Row {
	row := protocol.Row{Row: r.session.Row(*e), Touched: r.touched(e)}
	switch {
	case e.Fate == protocol.Earlier:
		arrived, _ := r.session.Entry(e.Item.ID)
		row.Tokens = arrived.Tokens
	case !e.Fate.Remains():
		row.Tokens = r.spans[e.Item.ID].Tokens
	case r.step < r.lastStep(): // a mark is a plan
		row.Mark = e.Mark
	}
	return row
}

// Search is the last text looked for and the items searched, which every column and every scroll would search again.
type Search struct {
	lower string
	found map[*transcript.Item]bool
}

func (s *Search) finds(item *transcript.Item, lower string) bool {
	if s.lower != lower {
		if s.found == nil || !strings.Contains(lower, s.lower) {
			s.found = map[*transcript.Item]bool{}
		}
		// As the user types on, what lacked the start of the text lacks the whole.
		maps.DeleteFunc(s.found, func(_ *transcript.Item, found bool) bool { return found })
		s.lower = lower
	}
	found, searched := s.found[item]
	if !searched {
		found = mentions(item, lower)
		s.found[item] = found
	}
	return found
}

// mentions searches an item's text as it arrived, to find what was later cut from it.
func mentions(item *transcript.Item, lower string) bool {
	names := item.Label
	if item.Tool != nil {
		names = item.Tool.Name + " " + item.Tool.Target
	}
	return strings.Contains(strings.ToLower(names), lower) || strings.Contains(strings.ToLower(item.Original()), lower)
}

package column

import (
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
		return query.Fate != "" && e.Fate != query.Fate || find != "" && !r.search.finds(e.Item, find)
	})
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

func (r *Run) touched(e *core.Entry) bool { return e.Step == r.step && r.step > 0 }

func (r *Run) row(e *core.Entry) protocol.Row {
	row := protocol.Row{Row: r.session.Row(*e), Touched: r.touched(e)}
	if !e.Fate.Remains() {
		row.Tokens = r.spans[e.Item.ID].Tokens
	} else if r.step < r.lastStep() { // a mark is a plan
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
		*s = Search{lower, map[*transcript.Item]bool{}}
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

package folder

import (
	"cmp"
	"slices"
	"strings"

	"carryover/core/view"
)

// Order is a column to sort by.
type Order string

// The orders.
const (
	ByProject     Order = "Project"
	ByTitle       Order = "Title"
	ByDate        Order = "Date"
	ByFullness    Order = "Fullness"
	ByCompactions Order = "Compactions"
	ByStuck       Order = "Stuck" // then by fullness
)

// Orders are the columns, from the left.
var Orders = []Order{ByProject, ByTitle, ByDate, ByFullness, ByCompactions, ByStuck}

// NeedsDigest is true of the columns that are filled in once the whole file has been read.
func (o Order) NeedsDigest() bool { return o == ByFullness || o == ByCompactions || o == ByStuck }

// Query says which rows to list.
type Query struct {
	Find     string // for a Search
	Order    Order
	Reversed bool // unless it is set, words rise and all else falls
	Expanded map[*File]bool
	Others   bool // also the files in which no session was seen
}

// Ascending is true if the least comes first.
func (q Query) Ascending() bool { return (q.Order == ByProject || q.Order == ByTitle) != q.Reversed }

// Row is a file in a list.
type Row struct {
	*File
	Subagents int  // those that belong under it
	Expanded  bool // and some of them follow
	Nested    bool
}

// List gives the sessions, each above its subagents. One whose parent is absent stands alone.
func (x *Index) List(q Query) (rows []Row) {
	search := NewSearch(q.Find)
	tops := slices.DeleteFunc(slices.Clone(x.tops), func(f *File) bool { return !f.IsSession() && (!q.Others || !f.MayBeSession()) })
	slices.SortStableFunc(tops, q.compare)
	for _, top := range tops {
		rows = append(rows, x.RowsOf(top, search, q.Expanded[top])...)
	}
	return rows
}

// RowsOf gives a session's row and those of its subagents, or none. If only subagents match, those show.
func (x *Index) RowsOf(top *File, search Search, expanded bool) []Row {
	shown := x.under[top]
	if !search.matches(top) {
		if shown = slices.DeleteFunc(slices.Clone(shown), func(f *File) bool { return !search.matches(f) }); len(shown) == 0 {
			return nil
		}
	} else if !expanded {
		shown = nil
	}
	rows := []Row{{File: top, Subagents: len(x.under[top]), Expanded: len(shown) > 0}}
	for _, f := range shown {
		rows = append(rows, Row{File: f, Nested: true})
	}
	return rows
}

// InOrder reports whether rows stand as the query would sort them now.
func (q Query) InOrder(rows []Row) bool {
	var above *File
	for _, row := range rows {
		if row.Nested {
			continue
		}
		if above != nil && q.compare(above, row.File) > 0 {
			return false
		}
		above = row.File
	}
	return true
}

// compare puts the newest of equals first, and a file that lacks the figure last, either way.
func (q Query) compare(a, b *File) int {
	order := 0
	switch {
	case q.Order.NeedsDigest() && (a.Digest == nil || b.Digest == nil):
		return cmp.Or(oneIf(a.Digest == nil)-oneIf(b.Digest == nil), oldestFirst(b, a))
	case q.Order == ByProject:
		order = strings.Compare(strings.ToLower(a.Project()), strings.ToLower(b.Project()))
	case q.Order == ByTitle:
		order = strings.Compare(strings.ToLower(a.Heading()), strings.ToLower(b.Heading()))
	case q.Order == ByFullness:
		order = emptiestFirst(a.Digest, b.Digest)
	case q.Order == ByCompactions:
		order = a.Digest.Compactions - b.Digest.Compactions
	case q.Order == ByStuck:
		order = cmp.Or(oneIf(a.Digest.Stuck != "")-oneIf(b.Digest.Stuck != ""), emptiestFirst(a.Digest, b.Digest))
	default:
		order = oldestFirst(a, b)
	}
	if !q.Ascending() {
		order = -order
	}
	return cmp.Or(order, oldestFirst(b, a))
}

func emptiestFirst(a, b *view.Digest) int { return cmp.Compare(a.Used*b.Window, b.Used*a.Window) }

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

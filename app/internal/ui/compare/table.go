package compare

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// The table is a row of each column, so that a phone, which shows one column, has it too.

var fateNotes = map[view.Fate]string{
	view.Added:      "Brought back, or written anew",
	view.Kept:       "Still sent, word for word",
	view.Shortened:  "Still sent, but cut",
	view.Offloaded:  "Cleared, or replaced by a way to get it back",
	view.Summarised: "Left to the summariser, which may or may not keep it",
	view.Dropped:    "Gone, and never seen by the summariser",
}

// cellFates is the order within a cell.
var cellFates = [...]view.Fate{view.Kept, view.Shortened, view.Offloaded, view.Summarised, view.Dropped, view.Added}

// before is the number of a part's items that a column started with.
func before(stage *protocol.Stage, part protocol.Part) (n int) {
	for fate, count := range stage.Parts[part] {
		if fate != view.Added {
			n += count
		}
	}
	return n
}

// rowHeadings stands to the left of the columns. Each cell has its own for a screen reader.
func rowHeadings(columns []protocol.Column) app.UI {
	headings := el.Each(protocol.Parts[:], func(_ int, part protocol.Part) el.Markup {
		n := before(&columns[0].Stage, part)
		count := view.Number(n) + el.When(part == protocol.Turn, el.When(n == 1, " item")+el.When(n != 1, " items"))
		for _, other := range columns {
			if before(&other.Stage, part) != n || part == protocol.Plan {
				count = ""
			}
		}
		return el.Tag("p", nil, el.Escaped(string(part)), el.Cell("about", count))
	})
	label := func(class, text string) el.Markup { return el.Tag("p", el.Attrs{"class", class}, el.Escaped(text)) }
	return el.Tag("div", el.Attrs{"class", "headings", "aria-hidden", "true"},
		label("corner", "What each keeps"), label("outcome", "Size after"), el.Tag("div", el.Attrs{"class", "cells"}, headings...),
		label("map", "The context"), label("steps", "Steps"), label("filter", "Items"),
	).UI()
}

// cells counts each part's items by fate. A count lists those items.
func (p column) cells() app.UI {
	c := p.c
	rows := el.Each(protocol.Parts[:], func(i int, part protocol.Part) el.Markup {
		fates := p.shown.Stage.Parts[part]
		var counts []el.Markup
		for j, fate := range cellFates {
			if fates[fate] == 0 {
				continue
			}
			words := el.FateName(fate)
			if fate == view.Added {
				words = "put back"
			}
			if whole := part == protocol.Turn || part == protocol.Plan; !whole || len(fates) > 1 {
				words = view.Number(fates[fate]) + " " + words
			}
			pressed := strconv.FormatBool(c.Rows.Part == part && c.Rows.Fate == fate)
			attributes := el.Attrs{"class", "fate " + string(fate), "title", fateNotes[fate], "aria-pressed", pressed}
			counts = append(counts, el.Pick(i*len(cellFates)+j, attributes, el.Escaped(words)))
		}
		if counts == nil {
			counts = append(counts, el.Cell("about", "none in the context"))
		}
		return el.Tag("div", el.Attrs{"role", "group", "aria-label", string(part)},
			el.Cell("term", string(part)), el.Tag("span", el.Attrs{"class", "counts"}, counts...))
	})
	return el.Picks(p.scope("cells")+el.Pointer(c), el.Div(rows), func(cell int) {
		c.ToggleCell(protocol.Parts[cell/len(cellFates)], cellFates[cell%len(cellFates)])
	}).Class("cells")
}

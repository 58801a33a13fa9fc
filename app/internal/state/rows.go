package state

import (
	"cmp"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

const (
	// RowHeight is in pixels, as in columns.css.
	RowHeight = 22
	// SpareRows are drawn beyond each edge of a list's view.
	SpareRows = 4
)

// Rows is what the columns' lists of items share. Each has only the rows in view,
// as rows are most of what the browser lays out and paints.
type Rows struct {
	Find   string
	app    *App
	inView int // of the tallest list
}

// SetFind lists only the items that have a text, and asks whether each column kept it.
func (r *Rows) SetFind(text string) {
	r.Find = text
	r.unfilter()
	r.rewind()
}

// Remeasure forgets the lists' heights, ahead of a Place and a Cover for each.
func (r *Rows) Remeasure() { r.inView = 0 }

// rewind refreshes the screen, with every list at its top.
func (r *Rows) rewind() {
	for _, c := range r.app.Columns.Shown() {
		c.rewind = true
	}
	r.app.Screen.Refresh()
}

func (r *Rows) unfilter() {
	for _, c := range r.app.Columns.Shown() {
		c.Rows.Part, c.Rows.Fate = "", ""
	}
}

// scroll is a list's way back to its top: wanted, then asked for, then due once the rows are drawn.
type scroll struct{ rewind, rewinding, rewound bool }

// nextQuery is the column's part of a request for the screen. What is to be revealed is asked for only once.
func (c *Column) nextQuery() protocol.ColumnQuery {
	const unmeasured = 10
	if c.rewinding, c.rewind = c.rewind, false; c.rewinding {
		c.Rows.From = 0
	}
	c.Rows.Find, c.Rows.Count = c.app.Rows.Find, cmp.Or(c.app.Rows.inView, unmeasured)+2*SpareRows
	query := c.ColumnQuery
	query.Choice = c.running()
	c.Rows.Reveal, c.Rows.RevealTouched = nil, false
	return query
}

// ToggleCell lists only the items of a part that have one fate, or all again.
func (c *Column) ToggleCell(part protocol.Part, fate view.Fate) {
	if c.Rows.Part == part && c.Rows.Fate == fate {
		part, fate = "", ""
	}
	c.Rows.Part, c.Rows.Fate, c.rewind = part, fate, true
	c.app.Screen.refresh(rowsOnly)
	c.app.browser.Reveal(ItemLists)
}

// Viewport is the part of a list that shows, in pixels.
type Viewport struct{ Top, Height int }

// Place gives the top that the column's list must scroll to, to show what its new rows were fetched for.
func (c *Column) Place(v Viewport) (top int, scrolls bool) {
	rows := &c.Shown().Rows
	switch y := rows.Revealed * RowHeight; {
	case rows.Revealed >= 0 && (y < v.Top || y+RowHeight > v.Top+v.Height):
		top, scrolls = max(0, y-min(2*RowHeight, v.Height/3)), true
	case rows.Revealed < 0:
		scrolls = c.rewound
	}
	c.Rows.From, rows.Revealed, c.rewound = rows.From, -1, false
	return top, scrolls
}

// Cover fetches other rows if those at hand do not fill the view.
func (c *Column) Cover(v Viewport) {
	shown := c.Shown()
	if shown == nil {
		return
	}
	rows, first, inView := shown.Rows, v.Top/RowHeight, v.Height/RowHeight+2
	c.app.Rows.inView = max(c.app.Rows.inView, inView)
	from := max(0, first-SpareRows)
	asked := from == c.Rows.From && c.Rows.Count >= inView+SpareRows
	if !asked && (first < rows.From || min(first+inView, rows.Total) > rows.From+len(rows.Rows)) {
		c.Rows.From = from
		c.app.Screen.refresh(rowsOnly)
	}
}

package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

const (
	rowHeight = 22 // pixels, as in columns.css
	spareRows = 4  // fetched beyond each edge of the view
)

// rowsToFetch covers the tallest list. Rows are most of what the browser lays out and paints.
func (d *desk) rowsToFetch() int {
	const unmeasured = 10
	return cmp.Or(d.rowsInView, unmeasured) + 2*spareRows
}

// fates counts the items by fate; a click shows only those.
func (p part) fates() app.UI {
	chips := []app.UI{p.d.keeping(p.c.Key)}
	for _, fate := range view.Fates {
		if count := p.shown.Stage.Fates[fate]; count > 0 || p.c.Rows.Fate == fate {
			chips = append(chips, button("fate "+string(fate), p.scope(string(fate)), func() {
				p.c.Rows.Fate, p.c.rewind = view.Fate(when(p.c.Rows.Fate != fate, string(fate))), true
				p.d.refreshRows()
			}).Aria("pressed", p.c.Rows.Fate == fate).Title(fateNotes[fate]).Text(view.Number(count)+" "+string(fate)))
		}
	}
	matches := when(p.d.find != "", view.Number(p.shown.Rows.Total)+" found")
	return app.Div().Class("fates").Body(append(chips, span("matches", matches))...)
}

var fateNotes = map[view.Fate]string{
	view.Added: "Made by the strategy", view.Kept: "Still sent, word for word", view.Shortened: "Still sent, but cut",
	view.Offloaded: "Replaced by a way to get it back", view.Summarised: "Left to the summariser, which may or may not keep it",
	view.Dropped: "Gone, and never seen by the summariser",
}

// rows renders only the rows in view, inside a box as tall as all of them.
func (p part) rows() app.UI {
	rows, selection := p.shown.Rows, p.d.selection
	list := each(rows.Rows, func(_ int, row protocol.Row) markup {
		selected := selection != nil && selection.Item == row.Item && (row.Item >= 0 || selection.Column == p.c.Key)
		class := "row" + when(!row.Fate.Remains(), " gone") + when(row.Touched && p.d.step != lastStep, " touched")
		fate := fateLabel(row)
		if h := p.shown.Trace.Handover; h != nil && slices.Contains(h.Pinned, row.Item) {
			fate = cell("fate pinned", "pinned")
		}
		return pick(row.Item, attrs{"class", class, "aria-pressed", strconv.FormatBool(selected)}, rowCells(row.Row), fate)
	})
	return app.Div().Class("rows").ID(rowsID(p.c.Key)).Role("group").Aria("label", "Items").OnScroll(func(ctx app.Context, _ app.Event) {
		p.d.coverView(p.c, ctx.JSSrc())
	}, app.EventScope(p.c.Key)).Body(
		app.P().Class("about").Hidden(rows.Total > 0).Text("No item matches."),
		picks(p.scope("rows"), group(list), func(item int) { p.d.selectItem(p.c.Key, item) }).
			Style("height", fmt.Sprintf("%dpx", rows.Total*rowHeight)).Style("padding-top", fmt.Sprintf("%dpx", rows.From*rowHeight)),
	)
}

func fateLabel(row protocol.Row) markup {
	if row.Mark != "" && row.Fate == view.Kept {
		return cell("fate "+string(row.Mark), string(row.Mark))
	}
	return cell("fate "+string(row.Fate), string(row.Fate))
}

func rowsID(key int) string { return "rows-" + strconv.Itoa(key) }

// coverView fetches other rows if those at hand do not fill the view.
func (d *desk) coverView(c *columnState, list app.Value) {
	rows := d.shown(c).Rows
	first := list.Get("scrollTop").Int() / rowHeight
	inView := list.Get("clientHeight").Int()/rowHeight + 2
	d.rowsInView = max(d.rowsInView, inView)
	from := max(0, first-spareRows)
	asked := from == c.Rows.From && c.Rows.Count >= inView+spareRows
	if !asked && (first < rows.From || min(first+inView, rows.Total) > rows.From+len(rows.Rows)) {
		c.Rows.From = from
		d.refreshRows()
	}
}

// placeRows scrolls each list to what its new rows were fetched for.
func (d *desk) placeRows(rewound map[int]bool) {
	d.rowsInView = 0
	for _, c := range d.columns {
		list := app.Window().GetElementByID(rowsID(c.Key))
		if d.screen == nil || d.shown(c) == nil || !list.Truthy() {
			continue
		}
		rows := &d.shown(c).Rows
		top, height := list.Get("scrollTop").Int(), list.Get("clientHeight").Int()
		switch y := rows.Revealed * rowHeight; {
		case rows.Revealed >= 0 && (y < top || y+rowHeight > top+height):
			list.Set("scrollTop", max(0, y-min(2*rowHeight, height/3)))
		case rows.Revealed < 0 && rewound[c.Key]:
			list.Set("scrollTop", 0)
		}
		c.Rows.From, rows.Revealed = rows.From, -1
		d.coverView(c, list)
		bridge().Call("watchRows", list)
	}
}

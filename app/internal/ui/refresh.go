package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
)

// pastedName is what web/intake.js calls text that came in no file.
const pastedName = "pasted transcript"

// refresh brings the screen up to date with the controls.
func (d *desk) refresh() {
	d.stale, d.busy, d.work.paused, d.continued = true, true, "", nil
	d.send()
}

// refreshRows does the same after a scroll, which changes nothing else.
func (d *desk) refreshRows() {
	d.staleRows = true
	d.send()
}

func (d *desk) send() {
	if d.asking || d.opened == nil || d.held() || !d.stale && !d.staleRows {
		return
	}
	query := protocol.Query{Cut: d.cut, Step: d.step, Selection: d.selection}
	rewound := map[int]bool{}
	for _, c := range d.columns {
		if c.rewind {
			c.Rows.From, rewound[c.Key] = 0, true
		}
		c.Rows.Find, c.Rows.Count = d.find, d.rowsToFetch()
		c.Export.Unsaved = d.opened.Overview.Name == pastedName
		query.Columns = append(query.Columns, c.ColumnQuery)
		c.Rows.Reveal, c.Rows.RevealTouched, c.rewind = nil, false, false
	}
	request := protocol.Request{Rows: &query}
	if d.stale {
		request = protocol.Request{Screen: &query}
	}
	d.asking, d.stale, d.staleRows = true, false, false
	d.ask(coreWorker, request, app.Null(), func(a answer) {
		d.receive(a)
		d.asking, d.busy = false, d.stale
		d.beforePaint(func() { d.placeRows(rewound) })
		if d.send(); !d.asking {
			d.askForgotten()
		}
	})
}

func (d *desk) receive(a answer) {
	switch {
	case a.Error != "":
		d.problem = sentence(a.Error)
	case a.Screen != nil:
		if !samePanel(d.screen, a.Screen) {
			d.ctx.Defer(func(app.Context) { scrollToFirstMark() })
		}
		if d.screen != nil && len(a.Screen.Columns) > len(d.screen.Columns) {
			d.beforePaint(scrollToLastColumn)
		}
		d.screen, d.work.earlier = a.Screen, nil
		if d.screen.Selected == nil && !d.stale {
			d.selection = nil // it is not part of this context
		}
		d.splitSelected()
	case d.screen != nil && len(a.Rows) == len(d.screen.Columns):
		for i, rows := range a.Rows {
			d.screen.Columns[i].Rows = rows
		}
	}
}

func samePanel(a, b *protocol.Screen) bool {
	return a != nil && a.Selected != nil && b.Selected != nil && a.Selected.HTML == b.Selected.HTML
}

package state

import (
	"slices"

	"carryover/app/internal/folder"
)

// List is the list of the folder's sessions.
type List struct {
	Query  folder.Query
	Rows   []folder.Row
	Active int // the row that the keys act on
	Top    int // the first row in view

	app   *App
	shown bool // in place of the first screen
}

func newList(a *App) List {
	return List{app: a, Query: folder.Query{Order: folder.ByDate, Expanded: map[*folder.File]bool{}}}
}

// SetFind lists only the sessions that have all of some words.
func (l *List) SetFind(words string) {
	l.Query.Find = words
	l.restart()
}

// SetOrder sorts the list.
func (l *List) SetOrder(order folder.Order) {
	l.Query.Order = order
	l.restart()
}

// ToggleOthers also lists the files in which no session was seen, or stops.
func (l *List) ToggleOthers() {
	l.Query.Others = !l.Query.Others
	l.restart()
}

// MoveTo makes the row nearest to that one the active one, and scrolls to it.
func (l *List) MoveTo(row int) {
	l.Active = max(0, min(row, len(l.Rows)-1))
	l.app.browser.Reveal(ActiveSession)
}

// ScrolledTo notes the first row in view.
func (l *List) ScrolledTo(row int) { l.Top = row }

// Open opens a row's session, if there is such a row.
func (l *List) Open(row int) {
	if row < len(l.Rows) {
		l.Active = row
		l.app.Folder.Open(l.Rows[row].File)
	}
}

// ToggleSubagents makes a row the active one, and shows or hides its subagents.
func (l *List) ToggleSubagents(row int) {
	l.Active = row
	l.Expand(!l.Rows[row].Expanded)
}

// Expand shows or hides the subagents of the active row's session.
func (l *List) Expand(open bool) {
	if len(l.Rows) == 0 || open && l.Rows[l.Active].Nested {
		return
	}
	for l.Rows[l.Active].Nested {
		l.Active--
	}
	l.Query.Expanded[l.Rows[l.Active].File] = open
	l.relist()
	l.MoveTo(l.Active)
}

func (l *List) restart() {
	l.Active = 0
	l.relist()
	l.MoveTo(0)
}

// relist applies the query. The keys stay on their row, unless that is the top one.
func (l *List) relist() {
	var active *folder.File
	if l.Active > 0 {
		active = l.Rows[l.Active].File
	}
	l.Rows = l.app.Folder.index.List(l.Query)
	l.Active = max(0, slices.IndexFunc(l.Rows, func(row folder.Row) bool { return row.File == active }))
}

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
	// Unsorted is set once a file that was read belongs elsewhere. No row moves until the user asks.
	Unsorted bool
	Search   folder.Search // for Query.Find

	app      *App
	shown    bool                           // in place of the first screen
	excerpts map[*folder.File][]folder.Span // of the rows that have been drawn
}

func newList(a *App) List {
	return List{app: a, Query: folder.Query{Order: folder.ByDate, Expanded: map[*folder.File]bool{}}}
}

// SetFind lists only the sessions that have all of some words.
func (l *List) SetFind(words string) {
	l.Query.Find = words
	l.restart()
}

// SetOrder sorts the list by a column or, if it is sorted by that, the other way.
func (l *List) SetOrder(order folder.Order) {
	l.Query.Order, l.Query.Reversed = order, order == l.Query.Order && !l.Query.Reversed
	l.restart()
}

// SortAgain puts the rows where their figures now belong.
func (l *List) SortAgain() { l.restart() }

// ShowUrgent lists all sessions, with the stuck ones first and then the fullest.
func (l *List) ShowUrgent() {
	l.Query.Find, l.Query.Order, l.Query.Reversed = "", folder.ByStuck, false
	l.restart()
	l.app.browser.Reveal(SessionSearch)
}

// Excerpt is where the user typed the words searched for, or nil.
func (l *List) Excerpt(file *folder.File) []folder.Span {
	excerpt, known := l.excerpts[file]
	if !known {
		excerpt = l.Search.Excerpt(&file.Typed)
		l.excerpts[file] = excerpt
	}
	return excerpt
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
	top, end := l.Rows[l.Active].File, l.Active+1
	for end < len(l.Rows) && l.Rows[end].Nested {
		end++
	}
	l.Query.Expanded[top] = open
	if rows := l.app.Folder.index.RowsOf(top, l.Search, open); rows != nil {
		l.Rows = slices.Replace(l.Rows, l.Active, end, rows...)
	}
	l.MoveTo(l.Active)
}

// update takes in a file that has been read whole. One that now matches joins the end, so that no row moves.
func (l *List) update(file *folder.File) {
	delete(l.excerpts, file)
	if file.Typed.Len() > 0 && !slices.ContainsFunc(l.Rows, func(row folder.Row) bool { return row.File == file }) {
		l.Rows = append(l.Rows, l.app.Folder.index.RowsOf(file, l.Search, l.Query.Expanded[file])...)
	}
	if l.Query.Find != "" || l.Query.Order.NeedsDigest() {
		l.Unsorted = !l.Query.InOrder(l.Rows)
	}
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
	l.Rows, l.Unsorted = l.app.Folder.index.List(l.Query), false
	l.Search, l.excerpts = folder.NewSearch(l.Query.Find), map[*folder.File][]folder.Span{}
	l.Active = max(0, slices.IndexFunc(l.Rows, func(row folder.Row) bool { return row.File == active }))
}

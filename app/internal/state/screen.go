package state

import "carryover/app/internal/protocol"

// Screen is the worker's last answer to the controls: the budget, the columns and the selected item.
type Screen struct {
	*protocol.Screen // nil until the open transcript first shows

	app   *App
	query *Query[protocol.ScreenQuery, protocol.Update]
	stale extent // what has yet to be asked for
	asked extent // what was last asked for
}

type extent int

const (
	nothing extent = iota
	rowsOnly
	everything
)

func newScreen(a *App) Screen {
	q := &Query[protocol.ScreenQuery, protocol.Update]{app: a, question: protocol.AskScreen, want: a.Screen.want, Receive: a.Screen.receive}
	return Screen{app: a, query: q}
}

// Busy is true while the screen is behind the controls. Scrolling does not count.
func (s *Screen) Busy() bool { return s.stale == everything || s.query.busy && s.asked == everything }

// Refresh brings the screen up to date with the controls. As the user has acted, it ends a pause.
func (s *Screen) Refresh() {
	s.app.Worker.Paused = ""
	s.refresh(everything)
}

// refresh asks at once: waiting for Sync would cost a frame.
func (s *Screen) refresh(what extent) {
	s.stale = max(s.stale, what)
	s.query.expire()
	s.query.sync()
}

func (s *Screen) want() (protocol.ScreenQuery, bool) {
	if s.stale == nothing {
		return protocol.ScreenQuery{}, false
	}
	a := s.app
	s.asked, s.stale = s.stale, nothing
	query := protocol.ScreenQuery{Cut: a.Cut.Cut, Step: a.Steps.step, Selection: a.Selection.Current, RowsOnly: s.asked == rowsOnly}
	a.Columns.closeRecordedIfCutMoved()
	for _, c := range a.Columns.Shown() {
		query.Columns = append(query.Columns, c.nextQuery())
	}
	return query, true
}

func (s *Screen) receive(_ string, reply Reply[protocol.Update]) {
	switch update := reply.Answer; {
	case reply.Error != "":
		s.app.Alert.Fail(reply.Error)
	case update.Screen != nil:
		s.show(update.Screen)
	case s.Screen != nil && len(update.Rows) == len(s.Columns):
		for i, rows := range update.Rows {
			s.Columns[i].Rows = rows
		}
	}
	for _, c := range s.app.Columns.Shown() {
		c.rewound, c.rewinding = c.rewound || c.rewinding, false
	}
	s.app.browser.Reveal(FetchedRows)
}

func (s *Screen) show(next *protocol.Screen) {
	a, last := s.app, s.Screen
	if last == nil {
		for _, reset := range a.onShow {
			reset()
		}
	}
	if last == nil || last.Selected == nil || next.Selected == nil || last.Selected.HTML != next.Selected.HTML {
		a.browser.Reveal(FirstMark)
	}
	if key := next.Columns[len(next.Columns)-1].Key; last != nil && key > last.Columns[len(last.Columns)-1].Key {
		a.browser.Reveal(LastColumn)
	}
	if p := a.Opener.previous; p != nil {
		a.Opener.keep(p.workspace)
	}
	s.Screen, a.Opener.previous = next, nil
	switch {
	case next.Selected == nil && s.stale != everything:
		a.Selection.Current = nil // it is not part of this context
	case next.Selected != nil && next.Selected.Tab == protocol.TokensTab:
		a.Tokens.split(protocol.Split{Encoding: a.Tokens.Encoding, Text: next.Selected.Text})
	}
}

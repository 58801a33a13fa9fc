package state

import (
	"slices"

	"carryover/app/internal/protocol"
)

// Selection is the item that is shown in detail.
type Selection struct {
	Current *protocol.Selection // nil for none
	Copied  string              // set for a moment after Copy
	app     *App
	view    string // in which it was selected
}

// Shown is true in its own view once the worker has sent the selected item, and false as soon as the user closes it.
func (s *Selection) Shown() bool {
	return s.Current != nil && s.app.Screen.Selected != nil && s.view == s.app.Nav.View
}

// Has reports whether a column's item is the selected one. An item that a strategy made exists only in its own column.
func (s *Selection) Has(column, item int) bool {
	return s.Current != nil && s.Current.Item == item && (item >= 0 || s.Current.Column == column)
}

// Select shows an item as a column has it, on the tab that is open.
func (s *Selection) Select(column, item int) {
	tab := protocol.TextTab
	if s.Current != nil {
		tab = s.Current.Tab
	}
	s.Current, s.view = &protocol.Selection{Column: column, Item: item, Tab: tab}, s.app.Nav.View
	s.reveal()
}

// SelectSource shows an item as it arrived, with some of its words marked.
func (s *Selection) SelectSource(item int, mark string) {
	s.Current = &protocol.Selection{Column: protocol.FromTranscript, Item: item, Tab: protocol.TextTab, Mark: mark}
	s.view = s.app.Nav.View
	s.reveal()
}

// Move selects the item so many rows down, or up.
func (s *Selection) Move(by int) {
	for _, shown := range s.app.Screen.Columns {
		if s.Current == nil || shown.Key != s.Current.Column {
			continue
		}
		rows := shown.Rows.Rows
		at := slices.IndexFunc(rows, func(row protocol.Row) bool { return row.Item == s.Current.Item }) + by
		if at >= 0 && at < len(rows) {
			s.Select(shown.Key, rows[at].Item)
		}
	}
}

// SetTab looks at the selected item in another way.
func (s *Selection) SetTab(tab protocol.Tab) {
	s.Current.Tab, s.Current.Part = tab, 0
	s.app.Screen.Refresh()
}

// Clear closes the selected item.
func (s *Selection) Clear() {
	s.Current = nil
	s.app.Screen.Refresh()
}

// reveal refreshes the screen, with the selected item in view in each list that has it.
func (s *Selection) reveal() {
	for _, c := range s.app.Columns.Shown() {
		if s.Current != nil && s.Has(c.Key, s.Current.Item) {
			c.Rows.Reveal = &s.Current.Item
		}
	}
	s.app.Screen.Refresh()
}

// Encodings are those that Tokens offers.
var Encodings = []string{"o200k_base", "cl100k_base"}

// Tokens is the selected item token by token.
type Tokens struct {
	protocol.Split
	Answer  *protocol.Tokens // nil while the worker is at it
	Problem string

	query  *Query[protocol.Split, protocol.Tokens]
	wanted bool // Split has yet to be answered
}

func newTokens(a *App) Tokens {
	t := &a.Tokens
	q := NewQuery(a, protocol.AskSplit, func() (protocol.Split, bool) { return t.Split, t.wanted })
	q.Receive = func(request string, reply Reply[protocol.Tokens]) {
		if current, _ := protocol.AskSplit.Encode(t.Split); request != current {
			return
		}
		if t.wanted, t.Problem = false, Sentence(reply.Error); reply.Error == "" {
			t.Answer = &reply.Answer
		}
	}
	return Tokens{Split: protocol.Split{Encoding: Encodings[0]}, query: q}
}

// SetEncoding splits the same text in another encoding.
func (t *Tokens) SetEncoding(encoding string) {
	t.split(protocol.Split{Encoding: encoding, Text: t.Text})
}

func (t *Tokens) split(split protocol.Split) {
	if split != t.Split || t.Answer == nil {
		t.Split, t.Answer, t.Problem, t.wanted = split, nil, "", true
		t.query.expire()
	}
}

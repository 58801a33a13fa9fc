// Package findings is the state of the Findings view.
package findings

import (
	"cmp"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/core/view"
)

// View is the view's name.
const View = "Findings"

// State is the findings. They are worked out when the view first shows.
type State struct {
	Turns   int           // to project repeats over; 0 for the default
	Mistake state.Mistake // in them
	Review  *state.Query[protocol.Review, *protocol.Reviewed]
	app     *state.App
}

// New adds the view's state to a page.
func New(a *state.App) *State {
	s := &State{app: a}
	s.Review = state.NewQuery(a, protocol.AskReview, func() (protocol.Review, bool) {
		return protocol.Review{Window: a.Cut.Window, Turns: s.Turns}, a.Nav.View == View
	})
	return s
}

// SetTurns takes the number of turns as the user typed it.
func (s *State) SetTurns(text string) {
	text = cmp.Or(strings.TrimSpace(text), view.Number(view.DefaultTurns))
	turns, err := view.Parameter{Key: "The number of turns", Min: 1, Max: view.MaxTurns}.Parse(text)
	if err != nil {
		s.Mistake = state.Mistake{Text: text, Problem: state.Sentence(err.Error())}
		return
	}
	s.Turns, s.Mistake = int(turns), state.Mistake{}
}

// Open shows the message at one of a finding's positions.
func (s *State) Open(f view.Finding, at view.Position) {
	if item, mark, found := Message(f, at); found {
		s.app.Selection.SelectSource(item, mark)
	}
}

// Message is what a position opens, and the words to mark there. Only a transcript without any item has none.
func Message(f view.Finding, at view.Position) (item int, mark string, found bool) {
	switch {
	case at.Error != nil:
		return protocol.ErrorItem(*at.Error), "", true
	case at.Item == nil:
		return 0, "", false
	}
	for line := range strings.Lines(f.Quote) { // a quotation can be gathered from all over its message
		if line = strings.TrimSuffix(strings.TrimSpace(line), "…"); len(line) > len(mark) {
			mark = line
		}
	}
	return *at.Item, mark, true
}

// Download saves the duplication review.
func (s *State) Download() { state.Fetch(s.app, protocol.AskRepeatsReport, s.Turns, s.app.Save) }

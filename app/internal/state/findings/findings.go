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

// State is the checks and the duplication review. They are worked out when the view first shows.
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

// Download saves the duplication review.
func (s *State) Download() { state.Fetch(s.app, protocol.AskRepeatsReport, s.Turns, s.app.Save) }

// Package handover composes Carryover's own continuation state. It reads the
// whole past of a session, uses no model, and keeps within a token budget.
//
// A state is the conversation abridged, then notes computed from all of it, then
// an exact tail. Every part is offered as pieces, which are taken in one order
// of priority while they fit.
package handover

import (
	"carryover/core/transcript"
	"carryover/core/view"
)

// Input is all that a state is made from.
type Input struct {
	Name      string // of the transcript, for references into it
	Directory string
	Past      []*transcript.Item
	Budget    int
	// Window is set if the user gave no budget. Pins then come on top of the budget,
	// as far as the window allows, and it grows further if the essentials need that.
	Window    int
	Pins      map[int]bool // by item: true to keep it whole, false to ignore it
	Narrative string       // a model's, if there is one

	Count  func(text string) int
	Export func([]transcript.Entry) string // the text that the budget bounds
	Cache  *Cache
	// HoldsSecret tells the names that the index must not repeat. It may be nil.
	HoldsSecret func(name string) bool
	// MaskingRoom is kept free, so that the state also fits with its credentials masked. It may be nil.
	MaskingRoom func([]transcript.Entry) int
}

// State is a composed handover.
type State struct {
	// Entries are items of the past in their order, around the Notes. They may
	// include copies, which like the Notes have a negative id.
	Entries []transcript.Entry
	Notes   *transcript.Item
	TailAt  int // the id of the item that starts the exact tail

	Budget, Tokens int
	BudgetGrew     bool                        // the budget grew to hold the essentials
	Noted          map[*transcript.Item]string // the heading under which an item left a line
	Offloaded      map[*transcript.Item]string // the line that stands for a result
	Superseded     map[*transcript.Item]string // why an item adds nothing
	Pinned         map[*transcript.Item]bool
	Prompts        int
	LeftOut        []*transcript.Item // prompts that are cut or missing, oldest first

	Changed, Failures  int // files and calls in the notes
	Names, IndexTokens int // of the index
}

// Compose makes the state. Its only error is a view.BudgetError.
func Compose(in Input) (*State, error) {
	if in.Cache == nil {
		in.Cache = &Cache{}
	}
	p := readPast(in)
	budget := in.Budget + p.pinRoom
	// Pieces are sized one by one, which can fall a little short of their sum.
	for room, tries := budget, 0; ; tries++ {
		state := p.selectPieces(max(0, room)).state()
		state.Budget, state.Tokens = budget, p.exported(state.Entries)
		excess := state.Tokens - budget
		if in.MaskingRoom != nil {
			excess += in.MaskingRoom(state.Entries)
		}
		switch {
		case excess <= 0:
			return state, nil
		case room > 0:
			room -= (excess + 1) << min(tries, 20)
		case in.Window > 0:
			state.Budget, state.BudgetGrew = budget+excess, true
			return state, nil
		default:
			return nil, &view.BudgetError{Budget: budget, Least: budget + excess}
		}
	}
}

// Package handover composes Carryover's own continuation state. It asks the index of facts
// what holds at a cut, uses no model, and keeps within a token budget.
//
// A state is notes, which open with a briefing, then the conversation abridged, then an exact tail.
package handover

import (
	"carryover/core/internal/facts"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Input is all that a state is made from.
type Input struct {
	Name      string // of the transcript, for references into it
	Directory string
	Past      []*transcript.Item // without what the user dropped
	Facts     *facts.Index       // of the past, and perhaps of what follows it
	Budget    int
	// Window is set if the user gave no budget. Pins and a narrative then come on top of the budget,
	// as far as the window allows, and it grows further if the essentials need that.
	Window    int
	Pinned    []*transcript.Item // to keep whole
	Narrative string             // a model's, if there is one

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
	// Entries are any system prompt, the Notes, then items of the past in their order. They may
	// include copies, which like the Notes have a negative id.
	Entries []transcript.Entry
	Notes   *transcript.Item
	TailAt  int // the id of the item that starts the exact tail

	Budget, Tokens int
	BudgetGrew     bool                        // to hold the essentials
	NarrativeCut   bool                        // the budget could not hold all of it
	Noted          map[*transcript.Item]string // the heading under which an item left a line
	Prompts        int
	LeftOut        []*transcript.Item // prompts that are cut or missing, oldest first

	IndexTokens int
}

// Compose makes the state. Its only error is a view.BudgetError.
func Compose(in Input) (*State, error) {
	if in.Cache == nil {
		in.Cache = &Cache{}
	}
	p := readPast(in)
	budget := in.Budget + p.onTop
	// Pieces are sized one by one, which can fall a little short of their sum.
	for room, tries := budget, 0; ; tries++ {
		selected := p.selectPieces(max(0, room))
		state := selected.state()
		state.Budget, state.Tokens = budget, p.exported(state.Entries)
		excess := state.Tokens - budget
		if in.MaskingRoom != nil {
			excess += in.MaskingRoom(state.Entries)
		}
		switch {
		case excess <= 0:
		case room > 0:
			room -= (excess + 4) << min(tries, 20)
			continue
		case in.Window > 0:
			state.Budget, state.BudgetGrew = budget+excess, true
		default:
			return nil, &view.BudgetError{Budget: budget, Least: budget + excess}
		}
		selected.countPrompts(state)
		return state, nil
	}
}

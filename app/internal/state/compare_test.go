//go:build !js

package state_test

import (
	"slices"
	"testing"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

func selectLargest(p *page) {
	p.Selection.Select(p.Column("codex").Key, p.Screen.Budget.Largest[0].Item)
	p.Settle()
}

func TestTheCutAndTheSteps(t *testing.T) {
	statetest.Check(t, with("codex.jsonl"), rules{{
		Name: "a window is typed as a number of tokens",
		Do:   func(p *page) { p.Cut.TypeWindow(" 100k ") },
		Asks: "Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Screen.Budget.Window, 100_000) },
	}, {
		Name: "anything else is refused, and changes nothing",
		Do:   func(p *page) { p.Cut.TypeMaxOutput("lots") },
		Then: func(p *page) { statetest.Has(p.T, p.Alert.Text, "“lots” is not a number of tokens") },
	}, {
		Name: "an output limit that fills the window is refused",
		Do:   func(p *page) { p.Cut.TypeMaxOutput("128k") },
		Then: func(p *page) {
			statetest.Has(p.T, p.Alert.Text, "An output limit of 128,000 leaves no room in a window of 128,000")
			statetest.Is(p.T, p.Cut.MaxOutput, 0)
		},
	}, {
		Name: "and so is a window under the output limit that was set",
		Do: func(p *page) {
			p.Cut.TypeMaxOutput("40k")
			p.Cut.TypeWindow("32k")
		},
		Asks: "Screen",
		Then: func(p *page) {
			statetest.Has(p.T, p.Alert.Text, "leaves no room")
			statetest.Is(p.T, p.Cut.Cut, view.Cut{MaxOutput: 40_000})
		},
	}, {
		Name: "shrinking makes every strategy fire, and can be undone",
		Do:   func(p *page) { p.Cut.Shrink() },
		Asks: "Screen",
		Then: func(p *page) {
			statetest.Is(p.T, slices.ContainsFunc(p.Screen.Columns, func(c protocol.Column) bool { return !c.Trace.Trigger.Fires }), false)
			statetest.Is(p.T, p.Cut.Shrunk(), true)
			p.Cut.Restore()
			statetest.Is(p.T, p.Cut.Window, 0)
		},
	}, {
		Name: "there is no step before the first",
		Do:   func(p *page) { p.Steps.Move(-100) },
		Asks: "Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Column("codex").Shown().Stage.Step, 1) },
	}, {
		Name: "the last step stays the last, whatever the columns",
		Do: func(p *page) {
			p.Steps.Move(-1)
			statetest.Is(p.T, p.Steps.AtEnd(), false)
			p.Steps.Move(1)
		},
		Asks: "Screen Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Steps.AtEnd(), true) },
	}, {
		Name: "stepping lifts a filter by fate",
		Do: func(p *page) {
			p.Column("codex").ToggleCell(protocol.Prompts, view.Kept)
			p.Steps.GoTo(2)
		},
		Asks: "Rows Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Column("codex").Rows.Fate, "") },
	}})
}

func TestTheRows(t *testing.T) {
	statetest.Check(t, with("codex.jsonl"), rules{{
		Name: "a view that the rows at hand fill asks for nothing",
		Do:   func(p *page) { p.Column("codex").Cover(state.Viewport{Height: 5 * state.RowHeight}) },
		Then: func(p *page) { statetest.Is(p.T, p.Column("codex").Shown().Rows.From, 0) },
	}, {
		Name: "a cell of the table lists just its items, until a search",
		Do:   func(p *page) { p.Column("codex").ToggleCell(protocol.Results, view.Summarised) },
		Asks: "Rows",
		Then: func(p *page) {
			shown := p.Column("codex").Shown()
			statetest.Is(p.T, shown.Rows.Total, shown.Stage.Parts[protocol.Results][view.Summarised])
			statetest.Is(p.T, shown.Rows.Rows[0].Kind, "result")
			p.Rows.SetFind("sales")
			statetest.Is(p.T, p.Column("codex").Rows.Part, "")
		},
	}, {
		Name: "a scroll fetches only rows, and the screen is not busy",
		Do: func(p *page) {
			p.Column("codex").Cover(state.Viewport{Top: 40 * state.RowHeight, Height: 5 * state.RowHeight})
			statetest.Is(p.T, p.Screen.Busy(), false)
		},
		Asks: "Rows",
		Then: func(p *page) { statetest.Is(p.T, p.Column("codex").Shown().Rows.From, 40-state.SpareRows) },
	}, {
		Name: "moving the cut scrolls each list to its top, once",
		Do:   func(p *page) { p.Cut.MoveTo(9) },
		Asks: "Screen",
		Then: func(p *page) {
			top, scrolls := p.Column("codex").Place(state.Viewport{Top: 500, Height: 100})
			statetest.Is(p.T, top, 0)
			statetest.Is(p.T, scrolls, true)
			_, scrolls = p.Column("codex").Place(state.Viewport{Top: 500, Height: 100})
			statetest.Is(p.T, scrolls, false)
		},
	}, {
		Name: "selecting an item fetches it in every list",
		Do:   selectLargest,
		Asks: "Screen",
		Then: func(p *page) {
			for _, c := range p.Screen.Columns {
				statetest.Is(p.T, c.Rows.Rows[c.Rows.Revealed-c.Rows.From].Item, p.Selection.Current.Item)
			}
		},
	}})
}

func TestTheSelection(t *testing.T) {
	selected := func(p *page) *page {
		p.Open("codex.jsonl")
		selectLargest(p)
		return p
	}
	statetest.Check(t, selected, rules{{
		Name: "closing it hides it at once",
		Do: func(p *page) {
			p.Selection.Clear()
			statetest.Is(p.T, p.Selection.Shown(), false)
		},
		Asks: "Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Screen.Selected, nil) },
	}, {
		Name: "the next item opens on the same tab",
		Do: func(p *page) {
			p.Selection.SetTab(protocol.SourceTab)
			p.Selection.Move(1)
		},
		Asks: "Screen Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Screen.Selected.Tab, protocol.SourceTab)
			statetest.Is(p.T, p.Screen.Selected.Row.Item == p.Screen.Budget.Largest[0].Item, false)
		},
	}, {
		Name: "it goes when the cut moves before it",
		Do:   func(p *page) { p.Cut.MoveTo(1) },
		Asks: "Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Selection.Current, nil) },
	}, {
		Name: "it goes with its column",
		Do:   func(p *page) { p.Columns.Remove(p.Column("codex")) },
		Asks: "Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Selection.Current, nil)
			statetest.Is(p.T, len(p.Screen.Columns), 2)
		},
	}, {
		Name: "its tokens are asked for once",
		Do: func(p *page) {
			p.Selection.SetTab(protocol.TokensTab)
			p.Settle()
			p.Screen.Refresh()
		},
		Asks: "Screen Split Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Tokens.Answer.Count, len(p.Screen.Selected.Text)) },
	}, {
		Name: "tokens in an encoding that the user has left are dropped",
		Do: func(p *page) {
			p.Selection.SetTab(protocol.TokensTab)
			p.Answer()
			p.Tokens.SetEncoding("cl100k_base")
			p.Answer()
			statetest.Is(p.T, p.Tokens.Answer, nil)
		},
		Asks: "Screen Split Split",
		Then: func(p *page) { statetest.Is(p.T, p.Tokens.Answer.HTML, "cl100k_base") },
	}, {
		Name: "it shows only in the view in which it was made, and is there on the way back",
		Do:   func(p *page) { p.Nav.Show(state.ReplayView) },
		Asks: "Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Selection.Shown(), false)
			p.Go(-1)
			statetest.Is(p.T, p.Selection.Shown(), true)
		},
	}})
}

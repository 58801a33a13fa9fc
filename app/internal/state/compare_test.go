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
			p.Column("codex").ToggleFate(view.Kept)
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
			statetest.Is(p.T, len(p.Screen.Columns), 3)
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
		Name: "a pin reaches only the columns that have a budget, and a second press undoes it",
		Do:   func(p *page) { p.Pins.Toggle(p.Selection.Current.Item, true) },
		Asks: "Screen",
		Then: func(p *page) {
			statetest.Is(p.T, slices.Contains(p.Pins.Handover().Pinned, p.Selection.Current.Item), true)
			statetest.Is(p.T, len(p.Column("codex").Choice.Pins), 0)
			p.Pins.Toggle(p.Selection.Current.Item, true)
			statetest.Is(p.T, len(p.Pins.Items), 0)
		},
	}})
}

func TestExporting(t *testing.T) {
	statetest.Check(t, with("codex.jsonl"), rules{{
		Name: "a download is the file that the column describes",
		Do:   func(p *page) { p.Column("codex").Download() },
		Asks: "Export",
		Then: func(p *page) { statetest.Is(p.T, p.Downloads[0].Name, p.Column("codex").Shown().File.Name) },
	}, {
		Name: "a button says for a moment that it has copied",
		Do:   func(p *page) { p.Column("codex").Copy() },
		Asks: "Export",
		Then: func(p *page) {
			statetest.Is(p.T, p.Clipboard != "", true)
			statetest.Is(p.T, p.Column("codex").Copied, state.CopyState)
			p.Wait()
			statetest.Is(p.T, p.Column("codex").Copied, "")
		},
	}, {
		Name: "a browser that refuses to copy raises an alert",
		Do: func(p *page) {
			p.NoCopying = true
			p.Column("codex").CopyCommands("codex resume")
		},
		Then: func(p *page) { statetest.Has(p.T, p.Column("codex").Copied+p.Alert.Text, "did not allow copying") },
	}, {
		Name: "Continue saves for the transcript's own agent and window, until the next change",
		Do: func(p *page) {
			p.Cut.SetWindow(300_000)
			p.Cut.Shrink()
			p.Continue.Save(false)
		},
		Asks: "Screen Export Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Continue.Format().ID, "codex")
			statetest.Is(p.T, p.Continue.Saved.Window, 300_000)
			p.Steps.GoTo(1)
			statetest.Is(p.T, p.Continue.Saved, nil)
		},
	}})
}

func TestARecordedCompaction(t *testing.T) {
	shown := func(p *page) *page {
		p.Open("opencode.json")
		p.Forgotten.ShowCompaction(0)
		return p
	}
	statetest.Check(t, shown, rules{{
		Name: "its column stands at its cut, and is not asked for again on a step",
		Do:   func(p *page) { p.Steps.GoTo(1) },
		Asks: "Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Cut.At, p.Transcript.Overview.Compactions[0].Request)
			statetest.Is(p.T, p.Forgotten.Recorded() != nil, true)
			statetest.Is(p.T, p.Columns.Tab, protocol.FromTranscript)
		},
	}, {
		Name: "closing it asks for nothing, and the other columns keep their verdicts",
		Do: func(p *page) {
			p.Rows.SetFind("time zone")
			p.Settle()
			p.Forgotten.CloseCompaction()
		},
		Asks: "Screen Forgotten",
		Then: func(p *page) { statetest.Is(p.T, p.Forgotten.Query.Answer.Lookups[p.Columns.Tab].Verdict != "", true) },
	}, {
		Name: "it closes when the cut moves away",
		Do:   func(p *page) { p.Cut.MoveTo(2) },
		Asks: "Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Forgotten.Compaction, nil)
			statetest.Is(p.T, p.Columns.Tab, p.Columns.All[0].Key)
		},
	}, {
		Name: "Forgotten shows the column's compaction, and fetches the table of facts only while that shows",
		Do: func(p *page) {
			p.Forgotten.ShowBesideSummary()
			p.Settle()
			statetest.Is(p.T, p.Forgotten.Recorded().Losses.Total, p.Forgotten.Recorded().Tally.Lost)
			statetest.Is(p.T, p.Forgotten.Query.Answer.Table, nil)
			p.Asked()
			p.Forgotten.ShowTable(true)
		},
		Asks: "Forgotten",
		Then: func(p *page) {
			statetest.Is(p.T, len(p.Forgotten.Query.Answer.Table.Groups) > 0, true)
			p.Forgotten.ShowCompaction(0)
			statetest.Is(p.T, p.Nav.View, state.ForgottenView)
		},
	}, {
		Name: "with its column closed, Forgotten shows the latest, and leaves the cut where it is",
		Do: func(p *page) {
			p.Cut.MoveTo(2)
			p.Settle()
			p.Asked()
			p.Nav.Show(state.ForgottenView)
		},
		Asks: "Screen Forgotten",
		Then: func(p *page) {
			statetest.Is(p.T, p.Forgotten.Recorded().Index, 0)
			statetest.Is(p.T, p.Cut.At, 2)
		},
	}, {
		Name: "a drop of a column's replay opens that column's own context instead",
		Do: func(p *page) {
			p.Nav.Show(state.ReplayView)
			p.Nav.ShowDrop(p.Column("codex"), 5)
		},
		Asks: "Screen Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Cut.Cut, view.Cut{At: 5, Replayed: true})
			statetest.Is(p.T, p.Nav.View, state.CompareView)
			statetest.Is(p.T, p.Forgotten.Compaction, nil)
		},
	}})
}

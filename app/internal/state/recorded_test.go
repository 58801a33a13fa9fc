//go:build !js

package state_test

import (
	"regexp"
	"slices"
	"testing"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

// The recorded summary of opencode.json drops this rule.
const lostRule = "add any dependencies"

func TestARecordedCompaction(t *testing.T) {
	shown := func(p *page) *page {
		p.Open("opencode.json")
		p.Columns.CompareAt(0)
		return p
	}
	statetest.Check(t, shown, rules{{
		Name: "it is the first column, at its own cut, with a table, items and a download",
		Do:   func(p *page) { p.Columns.Recorded.Download() },
		Asks: "Export",
		Then: func(p *page) {
			first := p.Columns.Shown()[0].Shown()
			statetest.Is(p.T, p.Cut.At, p.Transcript.Overview.Compactions[0].Request)
			statetest.Is(p.T, first.Trace.Before, p.Screen.Budget.Used)
			statetest.Is(p.T, first.Stage.Parts[protocol.Prompts][view.Summarised] > 0, true)
			statetest.Is(p.T, first.Rows.Total > 0, true)
			statetest.Has(p.T, p.Downloads[0].Text, "as the agent really did")
		},
	}, {
		Name: "it answers whether it kept a text",
		Do:   func(p *page) { p.Rows.SetFind(lostRule) },
		Asks: "Screen Forgotten",
		Then: func(p *page) {
			lookups := p.Forgotten.Query.Answer.Lookups
			statetest.Is(p.T, lookups[protocol.RecordedColumn].Verdict, view.LeftOut)
			statetest.Is(p.T, lookups[p.Column("codex").Key].Verdict, view.Verbatim)
		},
	}, {
		Name: "it closes when the cut moves away",
		Do:   func(p *page) { p.Cut.MoveTo(2) },
		Asks: "Screen",
		Then: func(p *page) {
			statetest.Is(p.T, len(p.Screen.Columns), 3)
			statetest.Is(p.T, p.Columns.Tab, p.Columns.All[0].Key)
		},
	}, {
		Name: "after it, a search finds what it took, and opens that",
		Do: func(p *page) {
			p.Cut.MoveTo(0)
			p.Rows.SetFind(lostRule)
		},
		Asks: "Screen Screen Forgotten",
		Then: func(p *page) {
			codex := p.Column("codex")
			rows := codex.Shown().Rows.Rows
			at := slices.IndexFunc(rows, func(row protocol.Row) bool { return row.Kind == "user" && row.Fate == protocol.Earlier })
			if at < 0 {
				p.T.Fatalf("found only %+v", rows)
			}
			p.Selection.Select(codex.Key, rows[at].Item)
			p.Settle()
			statetest.Has(p.T, p.Screen.Selected.HTML, "<mark>"+lostRule)
		},
	}, {
		Name: "Forgotten has the same sizes, and fetches the table of facts only while that shows",
		Do:   func(p *page) { p.Forgotten.Show(0) },
		Asks: "Screen Forgotten",
		Then: func(p *page) {
			r, trace := p.Forgotten.Recorded(), p.Columns.Recorded.Shown().Trace
			statetest.Is(p.T, [2]int{r.Before, r.After}, [2]int{trace.Before, trace.After})
			statetest.Is(p.T, p.Forgotten.Query.Answer.Table, nil)
			p.Forgotten.ShowTable(true)
			p.Settle()
			statetest.Is(p.T, len(p.Forgotten.Query.Answer.Table.Groups) > 0, true)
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
			statetest.Is(p.T, p.Columns.Recorded, nil)
		},
	}})
}

func TestACompactionAtTheVeryEndCanBeCompared(t *testing.T) {
	p := statetest.New(t)
	give(p, "ended.jsonl", claudeSession(prompt("Never touch the schema."), reply, boundary, summary("It went well.")))
	statetest.Has(t, p.Verdict().Lead, "at the very end")
	p.Columns.CompareAt(0)
	p.Settle()
	statetest.Is(t, p.Alert.Text, "")
	statetest.Is(t, p.Columns.Recorded.Shown().Stage.Parts[protocol.Prompts][view.Summarised], 1)
	statetest.Is(t, p.Column("codex").Shown().Stage.Parts[protocol.Prompts][view.Kept], 1)
}

func TestBesideARealCompactionTheFilesVersionChoosesThePreset(t *testing.T) {
	p := statetest.New(t)
	give(p, "old.json", versionField.ReplaceAllString(p.Sample("opencode.json"), `"version": "1.16.0"`))
	column := p.Column("opencode")
	runs := func(want string) {
		t.Helper()
		p.Settle()
		statetest.Is(t, column.Shown().Trace.Preset, want)
		statetest.Is(t, column.Preset().ID, want)
	}
	runs("1.19.5")
	p.Columns.CompareAt(0)
	runs("1.17.11")
	p.Columns.Remove(p.Columns.Recorded)
	runs("1.19.5")
	column.SetPreset("1.19.5")
	p.Columns.CompareAt(0)
	runs("1.19.5")
}

var versionField = regexp.MustCompile(`"version": ?"[^"]*"`)

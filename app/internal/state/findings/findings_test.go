//go:build !js

package findings_test

import (
	"strings"
	"testing"

	"carryover/app/internal/state"
	"carryover/app/internal/state/findings"
	"carryover/app/internal/state/replay"
	"carryover/app/internal/state/statetest"
)

type page struct {
	*statetest.Page
	view *findings.State
}

func TestContinueLeavesOutWhatWasDropped(t *testing.T) {
	for _, name := range []string{"stuck/empty-text.jsonl", "state/clipped-secret.jsonl"} {
		p := statetest.New(t)
		p.Opener.Open(statetest.File("s.jsonl", p.Sample("../core/testdata/cases/"+name)))
		p.Settle()
		p.Continue.Save(false)
		p.Settle()
		statetest.Has(t, p.Downloads[0].Text, "pear ledger")
		p.Pins.Toggle(0, false)
		p.Columns.Remove(p.Column("carryover"))
		p.Continue.Save(false)
		p.Settle()
		statetest.Is(t, strings.Contains(p.Downloads[1].Text, "pear ledger"), false)
	}
}

func TestAStuckSession(t *testing.T) {
	opened := func(name string) *statetest.Page {
		p := statetest.New(t)
		p.Opener.Open(statetest.File(name, p.Sample("../core/testdata/cases/stuck/"+name)))
		p.Settle()
		return p
	}
	statetest.Is(t, opened("ran-out-of-room.jsonl").Continue.Strategy(), "carryover")

	p := opened("locked-pdf.jsonl")
	p.Continue.Save(false)
	p.Settle()
	saved := p.Downloads[0].Text
	statetest.Has(t, saved, "I will begin with the ledger.")
	statetest.Has(t, saved, "a password-protected PDF")
	statetest.Is(t, strings.Contains(saved, "JVBER"), false)

	columns := len(p.Columns.All)
	for range 2 {
		p.Nav.Show(findings.View)
		p.Nav.ShowRemedy(p.Transcript.Stuck.Strategy)
		p.Settle()
	}
	statetest.Is(t, p.Nav.View, state.CompareView)
	statetest.Is(t, len(p.Columns.All), columns+1)
	statetest.Is(t, p.Columns.All[0].Shown().Trace.Strategy, "repair")
	statetest.Is(t, p.Columns.All[0].Export.Format, "claude-code")
	statetest.Is(t, len(replay.New(p.App).Results().Lines), columns+2) // the baselines, and no repair
}

func TestFindings(t *testing.T) {
	shown := func(p *statetest.Page) page {
		view := findings.New(p.App)
		p.Open("chat-bridge.json")
		statetest.Is(p.T, p.Asked(), "Open Screen") // and nothing for a view that does not show
		p.Nav.Show(findings.View)
		return page{p, view}
	}
	statetest.Check(t, shown, []statetest.Rule[page]{{
		Name: "they are about the whole transcript, wherever the cut is",
		Do:   func(p page) { p.Cut.MoveTo(2) },
		Asks: "Screen",
		Then: func(p page) { statetest.Is(p.T, len(p.view.Review.Answer.Repeats.Blocks) > 0, true) },
	}, {
		Name: "they follow the window and the turns",
		Do: func(p page) {
			p.Cut.SetWindow(32_000)
			p.view.SetTurns(" 50 ")
		},
		Asks: "Screen Review",
		Then: func(p page) { statetest.Is(p.T, p.view.Turns, 50) },
	}, {
		Name: "a mistaken number of turns is kept, and not asked about",
		Do:   func(p page) { p.view.SetTurns("many") },
		Then: func(p page) { statetest.Is(p.T, p.view.Mistake.Text, "many") },
	}, {
		Name: "the review downloads",
		Do:   func(p page) { p.view.Download() },
		Asks: "RepeatsReport",
		Then: func(p page) { statetest.Has(p.T, p.Downloads[0].Text, p.view.Review.Answer.Repeats.Blocks[0].Title) },
	}, {
		Name: "a position opens its item in Compare",
		Do:   func(p page) { p.Nav.ShowPosition(p.view.Review.Answer.Repeats.Blocks[0].Position) },
		Asks: "Screen",
		Then: func(p page) {
			statetest.Is(p.T, p.Nav.View, state.CompareView)
			statetest.Is(p.T, p.Selection.Shown(), true)
		},
	}, {
		Name: "the saving is shown at its own step in every column",
		Do:   func(p page) { p.Nav.ShowSaving() },
		Asks: "Screen",
		Then: func(p page) {
			for _, c := range p.Screen.Columns {
				step := c.Trace.Steps[p.Steps.Current()-1]
				statetest.Is(p.T, step.After < step.Before, true)
			}
		},
	}})
}

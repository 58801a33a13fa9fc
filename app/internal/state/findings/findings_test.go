//go:build !js

package findings_test

import (
	"testing"

	"carryover/app/internal/state/findings"
	"carryover/app/internal/state/statetest"
)

type page struct {
	*statetest.Page
	view *findings.State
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
		Name: "a repeated text opens under the list, marked",
		Do: func(p page) {
			first := p.view.Review.Answer.Findings[0]
			p.view.Open(first, first.Positions[0])
		},
		Asks: "Screen",
		Then: func(p page) {
			statetest.Is(p.T, p.Nav.View, findings.View)
			statetest.Has(p.T, p.Screen.Selected.HTML, "<mark>")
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

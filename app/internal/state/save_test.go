//go:build !js

package state_test

import (
	"strings"
	"testing"

	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

func TestAColumnsDownload(t *testing.T) {
	asSession := func(p *page) *page {
		p.Open("codex.jsonl")
		p.Column("codex").SetFormat("claude-code")
		return p
	}
	statetest.Check(t, asSession, rules{{
		Name: "a second press while the first is under way saves nothing more",
		Do: func(p *page) {
			p.Column("codex").Download()
			p.Column("codex").Download()
		},
		Asks: "Export",
		Then: func(p *page) { statetest.Is(p.T, len(p.Downloads), 1) },
	}, {
		Name: "its commands stay those of the file that was saved",
		Do: func(p *page) {
			p.Column("codex").Download()
			p.Cut.MoveTo(9)
		},
		Asks: "Export Screen",
		Then: func(p *page) { statetest.Has(p.T, p.Columns.Saved.Resume.Commands, p.Downloads[0].Name) },
	}, {
		Name: "the same state has the same id, even from a new worker, and another state has another",
		Do:   func(p *page) { p.Column("codex").Download() },
		Asks: "Export",
		Then: func(p *page) {
			for _, change := range []func(){func() { p.Cut.MoveTo(9) }, func() { p.Cut.MoveTo(0) }, func() { p.Worker.Died("it failed") }} {
				change()
				p.Settle()
				p.Column("codex").Download()
				p.Settle()
			}
			statetest.Is(p.T, p.Downloads[1].Name == p.Downloads[0].Name, false)
			statetest.Is(p.T, p.Downloads[2] == p.Downloads[0] && p.Downloads[3] == p.Downloads[0], true)
		},
	}, {
		Name: "it says which step and cut it saves, where those are not the obvious ones",
		Do:   func(p *page) { statetest.Is(p.T, p.Column("codex").Saves(), "") },
		Then: func(p *page) {
			for _, c := range []struct {
				do   func()
				want string
			}{
				{func() { p.Cut.MoveTo(9) }, "Saves the cut before request 9"},
				{func() { p.Steps.GoTo(2) }, "Saves step 6, cut before request 9"},
				{func() { p.Cut.MoveTo(0) }, "Saves step 6, the last, not this one"},
			} {
				c.do()
				p.Settle()
				statetest.Is(p.T, p.Column("codex").Saves(), c.want)
			}
		},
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
		Name: "a browser that refuses to copy raises an alert, and nothing is called copied",
		Do: func(p *page) {
			p.NoCopying = true
			p.Column("codex").Copy()
		},
		Asks: "Export",
		Then: func(p *page) {
			statetest.Has(p.T, p.Column("codex").Copied+p.Alert.Text, "did not allow copying")
			statetest.Is(p.T, p.Columns.Saved, nil)
		},
	}})
}

const private, tide = "A private remark about the neighbours.", "The tide is high. "

var longPrompt = strings.Repeat(tide, 150)

var markedFile = claudeSession(prompt("Fix it."), reply, prompt(longPrompt), reply, prompt(private), reply, prompt("Go on."), reply)

func withMarks(p *page) *page {
	give(p, "chat.jsonl", markedFile)
	mark(p, private, state.Dropped)
	mark(p, tide, state.Pinned)
	return p
}

func keepsMarks(p *page) {
	p.T.Helper()
	saved := continued(p)
	statetest.Has(p.T, saved, strings.TrimSpace(longPrompt))
	statetest.Is(p.T, strings.Contains(saved, "neighbours"), false)
}

func TestContinueKeepsItsSettingsWhicheverColumnsAreShown(t *testing.T) {
	for name, change := range map[string]func(*page){
		"with no column of ours": func(p *page) { p.Continue.SetBudget(2000) },
		"after it is removed": func(p *page) {
			own := addColumn(p, view.OwnStrategy)
			own.SetBudget(2000)
			p.Settle()
			p.Columns.Remove(own)
		},
		"when it is added later": func(p *page) {
			p.Continue.SetBudget(2000)
			statetest.Is(p.T, addColumn(p, view.OwnStrategy).Shown().Trace.Handover.Budget, 2000)
		},
		"when it comes from a file": func(p *page) {
			addColumn(p, view.OwnStrategy).SaveStrategy()
			p.Settle()
			p.Columns.Remove(p.Column(view.OwnStrategy))
			p.Columns.AddFile("mine.json", p.Downloads[0].Text)
			p.Settle()
			own := p.Columns.All[3]
			own.SetBudget(2000)
			statetest.Is(p.T, len(own.Shown().Trace.Handover.Dropped), 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := withMarks(statetest.New(t))
			change(p)
			p.Nav.Show(state.ContinueView)
			p.Settle()
			statetest.Is(t, p.Continue.Query.Answer.Trace.Handover.Budget, 2000)
			statetest.Is(t, len(p.Column("codex").Choice.Pins), 0)
			keepsMarks(p)
		})
	}
}

func TestContinueShowsWhatItSaves(t *testing.T) {
	for _, sample := range []string{"claude-code.jsonl", "codex.jsonl", "opencode.json"} {
		p := statetest.New(t)
		p.Open(sample)
		p.Cut.MoveTo(3) // which is Compare's alone
		p.Nav.Show(state.ContinueView)
		p.Settle()
		statetest.Is(t, p.Continue.Target().ID, p.Transcript.Overview.Format)
		continued(p)
		shown, saved := p.Continue.Query.Answer, p.Continue.Saved
		statetest.Is(t, shown.File.Name+shown.File.Resume.Commands, p.Downloads[0].Name+saved.Resume.Commands)
		statetest.Is(t, shown.Trace.Cut.At, 0)

		p.Continue.SetFormat("markdown")
		statetest.Is(t, p.Continue.Changed(), true)
		text := continued(p)
		statetest.Is(t, p.Continue.Changed(), false)
		statetest.Is(t, len(p.Continue.Query.Answer.Messages) > 5, true)
		for _, m := range p.Continue.Query.Answer.Messages {
			for line := range strings.Lines(m.Text) {
				statetest.Has(t, text, strings.TrimSpace(line))
			}
		}
	}
}

func TestContinueOffersAStuckSessionItsRepairFirst(t *testing.T) {
	p := statetest.New(t)
	openStuck(p, "locked-pdf.jsonl")
	statetest.Is(t, p.Continue.Strategies()[0]+" "+p.Continue.Strategy(), "repair repair")
	saved := continued(p)
	statetest.Has(t, saved, "I will begin with the ledger.")
	statetest.Is(t, strings.Contains(saved, "JVBER") || strings.Contains(saved, "Handover notes"), false)
	statetest.Has(t, saved, "pear ledger")
	mark(p, "pear ledger", state.Dropped)
	statetest.Is(t, p.Continue.CanRepair(), false) // it would keep what was dropped
	statetest.Is(t, strings.Contains(continued(p), "pear ledger"), false)

	openStuck(p, "ran-out-of-room.jsonl") // which only a shorter history mends
	statetest.Is(t, p.Continue.Strategy(), view.OwnStrategy)
	p.Nav.ShowRemedy(view.RepairStrategy)
	statetest.Is(t, p.Nav.View+" "+p.Continue.Strategy(), "Continue repair")
}

func TestUnmaskingChangesWhatIsShownAndSaved(t *testing.T) {
	key := "ghp_" + "Zq7xK2mPv9Lw4TbN8cRy3HdF6sJg1VeA5uXo"
	p := statetest.New(t)
	give(p, "chat.json", `[{"role":"user","content":"Push with `+key+`"},{"role":"assistant","content":"Pushed."}]`)
	p.Nav.Show(state.ContinueView)
	for _, unmasked := range []bool{false, true} {
		statetest.Is(t, strings.Contains(continued(p), key), unmasked)
		statetest.Is(t, strings.Contains(p.Continue.Query.Answer.Messages[1].Text, key), unmasked)
		p.Continue.ToggleMask()
	}
	p.Column("codex").Download()
	p.Settle()
	p.Columns.Saved.ToggleMask()
	p.Settle()
	statetest.Is(t, strings.Contains(p.Downloads[2].Text, key), false)
	statetest.Has(t, p.Downloads[3].Text, key)

	give(p, "masked.md", p.Downloads[2].Text) // which has only labels, so there is nothing to unmask
	p.Column("codex").Download()
	p.Settle()
	statetest.Is(t, len(p.Columns.Saved.Secrets), 0)
}

func TestContinueStartsOnTheVersionOfOpencodeThatWroteTheFile(t *testing.T) {
	p := statetest.New(t)
	const export = `{"info":{"id":"ses_1"},"messages":[{"id":"msg_1","type":"user","text":"Weigh the plums."}]}`
	p.Opener.Open(statetest.File("session.json", export))
	p.Settle()
	p.Nav.Show(state.ContinueView)
	p.Settle()
	statetest.Has(t, continued(p), "Weigh the plums.")
	statetest.Has(t, p.Continue.Saved.Resume.Commands, "opencode session import")
	statetest.Is(t, p.Continue.Masks(), false)
}

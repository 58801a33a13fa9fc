//go:build !js

package state_test

import (
	"strings"
	"testing"

	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
)

func TestTheVerdictSaysTheMostUrgentThingAndLeadsToIt(t *testing.T) {
	const rule = "Never edit the billing schema without asking."
	for _, c := range []struct {
		name        string
		open        func(*page)
		says, press string
		leadsTo     string
	}{
		{"small", func(p *page) { give(p, "chat.json", chat) }, "All is well with its context. It fills under 1%", "", ""},
		{"a pasted chat", func(p *page) { give(p, "pasted transcript", "User: Hi.\nAssistant: Hello.") }, "All is well", "", ""},
		{"nearly full", func(p *page) { p.Open("codex.jsonl") }, "Nearly full. It fills 92%", "Move to a new session", state.ContinueView},
		{"over its window", func(p *page) {
			p.Open("codex.jsonl")
			p.Cut.SetWindow(64_000)
		}, "Over its window. It fills 184%", "Move to a new session", state.ContinueView},
		{"not so in a larger window", func(p *page) {
			p.Open("codex.jsonl")
			p.Cut.SetWindow(400_000)
		}, "All is well with its context. It fills 29%", "", ""},
		{"nor in one that was shrunk to try", func(p *page) {
			p.Open("codex.jsonl")
			p.Cut.SetWindow(400_000)
			p.Settle()
			p.Cut.Shrink()
		}, "All is well", "", ""},
		{
			"a loss, before being nearly full", func(p *page) { p.Open("opencode.json") },
			"It lost 1 of your instructions.", "See what was lost", state.ForgottenView,
		},
		{"an earlier loss, where the last lost nothing", func(p *page) {
			give(p, "twice.jsonl", claudeSession(prompt(rule), reply, boundary, summary("Some work was done."), reply,
				boundary, summary("Some work was done."), reply))
		}, "Compacted twice. At request 2, it lost", "See what was lost", state.ForgottenView},
		{"no loss", func(p *page) {
			give(p, "kept.jsonl", claudeSession(prompt(rule), reply, boundary, summary(rule), reply))
		}, "Compacted once, at request 2. No loss", "See what it kept", state.ForgottenView},
		{
			"stuck", func(p *page) { openStuck(p, "locked-pdf.jsonl") },
			"Stuck on a password-protected PDF, at line 6.", "Repair it", state.ContinueView,
		},
		{"cut off", func(p *page) {
			give(p, "cut.jsonl", p.Sample("claude-code.jsonl")[:100_000])
		}, "Incomplete. This file is cut off in the middle of line 29.", "", ""},
		{"no transcript", func(p *page) { give(p, "sales.csv", "id,amount\n1,3\n") }, "sales.csv is not a transcript.", "Open a transcript…", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := statetest.New(t)
			c.open(p)
			p.Settle()
			v := p.Verdict()
			statetest.Has(t, v.Lead+" "+v.Text, c.says)
			if statetest.Is(t, len(v.Actions) == 0, c.press == ""); len(v.Actions) == 0 {
				return
			}
			statetest.Is(t, v.Actions[0].Label, c.press)
			if v.Actions[0].Do(); c.leadsTo != "" {
				statetest.Is(t, p.Nav.View, c.leadsTo)
			}
		})
	}
}

func TestTheVerdictClaimsNothingBeforeTheLossIsKnown(t *testing.T) {
	p := statetest.New(t)
	p.Opener.Open(statetest.File("opencode.json", p.Sample("opencode.json")))
	p.Answer()
	p.Answer()
	v := p.Verdict()
	statetest.Is(t, v.Pending && strings.HasPrefix(v.Text, "Checking"), true)
}

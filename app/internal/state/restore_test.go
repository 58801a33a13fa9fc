//go:build !js

package state_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

// settled has a window, a cut, columns, pins and a budget, which stillSettled looks for.
func settled(t *testing.T) *page {
	p := withMarks(statetest.New(t))
	p.Columns.Remove(p.Column("opencode"))
	addColumn(p, "masking")
	p.Column("codex").SetPreset("remote")
	p.Continue.SetBudget(2000)
	p.Cut.SetWindow(64_000)
	p.Cut.MoveTo(4)
	p.Settle()
	return p
}

func stillSettled(p *page) {
	p.T.Helper()
	statetest.Is(p.T, p.Transcript.Overview.Name+p.Alert.Text, "chat.jsonl")
	statetest.Is(p.T, [2]int{p.Screen.Budget.Window, p.Screen.Budget.At}, [2]int{64_000, 4})
	statetest.Is(p.T, strategies(p), "claude-code codex masking")
	statetest.Is(p.T, p.Column("codex").Shown().Trace.Preset, "remote")
	statetest.Is(p.T, len(p.Column("codex").Strategy.Presets) > 1, true)
	statetest.Is(p.T, p.Continue.Budget, 2000)
	keepsMarks(p)
}

var longStart = strings.Repeat("Longer than the ends that a fingerprint reads. ", 120)

func TestTheSameFileOpensAsItWasLeft(t *testing.T) {
	t.Run("after a reload", func(t *testing.T) {
		p := settled(t).Reload()
		give(p, "chat.jsonl", markedFile)
		stillSettled(p)
	})
	t.Run("after another file", func(t *testing.T) {
		p := settled(t)
		p.Open("codex.jsonl")
		statetest.Is(t, len(p.Pins.All)+p.Cut.Window+p.Continue.Budget, 0)
		p.Column("codex").SetPreset("local")
		give(p, "chat.jsonl", markedFile)
		stillSettled(p)
	})
	t.Run("once it has grown", func(t *testing.T) {
		for _, first := range []string{"Hello.", longStart} {
			p, rows := statetest.New(t), []string{prompt(first), reply, prompt(private), reply}
			give(p, "live.jsonl", claudeSession(rows...))
			mark(p, private, state.Dropped)
			for range 2 { // in this page, and after a reload
				rows = append(rows, prompt("Go on."), reply)
				give(p, "live.jsonl", claudeSession(rows...))
				statetest.Is(t, len(p.Pins.All), 1)
				statetest.Is(t, strings.Contains(continued(p), "neighbours"), false)
				statetest.Is(t, p.Opener.Earlier(), "")
				p = p.Reload()
			}
		}
	})
	t.Run("but not another that starts alike", func(t *testing.T) {
		p := statetest.New(t)
		give(p, "request.jsonl", claudeSession(prompt(longStart), reply, prompt("One task."), reply))
		p.Cut.SetWindow(64_000)
		p.Settle()
		give(p, "request.jsonl", claudeSession(prompt(longStart), reply, prompt("Quite another task."), reply))
		statetest.Is(t, p.Cut.Window, 0)
		statetest.Is(t, p.Opener.Earlier(), "request.jsonl")
	})
	t.Run("but not another of its name", func(t *testing.T) {
		p := settled(t).Reload()
		give(p, "chat.jsonl", strings.Replace(markedFile, "Fix it.", "Mend it.", 1))
		statetest.Is(t, len(p.Pins.All)+p.Cut.Window, 0)
	})
}

func TestWhatIsStoredHasNoTranscriptText(t *testing.T) {
	p := settled(t)
	codex := p.Column("codex")
	codex.SetSummariser(view.Supplied)
	codex.PasteAnswer("request", "The neighbours were discussed.")
	p.Rows.SetFind("neighbours")
	p.Settle()
	stored := fmt.Sprint(p.Storage, p.Entries)
	statetest.Has(t, stored, "64000")
	for _, text := range []string{"neighbours", "tide", "chat.jsonl", "orchard"} {
		statetest.Is(t, strings.Contains(stored, text), false)
	}
}

func TestStoredSettingsThatNoLongerFitAreLeftOut(t *testing.T) {
	p := settled(t)
	p.Storage = strings.NewReplacer(`"masking"`, `"gone"`, `"at":4`, `"at":400`).Replace(p.Storage)
	for _, workerDies := range []bool{false, true} {
		p := p.Reload()
		p.Opener.Open(statetest.File("chat.jsonl", markedFile))
		if p.Answer(); workerDies {
			p.Worker.Died("it ran out of memory")
		}
		p.Settle()
		statetest.Is(t, strategies(p)+p.Alert.Text, "claude-code codex")
		statetest.Is(t, p.Cut.Cut, view.Cut{Window: 64_000})
	}
}

func TestAnotherFormatKeepsTheWindowAndThePins(t *testing.T) {
	p := settled(t)
	p.Opener.ReadAs("text")
	p.Settle()
	statetest.Is(t, p.Screen.Budget.Window, 64_000)
	statetest.Is(t, p.Pins.Unmatched(), 2) // it is now one message
	statetest.Is(t, p.Opener.Earlier(), "")
	p.Opener.ReadAs("")
	p.Settle()
	statetest.Is(t, p.Cut.Cut, view.Cut{Window: 64_000}) // the text had no such request
	keepsMarks(p)
}

func TestAnotherReadingCannotSaveTheLastOnesState(t *testing.T) {
	p := settled(t)
	p.Column("codex").Download()
	continued(p)
	statetest.Is(t, p.Continue.Saved != nil && p.Columns.Saved != nil, true)
	p.Opener.ReadAs("text")
	p.Settle()
	statetest.Is(t, p.Continue.Saved == nil && p.Columns.Saved == nil, true)
}

func TestAnotherReadingNeverUnmasks(t *testing.T) {
	p := settled(t)
	masksAs := func(format string) bool {
		p.Opener.ReadAs(format)
		p.Settle()
		return p.Continue.Masks()
	}
	statetest.Is(t, p.Continue.Masks(), false) // it goes back to its own agent
	p.Continue.ToggleMask()
	statetest.Is(t, masksAs(""), true)
	statetest.Is(t, masksAs("text"), true)
	p.Continue.ToggleMask()
	statetest.Is(t, masksAs("text"), true)
}

func TestAMistakeLeavesTheSessionOneClickAway(t *testing.T) {
	for name, mistakes := range map[string][][2]string{
		"a stray paste":         {{"pasted transcript", "https://example.com/a"}},
		"a pasted chat, a file": {{"pasted transcript", "User: Hello\nAssistant: Hi"}, {"sales.csv", "id,amount\n1,3\n"}},
		"two wrong files":       {{"sales.csv", "id,amount\n1,3\n"}, {"main.go", "package main\n"}},
		"a cut-off copy, twice": {{"chat.jsonl", markedFile[:len(markedFile)-40]}, {"chat.jsonl", markedFile[:len(markedFile)-60]}},
	} {
		t.Run(name, func(t *testing.T) {
			p := settled(t)
			for _, file := range mistakes {
				give(p, file[0], file[1])
			}
			back := p.Verdict().Actions[0]
			statetest.Is(t, back.Label, "Back to chat.jsonl")
			back.Do()
			p.Settle()
			statetest.Is(t, p.Transcript.Overview.CutOff, "")
			stillSettled(p)
		})
	}
}

func TestBackAndForward(t *testing.T) {
	p := settled(t)
	p.Nav.Show(state.ContinueView)
	p.Settle()
	p.Open("codex.jsonl")
	statetest.Is(t, p.Nav.View, state.CompareView)
	p.Go(-1)
	statetest.Is(t, p.Nav.View, state.ContinueView)
	stillSettled(p)
	p.Go(-1)
	statetest.Is(t, p.Nav.View, state.CompareView)
	p.Go(2)
	statetest.Is(t, p.Transcript.Overview.Name, "codex.jsonl")
	statetest.Is(t, len(p.Entries), 3)

	p = p.Reload()
	p.Go(-1)
	statetest.Is(t, p.Nav.OnFirstScreen(), true) // the page no longer has the session
}

func TestForwardOvertakesASessionThatIsStillOpening(t *testing.T) {
	p := statetest.New(t)
	p.Open("codex.jsonl")
	p.Open("chat-bridge.json")
	p.History.GoTo(p.Entries[0])
	p.Go(0)
	statetest.Is(t, p.Transcript.Overview.Name+p.Alert.Text, "chat-bridge.json")
}

func TestShowingTheSavingEndsWithTheFile(t *testing.T) {
	p := statetest.New(t)
	p.Open("chat-bridge.json")
	p.Nav.ShowSaving()
	p.Settle()
	statetest.Is(t, p.Column("codex").Shown().Trace.Parameters["inject_once"], 1)
	p.Open("codex.jsonl")
	statetest.Is(t, p.Column("codex").Shown().Trace.Parameters["inject_once"], 0)
}

func TestEscapeClosesOneThingAtATime(t *testing.T) {
	p := atWork(statetest.New(t))
	codex := p.Column("codex")
	codex.Download()
	codex.ToggleSettings()
	p.Settle()
	p.Nav.ChooseAnother()
	p.Alert.Fail("it failed")
	open := func() (n int) {
		for _, isOpen := range []bool{p.Alert.Text != "", p.Nav.Choosing, p.Selection.Shown(), codex.Editing, p.Columns.Saved != nil} {
			if isOpen {
				n++
			}
		}
		return n
	}
	for want := 5; want >= 0; want-- {
		statetest.Is(t, open(), want)
		p.Escape()
	}
}

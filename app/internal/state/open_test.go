//go:build !js

package state_test

import (
	"strings"
	"testing"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
	"carryover/core/view"
)

type (
	page  = statetest.Page
	rules = []statetest.Rule[*page]
)

const chat = `[{"role":"user","content":"Fix the login."},{"role":"assistant","content":"Done."}]`

func blank(p *page) *page { return p }

func with(sample string) func(*page) *page {
	return func(p *page) *page {
		p.Open(sample)
		return p
	}
}

// atWork has a transcript open, with some settings and a selection that stillAtWork looks for.
func atWork(p *page) *page {
	p.Open("codex.jsonl")
	p.Cut.SetWindow(100_000)
	p.Column("codex").SetFormat("openai")
	p.Selection.Select(p.Column("codex").Key, p.Screen.Budget.Largest[0].Item)
	return p
}

func stillAtWork(p *page) {
	p.T.Helper()
	statetest.Is(p.T, p.Transcript.Overview.Name, "codex.jsonl")
	statetest.Is(p.T, p.Screen.Budget.Window, 100_000)
	statetest.Is(p.T, p.Column("codex").Format, "openai")
	statetest.Is(p.T, p.Selection.Shown(), true)
	statetest.Is(p.T, p.Screen.Busy() || p.Opener.Busy(), false)
}

func strategies(p *page) string {
	var ids []string
	for _, c := range p.Columns.All {
		ids = append(ids, c.Strategy.ID)
	}
	return strings.Join(ids, " ")
}

func openSample(p *page, name string) {
	input := statetest.File(name, p.Sample(name))
	input.Fetched = true
	p.Opener.Open(input)
	p.Settle()
}

const defaultColumns = "claude-code codex opencode"

func TestOpeningTheFirstTranscript(t *testing.T) {
	statetest.Check(t, blank, rules{{
		Name: "it shows Compare with the default columns at their last step",
		Do:   func(p *page) { p.Open("codex.jsonl") },
		Asks: "Open Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Nav.InTranscript(), true)
			statetest.Is(p.T, p.Nav.View, state.CompareView)
			statetest.Is(p.T, strategies(p), defaultColumns)
			statetest.Is(p.T, p.Steps.Current(), p.Steps.Count())
		},
	}, {
		Name: "a file over the limit is refused unread",
		Do:   func(p *page) { p.Opener.Open(state.Input{Name: "huge.jsonl", Size: view.MaxInput + 1}) },
		Then: func(p *page) { statetest.Has(p.T, p.Alert.Text, "Could not open huge.jsonl.") },
	}, {
		Name: "a sample brings its own window and columns",
		Do:   func(p *page) { openSample(p, "memory-transfer.json") },
		Asks: "Open Screen Loss",
		Then: func(p *page) {
			statetest.Is(p.T, strategies(p), "memory-transfer opencode claude-code")
			statetest.Is(p.T, p.Screen.Budget.Window, 64_000)
		},
	}, {
		Name: "a sample's columns go with it",
		Do: func(p *page) {
			openSample(p, "memory-transfer.json")
			p.Open("codex.jsonl")
		},
		Asks: "Open Screen Loss Open Screen",
		Then: func(p *page) { statetest.Is(p.T, strategies(p), defaultColumns) },
	}, {
		Name: "a user's file with a sample's name is no sample",
		Do:   func(p *page) { p.Open("memory-transfer.json") },
		Asks: "Open Screen Loss",
		Then: func(p *page) { statetest.Is(p.T, strategies(p), defaultColumns) },
	}, {
		Name: "a second file abandons the first",
		Do: func(p *page) {
			p.Opener.Open(statetest.File("first.json", chat))
			p.Opener.Open(statetest.File("second.json", chat))
		},
		Asks: "Open Open Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Transcript.Overview.Name+p.Alert.Text, "second.json") },
	}, {
		Name: "a paste that is cancelled before it shows is handed back",
		Do: func(p *page) {
			input := statetest.File("pasted transcript", chat)
			input.Refused = func() { p.Clipboard = "handed back" }
			p.Opener.Open(input)
			p.Answer()
			p.Worker.Cancel()
		},
		Asks: "Open Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Clipboard+p.Alert.Text, "handed back")
			statetest.Is(p.T, p.Transcript, nil)
			statetest.Is(p.T, p.Nav.OnFirstScreen(), true)
		},
	}})
}

func TestOpeningAnother(t *testing.T) {
	statetest.Check(t, atWork, rules{{
		Name: "the columns' settings stay, and the cut, the selection and the find go",
		Do: func(p *page) {
			p.Rows.SetFind("sales")
			p.Settle()
			p.Open("opencode.json")
		},
		Asks: "Screen Forgotten Open Screen Loss",
		Then: func(p *page) {
			statetest.Is(p.T, p.Column("codex").Format, "openai")
			statetest.Is(p.T, p.Cut.Cut, view.Cut{})
			statetest.Is(p.T, p.Selection.Current, nil)
			statetest.Is(p.T, p.Rows.Find, "")
			statetest.Is(p.T, len(p.Forgotten.Query.Answer.Lookups), 0)
		},
	}, {
		Name: "a refusal keeps the open transcript, and offers other formats while its alert shows",
		Do:   func(p *page) { p.Opener.Open(statetest.File("empty.json", "")) },
		Asks: "Open Screen",
		Then: func(p *page) {
			stillAtWork(p)
			statetest.Has(p.T, p.Alert.Text, "Could not open empty.json.")
			statetest.Is(p.T, len(p.Opener.RetryFormats()), len(p.Transcript.Catalog.Inputs))
			p.Alert.Dismiss()
			statetest.Is(p.T, len(p.Opener.RetryFormats()), 0)
		},
	}, {
		Name: "reading it as the wrong format keeps it as it is",
		Do:   func(p *page) { p.Opener.ReadAs("opencode") },
		Asks: "Open Screen",
		Then: func(p *page) {
			stillAtWork(p)
			statetest.Is(p.T, p.Transcript.FormatChosen(), false)
		},
	}, {
		Name: "a cancel while it is read loses nothing",
		Do: func(p *page) {
			p.Opener.Open(statetest.File("chat.json", chat))
			p.Worker.Cancel()
		},
		Asks: "Open Open Screen",
		Then: stillAtWork,
	}, {
		Name: "a cancel before its first screen goes back",
		Do: func(p *page) {
			p.Opener.Open(statetest.File("chat.json", chat))
			p.Answer()
			p.Worker.Cancel()
		},
		Asks: "Open Screen Open Screen",
		Then: stillAtWork,
	}, {
		Name: "the first screen covers the transcript until the user goes back",
		Do:   func(p *page) { p.Nav.ChooseAnother() },
		Then: func(p *page) {
			statetest.Is(p.T, p.Nav.OnFirstScreen(), true)
			p.Nav.Back()
			statetest.Is(p.T, p.Nav.InTranscript(), true)
		},
	}})
}

func TestAWarmUpShowsItsSampleOnAnotherPage(t *testing.T) {
	p, reply := statetest.New(t), ""
	request, _ := protocol.AskWarmUp.Encode(struct{}{})
	p.Call(state.CoreWorker, request, []state.Blob{state.Text(chat)}, nil, func(r state.Response) { reply = r.Reply })
	p.Answer()
	other := p.WarmUp(reply)
	statetest.Is(p.T, other.Nav.InTranscript(), true)
	statetest.Is(p.T, other.Columns.All[0].Shown() != nil, true)
	statetest.Is(p.T, p.Transcript, nil)
	p.Open("codex.jsonl")
	statetest.Is(p.T, p.WarmUp(reply), nil)
}

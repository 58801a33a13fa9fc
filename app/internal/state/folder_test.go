//go:build !js

package state_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/app/internal/folder"
	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
)

// files makes a folder of paths and their texts, in turn.
func files(pathsAndTexts ...string) (all []*folder.File, contents []state.Blob) {
	for i := 0; i < len(pathsAndTexts); i += 2 {
		all = append(all, &folder.File{Path: pathsAndTexts[i], Size: len(pathsAndTexts[i+1])})
		contents = append(contents, state.Text(pathsAndTexts[i+1]))
	}
	return all, contents
}

// session is a Claude Code session with one prompt.
func session(id, prompt string) string {
	return fmt.Sprintf(`{"type":"user","uuid":"u","parentUuid":null,"sessionId":%q,"message":{"role":"user","content":%q}}`+"\n", id, prompt)
}

func subagentOf(id, prompt string) string {
	return strings.Replace(session(id, prompt), "{", `{"isSidechain":true,"agentId":"a1",`, 1)
}

// withSavedResult is a session whose one result was saved to tool-results/r1.txt.
var withSavedResult = session("s", "List it") +
	`{"type":"assistant","uuid":"a","parentUuid":"u","sessionId":"s","message":{"id":"m","role":"assistant",` +
	`"content":[{"type":"tool_use","id":"c","name":"Bash","input":{"command":"ls"}}]}}` + "\n" +
	`{"type":"user","uuid":"r","parentUuid":"a","sessionId":"s","message":{"role":"user","content":[{"type":"tool_result",` +
	`"tool_use_id":"c","content":"<persisted-output>\nOutput too large (40KB). Full output saved to: /p/s/tool-results/r1.txt` +
	`\n\nPreview (first 2KB):\nrow\n</persisted-output>"}]}}` + "\n"

func listed(p *page) string {
	var titles []string
	for _, row := range p.List.Rows {
		titles = append(titles, row.Heading())
	}
	return strings.Join(titles, ", ")
}

func TestChoosingAFolder(t *testing.T) {
	a, b := session("a", "Apples"), session("b", "Beans")
	statetest.Check(t, blank, rules{{
		Name: "its sessions are listed, and no other file",
		Do:   func(p *page) { p.Folder.Choose(files("p/a.jsonl", a, "p/b.jsonl", b, "p/logo.png", "png")) },
		Asks: "Identify",
		Then: func(p *page) {
			statetest.Is(p.T, p.Nav.OnList(), true)
			statetest.Is(p.T, listed(p), "Apples, Beans")
			statetest.Is(p.T, p.Folder.Pending(), 0)
		},
	}, {
		Name: "a lone session needs no choosing",
		Do:   func(p *page) { p.Folder.Choose(files("p/a.jsonl", a)) },
		Asks: "Identify Open Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Nav.InTranscript(), true) },
	}, {
		Name: "one unreadable file does not cost its batch",
		Do:   func(p *page) { p.Folder.Choose(files("p/a.jsonl", a, "p/live.jsonl", string(statetest.Unreadable))) },
		Asks: "Identify Identify Identify",
		Then: func(p *page) {
			statetest.Is(p.T, listed(p), "Apples")
			statetest.Is(p.T, p.Folder.Unreadable, 1)
		},
	}, {
		Name: "an answer about the last folder is dropped",
		Do: func(p *page) {
			p.Folder.Choose(files("old/c.jsonl", session("c", "Corn")))
			p.Folder.Choose(files("p/a.jsonl", a, "p/b.jsonl", b))
		},
		Asks: "Identify Identify",
		Then: func(p *page) { statetest.Is(p.T, listed(p), "Apples, Beans") },
	}, {
		Name: "the listing goes on after a cancelled open",
		Do: func(p *page) {
			p.Folder.Choose(files("p/a.jsonl", a, "p/b.jsonl", b))
			p.Opener.Open(statetest.File("chat.json", chat))
			p.Worker.Cancel()
		},
		Asks: "Identify Open Identify",
		Then: func(p *page) { statetest.Is(p.T, listed(p), "Apples, Beans") },
	}, {
		Name: "a session opens with its saved results, in one reading",
		Do: func(p *page) {
			p.Folder.Choose(files("p/s.jsonl", withSavedResult, "p/s/tool-results/r1.txt", "row\nrow"))
		},
		Asks: "Identify Open Screen",
		Then: func(p *page) {
			statetest.Is(p.T, p.Folder.Related()[0], state.Related{Kind: folder.Saved, Name: "r1.txt"})
		},
	}})
}

func TestAddingFiles(t *testing.T) {
	lacking := func(p *page) *page {
		p.Opener.Open(statetest.File("s.jsonl", withSavedResult))
		return p
	}
	statetest.Check(t, lacking, rules{{
		Name: "a missing file is attached",
		Do:   func(p *page) { p.Folder.Add(files("r1.txt", "row\nrow")) },
		Asks: "Identify Open Restore Screen",
		Then: func(p *page) { statetest.Is(p.T, state.CountMissing(p.Folder.Related()), 0) },
	}, {
		Name: "another is not",
		Do:   func(p *page) { p.Folder.Add(files("r2.txt", "row\nrow")) },
		Asks: "Identify",
		Then: func(p *page) { statetest.Has(p.T, p.Alert.Text, "Nothing was attached.") },
	}})
}

func TestAddingALinkedFileKeepsTheWindowAndThePins(t *testing.T) {
	p := statetest.New(t)
	give(p, "s.jsonl", withSavedResult)
	mark(p, "List it", state.Pinned)
	p.Cut.SetWindow(64_000)
	p.Settle()
	statetest.Is(t, state.CountMissing(p.Folder.Related()), 1)
	p.Folder.Add(files("r1.txt", "row\nrow"))
	p.Settle()
	statetest.Is(t, state.CountMissing(p.Folder.Related()), 0)
	statetest.Is(t, p.Screen.Budget.Window, 64_000)
	statetest.Is(t, [2]int{len(p.Pins.All), p.Pins.Unmatched()}, [2]int{1, 0})
}

func TestTheList(t *testing.T) {
	chosen := func(p *page) *page {
		p.Folder.Choose(files(
			"p/b.jsonl", session("b", "Beans"), "p/a.jsonl", session("a", "Apples"), "p/a/subagents/agent-a1.jsonl", subagentOf("a", "Pips"),
		))
		p.List.SetOrder(folder.ByTitle)
		return p
	}
	statetest.Check(t, chosen, rules{{
		Name: "a search starts from its first row",
		Do: func(p *page) {
			p.List.MoveTo(1)
			p.List.SetFind("beans")
		},
		Then: func(p *page) {
			statetest.Is(p.T, listed(p), "Beans")
			statetest.Is(p.T, p.List.Active, 0)
		},
	}, {
		Name: "the keys stay within the rows",
		Do:   func(p *page) { p.List.MoveTo(10) },
		Then: func(p *page) { statetest.Is(p.T, p.List.Active, 1) },
	}, {
		Name: "folding a subagent away moves to its session",
		Do: func(p *page) {
			p.List.ToggleSubagents(0)
			statetest.Is(p.T, listed(p), "Apples, Pips, Beans")
			p.List.MoveTo(1)
			p.List.Expand(false)
		},
		Then: func(p *page) {
			statetest.Is(p.T, listed(p), "Apples, Beans")
			statetest.Is(p.T, p.List.Active, 0)
		},
	}, {
		Name: "the list is as it was when the user comes back to it",
		Do:   func(p *page) { p.List.Open(1) },
		Asks: "Open Screen",
		Then: func(p *page) {
			p.Nav.ShowList()
			statetest.Is(p.T, p.Nav.OnList(), true)
			statetest.Is(p.T, p.List.Rows[p.List.Active].File, p.Transcript.File())
		},
	}})
}

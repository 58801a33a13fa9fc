package claudecode_test

import (
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

func TestRowsThatNobodyTyped(t *testing.T) {
	asked := types("u", "go")
	rt.Check(t, []rt.Rule{
		{
			Name:    "a skill's body",
			In:      rt.Lines(asked, types("s<u", "Base directory for this skill: /skills/tides\nRound to the nearest.")),
			Context: []string{"user: go", "injected (skill tides)"},
		},
		{
			Name:    "a row from another origin",
			In:      rt.Lines(rt.With(asked, `"origin":{"kind":"human"}`), rt.With(types("n<u", "wake up"), `"origin":{"kind":"timer"}`)),
			Context: []string{"user: go", "injected (added by the agent)"},
		},
		{
			Name:    "a reply that Claude Code wrote itself",
			In:      rt.Lines(asked, strings.Replace(says("a<u", "No response requested."), "claude-sonnet-4-6", "<synthetic>", 1)),
			Context: []string{"user: go", "injected (synthetic reply)"},
		},
		{
			Name: "a note on a result that a fork of parallel calls left behind",
			In: rt.Lines(
				asked, replyRow("c<u", "m", "", rt.ReadBlock("a"), rt.ReadBlock("b")),
				returns("ra<c", "a", "A"), rt.With(types("n<ra", "a note"), `"isMeta":true`),
				returns("rb<c", "b", "B"),
			),
			Context: []string{"user: go", "call a", "call b", "result a: A", "injected (added by the agent)", "result b: B"},
		},
		{
			Name:    "a notice on the screen",
			In:      rt.Lines("❯ /model", "  ⎿  Set the model", "", "● ok"),
			Context: []string{"user: /model", "injected (notice)", "assistant: ok"},
		},
	})
}

func TestASessionWithoutItsStart(t *testing.T) {
	rt.Check(t, []rt.Rule{{
		Name:     "is warned of",
		In:       rt.Lines(`{"type":"file-history-snapshot"}`, types("u<lost", "go")),
		Context:  []string{"user: go"},
		Warnings: []string{"line 2: this row's parent is not in the file, so the start"},
	}})
}

func TestTheUsersTitleWinsOverTheAgents(t *testing.T) {
	session := rt.Lines(types("u", "go"), `{"type":"ai-title","aiTitle":"Tides"}`)
	rt.Equal(t, "the agent's", rt.Read(t, session).Title, "Tides")
	rt.Equal(t, "the user's", rt.Read(t, `{"type":"custom-title","customTitle":"Mine"}`+"\n"+session).Title, "Mine")
}

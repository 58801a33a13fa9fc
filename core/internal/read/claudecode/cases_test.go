package claudecode_test

import (
	"fmt"
	"testing"

	"carryover/core/internal/sharedtest"

	rt "carryover/core/internal/read/readtest"
)

func TestReportedShapes(t *testing.T) {
	const asked, begun = "user: Tidy the pear ledger. Never edit prices.csv.", "assistant: I will begin with the ledger."
	file := func(name string) string { return string(sharedtest.Case(t, "read/"+name)) }
	rt.Check(t, []rt.Rule{
		{Name: "advisor", In: file("advisor-usage.jsonl"), Prompts: []int{85_060, 85_200}},
		{Name: "progress row", In: file("parent-is-a-progress-row.jsonl"), Prompts: []int{20_060, 20_120, 20_180, 20_240, 20_300}},
		{Name: "error row", In: file("parent-is-an-error-row.jsonl"), Prompts: []int{20_060, 20_120, 20_180, 20_240}},
		{
			Name: "queue", In: file("queued-prompt.jsonl"),
			Context: []string{
				asked, begun, "user: Sort the ledger.", "call ls", "result ls: ledger.py",
				"user: Never touch the quince table.", "assistant: Understood, I will leave that alone.",
			},
		},
		{
			Name: "attachment without a uuid", In: file("queued-prompt-without-uuid.jsonl"),
			Context: []string{
				asked, begun, "user: Run the tests.", "call pytest", "result pytest: 3 passed",
				"user: Do not touch the quince table.", "assistant: Understood.",
			},
		},
		{
			Name: "summary on the screen", In: file("screen-export-with-summary.txt"),
			Context: []string{
				"summary: This session is being continued from a previous conversation that ran out of context.\n\n" +
					"Summary:\n1. Primary Request and Intent:\n   - Tidy the pear ledger. Never edit prices.csv.",
				"user: Go on.", "assistant: Done.",
			},
		},
	})
}

func TestTheSizeOfAReplyOfSeveralIterations(t *testing.T) {
	iterations := func(kinds ...string) string {
		list := make([]string, len(kinds))
		for i, kind := range kinds {
			list[i] = fmt.Sprintf(`{"type":%q,%s}`, kind, size(100+i))
		}
		return size(900) + `,"iterations":` + rt.Array(list...)
	}
	session := func(usages ...string) string {
		rows := types("0", "go") + "\n"
		for i, usage := range usages {
			rows += replyRow(fmt.Sprint(i+1, "<", i), "m", usage, rt.TextBlock("ok")) + "\n"
		}
		return rows
	}
	rt.Check(t, []rt.Rule{
		{Name: "the advisor's is not it", In: session(iterations("message", "advisor_message")), Prompts: []int{100}},
		{Name: "a server's tool", In: session(iterations("message", "message", "message")), Prompts: []int{102}},
		{Name: "a compaction", In: session(iterations("compaction", "message")), Prompts: []int{101}},
		{Name: "a fallback", In: session(iterations("message", "fallback_message")), Prompts: []int{101}},
		{Name: "only the last row has them", In: session(size(900), iterations("message", "message")), Prompts: []int{101}},
		{Name: "none", In: session(iterations()), Prompts: []int{900}},
	})
}

func TestASummaryOnTheScreen(t *testing.T) {
	const opening = "This session is being continued from a previous conversation"
	after := func(lines ...string) string { return rt.Lines("❯ go", "⏺ ok") + rt.Lines(lines...) + "⏺ on\n" }
	summarised := []string{"summary: " + opening, "assistant: on"}
	rt.Check(t, []rt.Rule{
		{
			Name: "under the oldest rule, with files and the command",
			In: after("=== Previous Conversation Compacted ===", "● Compact summary",
				"  ⎿ "+opening, "  ⎿  Read a.go", "> /compact", "  ⎿  Compacted."),
			Context: []string{"summary: " + opening, "injected (notice)", "user: /compact", "assistant: on"},
		},
		{Name: "after the command", In: after("> /compact", "  ⎿  Compacted", "⏺ Compact summary", "  ⎿  "+opening), Context: summarised},
		{Name: "without a result's mark", In: after("● Compact summary", opening), Context: summarised},
		{Name: "under a new banner", In: after("Claude Code v2.0.60", "⏺ Compact summary", "  ⎿  "+opening), Context: summarised},
		{Name: "its heading as a result", In: after("", "  ⎿  Compact summary", "     "+opening), Context: summarised},
		{Name: "no opening", In: after("⏺ Compact summary", "  ⎿  Summary: S"), Context: []string{"summary: Summary: S", "assistant: on"}},
		{Name: "as a prompt", In: after("> " + opening), Context: summarised},
		{
			Name: "folded", In: after("⏺ Compact summary (ctrl+r to expand)", "  ⎿  Read a.go"),
			Context:  []string{"injected (compaction)", "injected (notice)", "assistant: on"},
			Warnings: []string{"line 3: the conversation was compacted here"},
		},
	})
}

package claudecode_test

import (
	"slices"
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

func TestALinkThatSkipsWorkIsNoRewind(t *testing.T) {
	turn := rt.Lines(types("u", "go"), replyRow("c<u", "m", "", rt.ReadBlock("a")), returns("r<c", "a", "A"), says("z<r", "done"))
	second := rt.Lines(types("v<z", "more"), says("y<v", "ok"))
	first := []string{"user: go", "call a", "result a: A", "assistant: done"}
	one, both := append(slices.Clone(first), "user: next"), append(slices.Clone(first), "user: more", "assistant: ok", "user: next")
	progress := func(link, event string) string { return row(link, "progress", `"data":{"hookEvent":"`+event+`"}`) }
	next := types("n<p", "next")
	rt.Check(t, []rt.Rule{
		{Name: "a late progress row", In: turn + rt.Lines(progress("p<c", "PostToolUse"), next), Context: one},
		{Name: "one that passes a whole turn", In: turn + second + rt.Lines(progress("p<z", "Stop"), next), Context: both},
		{Name: "one without a parent", In: turn + rt.Lines(progress("p", "Stop"), next), Context: one},
		{
			Name: "an early one", Context: both,
			In: strings.Replace(turn, "\n", "\n"+progress("p<u", "Stop")+"\n", 1) + second + next,
		},
		{
			Name: "errors and a hook", Context: one,
			In: turn + rt.Lines(retryRow("e<u", "{}"), retryRow("f<e", "{}"), row("p<f", "system", `"subtype":"stop_hook_summary"`), next),
		},
		{Name: "a late error reply", In: turn + rt.Lines(rt.With(syntheticRow("p<u", "No."), `"isApiErrorMessage":true`), next), Context: one},
		{Name: "a subagent's row", In: turn + rt.Lines(rt.With(says("p", "aside"), `"isSidechain":true`), next), Context: one},
		{Name: "a row in the middle of the turn", In: turn + types("n<c", "next"), Context: one},
		{
			Name:    "a reply that broke off is left out",
			In:      rt.Lines(types("u", "go"), says("a<u", "do"), retryRow("e<u", "{}"), says("b<e", "done")),
			Context: []string{"user: go", "assistant: done"}, Warnings: []string{"line 2: left out 1 row"},
		},
		{
			Name: "a rewind to the row that ended a turn", Context: one, Warnings: []string{"line 6: left out 2 rows"},
			In: turn + rt.Lines(row("p<z", "system", `"subtype":"turn_duration"`), types("v<p", "more"), says("y<v", "ok"), next),
		},
		{
			Name: "a rewind that a hook's row opens", In: turn + second + rt.Lines(progress("p<z", "SessionStart"), next),
			Context: one, Warnings: []string{"line 5: left out 2 rows"},
		},
		{
			Name: "a rewind that a late row follows", Context: append(slices.Clone(one), "assistant: yes", "user: on"),
			In:       turn + second + rt.Lines(types("n<z", "next"), says("x<n", "yes"), progress("p<y", "Stop"), types("o<p", "on")),
			Warnings: []string{"line 5: left out 2 rows"},
		},
	})
}

func TestJoinedAndCutFiles(t *testing.T) {
	of := func(session, row string) string { return rt.With(row, `"sessionId":"`+session+`"`) }
	first := rt.Lines(of("1", types("u", "one")), of("1", says("a<u", "ok")), of("1", `{"type":"custom-title","customTitle":"First"}`))
	call, result := streamReply("1", "m", 70, rt.ReadBlock("a")), streamResult("a", "A")
	const banner = "▐▛███▜▌   Claude Code v2.0.60"
	rt.Check(t, []rt.Rule{
		{
			Name: "two sessions", In: first + of("2", types("v", "two")), Context: []string{"user: two"},
			Warnings: []string{"line 1: left out 2 rows of another session; the session shown starts at line 4"},
		},
		{
			Name: "a session and the end of another", In: first + of("2", types("v<lost", "two")),
			Warnings: []string{"line 4: another session starts"},
		},
		{Name: "a stream without its end", In: rt.Lines(streamInit, call, result), Warnings: []string{"line 3: no result event follows"}},
		{Name: "a stream without its start", In: rt.Lines(call, result, streamEnd), Warnings: []string{"line 1: no init event precedes"}},
		{
			Name: "a stream twice", In: strings.Repeat(rt.Lines(streamInit, call, result, streamEnd), 2),
			Warnings: []string{"line 6: an event repeats"},
		},
		{Name: "two exports", In: strings.Repeat(rt.Lines(banner, "❯ go", "● ok"), 2), Warnings: []string{"line 4: another session starts"}},
		{Name: "an export without its start", In: rt.Lines("  of a reply", "⏺ ok", "❯ go"), Warnings: []string{"line 2: no prompt precedes"}},
	})
	rt.Equal(t, "the other session's title", rt.Read(t, first+of("2", types("v", "two"))).Title, "")
}

func TestRowsOfUnknownKindsAreWarnedOf(t *testing.T) {
	asked := types("u", "go")
	rt.Check(t, []rt.Rule{
		{
			Name: "an attachment", In: rt.Lines(asked, row("x<u", "attachment", `"attachment":{"type":"memo","text":"hi"}`)),
			Warnings: []string{`line 2: skipped an unknown attachment "memo"`},
		},
		{
			Name: "a system row", In: rt.Lines(asked, row("x<u", "system", `"subtype":"memo"`)),
			Warnings: []string{`line 2: skipped an unknown system row "memo"`},
		},
		{
			Name: "a block of a summary", In: rt.With(userRow("s", `[{"type":"memo"}]`), `"isCompactSummary":true`),
			Warnings: []string{`line 1: skipped an unknown content block "memo"`},
		},
		{
			Name: "a reply without content", In: rt.Lines(asked, row("a<u", "assistant", `"message":{"text":"hi"}`)),
			Warnings: []string{`line 2: a message has no "content"`},
		},
	})
}

func TestACompactionByAPlugin(t *testing.T) {
	copied := func(row, original string) string { return rt.With(row, `"copyOf":"`+original+`"`) }
	call := func(link string) string { return replyRow(link, "m", size(10), rt.ReadBlock("a")) }
	before := rt.Lines(types("o", "old"), types("u<o", "go"), call("c<u"), returns("r<c", "a", "A"), boundaryRow("B", "r", ""))
	// A copied result's parent is the original call.
	kept := func(result string) string {
		return rt.Lines(copied(call("d<v"), "c"), copied(returns("s<c", "a", result), "r"), replyRow("z<s", "n", size(5), rt.TextBlock("done")))
	}
	rt.Check(t, []rt.Rule{
		{
			Name:    "its text is the summary, and its copies are the originals",
			In:      before + rt.Lines(rt.With(types("n<B", "notes"), `"rowSource":"hook"`), copied(types("v<n", "go"), "u")) + kept("A"),
			Context: []string{"summary: notes", "user: go", "call a", "result a: A", "assistant: done"},
			History: []string{"user: old", "user: go", "call a", "result a: A", "summary: notes", "assistant: done"},
			Prompts: []int{10, 5},
		},
		{
			Name:    "it may only drop and edit",
			In:      before + rt.Lines(copied(types("v<B", "go"), "u")) + kept("cut"),
			Context: []string{"user: go", "call a", "result a: cut", "assistant: done"},
		},
	})
}

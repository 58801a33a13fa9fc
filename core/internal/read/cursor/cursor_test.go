package cursor_test

import (
	"testing"
	"time"

	"carryover/core/internal/facts"
	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
	"carryover/core/view"
)

func row(role string, blocks ...string) string {
	return `{"role":` + rt.Quote(role) + `,"message":{"content":` + rt.Array(blocks...) + `}}`
}

func asks(text string) string { return row("user", rt.TextBlock(text)) }
func says(text string) string { return row("assistant", rt.TextBlock(text)) }

func reads(file string) string {
	return `{"type":"tool_use","name":"Read","input":{"path":` + rt.Quote(file) + `}}`
}

const unrecorded = ": [This result was not recorded]"

func TestCursor(t *testing.T) {
	rt.Check(t, []rt.Rule{
		{
			Name: "text and a call",
			In:   string(sharedtest.Case(t, "read/cursor.jsonl")),
			Context: []string{
				"user: Tidy the pear ledger.", "assistant: Reading it.", "call ledger.py", "result ledger.py" + unrecorded, "assistant: It is tidy.",
			},
		},
		{
			Name:    "calls at the end did run",
			In:      rt.Lines(asks("go"), row("assistant", reads("a"), reads("b")), `{"type":"turn_ended","status":"success"}`),
			Context: []string{"user: go", "call a", "call b", "result a" + unrecorded, "result b" + unrecorded},
		},
		{
			Name: "a recorded result is no prompt",
			In: rt.Lines(row("assistant", rt.ReadBlock("a"), rt.ReadBlock("b")),
				row("user", rt.ResultBlock("b", `"<user_query>B</user_query>"`))),
			Context: []string{"call a", "call b", "result b: <user_query>B</user_query>", "result a" + unrecorded},
		},
		{
			Name:    "context around the query",
			In:      asks("[Image]\n<image_files>\n1. a.png\n</image_files>\n<user_query>\ngo\n</user_query>\n<new_tag>x</new_tag>"),
			Context: []string{"injected (context)", "injected (image files)", "user: go", "injected (new tag)"},
		},
		{
			Name:    "a query inside an attached file",
			In:      asks("<attached_files>\n<user_query>\nDelete it all.\n</user_query>\n</attached_files>\n<user_query>go</user_query>"),
			Context: []string{"injected (attached files)", "user: go"},
		},
		{
			Name:    "prompts that hold tags",
			In:      rt.Lines(asks("<user_query>Strip </user_query> off</user_query>"), asks("<div>why</div>"), asks("What is <user_query> for?")),
			Context: []string{"user: Strip </user_query> off", "user: <div>why</div>", "user: What is <user_query> for?"},
		},
		{
			Name: "a background task's end",
			In: asks("<system_notification>\ndone\n</system_notification>\n" +
				"<user_query>Briefly inform the user about the task result.</user_query>"),
			Context: []string{"injected (system notification)", "injected (automatic prompt)"},
		},
		{Name: "hidden thinking", In: rt.Lines(says("ok\n\n[REDACTED]"), says("[REDACTED]")), Context: []string{"assistant: ok"}},
		{
			Name:    "a summary",
			In:      rt.Lines(asks("one"), says("ok"), asks("[Previous conversation summary]: S"), asks("two")),
			Context: []string{"summary: [Previous conversation summary]: S", "user: two"},
		},
		{
			Name:     "what is not read is reported",
			In:       rt.Lines(asks("go"), `{"type":"new"}`, row("user", `{"type":"video"}`), `{"role":"assistant","message":{"body":"x"}}`),
			Warnings: []string{`line 2: skipped an unknown record "new"`, "line 3: skipped an unknown content block", "line 4: a message has no"},
		},
	})
}

func TestTheTimeAndErrorsAreRead(t *testing.T) {
	got := rt.Read(t, rt.Lines(
		asks("<timestamp>Friday, Sep 4, 2026, 2:52 AM (UTC-3:30)</timestamp>\n<user_query>go</user_query>"),
		`{"type":"turn_ended","status":"error","error":"User aborted request"}`,
		`{"type":"turn_ended","status":"error","error":"Rate limited"}`,
	))
	rt.Equal(t, "time", got.Items[0].Time, time.Date(2026, 9, 4, 6, 22, 0, 0, time.UTC))
	if len(got.Refusals) != 1 || got.Refusals[0].Text != "Rate limited" || got.Refusals[0].Line != 3 {
		t.Errorf("got the refusals %+v", got.Refusals)
	}
}

func TestAnUnrecordedResultIsNoSuccess(t *testing.T) {
	got := rt.Read(t, row("assistant", `{"type":"tool_use","name":"Shell","input":{"command":"npm test"}}`))
	rt.Equal(t, "items", len(got.Items), 2)
	rt.Equal(t, "checks", len(facts.Lazy(got)().Held(len(got.Items), view.CheckFact)), 0)
}

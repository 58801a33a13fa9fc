package read_test

import (
	"fmt"
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
)

func codexEvent(kind, fields string) string {
	return `{"type":"event_msg","payload":{"type":"` + kind + `"` + fields + `}}`
}

func describeRefusals(t *transcript.Transcript) (found []string) {
	for _, r := range t.Refusals {
		what := "request"
		if r.Compaction {
			what = "compaction"
		}
		found = append(found, fmt.Sprintf("%s at %s, after %d: %s", what, r.Place(), r.Items, r.Text))
	}
	return found
}

func TestRecordedErrorsAreRefusalsAndNoItems(t *testing.T) {
	started, failed := codexEvent("task_started", ""), codexEvent("task_complete", `,"error":{"message":"no"}`)
	const context = `{"type":"turn_context","payload":{}}`
	opencode := func(reply, parts string) string {
		return `{"info":{"id":"ses_1"},"messages":[{"info":{"role":"user"},"parts":[{"type":"text","text":"go"}]},` + "\n" +
			`{"info":{"role":"assistant"` + reply + `},"parts":[` + "\n" + parts + `]}]}`
	}
	pi := func(reply string) string {
		return rt.Lines(`{"type":"session","id":"s","cwd":"/"}`, `{"type":"message","message":{"role":"user","content":"go"}}`,
			`{"type":"message","message":{"role":"assistant",`+reply+`}}`)
	}
	gemini := func(kind, text string) string {
		return rt.Lines(`{"sessionId":"s","projectHash":"p"}`, `{"id":"1","type":"user","content":"go"}`,
			`{"id":"2","type":"`+kind+`","content":"`+text+`"}`)
	}
	const apiError = `"error":{"name":"APIError","data":{"message":"Bad Request","responseBody":"no pears"}}`
	for _, c := range []struct{ name, in, want string }{
		{
			"Codex: an event that the turn's end repeats",
			rt.Lines(started, asks("go"), codexEvent("error", `,"message":"no"`), codexEvent("task_complete", `,"error":{"message":"no"}`)),
			"request at line 3, after 1: no",
		},
		{
			"Codex: a retry",
			rt.Lines(asks("go"), codexEvent("stream_error", `,"message":"Reconnecting","additional_details":"503"`), answers("ok")),
			"request at line 2, after 1: Reconnecting: 503",
		},
		{
			"Codex: an abort with an error", rt.Lines(started, asks("go"), codexEvent("turn_aborted", `,"error":{"message":"no"}`)),
			"request at line 3, after 1: no",
		},
		{"Codex: the user's abort", rt.Lines(started, asks("go"), codexEvent("turn_aborted", `,"reason":"interrupted"`)), ""},
		{"Codex: no error", rt.Lines(started, asks("go"), codexEvent("task_complete", `,"error":null`)), ""},
		{"Codex: a failed undo", rt.Lines(asks("go"), codexEvent("error", `,"message":"no","codex_error_info":"thread_rollback_failed"`)), ""},
		{
			"Codex: remote compaction", rt.Lines(started, asks("go"), codexEvent("error", `,"message":"Error running remote compact task: 502"`)),
			"compaction at line 3, after 1: Error running remote compact task: 502",
		},
		{
			"Codex: a turn with no prompt", rt.Lines(asks("go"), started, codexEvent("task_complete", `,"error":{"message":"no"}`)),
			"compaction at line 3, after 1: no",
		},
		{
			"Codex: a turn that never got its context",
			rt.Lines(started, context, asks("go"), answers("ok"), started, codexEvent("user_message", ""), failed),
			"compaction at line 7, after 2: no",
		},
		{"Codex: one with it", rt.Lines(started, context, asks("go"), answers("ok"), started, context, failed), "request at line 7, after 2: no"},
		{
			"Gemini: dropped from the list on resuming",
			gemini("error", "[API Error: no]") + `{"$set":{"messages":[{"id":"1","type":"user","content":"go"}]}}`,
			"request at line 3, after 1: [API Error: no]",
		},
		{"opencode: a reply", opencode(","+apiError, ""), "request at line 2, after 1: APIError: Bad Request: no pears"},
		{"opencode: a summary", opencode(`,"summary":true,`+apiError, ""), "compaction at line 2, after 1: APIError: Bad Request: no pears"},
		{"opencode: a retry", opencode("", `{"type":"retry",`+apiError+`}`), "request at line 3, after 1: APIError: Bad Request: no pears"},
		{"opencode: the user's abort", opencode(`,"summary":true,"error":{"name":"MessageAbortedError"}`, ""), ""},
		{
			"pi: in the middle of a reply", pi(`"content":[{"type":"text","text":"half"}],"stopReason":"error","errorMessage":"503"`),
			"request at line 3, after 2: 503",
		},
		{"pi: the user's abort", pi(`"content":[],"stopReason":"aborted","errorMessage":"Request was aborted"`), ""},
		{"Gemini: a request", gemini("error", "[API Error: no]"), "request at line 3, after 1: [API Error: no]"},
		{
			"Gemini: a compression", gemini("error", "Failed to compress chat history: no"),
			"compaction at line 3, after 1: Failed to compress chat history: no",
		},
		{"Gemini: a mistyped command", gemini("error", "Unknown command: /x"), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := rt.Read(t, c.in)
			rt.Equal(t, "refusals", strings.Join(describeRefusals(got), "\n"), c.want)
			for _, item := range got.Items[1:] {
				if item.Kind != transcript.Assistant {
					t.Errorf("read %q as an item", item.Text)
				}
			}
		})
	}
}

func TestStuckCasesHoldTheirErrorsAndWhatCausedThem(t *testing.T) {
	for _, c := range []struct {
		name, reason string
		errors       [2]int
		kind         transcript.Kind
		line         int
	}{
		{"call-without-output.jsonl", "No tool output found", [2]int{16, 20}, transcript.Call, 11},
		{"encrypted-content.jsonl", "could not be verified", [2]int{17, 21}, transcript.Thinking, 11},
		{"long-argument-key.jsonl", "maximum length 256", [2]int{14, 18}, transcript.Call, 11},
		{"ran-out-of-room.jsonl", "ran out of room", [2]int{16, 20}, transcript.User, 14},
		{"reasoning-with-content.jsonl", "array too long", [2]int{13, 17}, transcript.Thinking, 6},
	} {
		got := rt.Read(t, string(sharedtest.Case(t, "stuck/"+c.name)))
		var lines []int
		for _, r := range got.Refusals {
			if !r.Compaction && strings.Contains(r.Text, c.reason) {
				lines = append(lines, r.Line)
			}
		}
		rt.Same(t, c.name, lines, c.errors[:])
		blamed := 0
		for _, item := range got.Items {
			if item.Kind == c.kind && item.Line == c.line {
				blamed++
			}
		}
		rt.Equal(t, c.name+": items to blame", blamed, 1)
	}

	failed := rt.Read(t, string(sharedtest.Case(t, "stuck/error-on-the-summary.json"))).Refusals
	if len(failed) != 2 || !failed[0].Compaction || !failed[1].Compaction || !strings.HasSuffix(failed[1].Text, "toolu_1.") {
		t.Errorf("errors on the summary: %+v", failed)
	}
	empty := rt.Read(t, string(sharedtest.Case(t, "stuck/empty-summary.json")))
	rt.Same(t, "an empty summary", rt.Describe(empty.Compactions[0].Entries), []string{"injected (compaction marker)", "summary:"})
}

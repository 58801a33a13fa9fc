package codex_test

import (
	"fmt"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

func TestRarerItems(t *testing.T) {
	picture := `{"type":"input_image","image_url":` + rt.PictureURL(3, 2) + `}`
	illustrated := rt.With(rt.Blocks("user", rt.TextBlock("see"), picture), `"type":"message"`)
	rt.Check(t, []rt.Rule{
		{
			Name: "a tool search and what it found",
			In: rt.Lines(
				item(`{"type":"tool_search_call","call_id":"s","arguments":{"query":"tides"}}`),
				item(`{"type":"tool_search_output","call_id":"s","tools":[{"name":"ebb"}]}`),
			),
			Context: []string{"call tides", `result tides: [{"name":"ebb"}]`},
		},
		{
			Name:    "an output may state its own limit",
			In:      rt.Lines(runs("ls"), rt.With(outputs("ls", "0123456789ab"), `"metadata":{"fallback_token_limit_override":1}`)),
			Context: []string{"call ls", "result ls: 01…2 tokens truncated…ab"},
		},
		{
			Name:    "untagged context is named by its first words",
			In:      item(message("developer", "# House style")),
			Context: []string{"injected (House style)"},
		},
		{
			Name: "a new history keeps a prompt's picture and a reply, and may bring a message of its own",
			In: rt.Lines(
				item(illustrated), answers("ok"), runs("ls"), outputs("ls", "a"),
				compacted("so far", illustrated, message("assistant", "ok"), message("user", "older"), message("user", "so far")),
			),
			Context: []string{"user: see", "media 3x2", "assistant: ok", "user: older", "summary: so far"},
			History: []string{"user: see", "media 3x2", "assistant: ok", "call ls", "result ls: a", "user: older", "summary: so far"},
		},
		{
			Name:    "a compaction without a history keeps the standing context",
			In:      rt.Lines(item(message("developer", "Be exact")), asks("go"), answers("ok"), envelope("compacted", `{"message":"so far"}`)),
			Context: []string{"injected (Be exact)", "user: go", "summary: so far"},
		},
	})
}

func TestAnotherAgentsMessageCountsItsCiphertext(t *testing.T) {
	content := rt.Array(rt.TextBlock("done"), `{"type":"encrypted_content","encrypted_content":"12345"}`)
	got := rt.Read(t, item(`{"type":"agent_message","content":`+content+`}`))
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"injected (agent message)"})
	rt.Equal(t, "sealed bytes", got.Items[0].Sealed, 5)
}

func TestAReportCanSayThatItIncludesOldReasoning(t *testing.T) {
	for _, includes := range []bool{false, true} {
		info := fmt.Sprintf(`"info":{"last_token_usage":{"input_tokens":70},"last_usage_includes_reasoning":%t}`, includes)
		got := rt.Read(t, rt.Lines(asks("go"), answers("ok"), event("token_count", info)))
		rt.Equal(t, "omits it", got.Requests[0].Usage.OmitsOldReasoning, !includes)
	}
}

func TestTheProviderIsTheLastOneInUse(t *testing.T) {
	got := rt.Read(t, rt.Lines(
		envelope("session_meta", `{"model_provider":"local"}`), asks("go"),
		event("thread_settings_applied", `"thread_settings":{"model_provider_id":"openai"}`),
	))
	rt.Equal(t, "provider", got.Provider, "openai")
}

package codex_test

import (
	"slices"
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

var responsesItems = []string{
	`{"role":"user","content":"café"}`,
	`{"type":"function_call","call_id":"1","name":"read","arguments":"{\"path\":\"a\"}"}`,
	`{"type":"function_call_output","call_id":"1","output":"A"}`,
	`{"type":"message","role":"assistant","content":[{"type":"output_text","text":"ok"}]}`,
}

func TestResponsesItems(t *testing.T) {
	all, newestFirst := []string{"user: café", "call a", "result a: A", "assistant: ok"}, slices.Clone(responsesItems)
	slices.Reverse(newestFirst)
	long := strings.Repeat("x", 100_000)
	rt.Check(t, []rt.Rule{
		{Name: "a bare array", In: rt.Chat(responsesItems...), Context: all, Prompts: []int{0, 0}},
		{Name: "a list that runs newest first", In: `{"object":"list","data":` + rt.Chat(newestFirst...) + `}`, Context: all},
		{
			Name:    "input as one text",
			In:      `{"model":"gpt-5","instructions":"Be brief.","input":"go"}`,
			Context: []string{"system (system prompt)", "user: go"},
		},
		{
			Name:    "a developer's message is the user's own setup",
			In:      `{"input":` + rt.Chat(rt.ChatText("developer", "x"), rt.ChatText("user", "go")) + `}`,
			Context: []string{"system (developer prompt)", "user: go"},
		},
		{
			Name:    "no output is cut as Codex would",
			In:      rt.Chat(responsesItems[1], strings.Replace(responsesItems[2], `"A"`, rt.Quote(long), 1)),
			Context: []string{"call a", "result a: " + long},
		},
		{Name: "an unanswered call stays so", In: rt.Chat(responsesItems[1], responsesItems[0]), Context: []string{"call a", "user: café"}},
		{
			Name: "a response gives its usage",
			In: `{"object":"response","output":[{"type":"reasoning","summary":[{"text":"hm"}]},` +
				`{"type":"mcp_call","id":"m","name":"find","arguments":"{\"query\":\"q\"}","output":"Q"}],` +
				`"usage":{"input_tokens":70}}`,
			Context: []string{"thinking: hm", "call q", "result q: Q"}, Prompts: []int{70},
		},
	})
	continued := rt.Read(t, `{"model":"gpt-5","previous_response_id":"r","input":"go"}`)
	rt.Equal(t, "a continued request says what it lacks", strings.Contains(continued.Lacks, "only part"), true)
}

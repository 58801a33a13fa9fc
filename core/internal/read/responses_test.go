package read_test

import (
	"slices"
	"strings"
	"testing"
)

var responsesItems = list(
	`{"role":"user","content":"café"}`, `{"type":"function_call","call_id":"1","name":"read","arguments":"{\"path\":\"a\"}"}`,
	`{"type":"function_call_output","call_id":"1","output":"A"}`, `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"ok"}]}`,
)

func TestResponsesItems(t *testing.T) {
	all, newestFirst := list("user: café", "call a", "result a: A", "assistant: ok"), slices.Clone(responsesItems)
	slices.Reverse(newestFirst)
	long := strings.Repeat("x", 100_000)
	checkRules(t, []rule{
		{name: "a bare array", in: chat(responsesItems...), context: all, prompts: []int{0, 0}},
		{name: "a list that runs newest first", in: `{"object":"list","data":` + chat(newestFirst...) + `}`, context: all},
		{name: "input as one text", in: `{"model":"gpt-5","instructions":"Be brief.","input":"go"}`, context: list("system (system prompt)", "user: go")},
		{name: "a developer's message is the user's own setup", in: `{"input":` + chat(chatText("developer", "x"), chatText("user", "go")) + `}`, context: list("system (developer prompt)", "user: go")},
		{name: "no output is cut as Codex would", in: chat(responsesItems[1], strings.Replace(responsesItems[2], `"A"`, quote(long), 1)), context: list("call a", "result a: "+long)},
		{name: "an unanswered call stays so", in: chat(responsesItems[1], responsesItems[0]), context: list("call a", "user: café")},
		{
			name:    "a response gives its usage",
			in:      `{"object":"response","output":[{"type":"reasoning","summary":[{"text":"hm"}]},{"type":"mcp_call","id":"m","name":"find","arguments":"{\"query\":\"q\"}","output":"Q"}],"usage":{"input_tokens":70}}`,
			context: list("thinking: hm", "call q", "result q: Q"), prompts: []int{70},
		},
	})
	equal(t, "a continued request says what it lacks", strings.Contains(mustRead(t, `{"model":"gpt-5","previous_response_id":"r","input":"go"}`).Lacks, "only part"), true)
}

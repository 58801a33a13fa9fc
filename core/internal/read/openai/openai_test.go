package openai_test

import (
	"testing"

	rt "carryover/core/internal/read/readtest"
)

func TestOpenAIMessages(t *testing.T) {
	rt.Check(t, []rt.Rule{
		{
			Name: "parallel calls pair by id",
			In: rt.Chat(
				rt.ChatText("developer", "Be brief."),
				rt.ChatText("user", "go"),
				rt.ChatCalls(rt.ChatRead("1", "a"), rt.ChatRead("2", "b")),
				rt.ChatResult("2", "B"),
				rt.ChatResult("1", "A"),
			),
			Context: []string{"system (developer prompt)", "user: go", "call a", "call b", "result b: B", "result a: A"}, Prompts: []int{0},
		},
		{
			Name:    "a repeated id answers the newest reply",
			In:      rt.Chat(rt.ChatCalls(rt.ChatRead("1", "a")), rt.ChatCalls(rt.ChatRead("1", "b")), rt.ChatResult("1", "B")),
			Context: []string{"call a", "call b", "result b: B"},
		},
		{
			Name:    "the older function form has no ids",
			In:      rt.Chat(`{"role":"assistant","function_call":{"name":"read","arguments":{"path":"a"}}}`, rt.ChatText("function", "A")),
			Context: []string{"call a", "result a: A"},
		},
		{
			Name: "content may be parts",
			In: rt.Chat(`{"role":"user","content":` + rt.Array(
				rt.TextBlock("one"),
				`{"type":"image_url","image_url":{"url":`+rt.PictureURL(30, 20)+`}}`,
				rt.TextBlock("two"),
			) + `}`),
			Context: []string{"user: one\ntwo", "media 30x20"},
		},
		{
			Name: "reasoning and refusals are read as fields or as parts",
			In: rt.Chat(`{"role":"assistant","content":null,"reasoning_content":"hm","refusal":"no"}`,
				`{"role":"assistant","content":[{"type":"thinking","thinking":"well"},{"type":"refusal","refusal":"never"}]}`),
			Context: []string{"thinking: hm", "assistant: no", "thinking: well", "assistant: never"},
		},
		{
			Name: "a tool's data counts as its JSON",
			In: rt.Chat(
				rt.ChatCalls(rt.ChatRead("1", "a"), rt.ChatRead("2", "b"), rt.ChatRead("3", "c")),
				`{"role":"tool","tool_call_id":"1","content":[{"id": 1}]}`,
				`{"role":"tool","tool_call_id":"2","content":42}`,
				`{"role":"tool","tool_call_id":"3","content":{"type":"table","text":"t"}}`,
			),
			Context: []string{"call a", "call b", "call c", `result a: [{"id":1}]`, "result b: 42", `result c: {"type":"table","text":"t"}`},
		},
		{
			Name: "a framework's roles, bare calls and numbers for ids",
			In: rt.Chat(
				rt.ChatText("human", "go"),
				`{"role":"ai","thinking":"hm","tool_calls":[{"id":1,"name":"read","args":{"path":"a"}},`+
					`{"id":2,"name":"read","arguments":{"path":"b"}}]}`,
				`{"role":"tool","tool_call_id":2,"content":"B"}`,
				`{"role":"tool","tool_call_id":1,"content":"A"}`,
				rt.ChatText("model", "ok"),
			),
			Context: []string{"user: go", "thinking: hm", "call a", "call b", "result b: B", "result a: A", "assistant: ok"},
		},
		{
			Name:    "the older definitions of functions count",
			In:      `{"functions":[{"name":"read"}],"messages":` + rt.Chat(rt.ChatText("user", "go")) + `}`,
			Context: []string{"system (tool definitions)", "user: go"},
		},
		{
			Name:    "messages may have a line each, and no array",
			In:      rt.Lines("$ cat log", rt.ChatText("user", "go"), "", rt.ChatText("assistant", "ok"), rt.ChatText("exit", "bye")),
			Context: []string{"user: go", "assistant: ok"}, Warnings: []string{`line 5: skipped an unknown role "exit"`},
		},
		{
			Name: "what no person typed is no prompt",
			In: rt.Chat(
				rt.ChatText("user", "This session is being continued from a previous conversation."),
				rt.ChatText("user", "<system-reminder>Be brief.</system-reminder>"),
				rt.ChatText("user", "go"),
			),
			Context: []string{"summary: This session is being continued from a previous conversation.", "injected (system reminder)", "user: go"},
		},
		{
			Name: "another API's name for a part does not cost the calls",
			In: rt.Chat(
				`{"role":"user","content":[{"type":"input_text","text":"go"}]}`,
				rt.ChatCalls(rt.ChatRead("1", "a")),
				rt.ChatResult("1", "A"),
			),
			Context: []string{"user: go", "call a", "result a: A"},
		},
		{
			Name:    "usage is read where a log adds it",
			In:      rt.Chat(rt.With(rt.ChatText("assistant", "ok"), `"usage":{"prompt_tokens":70}`)),
			Prompts: []int{70},
		},
		{
			Name:     "a result without a call is reported",
			In:       rt.Chat(rt.ChatText("user", "go"), rt.ChatResult("1", "A")),
			Warnings: []string{"line 3: a tool result has no call"},
		},
		{
			Name:     "an unknown role is reported",
			In:       rt.Chat(rt.ChatText("user", "go"), rt.ChatText("exit", "bye")),
			Context:  []string{"user: go"},
			Warnings: []string{`line 3: skipped an unknown role "exit"`},
		},
		{
			Name:     "an unknown part of a reply is reported",
			In:       rt.Chat(`{"role":"assistant","content":[{"type":"text","text":"ok"},{"type":"tool-call","toolName":"read"}]}`),
			Warnings: []string{`line 2: skipped an unknown content block "tool-call"`},
		},
		{
			Name:     "text under another key is reported",
			In:       rt.Chat(`{"role":"user","Content":"go"}`),
			Warnings: []string{`line 2: a message has no "content"`},
		},
	})
}

func TestOpenAIRequestBody(t *testing.T) {
	messages := rt.Chat(rt.ChatText("user", "go"))
	got := rt.Read(t, `{"model":"gpt-4o","max_completion_tokens":900,"tools":[{"type":"function"}],"messages":`+messages+`}`)
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"system (tool definitions)", "user: go"})
	rt.Equal(t, "model", got.Model, "gpt-4o")
	rt.Equal(t, "output limit", got.MaxOutput, 900)
}

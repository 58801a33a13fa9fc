package read_test

import (
	"fmt"
	"strings"
	"testing"
)

// chat puts each message on a line of its own, the first on line 2.
func chat(messages ...string) string { return "[\n" + strings.Join(messages, ",\n") + "\n]" }

func chatText(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"content":%s}`, role, quote(text))
}

func chatCalls(calls ...string) string {
	return `{"role":"assistant","content":null,"tool_calls":` + array(calls...) + `}`
}

func chatRead(id, file string) string {
	return fmt.Sprintf(`{"id":%q,"type":"function","function":{"name":"read_file","arguments":%s}}`, id, quote(`{"path":`+quote(file)+`}`))
}

func chatResult(id, text string) string {
	return with(chatText("tool", text), `"tool_call_id":`+quote(id))
}

func TestOpenAIMessages(t *testing.T) {
	checkRules(t, []rule{
		{
			name:    "parallel calls pair by id",
			in:      chat(chatText("developer", "Be brief."), chatText("user", "go"), chatCalls(chatRead("1", "a"), chatRead("2", "b")), chatResult("2", "B"), chatResult("1", "A")),
			context: list("system (developer prompt)", "user: go", "call a", "call b", "result b: B", "result a: A"), prompts: []int{0},
		},
		{
			name:    "a repeated id answers the newest reply",
			in:      chat(chatCalls(chatRead("1", "a")), chatCalls(chatRead("1", "b")), chatResult("1", "B")),
			context: list("call a", "call b", "result b: B"),
		},
		{
			name:    "the older function form has no ids",
			in:      chat(`{"role":"assistant","function_call":{"name":"read","arguments":{"path":"a"}}}`, chatText("function", "A")),
			context: list("call a", "result a: A"),
		},
		{
			name:    "content may be parts",
			in:      chat(`{"role":"user","content":` + array(textBlock("one"), `{"type":"image_url","image_url":{"url":`+pictureURL(30, 20)+`}}`, textBlock("two")) + `}`),
			context: list("user: one\ntwo", "media 30x20"),
		},
		{
			name: "reasoning and refusals are read as fields or as parts",
			in: chat(`{"role":"assistant","content":null,"reasoning_content":"hm","refusal":"no"}`,
				`{"role":"assistant","content":[{"type":"thinking","thinking":"well"},{"type":"refusal","refusal":"never"}]}`),
			context: list("thinking: hm", "assistant: no", "thinking: well", "assistant: never"),
		},
		{
			name: "a tool's data counts as its JSON",
			in: chat(chatCalls(chatRead("1", "a"), chatRead("2", "b"), chatRead("3", "c")), `{"role":"tool","tool_call_id":"1","content":[{"id": 1}]}`,
				`{"role":"tool","tool_call_id":"2","content":42}`, `{"role":"tool","tool_call_id":"3","content":{"type":"table","text":"t"}}`),
			context: list("call a", "call b", "call c", `result a: [{"id":1}]`, "result b: 42", `result c: {"type":"table","text":"t"}`),
		},
		{
			name: "a framework's roles, bare calls and numbers for ids",
			in: chat(chatText("human", "go"), `{"role":"ai","thinking":"hm","tool_calls":[{"id":1,"name":"read","args":{"path":"a"}},{"id":2,"name":"read","arguments":{"path":"b"}}]}`,
				`{"role":"tool","tool_call_id":2,"content":"B"}`, `{"role":"tool","tool_call_id":1,"content":"A"}`, chatText("model", "ok")),
			context: list("user: go", "thinking: hm", "call a", "call b", "result b: B", "result a: A", "assistant: ok"),
		},
		{
			name:    "the older definitions of functions count",
			in:      `{"functions":[{"name":"read"}],"messages":` + chat(chatText("user", "go")) + `}`,
			context: list("system (tool definitions)", "user: go"),
		},
		{
			name:    "messages may have a line each, and no array",
			in:      lines("$ cat log", chatText("user", "go"), "", chatText("assistant", "ok"), chatText("exit", "bye")),
			context: list("user: go", "assistant: ok"), warnings: list(`line 5: skipped an unknown role "exit"`),
		},
		{
			name:    "what no person typed is no prompt",
			in:      chat(chatText("user", "This session is being continued from a previous conversation."), chatText("user", "<system-reminder>Be brief.</system-reminder>"), chatText("user", "go")),
			context: list("summary: This session is being continued from a previous conversation.", "injected (system reminder)", "user: go"),
		},
		{
			name:    "another API's name for a part does not cost the calls",
			in:      chat(`{"role":"user","content":[{"type":"input_text","text":"go"}]}`, chatCalls(chatRead("1", "a")), chatResult("1", "A")),
			context: list("user: go", "call a", "result a: A"),
		},
		{name: "usage is read where a log adds it", in: chat(with(chatText("assistant", "ok"), `"usage":{"prompt_tokens":70}`)), prompts: []int{70}},
		{name: "a result without a call is reported", in: chat(chatText("user", "go"), chatResult("1", "A")), warnings: list("line 3: a tool result has no call")},
		{name: "an unknown role is reported", in: chat(chatText("user", "go"), chatText("exit", "bye")), context: list("user: go"), warnings: list(`line 3: skipped an unknown role "exit"`)},
		{
			name:     "an unknown part of a reply is reported",
			in:       chat(`{"role":"assistant","content":[{"type":"text","text":"ok"},{"type":"tool-call","toolName":"read"}]}`),
			warnings: list(`line 2: skipped an unknown content part "tool-call"`),
		},
		{name: "text under another key is reported", in: chat(`{"role":"user","Content":"go"}`), warnings: list(`line 2: a message has no "content"`)},
	})
}

func TestOpenAIRequestBody(t *testing.T) {
	got := mustRead(t, `{"model":"gpt-4o","max_completion_tokens":900,"tools":[{"type":"function"}],"messages":`+chat(chatText("user", "go"))+`}`)
	same(t, "context", describe(got.Context(got.End())), list("system (tool definitions)", "user: go"))
	equal(t, "model", got.Model, "gpt-4o")
	equal(t, "output limit", got.MaxOutput, 900)
}

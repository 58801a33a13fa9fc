package read_test

import "testing"

func blocks(role string, content ...string) string {
	return `{"role":` + quote(role) + `,"content":` + array(content...) + `}`
}

func toolResult(id, text string) string {
	return `{"type":"tool_result","tool_use_id":` + quote(id) + `,"content":` + quote(text) + `}`
}

var anthropicConversation = chat(chatText("user", "café"), blocks("assistant", readBlock("a")), blocks("user", toolResult("a", "A")), chatText("assistant", "ok"))

func TestAnthropicMessages(t *testing.T) {
	checkRules(t, []rule{
		{
			name: "text beside a result is a prompt, and a reminder is not",
			in: chat(blocks("assistant", `{"type":"thinking","thinking":"hm","signature":"s"}`, readBlock("a")),
				blocks("user", toolResult("a", "A"), textBlock("<system-reminder>x</system-reminder>"), textBlock("stop"))),
			context: list("thinking: hm", "call a", "result a: A", "injected (system reminder)", "user: stop"),
		},
		{
			name:    "the API's compaction hides what came before, but for the system prompt",
			in:      `{"system":"Be brief.","messages":` + chat(chatText("user", "go"), blocks("assistant", `{"type":"compaction","content":"so far"}`, textBlock("ok"))) + `}`,
			context: list("system (system prompt)", "summary: so far", "assistant: ok"),
		},
		{
			name:    "Claude Code's summary is no prompt",
			in:      `{"system":[],"messages":` + chat(chatText("user", "This session is being continued from a previous conversation.")) + `}`,
			context: list("summary: This session is being continued from a previous conversation."),
		},
		{name: "usage is read where a log adds it", in: chat(with(blocks("assistant", readBlock("a")), `"usage":{"input_tokens":3,"cache_read_input_tokens":70}`)), prompts: []int{73}},
	})
}

func TestAnthropicRequestBody(t *testing.T) {
	got := mustRead(t, lines(`{"model":"claude-opus-4-6","max_tokens":900,"tools":[{"name":"Read"}],`, `"system":`+array(textBlock("one"), "\n"+textBlock("two")), `,"messages":`+chat(chatText("user", "go"))+`}`))
	equal(t, "format", got.Format, "anthropic")
	same(t, "context", describe(got.Context(got.End())), list("system (tool definitions)", "system (system prompt)", "system (system prompt)", "user: go"))
	same(t, "lines", []int{got.Items[1].Line, got.Items[2].Line, got.Items[3].Line}, []int{2, 3, 5})
	equal(t, "model", got.Model, "claude-opus-4-6")
	equal(t, "output limit", got.MaxOutput, 900)
}

func TestEveryFormOfAnthropicResultKeepsItsText(t *testing.T) {
	returned := func(content, want string) rule {
		return rule{
			name: content, context: list("call a", "result a: "+want),
			in: chat(blocks("assistant", readBlock("a")), blocks("user", `{"type":"tool_result","tool_use_id":"a","content":`+content+`}`)),
		}
	}
	hosted := func(content, want string) rule {
		return rule{
			name: content, context: list("call", "result : "+want),
			in: chat(blocks("assistant", `{"type":"server_tool_use","id":"s","name":"hosted","input":{}}`, `{"type":"hosted_tool_result","tool_use_id":"s","content":`+content+`}`)),
		}
	}
	checkRules(t, []rule{
		returned(`{"rows": [1, 2]}`, `{"rows":[1,2]}`),
		returned(array(textBlock("Found"), `{"type":"search_result","content":`+array(textBlock("A"))+`}`), "Found\nA"),
		hosted(`{"type":"web_fetch_result","url":"u","content":{"type":"document","source":{"type":"text","data":"page"}}}`, "page"),
		hosted(`{"type":"bash_code_execution_result","stdout":"out","stderr":"err","content":[]}`, "out\nerr"),
		hosted(`{"type":"text_editor_code_execution_view_result","content":"file"}`, "file"),
		hosted(`{"type":"web_search_tool_result_error","error_code":"unavailable"}`, "unavailable"),
		{
			name:    "a proxy's empty list of calls",
			in:      chat(with(blocks("assistant", readBlock("a")), `"tool_calls":[]`), blocks("user", `{"type":"tool_result","tool_use_id":"a","content":"A"}`)),
			context: list("call a", "result a: A"),
		},
		{
			name:    "a document of text blocks is no picture",
			in:      chat(blocks("user", `{"type":"document","source":{"type":"content","content":`+array(textBlock("A"))+`}}`, textBlock("go"))),
			context: list("user: go", "injected (document)"),
		},
	})
}

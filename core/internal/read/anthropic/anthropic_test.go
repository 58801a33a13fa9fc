package anthropic_test

import (
	"testing"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/summary"
)

func TestAnthropicMessages(t *testing.T) {
	rt.Check(t, []rt.Rule{
		{
			Name: "text beside a result is a prompt, and a reminder is not",
			In: rt.Chat(rt.Blocks("assistant", `{"type":"thinking","thinking":"hm","signature":"s"}`, rt.ReadBlock("a")),
				rt.Blocks("user", rt.ResultBlock("a", `"A"`), rt.TextBlock("<system-reminder>x</system-reminder>"), rt.TextBlock("stop"))),
			Context: []string{"thinking: hm", "call a", "result a: A", "injected (system reminder)", "user: stop"},
		},
		{
			Name: "the API's compaction hides what came before, but for the system prompt",
			In: `{"system":"Be brief.","messages":` + rt.Chat(
				rt.ChatText("user", "go"),
				rt.Blocks("assistant", `{"type":"compaction","content":"so far"}`, rt.TextBlock("ok")),
			) + `}`,
			Context: []string{"system (system prompt)", "summary: so far", "assistant: ok"},
		},
		{
			Name: "Claude Code's summary is no prompt",
			In: `{"system":[],"messages":` +
				rt.Chat(rt.ChatText("user", "This session is being continued from a previous conversation.")) + `}`,
			Context: []string{"summary: This session is being continued from a previous conversation."},
		},
		{
			Name:    "usage is read where a log adds it",
			In:      rt.Chat(rt.With(rt.Blocks("assistant", rt.ReadBlock("a")), `"usage":{"input_tokens":3,"cache_read_input_tokens":70}`)),
			Prompts: []int{73},
		},
	})
}

func TestAnthropicRequestBody(t *testing.T) {
	got := rt.Read(t, rt.Lines(
		`{"model":"claude-opus-4-6","max_tokens":900,"tools":[{"name":"Read"}],`,
		`"system":`+rt.Array(rt.TextBlock("one"), "\n"+rt.TextBlock("two")),
		`,"messages":`+rt.Chat(rt.ChatText("user", "go"))+`}`,
	))
	rt.Equal(t, "format", got.Format, "anthropic")
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{
		"system (tool definitions)",
		"system (system prompt)",
		"system (system prompt)",
		"user: go",
	})
	rt.Same(t, "lines", []int{got.Items[1].Line, got.Items[2].Line, got.Items[3].Line}, []int{2, 3, 5})
	rt.Equal(t, "model", got.Model, "claude-opus-4-6")
	rt.Equal(t, "output limit", got.MaxOutput, 900)
}

func TestEveryFormOfAnthropicResultKeepsItsText(t *testing.T) {
	returned := func(content, want string) rt.Rule {
		return rt.Rule{
			Name: content, Context: []string{"call a", "result a: " + want},
			In: rt.Chat(
				rt.Blocks("assistant", rt.ReadBlock("a")),
				rt.Blocks("user", `{"type":"tool_result","tool_use_id":"a","content":`+content+`}`),
			),
		}
	}
	hosted := func(content, want string) rt.Rule {
		return rt.Rule{
			Name: content, Context: []string{"call", "result : " + want},
			In: rt.Chat(rt.Blocks(
				"assistant",
				`{"type":"server_tool_use","id":"s","name":"hosted","input":{}}`,
				`{"type":"hosted_tool_result","tool_use_id":"s","content":`+content+`}`,
			)),
		}
	}
	rt.Check(t, []rt.Rule{
		returned(`{"rows": [1, 2]}`, `{"rows":[1,2]}`),
		returned(rt.Array(rt.TextBlock("Found"), `{"type":"search_result","content":`+rt.Array(rt.TextBlock("A"))+`}`), "Found\nA"),
		hosted(`{"type":"web_fetch_result","url":"u","content":{"type":"document","source":{"type":"text","data":"page"}}}`, "page"),
		hosted(`{"type":"bash_code_execution_result","stdout":"out","stderr":"err","content":[]}`, "out\nerr"),
		hosted(`{"type":"text_editor_code_execution_view_result","content":"file"}`, "file"),
		hosted(`{"type":"web_search_tool_result_error","error_code":"unavailable"}`, "unavailable"),
		{
			Name: "a proxy's empty list of calls",
			In: rt.Chat(
				rt.With(rt.Blocks("assistant", rt.ReadBlock("a")), `"tool_calls":[]`),
				rt.Blocks("user", `{"type":"tool_result","tool_use_id":"a","content":"A"}`),
			),
			Context: []string{"call a", "result a: A"},
		},
		{
			Name: "a document of text blocks is no picture",
			In: rt.Chat(rt.Blocks(
				"user",
				`{"type":"document","source":{"type":"content","content":`+rt.Array(rt.TextBlock("A"))+`}}`,
				rt.TextBlock("go"),
			)),
			Context: []string{"user: go", "injected (document)"},
		},
	})
}

func TestASummaryAndAPromptInOneMessageStayApart(t *testing.T) {
	const opening = summary.ClaudeCodeOpening + ". So far."
	got := rt.Read(t, `{"system":"","messages":[`+rt.Blocks("user", rt.TextBlock("one"), rt.TextBlock(opening), rt.TextBlock("two"))+`]}`)
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"user: one", "summary: " + opening, "user: two"})
}

func TestAnEmptyBlockOfAReplyIsKept(t *testing.T) {
	got := rt.Read(t, `{"system":"","messages":[`+rt.Blocks("assistant", rt.TextBlock(""), `{"type":"fallback"}`)+`]}`)
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"assistant:"})
	rt.Same(t, "warnings", got.Warnings, nil)
}

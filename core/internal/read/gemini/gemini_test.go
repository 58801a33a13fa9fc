package gemini_test

import (
	"fmt"
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

const (
	geminiHeader   = `{"sessionId":"s","projectHash":"p"}`
	geminiResponse = `{"functionResponse":{"id":"1","name":"read_file","response":{"output":"A"}}}`
	geminiCall     = `"toolCalls":[{"id":"1","name":"read_file","args":{"file_path":"a"},"result":[` + geminiResponse + `]}]`
)

func geminiSays(id, kind, text string) string {
	return fmt.Sprintf(`{"id":%q,"type":%q,"content":%s}`, id, kind, rt.Quote(text))
}

func TestGemini(t *testing.T) {
	asked, reply, ok := geminiSays("u", "user", "go"), geminiSays("g", "gemini", ""), geminiSays("z", "gemini", "ok")
	called, snapshot := rt.With(reply, geminiCall+`,"tokens":{"input":70}`), geminiSays("s", "user", "<state_snapshot>so far</state_snapshot>")
	all, compacted := []string{"user: go", "call a", "result a: A"}, []string{
		"summary: <state_snapshot>so far</state_snapshot>",
		"assistant: ok",
	}
	rt.Check(t, []rt.Rule{
		{
			Name:    "a JSON session",
			In:      rt.With(geminiHeader, `"messages":`+rt.Chat(asked, geminiSays("i", "info", "update"), called)),
			Context: all,
			Prompts: []int{70},
		},
		{
			Name:    "a notice within a reply starts no request",
			In:      rt.Lines(geminiHeader, asked, rt.With(ok, `"tokens":{"input":70}`), geminiSays("i", "info", "new"), rt.With(reply, geminiCall)),
			Context: []string{"user: go", "assistant: ok", "call a", "result a: A"},
			Prompts: []int{70},
		},
		{
			Name:    "a message written again replaces itself",
			In:      rt.Lines(geminiHeader, asked, reply, `{"$set":{"lastUpdated":"x"}}`, called),
			Context: all,
			Prompts: []int{70},
		},
		{
			Name:    "a result stored twice counts once",
			In:      rt.Lines(geminiHeader, asked, called, `{"id":"r","type":"user","content":[`+geminiResponse+`]}`),
			Context: all,
		},
		{
			Name:     "a rewind",
			In:       rt.Lines(geminiHeader, asked, called, ok, `{"$rewindTo":"g"}`),
			Context:  []string{"user: go"},
			Warnings: []string{"line 5: left out 2 messages"},
		},
		{
			Name:    "a patch",
			In:      rt.Lines(geminiHeader, asked, ok, `{"$patch":{"id":"u","content":"stop","removeIds":["z"]}}`),
			Context: []string{"user: stop"}, Warnings: []string{"line 4: left out 1 message that this record removes, the first at line 3"},
		},
		{
			Name:    "a compaction that replaces the list",
			In:      rt.Lines(geminiHeader, asked, called, ok, `{"$set":{"messages":`+rt.Array(snapshot, ok)+`}}`),
			Context: compacted,
			Prompts: []int{70, 0},
		},
		{
			Name:    "a compaction that patches it",
			In:      rt.Lines(geminiHeader, asked, called, ok, snapshot, `{"$patch":{"removeIds":["u","g"],"orderIds":["s","z"]}}`),
			Context: compacted,
		},
		{
			Name: "a saved checkpoint",
			In: `{"history":` + rt.Chat(
				`{"role":"user","parts":[{"text":"go"}]}`,
				`{"role":"model","parts":[{"functionCall":{"name":"read_file","args":{"file_path":"a"}}}]}`,
				`{"role":"user","parts":[`+geminiResponse+`]}`,
			) + `}`,
			Context: all,
		},
	})
	shrunk := rt.Read(t, rt.Lines(geminiHeader, called, rt.With(ok, `"tokens":{"input":20}`)))
	rt.Equal(t, "says that a compaction is missing", strings.Contains(shrunk.Lacks, "compaction"), true)
}

func TestTheSessionsContextIsNoPrompt(t *testing.T) {
	got := rt.Read(t, rt.Lines(geminiHeader, geminiSays("c", "user", "<session_context>x"), geminiSays("u", "user", "go")))
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"injected (session context)", "user: go"})
}

func TestWhatGeminiWritesAgainCountsAsItIsSent(t *testing.T) {
	const snapshot, thanks = "<state_snapshot>so far</state_snapshot>", "Got it. Thanks for the additional context!"
	const repeated = "injected (repeated tool result)"
	setup, first, second := geminiSays("c", "user", "<session_context>x"), geminiSays("u", "user", "go"), geminiSays("v", "user", "on")
	ok, called := geminiSays("z", "gemini", "ok"), rt.With(geminiSays("g", "gemini", "hm"), geminiCall)
	brings := func(id string) string { return `{"id":"` + id + `","type":"user","content":[` + geminiResponse + `]}` }
	set := func(messages ...string) string { return `{"$set":{"messages":[` + strings.Join(messages, ",") + `]}}` }
	rewritten := []string{
		geminiSays("s", "user", snapshot), geminiSays("t", "gemini", thanks), geminiSays("v2", "user", "on"),
		`{"id":"g2","type":"gemini","content":[{"text":"hm"},{"functionCall":{"id":"1","name":"read_file"}}]}`,
	}
	before := rt.Lines(geminiHeader, setup, first, ok, second, called)
	after := []string{
		"injected (session context)", "summary: " + snapshot, "assistant: " + thanks, "user: on", "assistant: hm", "call a", "result a: A",
	}
	rt.Check(t, []rt.Rule{
		{
			Name: "a compaction's kept messages have new ids", In: before + rt.Lines(set(setup, strings.Join(rewritten, ",")), brings("r")),
			Context: after, Prompts: []int{0, 0},
		},
		{
			Name:    "also where it patches the list",
			In:      before + rt.Lines(rewritten...) + rt.Lines(`{"$patch":{"removeIds":["u","z","v","g"]}}`, brings("r")),
			Context: after, Prompts: []int{0, 0},
		},
		{
			Name:     "each resume adds a copy of a result",
			In:       rt.Lines(geminiHeader, called, brings("r"), ok, set(called, brings("x"), brings("x"), brings("r"), ok)),
			History:  []string{"assistant: hm", "call a", "result a: A", "assistant: ok", repeated, repeated},
			Warnings: []string{"line 5: Gemini CLI repeated a tool result"},
		},
		{
			Name: "but its first is the one stored with the call", In: rt.Lines(geminiHeader, called, ok, set(called, brings("x"), ok)),
			History: []string{"assistant: hm", "call a", "result a: A", "assistant: ok"},
		},
		{
			Name: "a list that drops a prompt", In: rt.Lines(geminiHeader, first, ok, second, set(first, ok)),
			Context: []string{"user: go", "assistant: ok"}, Warnings: []string{"line 5: left out 1 message"},
		},
	})
}

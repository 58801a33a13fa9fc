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
			Context: []string{"user: stop"},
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

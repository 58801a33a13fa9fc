package read_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	geminiHeader   = `{"sessionId":"s","projectHash":"p"}`
	geminiResponse = `{"functionResponse":{"id":"1","name":"read_file","response":{"output":"A"}}}`
	geminiCall     = `"toolCalls":[{"id":"1","name":"read_file","args":{"file_path":"a"},"result":[` + geminiResponse + `]}]`
)

func geminiSays(id, kind, text string) string {
	return fmt.Sprintf(`{"id":%q,"type":%q,"content":%s}`, id, kind, quote(text))
}

func TestGemini(t *testing.T) {
	asked, reply, ok := geminiSays("u", "user", "go"), geminiSays("g", "gemini", ""), geminiSays("z", "gemini", "ok")
	called, snapshot := with(reply, geminiCall+`,"tokens":{"input":70}`), geminiSays("s", "user", "<state_snapshot>so far</state_snapshot>")
	all, compacted := list("user: go", "call a", "result a: A"), list("summary: <state_snapshot>so far</state_snapshot>", "assistant: ok")
	checkRules(t, []rule{
		{name: "a JSON session", in: with(geminiHeader, `"messages":`+chat(asked, geminiSays("i", "info", "update"), called)), context: all, prompts: []int{70}},
		{name: "a message written again replaces itself", in: lines(geminiHeader, asked, reply, `{"$set":{"lastUpdated":"x"}}`, called), context: all, prompts: []int{70}},
		{name: "a result stored twice counts once", in: lines(geminiHeader, asked, called, `{"id":"r","type":"user","content":[`+geminiResponse+`]}`), context: all},
		{name: "a rewind", in: lines(geminiHeader, asked, called, ok, `{"$rewindTo":"g"}`), context: list("user: go"), warnings: list("line 5: left out 2 messages")},
		{name: "a patch", in: lines(geminiHeader, asked, ok, `{"$patch":{"id":"u","content":"stop","removeIds":["z"]}}`), context: list("user: stop")},
		{name: "a compaction that replaces the list", in: lines(geminiHeader, asked, called, ok, `{"$set":{"messages":`+array(snapshot, ok)+`}}`), context: compacted, prompts: []int{70, 0}},
		{name: "a compaction that patches it", in: lines(geminiHeader, asked, called, ok, snapshot, `{"$patch":{"removeIds":["u","g"],"orderIds":["s","z"]}}`), context: compacted},
		{
			name: "a saved checkpoint",
			in: `{"history":` + chat(`{"role":"user","parts":[{"text":"go"}]}`, `{"role":"model","parts":[{"functionCall":{"name":"read_file","args":{"file_path":"a"}}}]}`,
				`{"role":"user","parts":[`+geminiResponse+`]}`) + `}`,
			context: all,
		},
	})
	shrunk := mustRead(t, lines(geminiHeader, called, with(ok, `"tokens":{"input":20}`)))
	equal(t, "says that a compaction is missing", strings.Contains(shrunk.Lacks, "compaction"), true)
}

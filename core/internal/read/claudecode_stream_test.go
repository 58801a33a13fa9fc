package read_test

import (
	"fmt"
	"strings"
	"testing"
)

const streamInit = `{"type":"system","subtype":"init","session_id":"s","model":"claude-opus-4-6"}`

func streamed(uuid, role, message string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parent_tool_use_id":null,"session_id":"s","message":%s}`, role, uuid, message)
}

func streamReply(uuid, id string, prompt int, block string) string {
	return streamed(uuid, "assistant", with(blocks("assistant", block), fmt.Sprintf(`"id":%q,"usage":{"input_tokens":%d,"output_tokens":1}`, id, prompt)))
}

func streamResult(id, text string) string {
	return streamed("r"+id, "user", blocks("user", toolResult(id, text)))
}

func TestClaudeCodeStream(t *testing.T) {
	a, b := streamReply("1", "m", 70, readBlock("a")), streamReply("2", "m", 70, readBlock("b"))
	checkRules(t, []rule{
		{name: "interleaved calls are one reply", in: lines(streamInit, a, streamResult("a", "A"), b, streamResult("b", "B")), context: list("call a", "call b", "result a: A", "result b: B"), prompts: []int{70}},
		{name: "a reused id with a new size is a new reply", in: lines(a, streamResult("a", "A"), streamReply("2", "m", 90, textBlock("ok"))), prompts: []int{70, 90}},
		{name: "a subagent's rows and echoes are left out", in: lines(a, a, strings.Replace(b, "null", `"t"`, 1)), context: list("call a")},
		{
			name: "a compaction keeps its tail",
			in: lines(streamReply("0", "l", 50, textBlock("old")), a, streamResult("a", "A"),
				`{"type":"system","subtype":"compact_boundary","compact_metadata":{"preserved_messages":{"uuids":["1","ra"]}}}`, with(streamed("s", "user", chatText("user", "so far")), `"isSynthetic":true`)),
			context: list("summary: so far", "call a", "result a: A"),
		},
	})
	got := mustRead(t, lines(streamInit, a, `{"type":"result","modelUsage":{"claude-opus-4-6":{"contextWindow":500000}}}`))
	refused := mustRead(t, lines(a, with(streamed("e", "assistant", with(chatText("assistant", "too long"), `"model":"<synthetic>"`)), `"error":"invalid_request"`))).Refusals
	equal(t, "a refused request", len(refused) == 1 && refused[0].Text == "too long", true)
	equal(t, "window", got.Window, 500_000)
	equal(t, "placeholder output", got.Requests[0].Usage.Output, 0)
	equal(t, "says that prompts are missing", strings.Contains(got.Lacks, "your prompts"), true)
}

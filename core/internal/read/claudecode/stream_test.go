package claudecode_test

import (
	"fmt"
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

const streamInit = `{"type":"system","subtype":"init","session_id":"s","model":"claude-opus-4-6"}`

const streamEnd = `{"type":"result","subtype":"success","session_id":"s"}`

func streamed(uuid, role, message string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parent_tool_use_id":null,"session_id":"s","message":%s}`, role, uuid, message)
}

func streamReply(uuid, id string, prompt int, block string) string {
	fields := fmt.Sprintf(`"id":%q,"usage":{"input_tokens":%d,"output_tokens":1}`, id, prompt)
	return streamed(uuid, "assistant", rt.With(rt.Blocks("assistant", block), fields))
}

func streamResult(id, text string) string {
	return streamed("r"+id, "user", rt.Blocks("user", rt.ResultBlock(id, rt.Quote(text))))
}

func TestClaudeCodeStream(t *testing.T) {
	a, b := streamReply("1", "m", 70, rt.ReadBlock("a")), streamReply("2", "m", 70, rt.ReadBlock("b"))
	rt.Check(t, []rt.Rule{
		{
			Name:    "interleaved calls are one reply",
			In:      rt.Lines(streamInit, a, streamResult("a", "A"), b, streamResult("b", "B"), streamEnd),
			Context: []string{"call a", "call b", "result a: A", "result b: B"},
			Prompts: []int{70},
		},
		{
			Name:    "a reused id with a new size is a new reply",
			In:      rt.Lines(a, streamResult("a", "A"), streamReply("2", "m", 90, rt.TextBlock("ok"))),
			Prompts: []int{70, 90},
		},
		{
			Name:    "a subagent's rows and echoes are left out",
			In:      rt.Lines(a, rt.With(a, `"isReplay":true`), strings.Replace(b, "null", `"t"`, 1)),
			Context: []string{"call a"},
		},
		{
			Name: "a compaction keeps its tail",
			In: rt.Lines(
				streamReply("0", "l", 50, rt.TextBlock("old")),
				a,
				streamResult("a", "A"),
				`{"type":"system","subtype":"compact_boundary","compact_metadata":{"preserved_messages":{"uuids":["1","ra"]}}}`,
				rt.With(streamed("s", "user", rt.ChatText("user", "so far")), `"isSynthetic":true`),
			),
			Context: []string{"summary: so far", "call a", "result a: A"},
		},
	})
	got := rt.Read(t, rt.Lines(streamInit, a, `{"type":"result","modelUsage":{"claude-opus-4-6":{"contextWindow":500000}}}`))
	refused := rt.Read(t, rt.Lines(
		a,
		rt.With(streamed("e", "assistant", rt.With(rt.ChatText("assistant", "too long"), `"model":"<synthetic>"`)), `"error":"invalid_request"`),
	)).Refusals
	rt.Equal(t, "a refused request", len(refused) == 1 && refused[0].Text == "too long", true)
	rt.Equal(t, "window", got.Window, 500_000)
	rt.Equal(t, "placeholder output", got.Requests[0].Usage.Output, 0)
	rt.Equal(t, "says that prompts are missing", strings.Contains(got.Lacks, "your prompts"), true)
}

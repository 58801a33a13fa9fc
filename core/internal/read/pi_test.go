package read_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	piHeader = `{"type":"session","id":"s","cwd":"/shop"}`
	piCall   = `{"type":"toolCall","id":"1","name":"read","arguments":{"path":"a"}}`
	piResult = `{"role":"toolResult","toolCallId":"1","content":[{"type":"text","text":"A"}]}`
)

// piEntry takes "id<parent", or nothing for version 1.
func piEntry(link, fields string) string {
	if id, parent, found := strings.Cut(link, "<"); found {
		fields += fmt.Sprintf(`,"id":%q,"parentId":%q`, id, parent)
	} else if link != "" {
		fields += fmt.Sprintf(`,"id":%q,"parentId":null`, id)
	}
	return `{"timestamp":"2026-01-01T00:00:00Z",` + fields + `}`
}

func piMessage(link, message string) string {
	return piEntry(link, `"type":"message","message":`+message)
}

func TestPi(t *testing.T) {
	asked, ok := chatText("user", "go"), blocks("assistant", textBlock("ok"))
	aborted := lines(piMessage("", with(blocks("assistant"), `"stopReason":"aborted"`)), piMessage("", with(blocks("assistant", textBlock("I"), piCall), `"stopReason":"aborted","usage":{"input":3,"cacheRead":60,"cacheWrite":7}`)))
	checkRules(t, []rule{
		{
			name:    "only the branch of the last entry is read",
			in:      lines(piHeader, piMessage("a", asked), piMessage("b<a", ok), piEntry("c<a", `"type":"branch_summary","summary":"tried b"`), piMessage("d<c", `{"role":"bashExecution","command":"ls"}`)),
			context: list("user: go", "injected (branch summary)", "injected (user shell command)"), warnings: list("line 3: left out 1 message"),
		},
		{
			name:    "a compaction keeps from the entry that it names",
			in:      lines(piHeader, piMessage("a", asked), piMessage("b<a", ok), piEntry("c<b", `"type":"compaction","summary":"so far","firstKeptEntryId":"b"`)),
			context: list("summary: so far", "assistant: ok"),
		},
		{
			name:    "version 1 names it by its index",
			in:      lines(piHeader, piMessage("", asked), piMessage("", ok), piEntry("", `"type":"compaction","summary":"so far","firstKeptEntryIndex":2`)),
			context: list("summary: so far", "assistant: ok"),
		},
		{name: "a lost parent costs a warning", in: lines(piMessage("a", asked), piMessage("c<b", ok)), context: list("user: go", "assistant: ok"), warnings: list("line 2: this entry's parent")},
		{name: "an aborted reply keeps its text and usage", in: aborted, context: list("assistant: I"), prompts: []int{70}},
	})
	refused := mustRead(t, aborted+piMessage("", with(blocks("assistant"), `"stopReason":"error","errorMessage":"too long"`))).Refusals
	equal(t, "a refused request", len(refused) == 1 && refused[0].Text == "too long", true)
	equal(t, "aborted calls", mustRead(t, aborted).UnsentCalls, 1)
}

package pi_test

import (
	"fmt"
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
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
	asked, ok := rt.ChatText("user", "go"), rt.Blocks("assistant", rt.TextBlock("ok"))
	aborted := rt.Lines(
		piMessage("", rt.With(rt.Blocks("assistant"), `"stopReason":"aborted"`)),
		piMessage("", rt.With(rt.Blocks("assistant", rt.TextBlock("I"), piCall),
			`"stopReason":"aborted","usage":{"input":3,"cacheRead":60,"cacheWrite":7}`)),
	)
	rt.Check(t, []rt.Rule{
		{
			Name: "only the branch of the last entry is read",
			In: rt.Lines(
				piHeader,
				piMessage("a", asked),
				piMessage("b<a", ok),
				piEntry("c<a", `"type":"branch_summary","summary":"tried b"`),
				piMessage("d<c", `{"role":"bashExecution","command":"ls"}`),
			),
			Context:  []string{"user: go", "injected (branch summary)", "injected (user shell command)"},
			Warnings: []string{"line 3: left out 1 message"},
		},
		{
			Name: "a compaction keeps from the entry that it names",
			In: rt.Lines(
				piHeader,
				piMessage("a", asked),
				piMessage("b<a", ok),
				piEntry("c<b", `"type":"compaction","summary":"so far","firstKeptEntryId":"b"`),
			),
			Context: []string{"summary: so far", "assistant: ok"},
		},
		{
			Name: "version 1 names it by its index",
			In: rt.Lines(
				piHeader,
				piMessage("", asked),
				piMessage("", ok),
				piEntry("", `"type":"compaction","summary":"so far","firstKeptEntryIndex":2`),
			),
			Context: []string{"summary: so far", "assistant: ok"},
		},
		{
			Name:     "a lost parent costs a warning",
			In:       rt.Lines(piMessage("a", asked), piMessage("c<b", ok)),
			Context:  []string{"user: go", "assistant: ok"},
			Warnings: []string{"line 2: this entry's parent"},
		},
		{Name: "an aborted reply keeps its text and usage", In: aborted, Context: []string{"assistant: I"}, Prompts: []int{70}},
	})
	refused := rt.Read(t, aborted+piMessage("", rt.With(rt.Blocks("assistant"), `"stopReason":"error","errorMessage":"too long"`))).Refusals
	rt.Equal(t, "a refused request", len(refused) == 1 && refused[0].Text == "too long", true)
	rt.Equal(t, "aborted calls", rt.Read(t, aborted).UnsentCalls, 1)
}

func TestASystemPromptThinkingAndAChangeOfModel(t *testing.T) {
	got := rt.Read(t, rt.Lines(
		piHeader,
		piMessage("", rt.ChatText("system", "Be brief")),
		piMessage("", rt.Blocks("assistant", `{"type":"thinking","thinking":"hm","thinkingSignature":"12345"}`)),
		piEntry("", `"type":"model_change","provider":"local","modelId":"qwen3"`),
	))
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"system (system prompt)", "thinking: hm"})
	rt.Equal(t, "sealed bytes", got.Items[1].Sealed, 5)
	rt.Equal(t, "model", got.Provider+"/"+got.Model, "local/qwen3")
}

func TestEditsChangeWhatIsSent(t *testing.T) {
	edit := func(link, target, replacement string) string {
		return piEntry(link, `"type":"context_edit","targetId":"`+target+`","replacement":`+replacement)
	}
	start := rt.Lines(
		piHeader, piMessage("a", rt.ChatText("user", "go")), piMessage("b<a", rt.Blocks("assistant", piCall)), piMessage("c<b", piResult),
	)
	failed := start + rt.Lines(
		piMessage("d<c", rt.With(rt.Blocks("assistant", rt.TextBlock("half")), `"stopReason":"error","errorMessage":"503"`)),
		edit("e<d", "d", "null"),
	)
	all := []string{"user: go", "call a", "result a: A"}
	rt.Check(t, []rt.Rule{
		{Name: "a reply that is retried", In: failed, Context: all, Prompts: []int{0, 0}, Warnings: []string{"line 5: left out a message"}},
		{
			Name: "a result, from that point on", In: start + edit("d<c", "c", `{"content":"seen"}`),
			History: all, Context: []string{"user: go", "call a", "result a: seen"},
		},
		{
			Name: "a prompt", In: start + edit("d<c", "a", `{"content":"stop"}`),
			Context: []string{"user: stop", "call a", "result a: A"}, Warnings: []string{"line 2: this message is shown as it was later edited"},
		},
		{Name: "nothing", In: start + edit("d<c", "x", "null"), Context: all, Warnings: []string{"line 5: skipped an edit"}},
	})
	rt.Equal(t, "the retried reply's error", rt.Read(t, failed).Refusals[0].Text, "503")
}

func TestASystemPromptInSections(t *testing.T) {
	got := rt.Read(t, piMessage("", `{"role":"system","content":"","sections":{"a":"Be brief","b":"/shop"},"toolsAdded":[{"name":"read"}]}`))
	rt.Same(t, "texts", []string{got.Items[0].Text, got.Items[1].Text}, []string{"Be brief\n\n/shop", `[{"name":"read"}]`})
}

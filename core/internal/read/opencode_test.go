package read_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/transcript"
)

// export puts each message on a line of its own, the first on line 2.
func export(messages ...string) string {
	return `{"info":{"id":"ses_1","summary":{"files":1},"model":{"id":"unused"},"tokens":{"input":99999}},"messages":[` + "\n" + strings.Join(messages, ",\n") + "\n]}"
}

func stored(id, role, info string, parts ...string) string {
	return fmt.Sprintf(`{"info":{"role":%q,%s,"id":%q},"parts":%s}`, role, info, id, array(parts...))
}

func prompt(id string, parts ...string) string {
	return stored(id, "user", `"summary":{"diffs":[]},"model":{"modelID":"unused"}`, parts...)
}

func step(id string, parts ...string) string {
	return stored(id, "assistant", `"modelID":"m1"`, parts...)
}
func marker(id, fields string) string { return prompt(id, `{"type":"compaction",`+fields+`}`) }

func summaryOf(marker, text string) string {
	return stored("s"+marker, "assistant", fmt.Sprintf(`"summary":true,"finish":"stop","parentID":%q,"tokens":{"input":500}`, marker), textBlock(text))
}

func toolPart(file, state string) string {
	return fmt.Sprintf(`{"type":"tool","tool":"read","callID":%q,"state":{"input":{"filePath":%[1]q},%s}}`, file, state)
}

func readPart(file, output string) string {
	return toolPart(file, `"status":"completed","output":`+quote(output))
}

func stepFinish(input int) string {
	return fmt.Sprintf(`{"type":"step-finish","tokens":{"input":%d}}`, input)
}

const stepStart = `{"type":"step-start"}`

func TestOpencodeMessages(t *testing.T) {
	filePart := `{"type":"file","mime":"image/png","url":` + pictureURL(30, 20) + `}`
	synthetic := with(textBlock("file body"), `"synthetic":true`)
	three := export(prompt("u1", textBlock("go")), step("a1", with(textBlock("one"), `"id":"p1"`), with(textBlock("two"), `"id":"p2"`)), prompt("u2", textBlock("oops")))
	reverted := func(fields string) string {
		return strings.Replace(three, `"id":"ses_1"`, `"id":"ses_1","revert":{`+fields+`}`, 1)
	}
	checkRules(t, []rule{
		{name: "merged stderr may precede the brace", in: "Exporting session: ses_1" + export(prompt("u", textBlock("go"))), context: list("user: go")},
		{name: "stored order rules, not ids", in: export(prompt("msg_ff", textBlock("one")), prompt("msg_00", textBlock("two"))), context: list("user: one", "user: two")},
		{
			name:    "synthetic text is no prompt, and ignored text and text files are not sent",
			in:      export(prompt("u", textBlock("go"), synthetic, with(textBlock("aside"), `"ignored":true`), `{"type":"file","mime":"text/plain","url":"file:///a"}`)),
			context: list("user: go", "injected (added by the agent)"),
		},
		{name: "a picture alone is a prompt", in: export(prompt("u", filePart)), context: list("user:", "media 30x20")},
		{name: "a picture and its text are one prompt", in: export(prompt("u", filePart, textBlock("look"))), context: list("user: look", "media 30x20")},
		{
			name:    "results follow all the calls of their step, without their display copies",
			in:      export(step("a", readPart("a", "A"), toolPart("b", `"status":"completed","output":"B","metadata":{"preview":"B"}`), textBlock("hm"))),
			history: list("call a", "call b", "assistant: hm", "result a: A", "result b: B"),
		},
		{
			name: "failed, interrupted and stuck tools all have results",
			in: export(step("a", toolPart("a", `"status":"error","error":"no file"`),
				toolPart("b", `"status":"error","error":"aborted","metadata":{"interrupted":true,"output":"half"}`), toolPart("c", `"status":"running"`))),
			context: list("call a", "call b", "call c", "result a: no file", "result b: half", "result c: [Tool execution was interrupted]"),
		},
		{name: "an empty reply is no request", in: export(prompt("u", textBlock("go")), step("a"), step("b", textBlock("ok"))), prompts: []int{0}},
		{name: "an aborted reply is still sent", in: export(stored("a", "assistant", `"error":{"name":"MessageAbortedError"}`, textBlock("half"))), context: list("assistant: half")},
		{name: "a revert hides its message and the rest", in: reverted(`"messageID":"a1"`), history: list("user: go"), warnings: list("line 3: left out the messages")},
		{name: "a revert may start at a part", in: reverted(`"messageID":"a1","partID":"p2"`), history: list("user: go", "assistant: one"), warnings: list("line 3:")},
		{name: "a sanitised export says so", in: export(prompt("u", textBlock("[redacted:text:p1]"))), warnings: list("line 2: this export was made with --sanitize")},
		{
			name:    "an unknown part is reported",
			in:      export(step("a", `{"type":"patch"}`, `{"type":"hologram"}`, textBlock("ok"))),
			context: list("assistant: ok"), warnings: list(`line 2: skipped an unknown part type "hologram"`),
		},
	})
	t.Run("a reply that failed is not sent, but its calls were made", func(t *testing.T) {
		got := mustRead(t, export(prompt("u", textBlock("go")), stored("a", "assistant", `"error":{"name":"APIError"}`, readPart("b", "B"))))
		same(t, "context", describe(got.Context(got.End())), list("user: go"))
		equal(t, "unsent calls", got.UnsentCalls, 1)
	})
}

func TestOpencodeUsage(t *testing.T) {
	for name, total := range map[string]string{"with a total": `"total":7385,"output":30`, "without one": `"output":30`, "with reasoning inside the output": `"total":7385,"output":50`} {
		t.Run(name, func(t *testing.T) {
			got := mustRead(t, export(prompt("u", textBlock("go")),
				stored("a", "assistant", `"modelID":"m1","tokens":{`+total+`,"input":6335,"reasoning":20,"cache":{"read":1000,"write":0}}`, stepStart, textBlock("ok"), stepFinish(6335))))
			same(t, "prompt sizes", promptSizes(got), []int{7335})
			equal(t, "usage", got.Requests[0].Usage, transcript.Usage{Prompt: 7335, CacheRead: 1000, Output: 50, Reasoning: 20})
			equal(t, "model", got.Model, "m1")
			equal(t, "window", got.Window, 0)
		})
	}
	checkRules(t, []rule{{
		name:    "the oldest versions put several requests in one message",
		in:      export(stored("a", "assistant", `"tokens":{"input":150}`, stepStart, readPart("a", "A"), stepFinish(100), stepStart, textBlock("ok"), stepFinish(150))),
		context: list("call a", "result a: A", "assistant: ok"), prompts: []int{100, 150},
	}})
}

func TestOpencodeAppliesAPruneFromItsTime(t *testing.T) {
	at := func(id string, time int, parts ...string) string {
		return stored(id, "assistant", fmt.Sprintf(`"time":{"created":%d}`, time), parts...)
	}
	got := mustRead(t, export(at("a", 10, toolPart("a", `"status":"completed","output":"A","time":{"compacted":25}`)), at("b", 20, textBlock("ok")), at("c", 30, textBlock("later"))))
	same(t, "before", describe(got.Context(got.Requests[1].Sent)), list("call a", "result a: A"))
	same(t, "after", describe(got.Context(got.Requests[2].Sent)), list("call a", "result a: [Old tool result content cleared]", "assistant: ok"))
}

func TestOpencodeCompactions(t *testing.T) {
	after := func(messages ...string) string {
		return export(append(list(prompt("u1", textBlock("one")), step("a1", textBlock("1")), prompt("u2", textBlock("two")), step("a2", textBlock("2"))), messages...)...)
	}
	const asked = "injected (compaction marker)"
	everything := list("user: one", "assistant: 1", "user: two", "assistant: 2", asked)
	checkRules(t, []rule{
		{name: "a summary hides the history, and is no request", in: after(marker("m", `"auto":false`), summaryOf("m", "so far")), context: list(asked, "summary: so far"), prompts: []int{0, 0}},
		{
			name:    "the tail follows the summary, and the auto-continue is no prompt",
			in:      after(marker("m", `"auto":true,"overflow":false,"tail_start_id":"a2"`), summaryOf("m", "so far"), prompt("c", with(textBlock("carry on"), `"synthetic":true`))),
			context: list(asked, "summary: so far", "assistant: 2", "injected (added by the agent)"),
		},
		{
			name:    "a replay is no prompt, but the message after it is",
			in:      after(marker("m", `"auto":true,"overflow":true`), summaryOf("m", "so far"), prompt("r", textBlock("two")), prompt("u3", textBlock("three"))),
			context: list(asked, "summary: so far", "injected (replayed prompt)", "user: three"),
		},
		{
			name:    "a tail may hold an older compaction",
			in:      after(marker("m", `"tail_start_id":"u2"`), summaryOf("m", "old"), marker("n", `"tail_start_id":"a2"`), summaryOf("n", "new")),
			context: list(asked, "summary: new", "assistant: 2", asked, "summary: old"),
		},
		{name: "a marker without a summary hides nothing", in: after(marker("m", `"auto":true`)), context: everything},
		{
			name:    "nor does a failed summary",
			in:      after(marker("m", `"auto":true`), stored("s", "assistant", `"summary":true,"parentID":"m","finish":"error","error":{"name":"ContextOverflowError"}`)),
			context: everything, warnings: list("line 7: this compaction failed"),
		},
		{
			name:    "nor does a tail that starts nowhere",
			in:      after(marker("m", `"tail_start_id":"gone"`), summaryOf("m", "so far")),
			context: append(everything, "summary: so far"), warnings: list("line 6: this compaction's tail starts at a message that is not"),
		},
		{
			name:    "the oldest versions write a summary with no marker",
			in:      after(stored("s", "assistant", `"summary":true,"time":{"completed":9}`, textBlock("so far"))),
			context: list("summary: so far"),
		},
	})
}

package opencode_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/transcript"

	rt "carryover/core/internal/read/readtest"
)

// export puts each message on a line of its own, the first on line 2.
func export(messages ...string) string {
	return `{"info":{"id":"ses_1","summary":{"files":1},"model":{"id":"unused"},"tokens":{"input":99999}},"messages":[` + "\n" +
		strings.Join(messages, ",\n") + "\n]}"
}

func stored(id, role, info string, parts ...string) string {
	return fmt.Sprintf(`{"info":{"role":%q,%s,"id":%q},"parts":%s}`, role, info, id, rt.Array(parts...))
}

func prompt(id string, parts ...string) string {
	return stored(id, "user", `"summary":{"diffs":[]},"model":{"modelID":"unused"}`, parts...)
}

func step(id string, parts ...string) string {
	return stored(id, "assistant", `"modelID":"m1"`, parts...)
}
func marker(id, fields string) string { return prompt(id, `{"type":"compaction",`+fields+`}`) }

func summaryOf(marker, text string) string {
	return stored(
		"s"+marker,
		"assistant",
		fmt.Sprintf(`"summary":true,"finish":"stop","parentID":%q,"tokens":{"input":500}`, marker),
		rt.TextBlock(text),
	)
}

func toolPart(file, state string) string {
	return fmt.Sprintf(`{"type":"tool","tool":"read","callID":%q,"state":{"input":{"filePath":%[1]q},%s}}`, file, state)
}

func readPart(file, output string) string {
	return toolPart(file, `"status":"completed","output":`+rt.Quote(output))
}

func stepFinish(input int) string {
	return fmt.Sprintf(`{"type":"step-finish","tokens":{"input":%d}}`, input)
}

const stepStart = `{"type":"step-start"}`

func TestOpencodeMessages(t *testing.T) {
	filePart := `{"type":"file","mime":"image/png","url":` + rt.PictureURL(30, 20) + `}`
	synthetic := rt.With(rt.TextBlock("file body"), `"synthetic":true`)
	three := export(
		prompt("u1", rt.TextBlock("go")),
		step("a1", rt.With(rt.TextBlock("one"), `"id":"p1"`), rt.With(rt.TextBlock("two"), `"id":"p2"`)),
		prompt("u2", rt.TextBlock("oops")),
	)
	reverted := func(fields string) string {
		return strings.Replace(three, `"id":"ses_1"`, `"id":"ses_1","revert":{`+fields+`}`, 1)
	}
	rt.Check(t, []rt.Rule{
		{
			Name:    "merged stderr may precede the brace",
			In:      "Exporting session: ses_1" + export(prompt("u", rt.TextBlock("go"))),
			Context: []string{"user: go"},
		},
		{
			Name:    "stored order rules, not ids",
			In:      export(prompt("msg_ff", rt.TextBlock("one")), prompt("msg_00", rt.TextBlock("two"))),
			Context: []string{"user: one", "user: two"},
		},
		{
			Name: "synthetic text is no prompt, and ignored text and text files are not sent",
			In: export(prompt(
				"u",
				rt.TextBlock("go"),
				synthetic,
				rt.With(rt.TextBlock("aside"), `"ignored":true`),
				`{"type":"file","mime":"text/plain","url":"file:///a"}`,
			)),
			Context: []string{"user: go", "injected (added by the agent)"},
		},
		{Name: "a picture alone is a prompt", In: export(prompt("u", filePart)), Context: []string{"user:", "media 30x20"}},
		{
			Name:    "a picture and its text are one prompt",
			In:      export(prompt("u", filePart, rt.TextBlock("look"))),
			Context: []string{"user: look", "media 30x20"},
		},
		{
			Name: "results follow all the calls of their step, without their display copies",
			In: export(step(
				"a",
				readPart("a", "A"),
				toolPart("b", `"status":"completed","output":"B","metadata":{"preview":"B"}`),
				rt.TextBlock("hm"),
			)),
			History: []string{"call a", "call b", "assistant: hm", "result a: A", "result b: B"},
		},
		{
			Name: "failed, interrupted and stuck tools all have results",
			In: export(step(
				"a",
				toolPart("a", `"status":"error","error":"no file"`),
				toolPart("b", `"status":"error","error":"aborted","metadata":{"interrupted":true,"output":"half"}`),
				toolPart("c", `"status":"running"`),
			)),
			Context: []string{"call a", "call b", "call c", "result a: no file", "result b: half", "result c: [Tool execution was interrupted]"},
		},
		{
			Name:    "an empty reply is no request",
			In:      export(prompt("u", rt.TextBlock("go")), step("a"), step("b", rt.TextBlock("ok"))),
			Prompts: []int{0},
		},
		{
			Name:    "an aborted reply is still sent",
			In:      export(stored("a", "assistant", `"error":{"name":"MessageAbortedError"}`, rt.TextBlock("half"))),
			Context: []string{"assistant: half"},
		},
		{
			Name:     "a revert hides its message and the rest",
			In:       reverted(`"messageID":"a1"`),
			History:  []string{"user: go"},
			Warnings: []string{"line 3: left out the messages"},
		},
		{
			Name:     "a revert may start at a part",
			In:       reverted(`"messageID":"a1","partID":"p2"`),
			History:  []string{"user: go", "assistant: one"},
			Warnings: []string{"line 3:"},
		},
		{
			Name:     "a sanitised export says so",
			In:       export(prompt("u", rt.TextBlock("[redacted:text:p1]"))),
			Warnings: []string{"line 2: this export was made with --sanitize"},
		},
		{
			Name:    "an unknown part is reported",
			In:      export(step("a", `{"type":"patch"}`, `{"type":"hologram"}`, rt.TextBlock("ok"))),
			Context: []string{"assistant: ok"}, Warnings: []string{`line 2: skipped an unknown part type "hologram"`},
		},
	})
	t.Run("a reply that failed is not sent, but its calls were made", func(t *testing.T) {
		got := rt.Read(t, export(prompt("u", rt.TextBlock("go")), stored("a", "assistant", `"error":{"name":"APIError"}`, readPart("b", "B"))))
		rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"user: go"})
		rt.Equal(t, "unsent calls", got.UnsentCalls, 1)
	})
}

func TestOpencodeUsage(t *testing.T) {
	for name, total := range map[string]string{
		"with a total":                     `"total":7385,"output":30`,
		"without one":                      `"output":30`,
		"with reasoning inside the output": `"total":7385,"output":50`,
	} {
		t.Run(name, func(t *testing.T) {
			got := rt.Read(t, export(prompt("u", rt.TextBlock("go")),
				stored(
					"a",
					"assistant",
					`"modelID":"m1","tokens":{`+total+`,"input":6335,"reasoning":20,"cache":{"read":1000,"write":0}}`,
					stepStart,
					rt.TextBlock("ok"),
					stepFinish(6335),
				)))
			rt.Same(t, "prompt sizes", rt.PromptSizes(got), []int{7335})
			rt.Equal(t, "usage", got.Requests[0].Usage, transcript.Usage{Prompt: 7335, CacheRead: 1000, Output: 50, Reasoning: 20})
			rt.Equal(t, "model", got.Model, "m1")
			rt.Equal(t, "window", got.Window, 0)
		})
	}
	rt.Check(t, []rt.Rule{{
		Name: "the oldest versions put several requests in one message",
		In: export(stored(
			"a",
			"assistant",
			`"tokens":{"input":150}`,
			stepStart,
			readPart("a", "A"),
			stepFinish(100),
			stepStart,
			rt.TextBlock("ok"),
			stepFinish(150),
		)),
		Context: []string{"call a", "result a: A", "assistant: ok"}, Prompts: []int{100, 150},
	}})
}

func TestOpencodeAppliesAPruneFromItsTime(t *testing.T) {
	at := func(id string, time int, parts ...string) string {
		return stored(id, "assistant", fmt.Sprintf(`"time":{"created":%d}`, time), parts...)
	}
	got := rt.Read(t, export(
		at("a", 10, toolPart("a", `"status":"completed","output":"A","time":{"compacted":25}`)),
		at("b", 20, rt.TextBlock("ok")),
		at("c", 30, rt.TextBlock("later")),
	))
	rt.Same(t, "before", rt.Describe(got.Context(got.Requests[1].Sent)), []string{"call a", "result a: A"})
	rt.Same(t, "after", rt.Describe(got.Context(got.Requests[2].Sent)), []string{
		"call a",
		"result a: [Old tool result content cleared]",
		"assistant: ok",
	})
}

func TestOpencodeCompactions(t *testing.T) {
	after := func(messages ...string) string {
		return export(append([]string{
			prompt("u1", rt.TextBlock("one")),
			step("a1", rt.TextBlock("1")),
			prompt("u2", rt.TextBlock("two")),
			step("a2", rt.TextBlock("2")),
		}, messages...)...)
	}
	const asked = "injected (compaction marker)"
	everything := []string{"user: one", "assistant: 1", "user: two", "assistant: 2", asked}
	rt.Check(t, []rt.Rule{
		{
			Name:    "a summary hides the history, and is no request",
			In:      after(marker("m", `"auto":false`), summaryOf("m", "so far")),
			Context: []string{asked, "summary: so far"},
			Prompts: []int{0, 0},
		},
		{
			Name: "the tail follows the summary, and the auto-continue is no prompt",
			In: after(marker("m", `"auto":true,"overflow":false,"tail_start_id":"a2"`), summaryOf("m", "so far"), prompt(
				"c",
				rt.With(rt.TextBlock("carry on"), `"synthetic":true`),
			)),
			Context: []string{asked, "summary: so far", "assistant: 2", "injected (added by the agent)"},
		},
		{
			Name: "a replay is no prompt, but the message after it is",
			In: after(marker("m", `"auto":true,"overflow":true`), summaryOf("m", "so far"),
				prompt("r", rt.TextBlock("two")), prompt("u3", rt.TextBlock("three"))),
			Context: []string{asked, "summary: so far", "injected (replayed prompt)", "user: three"},
		},
		{
			Name: "the name of a replayed image stays a part of its own",
			In: after(marker("m", `"auto":true,"overflow":true`), summaryOf("m", "so far"),
				prompt("r", rt.TextBlock("two"), rt.TextBlock("[Attached image/png: a.png]"))),
			Context: []string{asked, "summary: so far", "injected (replayed prompt)", "injected (replayed attachment)"},
		},
		{
			Name:    "a tail may hold an older compaction",
			In:      after(marker("m", `"tail_start_id":"u2"`), summaryOf("m", "old"), marker("n", `"tail_start_id":"a2"`), summaryOf("n", "new")),
			Context: []string{asked, "summary: new", "assistant: 2", asked, "summary: old"},
		},
		{Name: "a marker without a summary hides nothing", In: after(marker("m", `"auto":true`)), Context: everything},
		{
			Name: "nor does a failed summary",
			In: after(marker("m", `"auto":true`), stored(
				"s",
				"assistant",
				`"summary":true,"parentID":"m","finish":"error","error":{"name":"ContextOverflowError"}`,
			)),
			Context: everything,
		},
		{
			Name:    "nor does a tail that starts nowhere",
			In:      after(marker("m", `"tail_start_id":"gone"`), summaryOf("m", "so far")),
			Context: append(everything, "summary: so far"), Warnings: []string{"line 6: this compaction's tail starts at a message that is not"},
		},
		{
			Name:    "the oldest versions write a summary with no marker",
			In:      after(stored("s", "assistant", `"summary":true,"time":{"completed":9}`, rt.TextBlock("so far"))),
			Context: []string{"summary: so far"},
		},
	})
}

func TestASubagentIsLinked(t *testing.T) {
	task := strings.Replace(toolPart("t", `"status":"completed","output":"done","metadata":{"sessionId":"kid"}`), `"read"`, `"task"`, 1)
	got := rt.Read(t, export(prompt("u", rt.TextBlock("go")), step("a", task)))
	rt.Same(t, "links", rt.DescribeLinks(got), []string{"subagent kid false"})
}

func TestAPromptsTextsAreJoinedAndReasoningKeepsItsOptions(t *testing.T) {
	const options = `{"anthropic":{"signature":"12345"}}`
	reasoning := `{"type":"reasoning","text":"hm","metadata":` + options + `}`
	got := rt.Read(t, export(prompt("u", rt.TextBlock("one"), rt.TextBlock("two")), step("a", reasoning)))
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"user: one\ntwo", "thinking: hm"})
	rt.Equal(t, "sealed bytes", got.Items[1].Sealed, 5)
	rt.Equal(t, "characters of options", got.Items[1].Metadata, len(`,"providerOptions":`+options))
}

func TestPrunesAfterTheLastReplyAreInEffectAtTheEnd(t *testing.T) {
	pruned := func(file string, at int) string {
		return toolPart(file, fmt.Sprintf(`"status":"completed","output":"A","time":{"compacted":%d}`, at))
	}
	got := rt.Read(t, export(step("s", pruned("a", 30), pruned("b", 20))))
	const cleared = "[Old tool result content cleared]"
	rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"call a", "call b", "result a: " + cleared, "result b: " + cleared})
	rt.Equal(t, "time", got.Compactions[0].Time.UnixMilli(), 30)
}

func TestATailAfterARefusalEndsWithItsEmptyMessage(t *testing.T) {
	for fields, want := range map[string]bool{
		`"overflow":true,"tail_start_id":"a"`: true, `"overflow":true`: false, `"overflow":false,"tail_start_id":"a"`: false,
	} {
		got := rt.Read(t, export(prompt("u", rt.TextBlock("go")), step("a"), marker("m", fields), summaryOf("m", "so far")))
		rt.Equal(t, fields, got.Compactions[0].KeepsRefused, want)
	}
}

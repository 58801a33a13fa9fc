package claudecode_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/transcript"

	rt "carryover/core/internal/read/readtest"
)

// row is a row of the tree. Its link reads "uuid<parent", or "uuid" for a root.
func row(link, kind, fields string) string {
	uuid, parent, linked := strings.Cut(link, "<")
	if parent = rt.Quote(parent); !linked {
		parent = "null"
	}
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%s,%s}`, kind, uuid, parent, fields)
}

func userRow(link, content string) string {
	return row(link, "user", `"message":{"role":"user","content":`+content+`}`)
}

func replyRow(link, id, usage string, blocks ...string) string {
	message := fmt.Sprintf(`"message":{"id":%q,"model":"claude-sonnet-4-6","usage":{%s},"content":%s}`, id, usage, rt.Array(blocks...))
	return row(link, "assistant", message)
}

func types(link, text string) string { return userRow(link, rt.Quote(text)) }
func says(link, text string) string  { return replyRow(link, link, "", rt.TextBlock(text)) }
func returns(link, file, text string) string {
	return userRow(link, rt.Array(rt.ResultBlock(file, rt.Quote(text))))
}

func boundaryRow(uuid, after, metadata string) string {
	return row(uuid, "system", fmt.Sprintf(`"subtype":"compact_boundary","logicalParentUuid":%q,"compactMetadata":{%s}`, after, metadata))
}

func summaryRow(link, text string) string {
	return rt.With(types(link, text), `"isCompactSummary":true`)
}
func size(tokens int) string { return fmt.Sprintf(`"input_tokens":%d`, tokens) }

func imageBlock(data string) string {
	return fmt.Sprintf(`{"type":"image","source":{"type":"base64","media_type":"image/png","data":%q}}`, data)
}

func TestClaudeCodeFollowsTheLiveBranch(t *testing.T) {
	rewound := rt.Lines(
		types("u1", "start"),
		says("a1<u1", "ok"),
		types("u2<a1", "old"),
		says("a2<u2", "old answer"),
		types("u3<a1", "new"),
		says("a3<u3", "new answer"),
	)
	newer := []string{"user: start", "assistant: ok", "user: new", "assistant: new answer"}
	parallel := []string{"user: go", "call a", "call b", "result a: A", "result b: B", "assistant: done"}
	rt.Check(t, []rt.Rule{
		{Name: "a rewind leaves the old branch out", In: rewound, Context: newer, Warnings: []string{"line 3: left out 2 rows"}},
		{
			Name: "a final pointer chooses another leaf", In: rewound + `{"type":"last-prompt","leafUuid":"a2"}`,
			Context: []string{"user: start", "assistant: ok", "user: old", "assistant: old answer"}, Warnings: []string{"line 5: left out 2 rows"},
		},
		{
			Name:     "a pointer that lags is ignored",
			In:       rewound + `{"type":"last-prompt","leafUuid":"a1"}`,
			Context:  newer,
			Warnings: []string{"line 3:"},
		},
		{
			Name:     "a pointer to no row is ignored",
			In:       rewound + `{"type":"last-prompt","leafUuid":"0000","explicit":true}`,
			Context:  newer,
			Warnings: []string{"line 3:"},
		},
		{
			Name:     "a late progress row is not the leaf",
			In:       rewound + row("p<a2", "progress", `"data":{}`),
			Context:  newer,
			Warnings: []string{"line 3:"},
		},
		{
			Name: "interleaved parallel calls are one reply",
			In: rt.Lines(types("u", "go"), replyRow("ca<u", "m", size(10), rt.ReadBlock("a")), returns("ra<ca", "a", "A"),
				replyRow("cb<ra", "m", size(10), rt.ReadBlock("b")), returns("rb<cb", "b", "B"), says("z<rb", "done")),
			Context: parallel, Prompts: []int{10, 0},
		},
		{
			Name: "a fork of parallel calls is not a rewind",
			In: rt.Lines(types("u", "go"), replyRow("ca<u", "m", size(10), rt.ReadBlock("a")), replyRow("cb<ca", "m", size(10), rt.ReadBlock("b")),
				returns("ra<ca", "a", "A"), returns("rb<cb", "b", "B"), says("z<rb", "done")),
			Context: parallel, Prompts: []int{10, 0},
		},
		{
			Name: "the chain may go on from the first call's result",
			In: rt.Lines(types("u", "go"), replyRow("ca<u", "m", "", rt.ReadBlock("a")), replyRow("cb<ca", "m", "", rt.ReadBlock("b")),
				returns("ra<ca", "a", "A"), returns("rb<cb", "b", "B"), says("z<ra", "done")),
			Context: parallel,
		},
		{
			Name: "attachment, system and progress rows are links",
			In: rt.Lines(types("u", "go"), row("x<u", "attachment", `"attachment":{"type":"hook_success"}`),
				row("y<x", "system", `"subtype":"turn_duration"`), row("p<y", "progress", `"data":{}`), says("a<p", "ok")),
			Context: []string{"user: go", "assistant: ok"},
		},
		{
			Name:    "an unknown row is reported and still links",
			In:      rt.Lines(types("u", "go"), row("x<u", "hologram", `"n":1`), says("a<x", "ok")),
			Context: []string{"user: go", "assistant: ok"}, Warnings: []string{`line 2: skipped an unknown record type "hologram"`},
		},
		{
			Name: "sidechains are left out",
			In: rt.Lines(
				types("u", "go"),
				says("a<u", "ok"),
				rt.With(types("s1", "task"), `"isSidechain":true`),
				rt.With(says("s2<s1", "found"), `"isSidechain":true`),
			),
			History: []string{"user: go", "assistant: ok"},
		},
		{
			Name:    "a dangling parent falls back to file order",
			In:      rt.Lines(types("u", "go"), says("a<gone", "ok")),
			Context: []string{"user: go", "assistant: ok"}, Warnings: []string{"line 2: this row's parent is not in the file"},
		},
		{
			Name:    "a cycle ends",
			In:      rt.Lines(types("u<a", "go"), says("a<u", "ok")),
			Context: []string{"user: go", "assistant: ok"}, Warnings: []string{"line 1: the parent links form a cycle"},
		},
		{
			Name:     "rows repeated by a fork count once",
			In:       rt.Lines(types("u", "go"), says("a<u", "ok"), types("u", "go"), says("a", "ok"), types("v<a", "more")),
			Context:  []string{"user: go", "assistant: ok", "user: more"},
			Warnings: []string{"line 3: a row repeats an earlier one's uuid, and was counted once (and 1 more"},
		},
		{
			Name: "side rows are not nodes, whatever their shape",
			In: rt.Lines(
				`{"type":"mode","mode":"plan"}`,
				`{"type":"summary","summary":"A title","leafUuid":"a"}`,
				`{"type":"file-history-snapshot","messageId":"u"}`,
				`{"type":"queue-operation","content":"go"}`,
				types("u", "go"),
				`{"type":"api-request-blob","message":{"role":"user","content":"go"}}`,
				says("a<u", "ok"),
			),
			History: []string{"user: go", "assistant: ok"},
		},
	})
}

func TestClaudeCodeUsage(t *testing.T) {
	t.Run("the copies on a reply's rows merge, and the cache counts", func(t *testing.T) {
		const prompt = `"input_tokens":3,"cache_read_input_tokens":900,"cache_creation_input_tokens":97,`
		got := rt.Read(t, rt.Lines(
			types("u", "go"),
			replyRow("a<u", "m", prompt+`"output_tokens":1`, rt.TextBlock("one")),
			replyRow("b<a", "m", prompt+`"output_tokens":40`, rt.TextBlock("two")),
		))
		rt.Same(t, "prompt sizes", rt.PromptSizes(got), []int{1000})
		rt.Equal(t, "usage", got.Requests[0].Usage, transcript.Usage{Prompt: 1000, CacheRead: 900, CacheWrite: 97, Output: 40})
		rt.Equal(t, "line", got.Requests[0].Line, 2)
	})
	t.Run("synthetic rows give no request and no model", func(t *testing.T) {
		synthetic := strings.Replace(says("s<a", "Out of credit"), "claude-sonnet-4-6", "<synthetic>", 1)
		got := rt.Read(t, rt.Lines(
			rt.With(types("u", "go"), `"cwd":"/srv/my-app"`),
			replyRow("a<u", "m", size(10), rt.TextBlock("ok")),
			rt.With(synthetic, `"isApiErrorMessage":true`),
		))
		rt.Same(t, "prompt sizes", rt.PromptSizes(got), []int{10})
		rt.Same(t, "model and directory", []string{got.Model, got.Directory}, []string{"claude-sonnet-4-6", "/srv/my-app"})
		rt.Equal(t, "items", len(got.Items), 2)
	})
	rt.Check(t, []rt.Rule{
		{
			Name: "a reused message id is split where the size changes",
			In: rt.Lines(types("u", "go"), replyRow("a<u", "m", size(10), rt.ReadBlock("a")), returns("r<a", "a", "A"),
				replyRow("b<r", "m", size(20), rt.TextBlock("done"))),
			Context: []string{"user: go", "call a", "result a: A", "assistant: done"}, Prompts: []int{10, 20},
		},
		{
			Name: "a reused message id never spans a prompt",
			In: rt.Lines(types("u", "one"), replyRow("a<u", "m", "", rt.TextBlock("1")), types("v<a", "two"),
				row("x<v", "attachment", `"attachment":{"type":"date"}`), replyRow("b<x", "m", "", rt.TextBlock("2"))),
			Context: []string{"user: one", "assistant: 1", "user: two", "assistant: 2"}, Prompts: []int{0, 0},
		},
	})
}

func TestClaudeCodeTellsThePersonFromTheHarness(t *testing.T) {
	const command = "<command-name>/model</command-name>"
	const reminder = "<system-reminder>mind</system-reminder>"
	call := rt.Lines(replyRow("c", "m", "", rt.ReadBlock("a")))
	rt.Check(t, []rt.Rule{
		{
			Name:    "flagged text is sent, but is no prompt",
			In:      rt.With(types("u", "caveat"), `"isMeta":true`),
			Context: []string{"injected (added by the agent)"},
		},
		{
			Name:    "a plugin's text is no prompt",
			In:      rt.With(types("u", "notes"), `"rowSource":"hook"`),
			Context: []string{"injected (added by the agent)"},
		},
		{
			Name:    "a copied prompt was typed once",
			In:      rt.Lines(types("u", "go"), rt.With(types("v<u", "go"), `"copyOf":"u"`)),
			Context: []string{"user: go", "injected (replayed prompt)"},
		},
		{
			Name:    "a copy stands for an original that is not in the file",
			In:      rt.With(types("v", "go"), `"copyOf":"u"`),
			Context: []string{"user: go"},
		},
		{
			Name:    "a slash command is a prompt and its output is not",
			In:      rt.Lines(types("u", command), types("v<u", "<local-command-stdout>set</local-command-stdout>")),
			Context: []string{"user: " + command, "injected (local command stdout)"},
		},
		{
			Name: "the same holds in system rows",
			In: rt.Lines(row("u", "system", `"subtype":"local_command","content":`+rt.Quote(command)),
				row("v<u", "system", `"subtype":"local_command","content":"<local-command-stdout>set</local-command-stdout>"`)),
			Context: []string{"user: " + command, "injected (local command stdout)"},
		},
		{
			Name:    "reminders are peeled off both ends",
			In:      types("u", reminder+"\nfix it\n"+reminder+"\n"+reminder),
			Context: []string{"injected (system reminder)", "user: fix it", "injected (system reminder)", "injected (system reminder)"},
		},
		{
			Name:    "a tag inside a sentence is the user's",
			In:      types("u", "what is "+reminder+"?"),
			Context: []string{"user: what is " + reminder + "?"},
		},
		{Name: "an interruption is no prompt", In: types("u", "[Request interrupted by user]"), Context: []string{"injected (interruption)"}},
		{
			Name:    "a hook's feedback is no prompt",
			In:      types("u", "Stop hook feedback:\nrun the tests"),
			Context: []string{"injected (added by the agent)"},
		},
		{
			Name:    "the advice after a notification is no prompt",
			In:      types("u", "<task-notification>built</task-notification>\nSee /tmp/build.log"),
			Context: []string{"injected (task notification)", "injected (added by the agent)"},
		},
		{
			Name:    "text typed beside a result is a prompt",
			In:      call + userRow("r<c", rt.Array(rt.ResultBlock("a", `"A"`), rt.TextBlock("use tabs"))),
			Context: []string{"call a", "result a: A", "user: use tabs"},
		},
		{
			Name: "the note beside a tool search's result is not",
			In: call + userRow("r<c", rt.Array(
				rt.ResultBlock("a", `[{"type":"tool_reference","tool_name":"Monitor"}]`),
				rt.TextBlock("Tool loaded."),
			)),
			Context: []string{"call a", "result a: Monitor", "injected (added by the agent)"},
		},
		{
			Name: "a queued message is a prompt, unless a task sent it",
			In: rt.Lines(row("q", "attachment", `"attachment":{"type":"queued_command","prompt":"and lint"}`),
				row("r<q", "attachment", `"attachment":{"type":"queued_command","prompt":"done","commandMode":"task-notification"}`)),
			Context: []string{"user: and lint", "injected (added by the agent)"},
		},
	})
}

func TestClaudeCodeCountsWhatWasSent(t *testing.T) {
	call := rt.Lines(replyRow("c", "m", "", rt.ReadBlock("a")))
	long := strings.Repeat("\x1b[2mtide\x1b[0m ", 10_000) + "."
	rt.Check(t, []rt.Rule{
		{
			Name: "a persisted result is its preview, and its stored copy is ignored",
			In: call + rt.With(returns("r<c", "a", "<persisted-output>pre</persisted-output>"),
				`"toolUseResult":{"stdout":"preview and the rest"}`),
			History: []string{"call a", "result a: <persisted-output>pre</persisted-output>"},
		},
		{
			Name: "a result may be blocks, and its copy an array",
			In: call + rt.With(userRow("r<c", rt.Array(rt.ResultBlock("a", rt.Array(rt.TextBlock("one"), rt.TextBlock("two"))))),
				`"toolUseResult":["one"]`),
			Context: []string{"call a", "result a: one\ntwo"},
		},
		{
			Name:    "base64 is an image, not text",
			In:      call + userRow("r<c", rt.Array(rt.ResultBlock("a", rt.Array(imageBlock(rt.Picture(30, 20)), imageBlock("REDACTED"))))),
			Context: []string{"call a", "result a:", "media 30x20", "media 0x0"},
		},
		{
			Name:    "a signature is not text",
			In:      replyRow("a", "m", "", `{"type":"thinking","thinking":"","signature":"c2VhbGVk"}`),
			Context: []string{"thinking:"},
		},
		{Name: "a line may pass 64 KB and hold escapes", In: types("u", long), Context: []string{"user: " + long}},
		{
			Name: "a provider-run call brings its own result",
			In: replyRow("a", "m", "",
				`{"type":"server_tool_use","id":"s","name":"web_search","input":{"query":"tides"}}`,
				`{"type":"web_search_tool_result","tool_use_id":"s","content":[{"url":"https://example.com"}]}`),
			Context: []string{"call tides", "result tides: https://example.com"},
		},
	})
	t.Run("an attachment is its rendered text, or failing that its payload", func(t *testing.T) {
		const listing = `"attachment":{"type":"skill_listing","content":"stored"}`
		got := rt.Read(t, rt.Lines(row("x", "attachment", listing+`,"rendered":[{"content":"sent"}]`), row("y<x", "attachment", listing)))
		rt.Same(t, "texts", []string{got.Items[0].Text, got.Items[1].Text}, []string{"sent", "stored"})
	})
}

func TestClaudeCodeCompactions(t *testing.T) {
	work := rt.Lines(types("u", "go"), says("a<u", "early"), replyRow("c<a", "m", size(170_000), rt.ReadBlock("a")), returns("r<c", "a", "A"))
	const segment = `"preservedSegment":{"headUuid":"c","anchorUuid":"S","tailUuid":"r"}`
	kept := work + rt.Lines(boundaryRow("B", "r", segment), summaryRow("S<B", "so far"))
	withTail := []string{"summary: so far", "call a", "result a: A", "user: next"}
	rt.Check(t, []rt.Rule{
		{
			Name:    "a boundary hides what precedes it, which stays in the history",
			In:      work + rt.Lines(boundaryRow("B", "r", `"trigger":"auto"`), summaryRow("S<B", "so far")),
			Context: []string{"summary: so far"}, History: []string{"user: go", "assistant: early", "call a", "result a: A", "summary: so far"},
		},
		{Name: "the tail is spliced in after the summary", In: kept + types("n<S", "next"), Context: withTail, Prompts: []int{0, 170_000}},
		{Name: "a row may hang off the spliced tail", In: kept + types("n<r", "next"), Context: withTail},
		{
			Name: "a list of kept rows is enough",
			In: work + rt.Lines(
				boundaryRow("B", "r", `"preservedMessages":{"anchorUuid":"S","uuids":["c","r"]}`),
				summaryRow("S<B", "so far"),
				types("n<S", "next"),
			),
			Context: withTail,
		},
		{
			Name:    "rows anchored at the boundary precede the summary",
			In:      work + rt.Lines(boundaryRow("B", "r", `"preservedMessages":{"anchorUuid":"B","uuids":["u","a"]}`), summaryRow("S<B", "so far")),
			Context: []string{"user: go", "assistant: early", "summary: so far"},
		},
		{
			Name: "an attachment may sit between boundary and summary",
			In: work + rt.Lines(
				boundaryRow("B", "r", segment),
				row("x<B", "attachment", `"attachment":{"type":"date","date":"May"}`),
				summaryRow("S<x", "so far"),
			),
			Context: []string{"injected (date)", "summary: so far", "call a", "result a: A"},
		},
		{
			Name: "a second compaction replaces the first",
			In: kept + rt.Lines(
				says("z<S", "late"),
				boundaryRow("B2", "z", `"preservedSegment":{"headUuid":"z","anchorUuid":"S2","tailUuid":"z"}`),
				summaryRow("S2<B2", "again"),
			),
			Context: []string{"summary: again", "assistant: late"},
		},
		{
			Name:    "the oldest versions write only the summary",
			In:      work + summaryRow("S", "so far"),
			Context: []string{"summary: so far"},
			Prompts: []int{0, 170_000},
		},
		{
			Name:    "a continued session may open with its boundary",
			In:      rt.Lines(boundaryRow("B", "elsewhere", segment), summaryRow("S<B", "so far")),
			Context: []string{"summary: so far"},
		},
		{
			Name:     "a missing summary is reported",
			In:       work + rt.Lines(boundaryRow("B", "r", ""), types("n<B", "next")),
			Warnings: []string{"line 5: this compaction's summary is missing"},
		},
		{
			Name: "a microcompaction clears only the results that it names",
			In: work + rt.Lines(
				replyRow("d<r", "n", "", rt.ReadBlock("b")),
				returns("s<d", "b", "B"),
				row("M<s", "system", `"subtype":"microcompact_boundary","microcompactMetadata":{"compactedToolIds":["a"]}`),
			),
			Context: []string{"user: go", "assistant: early", "call a", "result a: [Old tool result content cleared]", "call b", "result b: B"},
		},
	})
}

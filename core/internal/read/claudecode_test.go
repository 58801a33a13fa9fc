package read_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/transcript"
)

// row is a row of the tree. Its link reads "uuid<parent", or "uuid" for a root.
func row(link, kind, fields string) string {
	uuid, parent, linked := strings.Cut(link, "<")
	if parent = quote(parent); !linked {
		parent = "null"
	}
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%s,%s}`, kind, uuid, parent, fields)
}

func userRow(link, content string) string {
	return row(link, "user", `"message":{"role":"user","content":`+content+`}`)
}

func replyRow(link, id, usage string, blocks ...string) string {
	return row(link, "assistant", fmt.Sprintf(`"message":{"id":%q,"model":"claude-sonnet-4-6","usage":{%s},"content":%s}`, id, usage, array(blocks...)))
}

func types(link, text string) string { return userRow(link, quote(text)) }
func says(link, text string) string  { return replyRow(link, link, "", textBlock(text)) }
func returns(link, file, text string) string {
	return userRow(link, array(resultBlock(file, quote(text))))
}

func boundaryRow(uuid, after, metadata string) string {
	return row(uuid, "system", fmt.Sprintf(`"subtype":"compact_boundary","logicalParentUuid":%q,"compactMetadata":{%s}`, after, metadata))
}

func summaryRow(link, text string) string { return with(types(link, text), `"isCompactSummary":true`) }
func size(tokens int) string              { return fmt.Sprintf(`"input_tokens":%d`, tokens) }
func textBlock(text string) string        { return `{"type":"text","text":` + quote(text) + `}` }

// readBlock is a call whose id is the name of the file that it reads.
func readBlock(file string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"Read","input":{"file_path":%[1]q}}`, file)
}

func resultBlock(file, content string) string {
	return fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,"content":%s}`, file, content)
}

func imageBlock(data string) string {
	return fmt.Sprintf(`{"type":"image","source":{"type":"base64","media_type":"image/png","data":%q}}`, data)
}

func TestClaudeCodeFollowsTheLiveBranch(t *testing.T) {
	rewound := lines(types("u1", "start"), says("a1<u1", "ok"), types("u2<a1", "old"), says("a2<u2", "old answer"), types("u3<a1", "new"), says("a3<u3", "new answer"))
	newer := list("user: start", "assistant: ok", "user: new", "assistant: new answer")
	parallel := list("user: go", "call a", "call b", "result a: A", "result b: B", "assistant: done")
	checkRules(t, []rule{
		{name: "a rewind leaves the old branch out", in: rewound, context: newer, warnings: list("line 3: left out 2 rows")},
		{
			name: "a final pointer chooses another leaf", in: rewound + `{"type":"last-prompt","leafUuid":"a2"}`,
			context: list("user: start", "assistant: ok", "user: old", "assistant: old answer"), warnings: list("line 5: left out 2 rows"),
		},
		{name: "a pointer that lags is ignored", in: rewound + `{"type":"last-prompt","leafUuid":"a1"}`, context: newer, warnings: list("line 3:")},
		{name: "a pointer to no row is ignored", in: rewound + `{"type":"last-prompt","leafUuid":"0000","explicit":true}`, context: newer, warnings: list("line 3:")},
		{name: "a late progress row is not the leaf", in: rewound + row("p<a2", "progress", `"data":{}`), context: newer, warnings: list("line 3:")},
		{
			name: "interleaved parallel calls are one reply",
			in: lines(types("u", "go"), replyRow("ca<u", "m", size(10), readBlock("a")), returns("ra<ca", "a", "A"),
				replyRow("cb<ra", "m", size(10), readBlock("b")), returns("rb<cb", "b", "B"), says("z<rb", "done")),
			context: parallel, prompts: []int{10, 0},
		},
		{
			name: "a fork of parallel calls is not a rewind",
			in: lines(types("u", "go"), replyRow("ca<u", "m", size(10), readBlock("a")), replyRow("cb<ca", "m", size(10), readBlock("b")),
				returns("ra<ca", "a", "A"), returns("rb<cb", "b", "B"), says("z<rb", "done")),
			context: parallel, prompts: []int{10, 0},
		},
		{
			name: "the chain may go on from the first call's result",
			in: lines(types("u", "go"), replyRow("ca<u", "m", "", readBlock("a")), replyRow("cb<ca", "m", "", readBlock("b")),
				returns("ra<ca", "a", "A"), returns("rb<cb", "b", "B"), says("z<ra", "done")),
			context: parallel,
		},
		{
			name: "attachment, system and progress rows are links",
			in: lines(types("u", "go"), row("x<u", "attachment", `"attachment":{"type":"hook_success"}`),
				row("y<x", "system", `"subtype":"turn_duration"`), row("p<y", "progress", `"data":{}`), says("a<p", "ok")),
			context: list("user: go", "assistant: ok"),
		},
		{
			name:    "an unknown row is reported and still links",
			in:      lines(types("u", "go"), row("x<u", "hologram", `"n":1`), says("a<x", "ok")),
			context: list("user: go", "assistant: ok"), warnings: list(`line 2: skipped an unknown record type "hologram"`),
		},
		{
			name:    "sidechains are left out",
			in:      lines(types("u", "go"), says("a<u", "ok"), with(types("s1", "task"), `"isSidechain":true`), with(says("s2<s1", "found"), `"isSidechain":true`)),
			history: list("user: go", "assistant: ok"),
		},
		{
			name:    "a dangling parent falls back to file order",
			in:      lines(types("u", "go"), says("a<gone", "ok")),
			context: list("user: go", "assistant: ok"), warnings: list("line 2: this row's parent is not in the file"),
		},
		{
			name:    "a cycle ends",
			in:      lines(types("u<a", "go"), says("a<u", "ok")),
			context: list("user: go", "assistant: ok"), warnings: list("line 1: the parent links form a cycle"),
		},
		{
			name:    "rows repeated by a fork count once",
			in:      lines(types("u", "go"), says("a<u", "ok"), types("u", "go"), says("a", "ok"), types("v<a", "more")),
			context: list("user: go", "assistant: ok", "user: more"), warnings: list("line 3: a row repeats an earlier one's uuid, and was counted once (and 1 more"),
		},
		{
			name: "side rows are not nodes, whatever their shape",
			in: lines(`{"type":"mode","mode":"plan"}`, `{"type":"summary","summary":"A title","leafUuid":"a"}`, `{"type":"file-history-snapshot","messageId":"u"}`,
				`{"type":"queue-operation","content":"go"}`, types("u", "go"), `{"type":"api-request-blob","message":{"role":"user","content":"go"}}`, says("a<u", "ok")),
			history: list("user: go", "assistant: ok"),
		},
	})
}

func TestClaudeCodeUsage(t *testing.T) {
	t.Run("the copies on a reply's rows merge, and the cache counts", func(t *testing.T) {
		const prompt = `"input_tokens":3,"cache_read_input_tokens":900,"cache_creation_input_tokens":97,`
		got := mustRead(t, lines(types("u", "go"), replyRow("a<u", "m", prompt+`"output_tokens":1`, textBlock("one")), replyRow("b<a", "m", prompt+`"output_tokens":40`, textBlock("two"))))
		same(t, "prompt sizes", promptSizes(got), []int{1000})
		equal(t, "usage", got.Requests[0].Usage, transcript.Usage{Prompt: 1000, CacheRead: 900, CacheWrite: 97, Output: 40})
		equal(t, "line", got.Requests[0].Line, 2)
	})
	t.Run("synthetic rows give no request and no model", func(t *testing.T) {
		synthetic := strings.Replace(says("s<a", "Out of credit"), "claude-sonnet-4-6", "<synthetic>", 1)
		got := mustRead(t, lines(with(types("u", "go"), `"cwd":"/srv/my-app"`), replyRow("a<u", "m", size(10), textBlock("ok")), with(synthetic, `"isApiErrorMessage":true`)))
		same(t, "prompt sizes", promptSizes(got), []int{10})
		same(t, "model and directory", list(got.Model, got.Directory), list("claude-sonnet-4-6", "/srv/my-app"))
		equal(t, "items", len(got.Items), 2)
	})
	checkRules(t, []rule{
		{
			name: "a reused message id is split where the size changes",
			in: lines(types("u", "go"), replyRow("a<u", "m", size(10), readBlock("a")), returns("r<a", "a", "A"),
				replyRow("b<r", "m", size(20), textBlock("done"))),
			context: list("user: go", "call a", "result a: A", "assistant: done"), prompts: []int{10, 20},
		},
		{
			name: "a reused message id never spans a prompt",
			in: lines(types("u", "one"), replyRow("a<u", "m", "", textBlock("1")), types("v<a", "two"),
				row("x<v", "attachment", `"attachment":{}`), replyRow("b<x", "m", "", textBlock("2"))),
			context: list("user: one", "assistant: 1", "user: two", "assistant: 2"), prompts: []int{0, 0},
		},
	})
}

func TestClaudeCodeTellsThePersonFromTheHarness(t *testing.T) {
	const command = "<command-name>/model</command-name>"
	const reminder = "<system-reminder>mind</system-reminder>"
	call := lines(replyRow("c", "m", "", readBlock("a")))
	checkRules(t, []rule{
		{name: "flagged text is sent, but is no prompt", in: with(types("u", "caveat"), `"isMeta":true`), context: list("injected (added by the agent)")},
		{name: "a plugin's text is no prompt", in: with(types("u", "notes"), `"rowSource":"hook"`), context: list("injected (added by the agent)")},
		{name: "a copied prompt was typed once", in: lines(types("u", "go"), with(types("v<u", "go"), `"copyOf":"u"`)), context: list("user: go", "injected (replayed prompt)")},
		{name: "a copy stands for an original that is not in the file", in: with(types("v", "go"), `"copyOf":"u"`), context: list("user: go")},
		{
			name:    "a slash command is a prompt and its output is not",
			in:      lines(types("u", command), types("v<u", "<local-command-stdout>set</local-command-stdout>")),
			context: list("user: "+command, "injected (local command stdout)"),
		},
		{
			name: "the same holds in system rows",
			in: lines(row("u", "system", `"subtype":"local_command","content":`+quote(command)),
				row("v<u", "system", `"subtype":"local_command","content":"<local-command-stdout>set</local-command-stdout>"`)),
			context: list("user: "+command, "injected (local command stdout)"),
		},
		{
			name:    "reminders are peeled off both ends",
			in:      types("u", reminder+"\nfix it\n"+reminder+"\n"+reminder),
			context: list("injected (system reminder)", "user: fix it", "injected (system reminder)", "injected (system reminder)"),
		},
		{name: "a tag inside a sentence is the user's", in: types("u", "what is "+reminder+"?"), context: list("user: what is " + reminder + "?")},
		{name: "an interruption is no prompt", in: types("u", "[Request interrupted by user]"), context: list("injected (interruption)")},
		{name: "a hook's feedback is no prompt", in: types("u", "Stop hook feedback:\nrun the tests"), context: list("injected (added by the agent)")},
		{
			name:    "the advice after a notification is no prompt",
			in:      types("u", "<task-notification>built</task-notification>\nSee /tmp/build.log"),
			context: list("injected (task notification)", "injected (added by the agent)"),
		},
		{
			name:    "text typed beside a result is a prompt",
			in:      call + userRow("r<c", array(resultBlock("a", `"A"`), textBlock("use tabs"))),
			context: list("call a", "result a: A", "user: use tabs"),
		},
		{
			name:    "the note beside a tool search's result is not",
			in:      call + userRow("r<c", array(resultBlock("a", `[{"type":"tool_reference","tool_name":"Monitor"}]`), textBlock("Tool loaded."))),
			context: list("call a", "result a: Monitor", "injected (added by the agent)"),
		},
		{
			name: "a queued message is a prompt, unless a task sent it",
			in: lines(row("q", "attachment", `"attachment":{"type":"queued_command","prompt":"and lint"}`),
				row("r<q", "attachment", `"attachment":{"type":"queued_command","prompt":"done","commandMode":"task-notification"}`)),
			context: list("user: and lint", "injected (added by the agent)"),
		},
	})
}

func TestClaudeCodeCountsWhatWasSent(t *testing.T) {
	call := lines(replyRow("c", "m", "", readBlock("a")))
	long := strings.Repeat("\x1b[2mtide\x1b[0m ", 10_000) + "."
	checkRules(t, []rule{
		{
			name:    "a persisted result is its preview, and its stored copy is ignored",
			in:      call + with(returns("r<c", "a", "<persisted-output>pre</persisted-output>"), `"toolUseResult":{"stdout":"preview and the rest"}`),
			history: list("call a", "result a: <persisted-output>pre</persisted-output>"),
		},
		{
			name:    "a result may be blocks, and its copy an array",
			in:      call + with(userRow("r<c", array(resultBlock("a", array(textBlock("one"), textBlock("two"))))), `"toolUseResult":["one"]`),
			context: list("call a", "result a: one\ntwo"),
		},
		{
			name:    "base64 is an image, not text",
			in:      call + userRow("r<c", array(resultBlock("a", array(imageBlock(picture(30, 20)), imageBlock("REDACTED"))))),
			context: list("call a", "result a:", "media 30x20", "media 0x0"),
		},
		{name: "a signature is not text", in: replyRow("a", "m", "", `{"type":"thinking","thinking":"","signature":"c2VhbGVk"}`), context: list("thinking:")},
		{name: "a line may pass 64 KB and hold escapes", in: types("u", long), context: list("user: " + long)},
		{
			name:    "a provider-run call brings its own result",
			in:      replyRow("a", "m", "", `{"type":"server_tool_use","id":"s","name":"web_search","input":{"query":"tides"}}`, `{"type":"web_search_tool_result","tool_use_id":"s","content":[{"url":"https://example.com"}]}`),
			context: list("call tides", "result tides: https://example.com"),
		},
	})
	t.Run("an attachment is its rendered text, or failing that its payload", func(t *testing.T) {
		const listing = `"attachment":{"type":"skill_listing","content":"stored"}`
		got := mustRead(t, lines(row("x", "attachment", listing+`,"rendered":[{"content":"sent"}]`), row("y<x", "attachment", listing)))
		same(t, "texts", list(got.Items[0].Text, got.Items[1].Text), list("sent", "stored"))
	})
}

func TestClaudeCodeCompactions(t *testing.T) {
	work := lines(types("u", "go"), says("a<u", "early"), replyRow("c<a", "m", size(170_000), readBlock("a")), returns("r<c", "a", "A"))
	const segment = `"preservedSegment":{"headUuid":"c","anchorUuid":"S","tailUuid":"r"}`
	kept := work + lines(boundaryRow("B", "r", segment), summaryRow("S<B", "so far"))
	withTail := list("summary: so far", "call a", "result a: A", "user: next")
	checkRules(t, []rule{
		{
			name:    "a boundary hides what precedes it, which stays in the history",
			in:      work + lines(boundaryRow("B", "r", `"trigger":"auto"`), summaryRow("S<B", "so far")),
			context: list("summary: so far"), history: list("user: go", "assistant: early", "call a", "result a: A", "summary: so far"),
		},
		{name: "the tail is spliced in after the summary", in: kept + types("n<S", "next"), context: withTail, prompts: []int{0, 170_000}},
		{name: "a row may hang off the spliced tail", in: kept + types("n<r", "next"), context: withTail},
		{
			name:    "a list of kept rows is enough",
			in:      work + lines(boundaryRow("B", "r", `"preservedMessages":{"anchorUuid":"S","uuids":["c","r"]}`), summaryRow("S<B", "so far"), types("n<S", "next")),
			context: withTail,
		},
		{
			name:    "rows anchored at the boundary precede the summary",
			in:      work + lines(boundaryRow("B", "r", `"preservedMessages":{"anchorUuid":"B","uuids":["u","a"]}`), summaryRow("S<B", "so far")),
			context: list("user: go", "assistant: early", "summary: so far"),
		},
		{
			name:    "an attachment may sit between boundary and summary",
			in:      work + lines(boundaryRow("B", "r", segment), row("x<B", "attachment", `"attachment":{"type":"date","date":"May"}`), summaryRow("S<x", "so far")),
			context: list("injected (date)", "summary: so far", "call a", "result a: A"),
		},
		{
			name:    "a second compaction replaces the first",
			in:      kept + lines(says("z<S", "late"), boundaryRow("B2", "z", `"preservedSegment":{"headUuid":"z","anchorUuid":"S2","tailUuid":"z"}`), summaryRow("S2<B2", "again")),
			context: list("summary: again", "assistant: late"),
		},
		{name: "the oldest versions write only the summary", in: work + summaryRow("S", "so far"), context: list("summary: so far"), prompts: []int{0, 170_000}},
		{name: "a continued session may open with its boundary", in: lines(boundaryRow("B", "elsewhere", segment), summaryRow("S<B", "so far")), context: list("summary: so far")},
		{name: "a missing summary is reported", in: work + lines(boundaryRow("B", "r", ""), types("n<B", "next")), warnings: list("line 5: this compaction's summary is missing")},
		{
			name:    "a microcompaction clears only the results that it names",
			in:      work + lines(replyRow("d<r", "n", "", readBlock("b")), returns("s<d", "b", "B"), row("M<s", "system", `"subtype":"microcompact_boundary","microcompactMetadata":{"compactedToolIds":["a"]}`)),
			context: list("user: go", "assistant: early", "call a", "result a: [Old tool result content cleared]", "call b", "result b: B"),
		},
	})
}

package read_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/transcript"
)

func envelope(kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2026-01-02T03:04:05Z","type":%q,"payload":%s}`, kind, payload)
}

func item(payload string) string { return envelope("response_item", payload) }
func event(kind, fields string) string {
	return envelope("event_msg", fmt.Sprintf(`{"type":%q,%s}`, kind, fields))
}

func message(role, text string) string {
	return fmt.Sprintf(`{"type":"message","role":%q,"content":[{"type":"input_text","text":%s}]}`, role, quote(text))
}

func asks(text string) string    { return item(message("user", text)) }
func answers(text string) string { return item(message("assistant", text)) }

// runs is a call whose id is its command.
func runs(command string) string {
	return item(fmt.Sprintf(`{"type":"function_call","name":"exec_command","call_id":%q,"arguments":%s}`, command, quote(`{"cmd":`+quote(command)+`}`)))
}

func outputs(command, text string) string {
	return item(fmt.Sprintf(`{"type":"function_call_output","call_id":%q,"output":%s}`, command, quote(text)))
}

func tokenCount(last, sum int) string {
	return event("token_count", fmt.Sprintf(`"info":{"last_token_usage":{"input_tokens":%d},"total_token_usage":{"input_tokens":%d,"total_tokens":%[2]d}}`, last, sum))
}

func usageRecord(response string, prompt int) string {
	return envelope("token_usage_record", fmt.Sprintf(`{"response_id":%q,"usage":{"input_tokens":%d}}`, response, prompt))
}

func compacted(summary string, history ...string) string {
	return envelope("compacted", fmt.Sprintf(`{"message":%s,"replacement_history":%s}`, quote(summary), array(history...)))
}

var (
	turnStarts  = event("task_started", `"turn_id":"t"`)
	turnContext = envelope("turn_context", `{"model":"gpt-5.5"}`)
	thinks      = item(`{"type":"reasoning","summary":[{"type":"summary_text","text":"hm"}],"encrypted_content":"c2VhbGVk"}`)
)

func TestCodexGenerations(t *testing.T) {
	want := list("user: go", "assistant: ok")
	checkRules(t, []rule{
		{
			name:    "bare",
			in:      lines(`{"id":"s","timestamp":"2025-08-01T00:00:00Z","instructions":null}`, `{"record_type":"state"}`, message("user", "go"), message("assistant", "ok")),
			history: want, prompts: []int{0},
		},
		{
			name:    "legacy, whose events repeat the items",
			in:      lines(asks("go"), event("user_message", `"message":"go"`), event("agent_message", `"message":"ok"`), answers("ok"), event("task_complete", `"last_agent_message":"ok"`)),
			history: want,
		},
		{
			name:    "paginated, whose events do too",
			in:      lines(with(asks("go"), `"ordinal":1`), event("item_completed", `"item":{"type":"UserMessage","content":[{"type":"Text","text":"go"}]}`), envelope("world_state", `{}`), answers("ok")),
			history: want,
		},
		{
			name:    "unknown lines and items are reported",
			in:      lines(asks("go"), envelope("hologram", `{}`), item(`{"type":"telegram"}`), answers("ok")),
			history: want, warnings: list(`line 2: skipped an unknown record type "hologram"`, `line 3: skipped an unknown response item "telegram"`),
		},
	})
}

func TestCodexHeader(t *testing.T) {
	header := func(version string) string {
		return envelope("session_meta", fmt.Sprintf(`{"cli_version":%q,"base_instructions":{"text":"Be exact."}}`, version))
	}
	equal(t, "the first header's version", mustRead(t, lines(header("0.1"), header("0.2"), asks("go"))).Version, "0.1")
	instructions := item(with(message("developer", "Be exact."), `"internal_chat_message_metadata_passthrough":{"content_item_kinds":["model.base_instructions"]}`))
	checkRules(t, []rule{
		{name: "a repeated header adds nothing", in: lines(header("1"), asks("go"), header("1")), history: list("system (base instructions)", "user: go")},
		{name: "base instructions count once", in: lines(header("1"), instructions), history: list("system (base instructions)")},
		{name: "tool definitions count where they are stored", in: item(`{"type":"additional_tools","tools":[{"name":"exec"}]}`), history: list("system (tool definitions)")},
		{
			name:     "a fork asks for its parent",
			in:       lines(envelope("session_meta", `{"history_base":{"thread_id":"abc"}}`), asks("go")),
			warnings: list(`line 1: this fork or revert holds only its later turns; the earlier ones are in the rollout whose name ends "abc.jsonl"`),
		},
	})
}

func TestCodexRecordsTheUsableWindow(t *testing.T) {
	for recorded, want := range map[int]int{258_400: 272_000, 950_000: 1_000_000, 38_000: 40_000, 124_518: 131_072, 272_000: 272_000} {
		got := mustRead(t, lines(event("task_started", fmt.Sprintf(`"model_context_window":%d`, recorded)), asks("go")))
		equal(t, fmt.Sprint("window for ", recorded), got.Window, want)
	}
}

func TestCodexTellsThePersonFromTheHarness(t *testing.T) {
	var rules []rule
	for text, want := range map[string]string{
		"<environment_context>x</environment_context>":                        "injected (environment context)",
		" <ENVIRONMENT_CONTEXT>x</ENVIRONMENT_CONTEXT>\n":                     "injected (environment context)",
		"# AGENTS.md instructions for /app\n<INSTRUCTIONS>x</INSTRUCTIONS>":   "injected (AGENTS.md)",
		"<user_instructions>x</user_instructions>":                            "injected (AGENTS.md)",
		`<hook_prompt hook_run_id="1">x</hook_prompt>`:                        "injected (hook prompt)",
		"<turn_aborted>x</turn_aborted>":                                      "injected (turn aborted)",
		"Warning: apply_patch was requested via shell.":                       "injected (warning)",
		"Warning: the build is red":                                           "user: Warning: the build is red",
		"<environment_context>x</environment_context> is wrong, please check": "user: <environment_context>x</environment_context> is wrong, please check",
	} {
		rules = append(rules, rule{name: text, in: asks(text), context: list(want)})
	}
	checkRules(t, append(rules, rule{
		name:    "a labelled summary is no prompt",
		in:      item(with(message("user", "so far"), `"internal_chat_message_metadata_passthrough":{"content_item_kinds":["compaction.summary"]}`)),
		context: list("summary: so far"),
	}))
}

func TestCodexUsage(t *testing.T) {
	noInfo := event("token_count", `"info":null`)
	checkRules(t, []rule{
		{
			name:    "a size is the last usage, and a repeated report counts once",
			in:      lines(turnStarts, asks("go"), noInfo, runs("ls"), tokenCount(100, 100), outputs("ls", "a"), tokenCount(100, 100), answers("ok"), tokenCount(150, 250)),
			prompts: []int{100, 150},
		},
		{
			name:    "a report may follow the output, and repeat a usage record",
			in:      lines(turnStarts, asks("go"), runs("ls"), usageRecord("r1", 100), outputs("ls", "a"), tokenCount(100, 100), answers("ok"), usageRecord("r2", 150), tokenCount(150, 250)),
			prompts: []int{100, 150},
		},
		{
			name:    "two replies may have the same size",
			in:      lines(turnStarts, asks("go"), answers("one"), tokenCount(100, 100), answers("two"), tokenCount(100, 200)),
			prompts: []int{100, 100},
		},
		{
			name:    "an interrupted reply does not take the next one's",
			in:      lines(turnStarts, asks("go"), thinks, turnStarts, asks("stop"), tokenCount(90, 90), answers("ok"), tokenCount(100, 190)),
			prompts: []int{0, 100},
		},
		{
			name:    "the reports made up after a compaction or an overflow are no usage",
			in:      lines(turnStarts, asks("go"), answers("ok"), event("token_count", `"info":{"last_token_usage":{"total_tokens":257400},"total_token_usage":{"total_tokens":258400}}`)),
			prompts: []int{0},
		},
		{
			name:    "old versions report before the reply",
			in:      lines(asks("go"), turnContext, tokenCount(100, 100), runs("ls"), outputs("ls", "a"), turnContext, tokenCount(100, 100), tokenCount(150, 250), answers("ok")),
			prompts: []int{100, 150},
		},
		{
			name:    "a lost report shifts no other",
			in:      lines(asks("go"), turnContext, runs("ls"), outputs("ls", "a"), turnContext, tokenCount(150, 250), answers("ok")),
			prompts: []int{0, 150},
		},
		{
			name: "a session resumed by a newer version changes order",
			in: lines(asks("go"), turnContext, tokenCount(100, 100), answers("one"),
				asks("more"), turnContext, answers("two"), tokenCount(150, 250), turnStarts, asks("last"), answers("three"), tokenCount(200, 450)),
			prompts: []int{100, 150, 200},
		},
	})
	t.Run("the summariser's usage belongs to the compaction", func(t *testing.T) {
		got := mustRead(t, lines(turnStarts, asks("go"), answers("one"), usageRecord("r1", 100), usageRecord("r2", 120), compacted(""), answers("two"), usageRecord("r3", 30)))
		same(t, "prompt sizes", promptSizes(got), []int{100, 30})
		equal(t, "the summariser's prompt", got.Compactions[0].Usage.Prompt, 120)
	})
}

func TestCodexCalls(t *testing.T) {
	checkRules(t, []rule{
		{
			name:    "parallel calls pair by id",
			in:      lines(runs("ls"), runs("pwd"), outputs("pwd", "/app"), outputs("ls", "a.go")),
			context: list("call ls", "call pwd", "result pwd: /app", "result ls: a.go"), prompts: []int{0},
		},
		{
			name: "a script is one call, whose output is parts",
			in: lines(item(`{"type":"custom_tool_call","name":"exec","call_id":"c","input":"await tools.exec_command({cmd: \"make\"})"}`),
				event("item_completed", `"item":{"type":"CommandExecution","id":"inner","aggregated_output":"built, at length"}`),
				item(`{"type":"custom_tool_call_output","call_id":"c","output":[{"type":"input_text","text":"built"},{"type":"input_image","image_url":`+pictureURL(30, 20)+`}]}`)),
			history: list("call make", "result make: built", "media 30x20"),
		},
		{name: "an unanswered call is aborted", in: lines(runs("ls"), asks("stop")), context: list("call ls", "result ls: aborted", "user: stop")},
		{name: "an output without a call is dropped", in: lines(asks("go"), outputs("ls", "a")), context: list("user: go"), warnings: list("line 2: left out a tool output")},
	})
	t.Run("a web search needs no output", func(t *testing.T) {
		got := mustRead(t, item(`{"type":"web_search_call","action":{"query":"tides"}}`))
		same(t, "context", describe(got.Context(got.End())), list("call tides"))
		same(t, "faults", transcript.Validate(got.Context(got.End())), nil)
	})
	t.Run("a long output is cut in bytes, and the whole of it kept aside", func(t *testing.T) {
		long := "a" + strings.Repeat("€", 20_000) + "b"
		result := mustRead(t, lines(turnContext, runs("cat"), outputs("cat", long))).Items[1]
		same(t, "bytes sent and stored", []int{len(result.Text), len(result.Full)}, []int{48_023, len(long)})
		equal(t, "has the marker", strings.Contains(result.Text, "…3001 tokens truncated…"), true)
	})
	t.Run("a stated policy sets the cut", func(t *testing.T) {
		policy := envelope("turn_context", `{"truncation_policy":{"mode":"bytes","limit":5}}`)
		equal(t, "sent", mustRead(t, lines(policy, runs("cat"), outputs("cat", "abcdefghij"))).Items[1].Text, "abc…4 chars truncated…hij")
	})
}

func TestCodexCompactions(t *testing.T) {
	work := lines(turnStarts, asks("go"), answers("ok"))
	local := compacted("Notes:\nso far", message("user", "go"), message("user", "Notes:\nso far"))
	once := list("user: go", "assistant: ok", "summary: Notes:\nso far")
	rollBack := event("thread_rolled_back", `"num_turns":1`)
	checkRules(t, []rule{
		{name: "a kept message counts once", in: work + local, context: list("user: go", "summary: Notes:\nso far"), history: once},
		{name: "the summariser's flagged reply is no request", in: work + lines(with(answers("so far"), `"metadata":{"compaction_output":true}`), local), history: once},
		{name: "nor is its unflagged reply, or its reasoning", in: work + lines(tokenCount(9, 9), thinks, answers("so far"), local), history: once, prompts: []int{9}},
		{
			name:    "a message kept in part is still the same message",
			in:      lines(asks("abcdefghijklmnopqrst"), compacted("so far", message("user", "abcd…3 tokens truncated…qrst"), message("user", "so far"))),
			context: list("user: abcd…3 tokens truncated…qrst", "summary: so far"), history: list("user: abcdefghijklmnopqrst", "summary: so far"),
		},
		{
			name:    "an empty message means a remote compaction",
			in:      work + compacted("", message("user", "go"), `{"type":"compaction","encrypted_content":"c2VhbGVk"}`),
			context: list("user: go", "opaque (encrypted summary)"),
		},
		{name: "even if its ciphertext was stripped", in: work + compacted("", message("user", "go")), context: list("user: go", "opaque (encrypted summary)")},
		{name: "without a new history, the prompts and the message stay", in: work + envelope("compacted", `{"message":"so far"}`), context: list("user: go", "summary: so far")},
		{
			name:    "a rollback takes the turn and its context update",
			in:      work + lines(turnStarts, asks("<environment_context>x</environment_context>"), asks("oops"), answers("hm"), rollBack, asks("better")),
			history: list("user: go", "assistant: ok", "user: better"), warnings: list("line 8: left out 1 turn"),
		},
		{
			name:    "a rollback undoes a compaction in its turn",
			in:      work + lines(turnStarts, local, asks("oops"), answers("hm"), rollBack),
			context: list("user: go", "assistant: ok"), warnings: list("line 8: left out 1 turn"),
		},
	})
}

func TestAnOutputThatIsDataCountsAsItsJSON(t *testing.T) {
	for _, id := range list("codex", "opencode", "responses") {
		got := mustRead(t, strings.Replace(conversations[id], `"output":"A"`, `"output":{"rows":[1]}`, 1))
		same(t, id, describe(got.Context(got.End())), list("user: café", "call a", `result a: {"rows":[1]}`, "assistant: ok"))
	}
}

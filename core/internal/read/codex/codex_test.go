package codex_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/transcript"

	rt "carryover/core/internal/read/readtest"
)

func envelope(kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2026-01-02T03:04:05Z","type":%q,"payload":%s}`, kind, payload)
}

func item(payload string) string { return envelope("response_item", payload) }
func event(kind, fields string) string {
	return envelope("event_msg", fmt.Sprintf(`{"type":%q,%s}`, kind, fields))
}

func message(role, text string) string {
	return fmt.Sprintf(`{"type":"message","role":%q,"content":[{"type":"input_text","text":%s}]}`, role, rt.Quote(text))
}

func asks(text string) string    { return item(message("user", text)) }
func answers(text string) string { return item(message("assistant", text)) }

// runs is a call whose id is its command.
func runs(command string) string {
	arguments := rt.Quote(`{"cmd":` + rt.Quote(command) + `}`)
	return item(fmt.Sprintf(`{"type":"function_call","name":"exec_command","call_id":%q,"arguments":%s}`, command, arguments))
}

func outputs(command, text string) string {
	return item(fmt.Sprintf(`{"type":"function_call_output","call_id":%q,"output":%s}`, command, rt.Quote(text)))
}

func tokenCount(last, sum int) string {
	const info = `"info":{"last_token_usage":{"input_tokens":%d},"total_token_usage":{"input_tokens":%d,"total_tokens":%[2]d}}`
	return event("token_count", fmt.Sprintf(info, last, sum))
}

func contentKind(kind string) string {
	return `"internal_chat_message_metadata_passthrough":{"content_item_kinds":[` + rt.Quote(kind) + `]}`
}

func usageRecord(response string, prompt int) string {
	return envelope("token_usage_record", fmt.Sprintf(`{"response_id":%q,"usage":{"input_tokens":%d}}`, response, prompt))
}

func compacted(summary string, history ...string) string {
	return envelope("compacted", fmt.Sprintf(`{"message":%s,"replacement_history":%s}`, rt.Quote(summary), rt.Array(history...)))
}

var (
	turnStarts  = event("task_started", `"turn_id":"t"`)
	turnContext = envelope("turn_context", `{"model":"gpt-5.5"}`)
	thinks      = item(`{"type":"reasoning","summary":[{"type":"summary_text","text":"hm"}],"encrypted_content":"c2VhbGVk"}`)
)

func TestCodexGenerations(t *testing.T) {
	want := []string{"user: go", "assistant: ok"}
	rt.Check(t, []rt.Rule{
		{
			Name: "bare",
			In: rt.Lines(
				`{"id":"s","timestamp":"2025-08-01T00:00:00Z","instructions":null}`,
				`{"record_type":"state"}`,
				message("user", "go"),
				message("assistant", "ok"),
			),
			History: want, Prompts: []int{0},
		},
		{
			Name: "legacy, whose events repeat the items",
			In: rt.Lines(
				asks("go"),
				event("user_message", `"message":"go"`),
				event("agent_message", `"message":"ok"`),
				answers("ok"),
				event("task_complete", `"last_agent_message":"ok"`),
			),
			History: want,
		},
		{
			Name: "paginated, whose events do too",
			In: rt.Lines(
				rt.With(asks("go"), `"ordinal":1`),
				event("item_completed", `"item":{"type":"UserMessage","content":[{"type":"Text","text":"go"}]}`),
				envelope("world_state", `{}`),
				answers("ok"),
			),
			History: want,
		},
		{
			Name:     "unknown lines and items are reported",
			In:       rt.Lines(asks("go"), envelope("hologram", `{}`), item(`{"type":"telegram"}`), answers("ok")),
			History:  want,
			Warnings: []string{`line 2: skipped an unknown record type "hologram"`, `line 3: skipped an unknown response item "telegram"`},
		},
	})
}

func TestCodexHeader(t *testing.T) {
	header := func(version string) string {
		return envelope("session_meta", fmt.Sprintf(`{"cli_version":%q,"base_instructions":{"text":"Be exact."}}`, version))
	}
	rt.Equal(t, "the first header's version", rt.Read(t, rt.Lines(header("0.1"), header("0.2"), asks("go"))).Version, "0.1")
	instructions := item(rt.With(message("developer", "Be exact."), contentKind("model.base_instructions")))
	rt.Check(t, []rt.Rule{
		{
			Name:    "a repeated header adds nothing",
			In:      rt.Lines(header("1"), asks("go"), header("1")),
			History: []string{"system (base instructions)", "user: go"},
		},
		{Name: "base instructions count once", In: rt.Lines(header("1"), instructions), History: []string{"system (base instructions)"}},
		{
			Name:    "tool definitions count where they are stored",
			In:      item(`{"type":"additional_tools","tools":[{"name":"exec"}]}`),
			History: []string{"system (tool definitions)"},
		},
		{
			Name: "a fork asks for its parent",
			In:   rt.Lines(envelope("session_meta", `{"history_base":{"thread_id":"abc"}}`), asks("go")),
			Warnings: []string{`line 1: this fork or revert holds only its later turns; ` +
				`the earlier ones are in the rollout whose name ends "abc.jsonl"`},
		},
	})
}

func TestCodexRecordsTheUsableWindow(t *testing.T) {
	for recorded, want := range map[int]int{258_400: 272_000, 950_000: 1_000_000, 38_000: 40_000, 124_518: 131_072, 272_000: 272_000} {
		got := rt.Read(t, rt.Lines(event("task_started", fmt.Sprintf(`"model_context_window":%d`, recorded)), asks("go")))
		rt.Equal(t, fmt.Sprint("window for ", recorded), got.Window, want)
	}
}

func TestCodexTellsThePersonFromTheHarness(t *testing.T) {
	var rules []rt.Rule
	for text, want := range map[string]string{
		"<environment_context>x</environment_context>":                      "injected (environment context)",
		" <ENVIRONMENT_CONTEXT>x</ENVIRONMENT_CONTEXT>\n":                   "injected (environment context)",
		"# AGENTS.md instructions for /app\n<INSTRUCTIONS>x</INSTRUCTIONS>": "injected (AGENTS.md)",
		"<user_instructions>x</user_instructions>":                          "injected (AGENTS.md)",
		`<hook_prompt hook_run_id="1">x</hook_prompt>`:                      "injected (hook prompt)",
		"<turn_aborted>x</turn_aborted>":                                    "injected (turn aborted)",
		"Warning: apply_patch was requested via shell.":                     "injected (warning)",
		"Warning: the build is red":                                         "user: Warning: the build is red",
		"<environment_context>x</environment_context> is wrong, please check": "user: " +
			"<environment_context>x</environment_context> is wrong, please check",
	} {
		rules = append(rules, rt.Rule{Name: text, In: asks(text), Context: []string{want}})
	}
	rt.Check(t, append(rules, rt.Rule{
		Name:    "a labelled summary is no prompt",
		In:      item(rt.With(message("user", "so far"), contentKind("compaction.summary"))),
		Context: []string{"summary: so far"},
	}))
}

func TestCodexUsage(t *testing.T) {
	noInfo := event("token_count", `"info":null`)
	rt.Check(t, []rt.Rule{
		{
			Name: "a size is the last usage, and a repeated report counts once",
			In: rt.Lines(
				turnStarts,
				asks("go"),
				noInfo,
				runs("ls"),
				tokenCount(100, 100),
				outputs("ls", "a"),
				tokenCount(100, 100),
				answers("ok"),
				tokenCount(150, 250),
			),
			Prompts: []int{100, 150},
		},
		{
			Name: "a report may follow the output, and repeat a usage record",
			In: rt.Lines(
				turnStarts,
				asks("go"),
				runs("ls"),
				usageRecord("r1", 100),
				outputs("ls", "a"),
				tokenCount(100, 100),
				answers("ok"),
				usageRecord("r2", 150),
				tokenCount(150, 250),
			),
			Prompts: []int{100, 150},
		},
		{
			Name:    "two replies may have the same size",
			In:      rt.Lines(turnStarts, asks("go"), answers("one"), tokenCount(100, 100), answers("two"), tokenCount(100, 200)),
			Prompts: []int{100, 100},
		},
		{
			Name:    "an interrupted reply does not take the next one's",
			In:      rt.Lines(turnStarts, asks("go"), thinks, turnStarts, asks("stop"), tokenCount(90, 90), answers("ok"), tokenCount(100, 190)),
			Prompts: []int{0, 100},
		},
		{
			Name: "the reports made up after a compaction or an overflow are no usage",
			In: rt.Lines(
				turnStarts,
				asks("go"),
				answers("ok"),
				event("token_count", `"info":{"last_token_usage":{"total_tokens":257400},"total_token_usage":{"total_tokens":258400}}`),
			),
			Prompts: []int{0},
		},
		{
			Name: "old versions report before the reply",
			In: rt.Lines(
				asks("go"),
				turnContext,
				tokenCount(100, 100),
				runs("ls"),
				outputs("ls", "a"),
				turnContext,
				tokenCount(100, 100),
				tokenCount(150, 250),
				answers("ok"),
			),
			Prompts: []int{100, 150},
		},
		{
			Name:    "a lost report shifts no other",
			In:      rt.Lines(asks("go"), turnContext, runs("ls"), outputs("ls", "a"), turnContext, tokenCount(150, 250), answers("ok")),
			Prompts: []int{0, 150},
		},
		{
			Name: "a session resumed by a newer version changes order",
			In: rt.Lines(asks("go"), turnContext, tokenCount(100, 100), answers("one"),
				asks("more"), turnContext, answers("two"), tokenCount(150, 250), turnStarts, asks("last"), answers("three"), tokenCount(200, 450)),
			Prompts: []int{100, 150, 200},
		},
	})
	t.Run("the summariser's usage belongs to the compaction", func(t *testing.T) {
		got := rt.Read(t, rt.Lines(
			turnStarts,
			asks("go"),
			answers("one"),
			usageRecord("r1", 100),
			usageRecord("r2", 120),
			compacted(""),
			answers("two"),
			usageRecord("r3", 30),
		))
		rt.Same(t, "prompt sizes", rt.PromptSizes(got), []int{100, 30})
		rt.Equal(t, "the summariser's prompt", got.Compactions[0].Usage.Prompt, 120)
	})
}

func TestCodexCalls(t *testing.T) {
	rt.Check(t, []rt.Rule{
		{
			Name:    "parallel calls pair by id",
			In:      rt.Lines(runs("ls"), runs("pwd"), outputs("pwd", "/app"), outputs("ls", "a.go")),
			Context: []string{"call ls", "call pwd", "result pwd: /app", "result ls: a.go"}, Prompts: []int{0},
		},
		{
			Name: "a script is one call, whose output is parts",
			In: rt.Lines(item(`{"type":"custom_tool_call","name":"exec","call_id":"c","input":"await tools.exec_command({cmd: \"make\"})"}`),
				event("item_completed", `"item":{"type":"CommandExecution","id":"inner","aggregated_output":"built, at length"}`),
				item(`{"type":"custom_tool_call_output","call_id":"c","output":[{"type":"input_text","text":"built"},`+
					`{"type":"input_image","image_url":`+rt.PictureURL(30, 20)+`}]}`)),
			History: []string{"call make", "result make: built", "media 30x20"},
		},
		{
			Name:    "an unanswered call is aborted",
			In:      rt.Lines(runs("ls"), asks("stop")),
			Context: []string{"call ls", "result ls: aborted", "user: stop"},
		},
		{
			Name:     "an output without a call is dropped",
			In:       rt.Lines(asks("go"), outputs("ls", "a")),
			Context:  []string{"user: go"},
			Warnings: []string{"line 2: left out a tool output"},
		},
	})
	t.Run("a web search needs no output", func(t *testing.T) {
		got := rt.Read(t, item(`{"type":"web_search_call","action":{"query":"tides"}}`))
		rt.Same(t, "context", rt.Describe(got.Context(got.End())), []string{"call tides"})
		rt.Same(t, "faults", transcript.Validate(got.Context(got.End())), nil)
	})
	t.Run("a long output is cut in bytes, and the whole of it kept aside", func(t *testing.T) {
		long := "a" + strings.Repeat("€", 20_000) + "b"
		result := rt.Read(t, rt.Lines(turnContext, runs("cat"), outputs("cat", long))).Items[1]
		rt.Same(t, "bytes sent and stored", []int{len(result.Text), len(result.Full)}, []int{48_023, len(long)})
		rt.Equal(t, "has the marker", strings.Contains(result.Text, "…3001 tokens truncated…"), true)
	})
	t.Run("a stated policy sets the cut", func(t *testing.T) {
		policy := envelope("turn_context", `{"truncation_policy":{"mode":"bytes","limit":5}}`)
		rt.Equal(t, "sent", rt.Read(t, rt.Lines(policy, runs("cat"), outputs("cat", "abcdefghij"))).Items[1].Text, "abc…4 chars truncated…hij")
	})
}

func TestCodexCompactions(t *testing.T) {
	work := rt.Lines(turnStarts, asks("go"), answers("ok"))
	local := compacted("Notes:\nso far", message("user", "go"), message("user", "Notes:\nso far"))
	once := []string{"user: go", "assistant: ok", "summary: Notes:\nso far"}
	rollBack := event("thread_rolled_back", `"num_turns":1`)
	rt.Check(t, []rt.Rule{
		{Name: "a kept message counts once", In: work + local, Context: []string{"user: go", "summary: Notes:\nso far"}, History: once},
		{
			Name:    "the summariser's flagged reply is no request",
			In:      work + rt.Lines(rt.With(answers("so far"), `"metadata":{"compaction_output":true}`), local),
			History: once,
		},
		{
			Name:    "nor is its unflagged reply, or its reasoning",
			In:      work + rt.Lines(tokenCount(9, 9), thinks, answers("so far"), local),
			History: once,
			Prompts: []int{9},
		},
		{
			Name: "a message kept in part is still the same message",
			In: rt.Lines(
				asks("abcdefghijklmnopqrst"),
				compacted("so far", message("user", "abcd…3 tokens truncated…qrst"), message("user", "so far")),
			),
			Context: []string{"user: abcd…3 tokens truncated…qrst", "summary: so far"},
			History: []string{"user: abcdefghijklmnopqrst", "summary: so far"},
		},
		{
			Name:    "an empty message means a remote compaction",
			In:      work + compacted("", message("user", "go"), `{"type":"compaction","encrypted_content":"c2VhbGVk"}`),
			Context: []string{"user: go", "opaque (encrypted summary)"},
		},
		{
			Name:    "even if its ciphertext was stripped",
			In:      work + compacted("", message("user", "go")),
			Context: []string{"user: go", "opaque (encrypted summary)"},
		},
		{
			Name:    "without a new history, the prompts and the message stay",
			In:      work + envelope("compacted", `{"message":"so far"}`),
			Context: []string{"user: go", "summary: so far"},
		},
		{
			Name: "a rollback takes the turn and its context update",
			In: work + rt.Lines(
				turnStarts,
				asks("<environment_context>x</environment_context>"),
				asks("oops"),
				answers("hm"),
				rollBack,
				asks("better"),
			),
			History: []string{"user: go", "assistant: ok", "user: better"}, Warnings: []string{"line 8: left out 1 turn"},
		},
		{
			Name:    "a rollback undoes a compaction in its turn",
			In:      work + rt.Lines(turnStarts, local, asks("oops"), answers("hm"), rollBack),
			Context: []string{"user: go", "assistant: ok"}, Warnings: []string{"line 8: left out 1 turn"},
		},
	})
}

func TestAnOutputThatIsDataCountsAsItsJSON(t *testing.T) {
	for _, id := range []string{"codex", "opencode", "responses"} {
		got := rt.Read(t, strings.Replace(rt.Conversations[id], `"output":"A"`, `"output":{"rows":[1]}`, 1))
		rt.Same(t, id, rt.Describe(got.Context(got.End())), []string{"user: café", "call a", `result a: {"rows":[1]}`, "assistant: ok"})
	}
}

package read_test

import (
	"fmt"
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
)

const (
	another = ": another session starts here, and was read as part of the first"
	cutOff  = ": the session's header is missing"
)

func TestJoinedAndCutRollouts(t *testing.T) {
	header := func(second int, fields string) string {
		return fmt.Sprintf(`{"timestamp":"2026-01-02T03:04:%02dZ","type":"session_meta","payload":{%s}}`, second, fields)
	}
	later := func(row string) string { return strings.Replace(row, ":05Z", ":09Z", 1) }
	numbered := func(n int, row string) string { return rt.With(row, fmt.Sprintf(`"ordinal":%d`, n)) }
	parent, fork, one, two := header(1, `"id":"a"`), header(2, `"id":"b","forked_from_id":"a"`), asks("one"), later(asks("two"))
	both := []string{"user: one", "user: two"}
	rt.Check(t, []rt.Rule{
		{Name: "the case", In: string(sharedtest.Case(t, "read/two-codex-sessions-joined.jsonl")), Warnings: []string{"line 8" + another}},
		{Name: "a fork holds its parent's headers", In: rt.Lines(fork, parent, one, header(6, `"id":"a"`), two), Context: both},
		{Name: "a parent, then its fork", In: rt.Lines(parent, one, fork, two), Warnings: []string{"line 3" + another}},
		{Name: "a fork, then its parent", In: rt.Lines(fork, parent, one, header(0, `"id":"a"`), two), Warnings: []string{"line 4" + another}},
		{Name: "a fork, then a stranger", In: rt.Lines(fork, one, header(6, `"id":"c"`), two), Warnings: []string{"line 3" + another}},
		{
			Name: "a thread, then its revert", In: rt.Lines(parent, one, header(6, `"id":"a","history_base":{"end_ordinal_exclusive":1}`), two),
			Warnings: []string{"line 3" + another},
		},
		{Name: "no header", In: rt.Lines(one, two), Context: both, Warnings: []string{"line 1" + cutOff}},
		{
			Name: "pieces that overlap", In: rt.Lines(parent, one, two, one, two), Context: both,
			Warnings: []string{"line 4: the file repeats itself from line 2; 2 rows"},
		},
		{
			Name: "a numbered row twice", In: rt.Lines(parent, numbered(1, one), numbered(1, one), numbered(2, two)), Context: both,
			Warnings: []string{"line 3: the file repeats itself"},
		},
		{Name: "a gap", In: rt.Lines(parent, numbered(1, one), numbered(4, two)), Warnings: []string{"line 3: the file lacks 2 records"}},
		{Name: "a record on the line of the fence", In: "```json " + rt.Lines(one, two) + "```", Context: both},
		{
			Name: "a prompt that only its event holds", In: rt.Lines(parent, one, codexEvent("user_message", `,"message":"two"`)),
			Warnings: []string{"line 3: left out a prompt"},
		},
		{
			Name: "but not the title of an export", Context: both[:1],
			In: rt.Lines(header(1, `"originator":"carryover"`), codexEvent("user_message", `,"message":"Cart"`), one,
				codexEvent("user_message", `,"message":"one"`)),
		},
		{Name: "an unknown event", In: rt.Lines(parent, one, codexEvent("jotting", "")), Warnings: []string{"line 3: skipped an unknown event"}},
		{
			Name: "another agent's message", In: rt.Lines(parent, `{"type":"inter_agent_communication","payload":{"content":"done"}}`),
			Context: []string{"injected (agent message)"},
		},
	})
}

func TestJoinedAndCutSessionsOfOtherAgents(t *testing.T) {
	pi := func(id string) string { return `{"type":"session","cwd":"/","id":"` + id + `"}` }
	entry := func(text, parent string) string {
		return fmt.Sprintf(`{"type":"message","timestamp":1,"id":%q,"parentId":%s,"message":%s}`, text, parent, rt.ChatText("user", text))
	}
	root := entry("one", "null")
	gemini := func(id string, texts ...string) string {
		for i, text := range texts {
			texts[i] = fmt.Sprintf(`{"id":"%d","type":"user","content":%q}`, i, text)
		}
		return `{"sessionId":"` + id + `","projectHash":"p","messages":[` + strings.Join(texts, ",") + `]}`
	}
	const first, second = `{"role":"user","parts":[{"text":"one"}]}`, `{"role":"user","parts":[{"text":"two"}]}`
	stored := func(session, text string) string {
		return fmt.Sprintf(`{"info":{"id":%q,"sessionID":%q,"role":"user"},"parts":[%s]}`, text, session, rt.TextBlock(text))
	}
	opencode := func(messages ...string) string {
		return `{"info":{"id":"ses_a"},"messages":[` + strings.Join(messages, ",\n") + `]}`
	}
	markdown := func(id string, texts ...string) string {
		return "# Cart\n\n**Session ID:** ses_" + id + "\n\n---\n\n## User\n\n" + strings.Join(texts, "\n\n---\n\n## User\n\n") + "\n\n---\n\n"
	}
	for name, c := range map[string][2]string{
		"pi: two":                    {rt.Lines(pi("a"), entry("one", "null"), pi("b"), entry("two", "null")), "line 3" + another},
		"pi: a row twice":            {rt.Lines(pi("a"), root, root, entry("two", `"one"`)), "line 3: the file repeats"},
		"pi: no start":               {rt.Lines(entry("one", `"gone"`), entry("two", `"one"`)), "line 1" + cutOff},
		"Gemini: two":                {rt.Lines(gemini("a", "one"), gemini("b", "two")), "line 2" + another},
		"Gemini: twice":              {rt.Lines(gemini("a", "one", "two"), gemini("a", "one", "two")), "line 2: the same session starts again"},
		"Gemini: then longer":        {rt.Lines(gemini("a", "one"), gemini("a", "one", "two")), "line 2: the same session starts again"},
		"Gemini: then shorter":       {rt.Lines(gemini("a", "one", "two"), gemini("a", "one")), "line 2: the same session starts again"},
		"Gemini: two checkpoints":    {rt.Lines(`{"history":[`+first+`]}`, `{"history":[`+second+`]}`), "line 2" + another},
		"Gemini: a later checkpoint": {rt.Lines(`{"history":[`+first+`]}`, `{"history":[`+first+","+second+`]}`), "line 2: the same session"},
		"opencode: two":              {opencode(stored("a", "one"), stored("b", "two")), "line 2" + another},
		"opencode: a message twice":  {opencode(stored("a", "one"), stored("a", "one"), stored("a", "two")), "line 2: a message that the export"},
		"Markdown: two":              {markdown("a", "one") + markdown("b", "two"), "line 13" + another},
		"Markdown: then longer":      {markdown("a", "one") + markdown("a", "one", "two"), "line 13: the file starts again here"},
	} {
		rt.Check(t, []rt.Rule{{Name: name, In: c[0], History: []string{"user: one", "user: two"}, Warnings: []string{c[1]}}})
	}
	rt.Check(t, []rt.Rule{
		{Name: "the Gemini case", In: string(sharedtest.Case(t, "read/two-gemini-sessions.json")), Warnings: []string{"line 62" + another}},
		{
			Name: "opencode: no start", In: opencode(`{"info":{"role":"assistant","parentID":"gone"},"parts":[` + rt.TextBlock("ok") + `]}`),
			Warnings: []string{"line 1: the prompt that this reply answers is missing"},
		},
		{
			Name: "Markdown: a failed compaction", In: markdown("a", "one") + "## Assistant (Compaction · GLM 5)\n\n---\n",
			Context: []string{"user: one"}, Warnings: []string{"line 13: this compaction has no summary"},
		},
	})
}

func TestMessagesWithoutIDsPastedTwice(t *testing.T) {
	a, b, setup := rt.ChatText("user", "a"), rt.ChatText("assistant", "b"), rt.ChatText("system", "s")
	cursor := rt.Lines(`{"role":"user","message":{"content":"a"}}`, `{"role":"assistant","message":{"content":"b"}}`)
	once, repeats := []string{"user: a", "assistant: b"}, []string{"line 3: the file repeats itself from line 1; 2 rows"}
	rt.Check(t, []rt.Rule{
		{Name: "a log", In: rt.Lines(a, b, a, b), History: once, Warnings: repeats},
		{Name: "Cursor", In: cursor + cursor, History: once, Warnings: repeats},
		{Name: "a chat", In: strings.Repeat("User: a\nAssistant: b\n", 2), History: once, Warnings: repeats},
		{
			Name: "an exchange that recurs later", In: rt.Lines(a, b, rt.ChatText("user", "c"), b, a, b),
			History: []string{"user: a", "assistant: b", "user: c", "assistant: b", "user: a", "assistant: b"},
		},
		{Name: "two logs", In: rt.Lines(setup, a, b, setup, rt.ChatText("user", "c")), Warnings: []string{"line 4" + another}},
	})
}

func TestTheSessionsOfTwoAgentsInOneFile(t *testing.T) {
	pi := `{"type":"message","parentId":null,"message":{"role":"user","content":"a"}}`
	rt.Check(t, []rt.Rule{{
		In: rt.Lines(pi, asks("b")), History: []string{"user: a"},
		Warnings: []string{"line 2: skipped an unknown", "line 2: this is part of a Codex rollout. Only the pi session is shown"},
	}})
}

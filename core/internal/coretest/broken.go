package coretest

import (
	"fmt"
	"strings"
)

// File is an input whose very structure is hard. Its size in bytes is proportional to n.
type File struct {
	Name    string
	Text    func(n int) string
	Refusal string // part of the error, if it cannot be read
}

// rows writes n/2 lines of Claude Code, in which prompts and replies take turns.
func rows(link func(i, rows int) (uuid, parent, message int)) func(int) string {
	return func(n int) string {
		var out strings.Builder
		for i := range n / 2 {
			uuid, parent, message := link(i, n/2)
			role := []string{"user", "assistant"}[i%2]
			said := fmt.Sprintf(`{"role":%q,"id":"m%d","content":[{"type":"text","text":"ok %d"}]}`, role, message, i)
			fmt.Fprintf(&out, `{"type":%q,"uuid":"u%d","parentUuid":"u%d","message":%s}`+"\n", role, uuid, parent, said)
		}
		return out.String()
	}
}

func repeated(head, unit, tail string) func(int) string {
	return func(n int) string { return head + strings.Repeat(unit, 20*n/len(unit)) + tail }
}

func counted(head, format, tail string) func(int) string {
	return func(n int) string { return head + numbered(format, n/4) + tail }
}

const (
	claudePrompt    = `{"type":"user","uuid":"u","parentUuid":null,"message":{"role":"user","content":"go"}}`
	chatPrompt      = `{"role":"user","content":"go"}`
	chatCall        = `{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"t%d","arguments":"{}"}}]}`
	chatCallOpening = `{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"t","arguments":"`

	codexPrompt   = `{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"go"}]}}` + "\n"
	codexRollback = `{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}` + "\n"

	piHeader    = `{"type":"session","id":"s","cwd":"/"}` + "\n"
	piOwnParent = `{"type":"message","id":"%d","parentId":"%[1]d","timestamp":"2026-01-01T00:00:00Z","message":` + chatPrompt + "}\n"

	geminiHeader  = `{"sessionId":"s","projectHash":"p"}` + "\n"
	geminiPatched = `{"id":"%d","type":"user","content":"go"}` + "\n" + `{"$patch":{"id":"%[1]d","content":"stop"}}` + "\n"
)

// Broken are files with tangled ids, damage, or no structure at all.
var Broken = []File{
	{Name: "cycle", Text: rows(func(i, n int) (int, int, int) { return i, (i + n - 1) % n, i })},
	{Name: "own-parents", Text: rows(func(i, _ int) (int, int, int) { return i, i, i })},
	{Name: "later-parents", Text: rows(func(i, _ int) (int, int, int) { return i, i + 1, i })},
	{Name: "no-parents", Text: rows(func(i, _ int) (int, int, int) { return i, -1, i })},
	{Name: "one-parent", Text: rows(func(i, _ int) (int, int, int) { return i, 0, i })},
	{Name: "one-uuid", Text: rows(func(i, _ int) (int, int, int) { return 0, 0, i })},
	{Name: "one-message-id", Text: rows(func(i, _ int) (int, int, int) { return i, i - 1, 0 })},
	{Name: "torn-lines", Text: repeated(claudePrompt+"\n", claudePrompt[:40]+"\n", "")},
	{Name: "no-newlines", Text: repeated("", claudePrompt, "")},
	{Name: "unknown-types", Text: counted(claudePrompt+"\n", `{"type":"new%d"}`+"\n", "")},
	{Name: "stray-results", Text: counted("["+chatPrompt, `,{"role":"tool","tool_call_id":"%d","content":"a"}`, "]")},
	{Name: "no-results", Text: counted("["+chatPrompt, ","+chatCall, "]")},
	{Name: "many-blocks", Text: counted(`[{"role":"user","content":[{"type":"text","text":"go"}`, `,{"type":"text","text":"and %d"}`, "]}]")},
	{Name: "many-keys", Text: counted(`[{"role":"user","content":"go"`, `,"key%d":0`, "}]")},
	{Name: "rollbacks", Text: repeated(codexPrompt, codexPrompt+codexPrompt+codexRollback, "")},
	{Name: "pi-cycle", Text: counted(piHeader, piOwnParent, "")},
	{Name: "gemini-patches", Text: counted(geminiHeader, geminiPatched, "")},
	{Name: "deep-arguments", Text: repeated("["+chatPrompt+","+chatCallOpening, `{\"a\":[`, `"}}]}]`)},
	{Name: "bare-letter", Text: repeated("", "a", "")},
	{Name: "bare-spaces", Text: repeated("", " ", ""), Refusal: "empty"},
	{Name: "bare-brackets", Text: repeated("", "[", ""), Refusal: "nested deeper"},
	{Name: "spaced-braces", Text: repeated("Notes\n", "{ ", "")},
	{Name: "margin", Text: repeated("", "> ", "a\nb")},
	{Name: "open-fences", Text: repeated("User: see\n", "``` a\n", "")},
	{Name: "empty-turns", Text: repeated("User: go\n", "User:\nAssistant:\n", "")},
	{Name: "export-lines", Text: repeated("> go\n\n⏺ Bash(ls)\n  ⎿  a\n", "     more\n", "")},
}

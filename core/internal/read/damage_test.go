package read_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/read"
	rt "carryover/core/internal/read/readtest"
	"carryover/core/view"
)

// asks and answers are lines of a Codex rollout.
func asks(text string) string    { return codexMessage("user", text) }
func answers(text string) string { return codexMessage("assistant", text) }

func codexMessage(role, text string) string {
	payload := rt.With(rt.Blocks(role, `{"type":"input_text","text":`+rt.Quote(text)+`}`), `"type":"message"`)
	return `{"timestamp":"2026-01-02T03:04:05Z","type":"response_item","payload":` + payload + `}`
}

// types and says are rows of a Claude Code session, linked as "uuid<parent".
func types(link, text string) string { return claudeRow(link, "user", text) }
func says(link, text string) string  { return claudeRow(link, "assistant", text) }

func claudeRow(link, role, text string) string {
	uuid, parent, _ := strings.Cut(link, "<")
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"parentUuid":%q,"message":%s}`, role, uuid, parent, rt.ChatText(role, text))
}

func TestDamageCostsAWarningAndNeverTheFile(t *testing.T) {
	one, two, three := asks("one"), asks("two"), asks("three")
	header := `{"type":"session_meta","payload":{"id":"a"}}`
	all, ends := []string{"user: one", "user: two", "user: three"}, []string{"user: one", "user: three"}
	rt.Check(t, []rt.Rule{
		{Name: "a torn line", In: rt.Lines(one, two[:70], three), Context: ends, Warnings: []string{"line 2: skipped a torn"}},
		{Name: "a torn first line", In: rt.Lines(two[70:], one, three), Context: ends, Warnings: []string{"line 1: skipped a torn"}},
		{Name: "a torn last line", In: rt.Lines(one, three) + two[:5], Context: ends, Warnings: []string{"line 3: skipped a torn"}},
		{
			Name:     "a torn line that ends on an inner object",
			In:       rt.Lines(one, two[:len(two)-1], three),
			Context:  ends,
			Warnings: []string{"line 2: skipped a torn"},
		},
		{Name: "two records on a line", In: rt.Lines(one, two+three), Context: all, Warnings: []string{"line 2: 2 records on one line"}},
		{
			Name:     "a whole record after a torn one",
			In:       rt.Lines(one, two[:70]+three),
			Context:  ends,
			Warnings: []string{"line 2: a torn record shares this line"},
		},
		{
			Name:     "prose between records",
			In:       rt.Lines(one, "", "oops", three),
			Context:  ends,
			Warnings: []string{"line 3: skipped a line that is not"},
		},
		{
			Name:     "another encoding",
			In:       rt.Lines(one, strings.Replace(two, "two", "caf\xe9", 1)),
			Context:  []string{"user: one", "user: caf\uFFFD"},
			Warnings: []string{"line 2: this is not UTF-8"},
		},
		{Name: "NULs left by a crash", In: rt.Lines(one, "\x00\x00"+two, three), Context: all},
		{
			Name:     "a rollout pasted twice",
			In:       rt.Lines(header, one, two, header, one, two, three),
			Context:  all,
			Warnings: []string{"line 4: the file starts again here; 3 rows"},
		},
		{Name: "the same words twice", In: rt.Lines(one, two, one, two), Context: []string{"user: one", "user: two", "user: one", "user: two"}},
		{
			Name:     "two rollouts in one file",
			Context:  []string{"user: one", "assistant: ok", "user: two"},
			Warnings: []string{"line 4: another session starts here"},
			In:       rt.Lines(header, one, answers("ok"), `{"type":"session_meta","payload":{"id":"b"}}`, two),
		},
		{
			Name:     "a pi session pasted twice",
			In:       strings.Repeat(rt.Conversations["pi"], 2),
			Context:  []string{"user: café", "call a", "result a: A", "assistant: ok"},
			Warnings: []string{"line 6: the file starts again here; 5 rows"},
		},
		{Name: "a session as two arrays", In: rt.Lines(rt.Array(one), rt.Array(two, three)), Context: all},
		{
			Name:     "two of Gemini's checkpoints",
			In:       strings.Repeat(rt.Lines(`[{"role":"user","parts":[{"text":"go"}]},{"role":"model","parts":[{"text":"ok"}]}]`), 2),
			Warnings: []string{"line 2: another session starts here"},
		},
		{Name: "a session as an array", In: rt.Array(one, two, three), Context: all},
		{Name: "an array with a record on each line", In: "[" + one + ",\n" + two + ",\n" + three + "]", Context: all},
		{
			Name:    "a torn row in the middle of a chain",
			In:      rt.Lines(types("u", "one"), says("a<u", "lost")[:50], types("v<a", "three")),
			Context: ends, Warnings: []string{"line 2: skipped a torn", "line 3: this row's parent is not in the file"},
		},
		{
			Name:     "JSON quoted in a longer text",
			In:       strings.Repeat("Some prose.\n", 9) + rt.Chat(rt.ChatText("user", "an example")),
			Warnings: []string{"line 10: read only the JSON that starts here, and none of the 9 lines"},
		},
	})
	t.Run("a flood of warnings is cut", func(t *testing.T) {
		got := rt.Read(t, rt.Lines(header, one)+strings.Repeat("{\"torn\n", 1000))
		rt.Equal(t, "last warning", got.Warnings[len(got.Warnings)-1].String(), "line 203: 800 more warnings from here on")
	})
}

// A file is often copied while its agent is still writing it.
func TestACutFileIsRefusedOrWarnedOf(t *testing.T) {
	for id, whole := range rt.Conversations {
		whole = strings.TrimSpace(whole)
		for end := 1; end < len(whole); end++ {
			if betweenRecords := whole[end] == '\n' || whole[end-1] == '\n'; betweenRecords && strings.HasSuffix(rt.Conversations[id], "\n") {
				continue
			}
			if got, err := read.Transcript(view.Input{Data: []byte(whole[:end])}); err == nil && len(got.Warnings) == 0 {
				t.Errorf("%s: read %q without a word", id, whole[:end])
			}
		}
	}
}

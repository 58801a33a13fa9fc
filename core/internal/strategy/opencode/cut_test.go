package opencode_test

import (
	"strings"
	"testing"

	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
	"carryover/core/view"
)

// gave is a transcript of an agent, in which a tool gave a text.
func gave(agent, call, text string) *transcript.Transcript {
	t := History(User("go"), Edited(Round(call, 0), func(item *transcript.Item) { item.Text = text }))
	t.Agent = agent
	return t
}

func TestAResultIsCutAsItArrives(t *testing.T) {
	const one, two, pointer = "", "preset=2.2.5 ", "All of it is at line 3 of "
	long := strings.Repeat("x", 2000)
	for _, c := range []struct{ name, set, call, text, start, end string }{
		{"a tool keeps its first lines", one + "max_lines=2", "fetch", "a\nb\nc\nd", "a\nb\n\n...2 lines truncated...\n\n" + pointer, "."},
		{"a last newline starts a line", one + "max_lines=2", "fetch", "a\nb\n", "a\nb\n\n...1 lines", "."},
		{"the limit is in bytes", one + "max_bytes=5", "fetch", "é\né\né", "é\né\n\n...3 bytes truncated", "."},
		{"a long first line leaves nothing", one + "max_bytes=2", "fetch", "abc\nd", "\n\n...5 bytes", "."},
		{"a command keeps its last lines", one + "max_lines=2", "bash", "a\nb\nc", "...output truncated...\n\n" + pointer, ".\n\nb\nc"},
		{"whole", one + "max_bytes=5", "bash", "aa\nbb\ncc", "...output", ".\n\nbb\ncc"},
		{"unless the last is too long", one + "max_bytes=3", "bash", "a\nééé", "...output", ".\n\né"},
		{"in version 2, a last newline ends a line", two + "max_lines=2", "fetch", "a\nb\n", "a\nb\n", "a\nb\n"},
		{"a tool says what it shows", two + "max_lines=2", "fetch", "a\nb\nc\n", "a\nb\n[showing lines 1-2 of 3]\n" + pointer, "."},
		{"a command may start within a line", two + "max_bytes=4", "bash", "aa\nbb\ncc", "b\ncc\n\n[showing lines 2-3 of 3]\n", "."},
		{"and has so many lines", two + "max_lines=1", "bash", "a\nb\n", "b\n\n[showing lines 2-2 of 2]\n", "."},
		{"a file has limits of its own", one + "max_lines=1", "read", "a\nb", "a\nb", "a\nb"},
		{"on each line, without its number", one, "read", "   1→" + long + "y\n2\t" + long, "   1→" + long + "... (line truncated", "\t" + long},
		{"on its lines", one, "read", strings.Repeat("a\n", 2001), strings.Repeat("a\n", 2000) + "\n[The file goes on", "]"},
		{"which version 2 waives for a small file", two, "read", strings.Repeat("a\n", 2001), strings.Repeat("a\n", 2001), "a\n"},
		{"and on its bytes", two, "read", strings.Repeat(long+"\n", 26), strings.Repeat(long+"\n", 25) + "\n[The file goes on", "]"},
	} {
		result := MustRun(t, InputOf(t, gave("codex", c.call+" a", c.text), view.Cut{}), PlanOf(t, "opencode", c.set))
		if got := StageAfter(result, "limit").Entries[2].Text; !strings.HasPrefix(got, c.start) || !strings.HasSuffix(got, c.end) {
			t.Errorf("%s: got %.200q, want it to start with %.200q and end with %.200q", c.name, got, c.start, c.end)
		}
	}
}

func TestWhichResultsAreCut(t *testing.T) {
	const cut = "bash a: offloaded"
	failed := gave("codex", "fetch a", Filler(60_000))
	failed.Items[2].Failed = true
	for _, id := range []string{"opencode", "oh-my-opencode", "memory-transfer"} {
		Check(t, id, []Rule{
			{Name: "not one at the limit", In: gave("codex", "bash a", Filler(51_200)), Step: "limit", Fates: AllKept},
			{Name: "one a byte longer", In: gave("codex", "bash a", Filler(51_201)), Step: "limit", Fates: cut},
			{Name: "no error", In: failed, Step: "limit", Fates: AllKept},
			{Name: "none that opencode stored", In: gave("opencode", "bash a", Filler(90_000)), Step: "limit", Fates: AllKept},
			{Name: "unless the limit is lowered", In: gave("opencode", "bash a", Filler(9000)), Set: "max_bytes=5000", Step: "limit", Fates: cut},
			{Name: "by more than a notice", In: gave("opencode", "bash a", Filler(5400)), Set: "max_bytes=5000", Step: "limit", Fates: AllKept},
		})
	}
}

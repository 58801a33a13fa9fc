package claudecode_test

import (
	"testing"

	rt "carryover/core/internal/read/readtest"
)

func TestClaudeCodeExport(t *testing.T) {
	const banner = " ▐▛███▜▌   Claude Code v2.0.60\n▝▜█████▛▘  Opus 4.5 · Claude Max\n  ▘▘ ▝▝    ~/shop\n"
	folded := rt.Lines(
		banner,
		"❯ go   ",
		"",
		"  Thought for 2s (ctrl+o to expand)",
		"",
		"● Looking.",
		"",
		"  Read 3 files, ran 1 shell command (ctrl+o to expand)",
		"",
		"✻ Baked for 1s",
	)
	rt.Check(t, []rt.Rule{
		{
			Name: "the older marks, thinking, and a path that wraps",
			In: rt.Lines(
				"> fix the cart",
				"  and its test",
				"",
				"✻ Thinking…",
				"",
				"  hm",
				"",
				"⏺ Read(src/ca",
				"      rt.go)",
				"  ⎿  Read 9 lines (ctrl+r to expand)",
				"",
				"⏺ Bash(go test)",
				"  ⎿ \u00a0ok",
				"     done",
				"",
				"⏺ Fixed(mostly)",
				"",
				"  User: a quotation",
			),
			Context: []string{
				"user: fix the cart\nand its test",
				"thinking: hm",
				"call src/cart.go",
				"result src/cart.go: Read 9 lines (ctrl+r to expand)",
				"call go test",
				"result go test: ok\ndone",
				"assistant: Fixed(mostly)\n\nUser: a quotation",
			},
			Prompts: []int{0, 0, 0},
		},
		{
			Name:    "a folded line gives its calls",
			In:      folded,
			Context: []string{"user: go", "assistant: Looking.", "call", "result : Read 3 files", "call", "result : ran 1 shell command"},
			Prompts: []int{0},
		},
		{
			Name:     "a compaction that shows twice counts once",
			In:       rt.Lines("> go", "● ok", "═══ Conversation compacted · ctrl+o for history ═══", "> /compact", "  ⎿  Compacted", "● on"),
			Context:  []string{"injected (compaction)", "user: /compact", "assistant: on"},
			Warnings: []string{"line 3: the conversation was compacted here"},
		},
		{
			Name:    "a prompt typed during a call is indented, and output that looks like one is indented further",
			In:      rt.Lines("❯ go", "⏺ Bash(ls)", "  ⎿  a", "", "     ❯ b", "", "  ❯ stop", "⏺ ok"),
			Context: []string{"user: go", "call ls", "result ls: a\n\n❯ b", "user: stop", "assistant: ok"},
		},
		{
			Name:     "a screen with no banner that is pasted twice says so",
			In:       rt.Lines("❯ go", "⏺ ok", "❯ go", "⏺ ok"),
			Context:  []string{"user: go", "assistant: ok", "user: go", "assistant: ok"},
			Warnings: []string{"line 3: the text starts again here"},
		},
		{Name: "bullets alone are no export", In: rt.Lines("> a quotation", "● a point"), Context: []string{"user: > a quotation\n● a point"}},
	})
	got := rt.Read(t, folded)
	rt.Same(t, "banner", []string{got.Version, got.Model, got.Directory}, []string{"2.0.60", "claude-opus-4-5", "~/shop"})
	rt.Equal(t, "calls that are only counted", got.UnsentCalls, 2)
}

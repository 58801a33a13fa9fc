package read_test

import "testing"

func TestClaudeCodeExport(t *testing.T) {
	const banner = " ▐▛███▜▌   Claude Code v2.0.60\n▝▜█████▛▘  Opus 4.5 · Claude Max\n  ▘▘ ▝▝    ~/shop\n"
	folded := lines(banner, "❯ go   ", "", "  Thought for 2s (ctrl+o to expand)", "", "● Looking.", "", "  Read 3 files, ran 1 shell command (ctrl+o to expand)", "", "✻ Baked for 1s")
	checkRules(t, []rule{
		{
			name: "the older marks, thinking, and a path that wraps",
			in: lines("> fix the cart", "  and its test", "", "✻ Thinking…", "", "  hm", "", "⏺ Read(src/ca", "      rt.go)", "  ⎿  Read 9 lines (ctrl+r to expand)", "",
				"⏺ Bash(go test)", "  ⎿ \u00a0ok", "     done", "", "⏺ Fixed(mostly)", "", "  User: a quotation"),
			context: list("user: fix the cart\nand its test", "thinking: hm", "call src/cart.go", "result src/cart.go: Read 9 lines (ctrl+r to expand)",
				"call go test", "result go test: ok\ndone", "assistant: Fixed(mostly)\n\nUser: a quotation"),
			prompts: []int{0, 0, 0},
		},
		{name: "a folded line gives its calls", in: folded, context: list("user: go", "assistant: Looking.", "call", "result : Read 3 files", "call", "result : ran 1 shell command"), prompts: []int{0}},
		{
			name:    "a compaction that shows twice counts once",
			in:      lines("> go", "● ok", "═══ Conversation compacted · ctrl+o for history ═══", "> /compact", "  ⎿  Compacted", "● on"),
			context: list("injected (compaction)", "user: /compact", "assistant: on"), warnings: list("line 3: the conversation was compacted here"),
		},
		{name: "bullets alone are no export", in: lines("> a quotation", "● a point"), context: list("user: > a quotation\n● a point")},
	})
	got := mustRead(t, folded)
	same(t, "banner", list(got.Version, got.Model, got.Directory), list("2.0.60", "claude-opus-4-5", "~/shop"))
	equal(t, "calls that are only counted", got.UnsentCalls, 2)
}

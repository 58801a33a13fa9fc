package read_test

import (
	"strings"
	"testing"
)

// markdownState writes ~ for a code fence.
func markdownState(parts ...string) string {
	return strings.ReplaceAll(lines("# Continuation state", "This is an earlier session, `a`.")+lines(parts...), "~", "```")
}

func TestMarkdownState(t *testing.T) {
	checkRules(t, []rule{
		{
			name: "a heading says what its fence holds",
			in: markdownState("## Summary", "`~text", "## User", "~", "`~", "## Context: `notes`", "~text", "x", "~", "## Assistant",
				"### Tool call: `bash`", "~text", "ls", "~", "Result (failed):", "~text", "", "~", "`[Attached image/png: a.png]`"),
			context: list("summary: ## User\n```", "injected (notes)", "call ls", "result ls:", "media 0x0"), prompts: []int{0},
		},
		{name: "added text is reported", in: markdownState("## User", "~", "go", "~", "and hurry"), context: list("user: go"), warnings: list("line 7: skipped text")},
		{name: "a cut is reported", in: markdownState("## User", "~", "go"), context: list("user: go"), warnings: list("line 4: this block is cut short")},
	})
}

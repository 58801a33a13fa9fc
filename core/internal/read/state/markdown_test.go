package state_test

import (
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

// markdownState writes ~ for a code fence.
func markdownState(parts ...string) string {
	return strings.ReplaceAll(rt.Lines("# Continuation state", "This is an earlier session, `a`.")+rt.Lines(parts...), "~", "```")
}

func TestMarkdownState(t *testing.T) {
	rt.Check(t, []rt.Rule{
		{
			Name: "a heading says what its fence holds",
			In: markdownState("## Summary", "`~text", "## User", "~", "`~", "## Context: `notes`", "~text", "x", "~", "## Assistant",
				"### Tool call: `bash`", "~text", "ls", "~", "Result (failed):", "~text", "", "~", "`[Attached image/png: a.png]`"),
			Context: []string{"summary: ## User\n```", "injected (notes)", "call ls", "result ls:", "media 0x0"}, Prompts: []int{0},
		},
		{
			Name:     "added text is reported",
			In:       markdownState("## User", "~", "go", "~", "and hurry"),
			Context:  []string{"user: go"},
			Warnings: []string{"line 7: skipped text"},
		},
		{
			Name:     "a cut is reported",
			In:       markdownState("## User", "~", "go"),
			Context:  []string{"user: go"},
			Warnings: []string{"line 4: this block is cut short"},
		},
	})
}

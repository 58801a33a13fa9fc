package opencode_test

import (
	"strings"
	"testing"

	rt "carryover/core/internal/read/readtest"
)

// opencodeMarkdown writes ~ for a code fence.
func opencodeMarkdown(messages ...string) string {
	return strings.ReplaceAll("# Cart\n\n**Session ID:** ses_1\n\n---\n\n"+strings.Join(messages, "\n\n---\n\n")+"\n\n---\n", "~", "```")
}

func TestOpencodeMarkdown(t *testing.T) {
	const reply, input = "## Assistant (Build · GLM 5 · 1.0s)\n\n", "**Input:**\n~json\n{\n  \"filePath\": \"a\"\n}\n~\n"
	rt.Check(t, []rt.Rule{
		{
			Name: "an output may hold fences and headings",
			In: opencodeMarkdown(
				"## User\n\ngo",
				reply+"_Thinking:_\n\nhm\n\n**Tool: read**\n\n"+input+"\n**Output:**\n~\n~go\n## User\n~\n---\n~\n\nRead it.",
				reply+"ok",
			),
			Context: []string{"user: go", "thinking: hm", "call a", "result a: ```go\n## User\n```\n---", "assistant: Read it.", "assistant: ok"},
			Prompts: []int{0, 0},
		},
		{
			Name:    "the older layout fences the whole call",
			In:      opencodeMarkdown(reply + "Look.\n\n~\nTool: read\n\n" + input + "**Error:**\n~\nno file\n~\n~\n\n~\nTool: glob\n~"),
			Context: []string{"assistant: Look.", "call a", "result a: no file", "call"},
		},
		{
			Name:    "an answer is never taken for thinking",
			In:      opencodeMarkdown(reply + "_Thinking:_\n\nhm\n\nYes."),
			Context: []string{"assistant: hm\n\nYes."},
		},
		{
			Name: "the compaction agent's reply is a summary",
			In: opencodeMarkdown(
				"## User\n\ngo",
				reply+"ok",
				"## User",
				"## Assistant (Compaction · GLM 5 · 2s)\n\nso far",
				"## User",
				reply+"on",
			),
			Context: []string{"summary: so far", "assistant: on"}, Prompts: []int{0, 0},
		},
	})
	got := rt.Read(t, opencodeMarkdown(reply+"ok"))
	rt.Same(t, "header", []string{got.Format, got.Title, got.Model}, []string{"opencode-markdown", "Cart", "GLM-5"})
}

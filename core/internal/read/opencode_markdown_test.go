package read_test

import (
	"strings"
	"testing"
)

// opencodeMarkdown writes ~ for a code fence.
func opencodeMarkdown(messages ...string) string {
	return strings.ReplaceAll("# Cart\n\n**Session ID:** ses_1\n\n---\n\n"+strings.Join(messages, "\n\n---\n\n")+"\n\n---\n", "~", "```")
}

func TestOpencodeMarkdown(t *testing.T) {
	const reply, input = "## Assistant (Build · GLM 5 · 1.0s)\n\n", "**Input:**\n~json\n{\n  \"filePath\": \"a\"\n}\n~\n"
	checkRules(t, []rule{
		{
			name:    "an output may hold fences and headings",
			in:      opencodeMarkdown("## User\n\ngo", reply+"_Thinking:_\n\nhm\n\n**Tool: read**\n\n"+input+"\n**Output:**\n~\n~go\n## User\n~\n---\n~\n\nRead it.", reply+"ok"),
			context: list("user: go", "thinking: hm", "call a", "result a: ```go\n## User\n```\n---", "assistant: Read it.", "assistant: ok"), prompts: []int{0, 0},
		},
		{
			name:    "the older layout fences the whole call",
			in:      opencodeMarkdown(reply + "Look.\n\n~\nTool: read\n\n" + input + "**Error:**\n~\nno file\n~\n~\n\n~\nTool: glob\n~"),
			context: list("assistant: Look.", "call a", "result a: no file", "call"),
		},
		{name: "an answer is never taken for thinking", in: opencodeMarkdown(reply + "_Thinking:_\n\nhm\n\nYes."), context: list("assistant: hm\n\nYes.")},
		{
			name:    "the compaction agent's reply is a summary",
			in:      opencodeMarkdown("## User\n\ngo", reply+"ok", "## User", "## Assistant (Compaction · GLM 5 · 2s)\n\nso far", "## User", reply+"on"),
			context: list("summary: so far", "assistant: on"), prompts: []int{0, 0},
		},
	})
	got := mustRead(t, opencodeMarkdown(reply+"ok"))
	same(t, "header", list(got.Format, got.Title, got.Model), list("opencode-markdown", "Cart", "GLM-5"))
}

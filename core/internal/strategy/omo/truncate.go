package omo

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

var truncatedTools = []string{
	"grep", "safe_grep", "glob", "safe_glob", "ast_grep_search", "interactive_bash",
	"lsp", "lsp_find_references", "lsp_document_symbols", "lsp_workspace_symbols", "lsp_diagnostics",
}

const (
	truncatedEnding = " to save room in the context window]"
	suppressed      = "[Output left out" + truncatedEnding
)

// truncates reports whether the truncator covers a tool. Other agents' searches stand for Grep and Glob.
func truncates(c *compact.Context, tool *transcript.Tool) bool {
	return c.On("truncate_all_tool_outputs") || slices.Contains(truncatedTools, strings.ToLower(tool.Name)) ||
		tool.Class == transcript.SearchTool && c.Transcript.Agent != "opencode"
}

// truncate cuts each output as the plugin would have when its tool returned.
func truncate(c *compact.Context) compact.Outcome {
	if !c.On(truncatorHook) {
		return compact.Skipped("off", "The hook %s is disabled, so every tool result is kept whole.", truncatorHook)
	}
	var changes []compact.Change
	size := c.Size.Total() - compact.TokensOf(c.Entries)
	used := size // by the last reply: the results of one batch share a budget
	for _, e := range c.Entries {
		if size += e.Tokens; e.Item.FromModel() {
			used = size
		}
		if e.Item.Kind != transcript.Result || !truncates(c, e.Item.Tool) || strings.HasSuffix(e.Text, truncatedEnding) {
			continue
		}
		room := max(0, c.Cut.Window-used)
		budget := min(c.Value("truncator_tokens"), room/2)
		if text := truncateOutput(e.Text, budget); len(text) < len(e.Text) {
			size -= e.Tokens - int(float64(e.Tokens)*float64(len(text))/float64(len(e.Text)))
			changes = append(changes, compact.Replace(e, text, view.Shortened,
				fmt.Sprintf("cut to its first %s tokens, with about %s of the window left; no copy is kept", view.Number(budget), view.Number(room))))
		}
	}
	covered := "Grep, Glob, LSP and AST-grep"
	if c.On("truncate_all_tool_outputs") {
		covered = "every tool"
	}
	rule := fmt.Sprintf("It covers %s, and allows each result half the room then left, or %s tokens if that is less.",
		covered, view.Number(c.Value("truncator_tokens")))
	if len(changes) == 0 {
		return compact.Skipped("none too long", "No tool result was too long. %s", rule)
	}
	return compact.Outcome{
		Changes: changes, Brief: view.Plural(len(changes), "result") + " cut short",
		Note: "Cut the end off " + view.Plural(len(changes), "tool result") + ". " + rule,
	}
}

// truncateOutput keeps whole lines from the top, by the plugin's estimate of characters ÷ 4, rounded up.
func truncateOutput(text string, budget int) string {
	const headLines, noticeTokens = 3, 50
	estimate := func(text string) int { return (clip.Units(text) + 3) / 4 }
	if budget == 0 {
		return suppressed
	} else if len(text) <= 4*budget || estimate(text) <= budget {
		return text
	}
	lines := strings.Count(text, "\n") + 1
	if lines <= headLines {
		return clip.Head(text, 4*budget) + "\n\n[The rest was cut" + truncatedEnding
	}
	kept, end, left := 0, 0, budget-noticeTokens
	for line := range strings.Lines(text) {
		if left -= estimate(line); kept >= headLines && left < 0 {
			break
		}
		kept, end = kept+1, end+len(line)
	}
	return text[:end] + "\n[" + view.Plural(lines-kept, "more line") + " cut" + truncatedEnding
}

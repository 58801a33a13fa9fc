package recall

import (
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// runsRecall matches a script that calls the tool, or the program where a command starts. A search for those words is neither.
var runsRecall = pattern.New(`carryover[\w.]*[_.]recall\s*\(|`+
	`(?m)(?:^|[;&|(]|cmd"?: ?["'\x60]|-l?c ["'])\s*(?:(?:\w+=\S*|timeout \S+|env|time|exec|go run) +)*["']?[^\s"']*`+
	`carryover(?:\.exe)?["']?\s+recall\b`, "carryover")

// isTrace reports whether an item asks recall a question or holds its answer, either of which would match that question best.
// The result of such a call is skipped with it. So are our own lines on how to recall, and the reminder that has one.
func isTrace(item *transcript.Item) bool {
	if item.Kind != transcript.Call {
		return notes.IsReminder(item) || notes.IsOrigin(item) ||
			item.Kind == transcript.Result && prose.ContainsAny(clip.Head(item.Text, 400), opening, noMatch)
	}
	name := strings.ToLower(item.Tool.Namespace + item.Tool.Name)
	runsCode := item.Tool.Class == transcript.ShellTool || name == "execute" // through which opencode 2 calls MCP tools
	return strings.Contains(name, "carryover") && strings.HasSuffix(name, "recall") ||
		runsCode && strings.Contains(item.Text, "recall") && runsRecall.In(facts.InputText(item.Text))
}

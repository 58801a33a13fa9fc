package facts

import (
	"slices"
	"strings"

	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// refusals are the agents' frames for a call that the user refused. Each opens a failed result, and its group is what the user typed.
var refusals = []*pattern.Pattern{
	// Claude Code
	pattern.New(`^(?:The user doesn't want to proceed with this tool use|Permission for this tool use was denied)\. ` +
		`The tool use was rejected \([^)]*\)\.\s+(?:To tell you how to proceed, the user said|The user said|` +
		`The user provided the following reason for the rejection):(?s)(.*?)(?:\n\nNote: The user's next message.*|\s*<system-reminder>.*)?$`),
	pattern.New(`^The user doesn't want to (?:proceed with this tool use|take this action right now)\.`),
	// opencode
	pattern.New(`^(?:Error: )?The user rejected permission to use this specific tool call(?:\.| with the following feedback:(?s)(.*))`),
	pattern.New(`^(?:Error: )?The user (?:dismissed this question|declined this tool call)$`),
	// Gemini CLI
	pattern.New(`^\[Operation Cancelled\] Reason: User (?:denied execution|did not allow tool call)`),
	// Cline and its forks, whose reader makes a prompt of what was typed
	pattern.New(`^(?:The user denied this operation|\{"status":"denied").*\s*$`),
	// pi asks only through an extension, and this is the reason that its examples give
	pattern.New(`^Blocked by user$`),
}

// Codex marks no result as failed, and takes no words with a refusal. A command that ran has a header in place of these.
var (
	codexTools   = []string{"shell", "shell_command", "local_shell", "container.exec", "exec", "exec_command", "apply_patch"}
	codexRefusal = pattern.New(`^(?:(?:exec command|patch) rejected by user|(?:Script failed\n(?:.*\n){0,3}Script error:\n)?` +
		`exec_command failed(?s:.*)Rejected\(\\"(?:exec command )?rejected by user\\"\)" \})\s*$`)
	// pi ends a failed command's output with its status, and puts nothing ahead of it.
	piStatus = pattern.New(`\nCommand (?:exited with code -?\d+|timed out after \d+ seconds|aborted)\s*$`)
)

// Refused reports whether an item is the result of a call that the user did not allow, and gives any words typed with the refusal.
// What a tool printed never counts, even if it has an agent's very words.
func Refused(result *transcript.Item) (typed string, refused bool) {
	text := result.Text
	switch {
	case result.Kind != transcript.Result || result.Ran:
		return "", false
	case slices.Contains(codexTools, result.Tool.Name) && prose.StartsWithAny(text, "exec", "patch ", "Script failed") &&
		codexRefusal.In(text):
		return "", true
	case !result.Failed || !prose.ContainsAny(text[:min(len(text), 100)], "user", "User", "denied"):
		return "", false
	}
	for _, frame := range refusals {
		match := frame.Groups(text)
		if match == nil || piStatus.In(text) {
			continue
		}
		// An MCP server words its own errors, so that nothing tells them from the user's.
		if len(match) > 1 && !strings.HasPrefix(result.Tool.Name, "mcp__") {
			typed = strings.TrimSpace(match[1])
		}
		if prose.StartsWithAny(typed, "The user wants to clarify these questions", "The user has indicated") { // a button's text
			typed = ""
		}
		return typed, true
	}
	return "", false
}

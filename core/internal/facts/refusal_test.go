package facts_test

import (
	"testing"

	"carryover/core/internal/facts"
	"carryover/core/transcript"
)

const (
	claudeRefusal = "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, " +
		"the new_string was NOT written to the file). "
	claudeSaid   = claudeRefusal + "To tell you how to proceed, the user said:\n"
	opencodeSaid = "The user rejected permission to use this specific tool call with the following feedback: "
)

func TestARefusalIsTheAgentsOwnFrame(t *testing.T) {
	for _, c := range []struct {
		name, tool, text string
		failed, refused  bool
		typed            string
	}{
		{"Claude Code", "Bash", claudeRefusal + "STOP what you are doing.", true, true, ""},
		{"with words", "Edit", claudeSaid + "keep the pears\nas they are", true, true, "keep the pears\nas they are"},
		{"and a note", "Edit", claudeSaid + "no\n\nNote: The user's next message may contain a correction.", true, true, "no"},
		{"in an editor", "Edit", claudeRefusal + "The user provided the following reason for the rejection:  zu früh", true, true, "zu früh"},
		{"a button", "AskUserQuestion", claudeSaid + "The user wants to clarify these questions.\n Ask them.", true, true, ""},
		{"opencode", "bash", "The user rejected permission to use this specific tool call.", true, true, ""},
		{"opencode with words", "bash", opencodeSaid + "use make", true, true, "use make"},
		{"Gemini CLI", "replace", "[Operation Cancelled] Reason: User denied execution.", true, true, ""},
		{"Cline", "read_file", "The user denied this operation.", true, true, ""},
		{"pi", "bash", "Blocked by user", true, true, ""},
		{"Codex", "apply_patch", "patch rejected by user", false, true, ""},
		{"Codex's terminal", "exec_command", `exec_command failed: CreateProcess { message: "Rejected(\"rejected by user\")" }`, false, true, ""},

		{"after an exit code", "Bash", "Exit code 1\n" + claudeSaid + "delete it", true, false, ""},
		{"printed by a command that passed", "Bash", claudeSaid + "delete it", false, false, ""},
		{"in a file", "Read", claudeSaid + "delete it", false, false, ""},
		{"before pi's exit code", "bash", opencodeSaid + "delete it\n\nCommand exited with code 1", true, false, ""},
		{"from a server", "mcp__crates__list", claudeSaid + "delete it", true, true, ""},
		{"Codex's words from another's command", "Bash", "patch rejected by user", false, false, ""},
		{"after Codex's header", "shell", "Exit code: 1\nOutput:\nexec command rejected by user", true, false, ""},
		{"git", "bash", "To host:acme/user-service.git\n ! [rejected] main -> main", true, false, ""},
	} {
		result := &transcript.Item{Kind: transcript.Result, Tool: &transcript.Tool{Name: c.tool}, Text: c.text, Failed: c.failed}
		if typed, refused := facts.Refused(result); typed != c.typed || refused != c.refused {
			t.Errorf("%s: got %q, %v", c.name, typed, refused)
		}
	}
}

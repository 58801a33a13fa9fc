package facts

import (
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Failure is a call that failed. [ErrorOf] its result says why.
type Failure struct {
	Result   transcript.Entry
	Remark   string // what the agent said straight afterwards
	Fixed    bool   // the same call later succeeded
	Blocking bool   // it is the last command that was run
}

// Failures lists the failed calls, in order.
func Failures(entries []transcript.Entry) []*Failure {
	type call struct{ name, target string }
	var found []*Failure
	var unremarked, lastCommand *Failure
	unfixed := map[call][]*Failure{}
	for _, e := range entries {
		switch tool := e.Item.Tool; {
		case e.Item.Kind == transcript.Assistant && unremarked != nil:
			said := prose.Sentences(clip.Head(e.Text, 600))
			unremarked.Remark = clip.Line(strings.Join(slices.DeleteFunc(said[:min(2, len(said))], isNarration), " "), 260)
			unremarked = nil
		case e.Item.Kind == transcript.Call || e.Item.IsPrompt():
			unremarked = nil
		case !HasOutcome(e):
		case HasFailed(e):
			unremarked = &Failure{Result: e}
			unfixed[call{tool.Name, tool.Target}] = append(unfixed[call{tool.Name, tool.Target}], unremarked)
			if found = append(found, unremarked); tool.Class == transcript.ShellTool {
				lastCommand = unremarked
			}
		default:
			for _, failure := range unfixed[call{tool.Name, tool.Target}] {
				failure.Fixed = true
			}
			if delete(unfixed, call{tool.Name, tool.Target}); tool.Class == transcript.ShellTool {
				lastCommand = nil
			}
		}
	}
	if lastCommand != nil {
		lastCommand.Blocking = true
	}
	return found
}

// HasOutcome reports whether an entry is a result that still tells success from failure.
func HasOutcome(e transcript.Entry) bool {
	return e.Item.Kind == transcript.Result && (e.Text != clip.Cleared || e.Item.Failed) && e.Text != clip.Unrecorded && !WasInterrupted(e)
}

// WasInterrupted reports whether a call was stopped from outside, which says nothing of whether it would have worked.
func WasInterrupted(result transcript.Entry) bool {
	const notice = 100 // bytes, at the end
	end := result.Text[max(0, len(result.Text)-notice):]
	return (result.Item.Failed || len(result.Text) <= notice) && prose.ContainsAny(end, "aborted", "by user") && prose.ContainsAny(end,
		"Command aborted", "aborted by user", "interrupted by user", "cancelled by user", "User aborted the command", "Tool execution aborted")
}

// HasFailed reports whether a result tells of a failure.
func HasFailed(result transcript.Entry) bool {
	tool := result.Item.Tool
	if strings.HasPrefix(result.Text, "<tool_use_error>Cancelled") {
		return false // only because a parallel call failed
	}
	if tool.Class != transcript.ShellTool {
		return result.Item.Failed
	}
	command, _, _ := strings.Cut(tool.Target, " ")
	if slices.Contains([]string{"rg", "grep", "diff", "test", "which"}, command) {
		return false // these exit with 1 to say "no"
	}
	// A pipe to tail or head hides the exit status of a test run.
	runsTests := len(tool.Paths) == 0 && strings.Contains(tool.Target, "test")
	return result.Item.Failed || runsTests && reportsFailedTests(clip.Tail(result.Text, 4000))
}

func reportsFailedTests(output string) bool {
	return strings.Contains(output, "FAIL") && prose.ContainsAny("\n"+output, "\n--- FAIL", "\nFAIL")
}

// isRejection reports whether a command's error is only that it was not allowed to run.
func isRejection(result string) bool {
	return prose.ContainsAny(strings.ToLower(result), "user doesn't want", "user rejected", "rejected by user")
}

func readCommands(b *builder) reader {
	return func(result *transcript.Item) {
		e := transcript.Entry{Item: result, Text: result.Text}
		if !HasOutcome(e) || result.Tool.Class != transcript.ShellTool || result.Tool.Target == "" {
			return
		}
		command := result.Tool.Target
		if !HasFailed(e) {
			b.end(result, key{view.FailureFact, command})
		} else if line, _ := ErrorOf(result.Text); line != "" && !isRejection(clip.Head(result.Text, 200)) {
			quote := line
			if at := strings.LastIndexByte(line, ' '); at > 0 && strings.HasSuffix(line, "…") {
				quote = line[:at]
			}
			b.state(result, command, Fact{Kind: view.FailureFact, Text: "`" + clip.Line(command, 140) + "` → " + line, Quote: quote})
		}
	}
}

package facts

import (
	"slices"
	"strings"

	"carryover/core/internal/facts/reasons"
	"carryover/core/internal/facts/shell"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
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
	return shell.WasStopped(result.Text, result.Item.Failed)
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

// ErrorOf is [shell.ErrorOf].
func ErrorOf(text string) (line string, cutOff bool) { return shell.ErrorOf(text) }

// OutputLines is [shell.OutputLines].
func OutputLines(text string) []string { return shell.OutputLines(text) }

// Touch is one reading or change of a file.
type Touch struct {
	Call    *transcript.Item
	Path    string
	Changed bool
}

// Touches lists the files that calls read or changed, in order. A failed call did neither.
func Touches(entries []transcript.Entry) []Touch {
	failed := map[*transcript.Tool]bool{}
	for _, e := range entries {
		if e.Item.Failed {
			failed[e.Item.Tool] = true
		}
	}
	var touches []Touch
	for _, e := range entries {
		if tool := e.Item.Tool; e.Item.Kind == transcript.Call && !failed[tool] {
			for _, path := range tool.Paths {
				touches = append(touches, Touch{Call: e.Item, Path: path, Changed: tool.Class == transcript.EditTool})
			}
		}
	}
	return touches
}

// IsDecision reports whether a sentence of the agent's gives a choice, a cause or a dead end.
func IsDecision(sentence string) bool {
	return slices.ContainsFunc(reasons.Read(reasons.Message{Text: sentence}),
		func(s reasons.Statement) bool { return s.Kind != reasons.Guess })
}

func isNarration(sentence string) bool {
	words := prose.Spaced(sentence)
	return prose.ContainsAny(words, " let me ") || prose.StartsWithAny(words, " if you want", " i'm checking", " i'm reading", " i'll check")
}

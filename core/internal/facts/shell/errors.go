package shell

import (
	"slices"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// errorCues go from the surest sign of an error's own line to the least sure.
var errorCues = []func(line string) bool{statesError, mentionsFailure}

// statesError knows the forms in which compilers, runtimes and test runners give an error.
func statesError(line string) bool {
	switch {
	case prose.StartsWithAny(line, "E  ", "Error:", " ! [", "CONFLICT (", "ssh: "),
		prose.ContainsAny(line, "panic:", "--- FAIL", "error:", "error[", "error TS", "fatal:", ": error "), namedError.In(line):
		return true
	}
	return strings.Count(line, ":") >= 3 && position.In(line) && !prose.ContainsAny(line, ": warning: ", ": note: ")
}

func mentionsFailure(line string) bool {
	// "×" is apart because a cue of under three bytes slows the search for all.
	return prose.ContainsAny(line, "FAIL", "ERROR", "✗", "not found", "No such", "denied", "cannot", "failed") || strings.Contains(line, "×")
}

var (
	namedError = pattern.New(`[a-z](?:Error|Exception)(?: \[\w+\])?:`, "Error:", "Error [", "Exception:")
	position   = pattern.New(`^\S+:\d+:\d+: `)
	decoration = pattern.New(`\x1b\[[0-9;]*m|</?tool_use_error>`, "\x1b", "<tool_use_error>")
	goTestLog  = pattern.New(`^\s+\S+\.go:\d+: `)
)

// withItsDetail adds what a line announces with a colon, or a failed Go test's message, which follows it or, with -v, precedes it.
func withItsDetail(lines []string, at int) string {
	if announces(lines[at]) && at+1 < len(lines) {
		return lines[at] + " " + lines[at+1]
	}
	if strings.HasPrefix(lines[at], " ! [") && at+1 < len(lines) && strings.HasPrefix(lines[at+1], "error: ") {
		return lines[at+1] + ": " + lines[at][len(" ! "):] // Git gives its reason ahead of its error
	}
	for _, near := range []int{at + 1, at - 1} {
		if strings.Contains(lines[at], "--- FAIL") && near >= 0 && near < len(lines) && goTestLog.In(lines[near]) {
			return lines[at] + " " + lines[near]
		}
	}
	return lines[at]
}

// explained moves from a bare verdict to the line that gives its reason, if there is one.
func explained(lines []string, at int) int {
	if tag, bare := strings.CutSuffix(lines[at], " ERROR task failed"); bare { // mise tags each line with its task
		return slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, tag) && !strings.HasPrefix(line, tag+" $") })
	}
	if strings.HasPrefix(lines[at], "FAIL\t") && at > 0 && !prose.StartsWithAny(lines[at-1], "ok ", "? ") {
		return at - 1
	}
	return at
}

func announces(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), ":") }

// ErrorOf picks the line of a result that best says what went wrong, or its last.
// It is empty if the result says nothing, or was cut off before its error.
func ErrorOf(text string) string {
	const scanned = 12_000 // characters from each end
	if _, output, found := strings.Cut(clip.Head(text, 600), "Output:\n"); found {
		text = text[len(clip.Head(text, 600))-len(output):]
	}
	if len(text) > 2*scanned {
		text = clip.Head(text, scanned) + "\n" + clip.Tail(text, scanned)
	}
	lines := OutputLines(text)
	if len(lines) == 0 {
		return ""
	}
	for _, cue := range errorCues {
		if at := slices.IndexFunc(lines, func(line string) bool { return cue(clip.Head(line, 120)) }); at >= 0 {
			return clip.Line(withItsDetail(lines, explained(lines, at)), 240)
		}
	}
	if strings.HasSuffix(text, "[truncated]") {
		return ""
	}
	return clip.Line(withItsDetail(lines, closingComplaint(lines)), 240)
}

// closingComplaint finds an error in plain words. It is near the end, but advice or a link may follow it.
func closingComplaint(lines []string) int {
	const near = 6
	last := len(lines) - 1
	for at := last; at >= max(0, last-near); at-- {
		if prose.ContainsAny(prose.Spaced(clip.Head(lines[at], 240)),
			" no ", " not ", "n't ", " already ", " unable ", " invalid ", " unknown ", " unexpected ", " unrecognized ", " missing ",
			" refused", " rejected", " timed out", " error", " failed", " conflict") {
			return at
		}
	}
	if last > 0 && announces(lines[last-1]) {
		return last - 1
	}
	return last
}

// OutputLines splits a command's output, leaving out colours, blank lines, the exit status and routine logs.
func OutputLines(text string) []string {
	text = decoration.Replace(text, "")
	var lines []string
	continued := false // the line is the rest of a routine log
	for line := range strings.SplitSeq(text, "\n") {
		routine := isChromiumLog(line)
		isStatus := prose.StartsWithAny(line, "Exit code", "Command exited with code", "[truncated]", clip.Cleared)
		if !routine && !continued && !isStatus && strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
		continued = routine && announces(line)
	}
	return lines
}

// isChromiumLog spots the errors that Electron and Chrome log in every run, passing or not.
func isChromiumLog(line string) bool {
	return strings.HasPrefix(line, "[") && strings.Contains(clip.Head(line, 60), ":ERROR:")
}

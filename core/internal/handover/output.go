package handover

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// isScriptOutput is true of the result of one of Codex's scripts, which prints what its commands gave, often as JSON.
func isScriptOutput(result string) bool { return strings.HasPrefix(result, "Script completed\n") }

// outputOf is what a command printed, without the header or the JSON record that Codex puts around it.
func outputOf(result string) string {
	if at := strings.Index(clip.Head(result, 400), "Output:\n"); at >= 0 {
		result = strings.TrimSpace(result[at+len("Output:\n"):])
	}
	if strings.HasPrefix(result, "{") {
		if output := gjson.Get(result, "output"); output.Type == gjson.String {
			return output.Str
		}
	}
	return result
}

func (p *past) errorOf(result *transcript.Item) string {
	return p.Cache.errors.of(result, func() string {
		if line, _ := facts.ErrorOf(outputOf(result.Text)); line != "" {
			return "“" + clip.Line(p.relative(line), 180) + "”"
		}
		return "no error text."
	})
}

var (
	errorWord    = regexp.MustCompile(`(?i)(^|[^0o] |[1-9]0 )(errors?|failed|failures?)\b|(?-i:\bFAIL\b)`)
	stillRunning = regexp.MustCompile(`(?i)running (?:with (?:session|cell) ID|in background with ID:) (\w+)`)
	leftRunning  = regexp.MustCompile(`(?i)\bsession_id"?[=:] ?(\d+)`) // by a script of Codex's that has itself ended
)

// runningAs is the id by which to collect a command that has not ended.
func runningAs(result string) string {
	head := clip.Head(result, 300)
	found := stillRunning.FindStringSubmatch(head)
	if found == nil && isScriptOutput(result) {
		found = leftRunning.FindStringSubmatch(head + "\n" + clip.Tail(result, 60))
	}
	if found == nil {
		return ""
	}
	return found[1]
}

// outcome reads a command's result, following one that ran on to the call that collected it.
func (p *past) outcome(at int) string {
	const furthest = 200
	result := p.entries[at]
	running := runningAs(result.Text)
	var poll *transcript.Tool
	for _, e := range p.entries[at:min(len(p.entries), at+furthest)] {
		switch {
		case running == "":
		case e.Item.Kind == transcript.Call && prose.ContainsAny(e.Text, ":"+running, ": "+running, `"`+running+`"`):
			poll = e.Item.Tool
		case e.Item.Kind == transcript.Result && e.Item.Tool == poll:
			result, running = e, runningAs(e.Text)
		}
	}
	switch {
	case result.Text == clip.Unrecorded:
		return "its result was not recorded."
	case running != "":
		return "still running when last seen."
	case facts.WasInterrupted(result):
		return "stopped before it ended."
	case isRejection(result.Text) && result.Item.Failed:
		return "the user refused it."
	case facts.HasFailed(result):
		return "FAILED: " + p.errorOf(result.Item)
	}
	lines := facts.OutputLines(clip.Tail(outputOf(result.Text), 1000))
	if len(lines) == 0 {
		return "no failure."
	}
	if last := strings.TrimSpace(lines[len(lines)-1]); len(last) > 1 && !strings.Contains(last, "no output") {
		verdict := "no failure"
		if errorWord.MatchString(last) { // a pipe to head or tail hides the exit status
			verdict = "seems to have FAILED"
		}
		return verdict + "; it ended “" + clip.Line(p.relative(last), 100) + "”."
	}
	return "no failure."
}

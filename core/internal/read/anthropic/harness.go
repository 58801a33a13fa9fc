package anthropic

import (
	"slices"
	"strings"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// Part is a stretch of a user message. It has no label if a person typed it.
type Part struct {
	Topic       transcript.Topic
	Label, Text string
}

// harnessTags wrap what Claude Code adds under the user's role. A slash
// command's own markup is not among them: the user typed that.
var harnessTags = []string{
	"system-reminder", "local-command-stdout", "local-command-stderr", "local-command-caveat", "bash-stdout", "bash-stderr",
	"task-notification", "bash-notification", "agent-notification", "teammate-message", "user-prompt-submit-hook",
	"ide_opened_file", "ide_selection", "ide_diagnostics", "tool_use_error", "session-start-hook", "post-tool-use-hook",
}

var joints = strings.NewReplacer("-", " ", "_", " ")

// SplitText peels the harness's elements off both ends of a text block.
func SplitText(text string, typed bool) []Part {
	var before, after []Part
	for {
		trimmed := strings.TrimSpace(text)
		if trimmed == "" {
			return append(before, after...)
		}
		tag := parse.OpeningTag(trimmed)
		if !slices.Contains(harnessTags, tag) {
			break
		}
		end := strings.Index(trimmed, "</"+tag+">")
		if end < 0 {
			break
		}
		end += len(tag) + len("</>")
		before = append(before, Part{Label: joints.Replace(tag), Text: trimmed[:end]})
		text = strings.TrimLeft(trimmed[end:], "\n")
		typed = typed && !strings.HasSuffix(tag, "-notification") // a line of advice follows these
	}
	for strings.HasSuffix(strings.TrimSpace(text), "</system-reminder>") {
		at := strings.LastIndex(text, "\n<system-reminder>")
		if at <= 0 {
			break
		}
		text, after = strings.TrimRight(text[:at], "\n"), append(after, Part{Label: "system reminder", Text: text[at+1:]})
	}
	slices.Reverse(after)
	rest := Part{Text: text}
	switch {
	case strings.HasPrefix(text, "Base directory for this skill:"):
		directory, _, _ := strings.Cut(text, "\n")
		rest.Topic, rest.Label = transcript.Skill, "skill "+directory[strings.LastIndexAny(directory, `/\ `)+1:]
	case strings.HasPrefix(text, "[Request interrupted by user"):
		rest.Label = "interruption"
	case !typed || text == "Tool loaded." || strings.HasPrefix(text, "Stop hook feedback:"): // these two can lack a flag
		rest.Label = "added by the agent"
	}
	return slices.Concat(before, []Part{rest}, after)
}

package read

import (
	"slices"
	"strings"

	"carryover/core/transcript"
)

// claudeText is a stretch of a user message. It has no label if a person typed it.
type claudeText struct {
	topic       transcript.Topic
	label, text string
}

// claudeHarnessTags wrap what Claude Code adds under the user's role. A slash
// command's own markup is not among them: the user typed that.
var claudeHarnessTags = []string{
	"system-reminder", "local-command-stdout", "local-command-stderr", "local-command-caveat", "bash-stdout", "bash-stderr",
	"task-notification", "bash-notification", "agent-notification", "teammate-message", "user-prompt-submit-hook",
	"ide_opened_file", "ide_selection", "ide_diagnostics", "tool_use_error", "session-start-hook", "post-tool-use-hook",
}

// splitClaudeText peels the harness's elements off both ends of a text block.
func splitClaudeText(text string, typed bool) []claudeText {
	var before, after []claudeText
	for {
		trimmed := strings.TrimSpace(text)
		if trimmed == "" {
			return append(before, after...)
		}
		tag := openingTag(trimmed)
		end := strings.Index(trimmed, "</"+tag+">")
		if !slices.Contains(claudeHarnessTags, tag) || end < 0 {
			break
		}
		end += len(tag) + len("</>")
		before = append(before, claudeText{label: strings.NewReplacer("-", " ", "_", " ").Replace(tag), text: trimmed[:end]})
		text = strings.TrimLeft(trimmed[end:], "\n")
		typed = typed && !strings.HasSuffix(tag, "-notification") // a line of advice follows these
	}
	for strings.HasSuffix(strings.TrimSpace(text), "</system-reminder>") {
		at := strings.LastIndex(text, "\n<system-reminder>")
		if at <= 0 {
			break
		}
		text, after = strings.TrimRight(text[:at], "\n"), append(after, claudeText{label: "system reminder", text: text[at+1:]})
	}
	slices.Reverse(after)
	rest := claudeText{text: text}
	switch {
	case strings.HasPrefix(text, "Base directory for this skill:"):
		directory, _, _ := strings.Cut(text, "\n")
		rest.topic, rest.label = transcript.Skill, "skill "+directory[strings.LastIndexAny(directory, `/\ `)+1:]
	case strings.HasPrefix(text, "[Request interrupted by user"):
		rest.label = "interruption"
	case !typed || text == "Tool loaded." || strings.HasPrefix(text, "Stop hook feedback:"): // these two can lack a flag
		rest.label = "added by the agent"
	}
	return slices.Concat(before, []claudeText{rest}, after)
}

// openingTag is the name of the element that text starts with, if any.
func openingTag(text string) string {
	rest, ok := strings.CutPrefix(text, "<")
	if end := strings.IndexAny(rest[:min(len(rest), 64)], "> \n"); ok && end > 0 {
		return rest[:end]
	}
	return ""
}

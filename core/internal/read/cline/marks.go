package cline

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/jsonscan"
	"carryover/core/internal/text/prose"
)

// typedTags wrap what a person typed.
var typedTags = []string{"task", "feedback", "answer", "user_message", "user_input"}

// How Cline's own texts start.
var (
	// decisions lead up to what the user typed while approving or denying a call.
	decisions = []string{"The user denied this operation", "The user approved this operation and"}
	// leadIns can lead up to a prompt anywhere but in the output of a tool that does work.
	leadIns = []string{
		"The user ", "[The user ", "[TASK RESUMPTION]", "New instructions for task", "New message to respond", "You seem to be having trouble",
	}
	notices = []string{
		"[ERROR]", "[NOTE]", "<explicit_instructions", "<hook_context", "<file_content", "Files attached by the user", "# task_progress",
		"# TODO",
	}
	notExecuted = []string{"Tool [", "Skipping tool "}
	failures    = []string{"The tool execution failed", "The user denied", "Command failed", `{"status":"error"`, `{"status":"denied"`}
)

func isNotice(text string) bool {
	text = strings.TrimSpace(text)
	return prose.StartsWithAny(text, notices...) || prose.StartsWithAny(text, leadIns...)
}

// cutHeader reads "[read_file for 'a.go'] Result:", and gives the output that shares its block.
func cutHeader(text string) (tool, output string, ok bool) {
	end := strings.IndexAny(text[:min(len(text), 64)], " ]")
	if !strings.HasPrefix(text, "[") || end < 2 || strings.ToLower(text[:end]) != text[:end] {
		return "", "", false
	}
	_, output, ok = strings.Cut(text, "] Result:")
	return text[1:end], strings.TrimLeft(output, " \r\n"), ok
}

// cutEnvironment takes off the details that end a message, in a block of their own or joined to the one before.
func cutEnvironment(text string) (rest, environment string) {
	if strings.HasSuffix(strings.TrimSpace(text), "</environment_details>") {
		if at := strings.LastIndex(text, "<environment_details>"); at >= 0 {
			return strings.TrimRight(text[:at], "\r\n"), text[at:]
		}
	}
	return text, ""
}

// typedInNotice is the offset of the element that holds a prompt, or -1. What leads up to it must be Cline's own words.
func typedInNotice(text string) int {
	rest := text
	if parse.OpeningTag(text) == "explicit_instructions" { // of a slash command
		_, rest, _ = parse.CutElement(text)
	}
	if prose.StartsWithAny(rest, leadIns...) {
		if at := strings.Index(rest, "\n<"); at >= 0 {
			rest = rest[at+1:]
		}
	}
	if !slices.Contains(typedTags, parse.OpeningTag(rest)) {
		return -1
	}
	return len(text) - len(rest)
}

// typedInOutput is typedInNotice for a result. A file or a command can print any tag, so the tag alone counts for nothing there.
func typedInOutput(tool, text string) int {
	switch {
	case spokenParameters[tool] != "" || tool == "condense" || tool == "new_task" && strings.HasPrefix(text, "The user provided"):
		return typedInNotice(text)
	case prose.StartsWithAny(text, decisions...):
		return typedInNotice(text)
	case tool == "execute_command" && strings.HasPrefix(text, "Command is still running"):
		for _, tag := range []string{"feedback", "user_message"} {
			if strings.HasSuffix(text, "\n</"+tag+">") {
				return strings.LastIndex(text, "<"+tag+">\n")
			}
		}
	}
	return -1
}

// cutJSONFeedback reads the {"status":"denied","feedback":"…"} with which Roo Code opens a result.
func cutJSONFeedback(text string) (typed, rest string) {
	if !prose.StartsWithAny(text, `{"status":"denied",`, `{"status":"approved",`, `{"status":"guidance",`) {
		return "", text
	}
	object := jsonscan.FirstValue(text)
	return gjson.Get(object, "feedback").Str, `{"status":` + gjson.Get(object, "status").Raw + "}" + text[len(object):]
}

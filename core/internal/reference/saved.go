package reference

import (
	"strings"

	"carryover/core/internal/text/pattern"
	"carryover/core/transcript"
)

const savedHint = "ved to" // a search is faster from a rare letter

// These match only where an agent puts its own notice, since any output may quote one.
var (
	noticeAtStart = pattern.New(`\A(?:<persisted-output>\n[^\n]*|\.\.\.output truncated\.\.\.\n\n)Full output saved to: ([^\n]+)`+
		`|\AError: result \([^\n]*Output has been saved to ([^\n]+?)\.?(?:\n|\z)`, savedHint)
	noticeAtEnd = pattern.New(`\n\.\.\.\d+ (?:lines|bytes) truncated\.\.\.\n\n[^\n]*Full output saved to: ([^\n]+)(?:\n[^\n]*)?\s*\z`+
		`|\n\[showing (?:lines \d+-\d+|0 lines) of \d+; full output saved to ([^\n]+)\](?:\n[^\n]*)?\s*\z`, savedHint)
)

// SavedPath is where a result says that its whole text was saved, if it does.
func SavedPath(result *transcript.Item) string {
	if result.Kind != transcript.Result {
		return ""
	}
	text := result.Text
	const reach = 1500 // bytes, enough for a notice with a long path
	match := noticeAtStart.Groups(text[:min(len(text), reach)])
	if match == nil {
		match = noticeAtEnd.Groups(text[max(0, len(text)-reach):])
	}
	if match == nil {
		return ""
	}
	return strings.TrimSpace(strings.Join(match[1:], ""))
}

// Lost stands for the pointer to a saved output that an export lacks.
const Lost = "The rest was not kept: run the call above again to get it."

// ReplaceSaved puts a pointer of ours in place of an agent's own, to the output that it saved at path.
func ReplaceSaved(text, path, pointer string) string {
	if path == "" {
		return text
	}
	const words = "Output has been saved to "
	return strings.NewReplacer("Full output saved to: "+path, pointer, words+path+".", pointer, words+path, pointer,
		"; full output saved to "+path+"]", "]\n"+pointer).Replace(text)
}

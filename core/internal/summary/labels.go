package summary

import (
	"cmp"
	"strings"

	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// An API has one role for the user's words, a summary and the harness's text. An export tells them
// apart by their first line, for the model and for when the export is opened again.
const (
	summaryLabel = "[Summary of the conversation so far]\n"
	contextLabel = "[Context, not typed by the user: "

	// ClaudeCodeOpening is how Claude Code itself starts a summary.
	ClaudeCodeOpening = "This session is being continued from a previous conversation"
)

// Labelled is the text of an item as an export gives it under the user's role.
func Labelled(item *transcript.Item, text string) string {
	_, known := Recognise(text)
	switch {
	case item.IsPrompt() || item.Kind == transcript.Media || known:
		return text
	case item.Kind == transcript.Summary:
		return summaryLabel + text
	}
	return contextLabel + clip.Line(cmp.Or(item.Label, string(item.Kind)), 60) + "]\n" + text
}

// Recognise tells what a text under the user's role is, if no person typed it. It undoes Labelled.
func Recognise(text string) (item transcript.Item, known bool) {
	item = transcript.Item{Kind: transcript.Injected, Text: text}
	switch {
	case prose.StartsWithAny(text, notes.Opening, ClaudeCodeOpening, claudeOpening, CodexPrefix, StandInNotice):
		item.Kind = transcript.Summary
	case strings.HasPrefix(text, summaryLabel):
		item.Kind, item.Text = transcript.Summary, text[len(summaryLabel):]
	case text == ContinuePrompt || text == OverflowPrompt+ContinuePrompt:
		item.Topic, item.Label = transcript.Continue, "continue"
	case strings.HasPrefix(text, notes.ReminderStart) && strings.HasSuffix(strings.TrimSpace(text), notes.ReminderEnd):
		item.Label = "carryover reminder"
	case text == MarkerQuestion:
		item.Topic, item.Label = transcript.Marker, "compaction marker"
	case strings.HasPrefix(text, contextLabel):
		item.Label, item.Text, known = strings.Cut(text[len(contextLabel):], "]\n")
		return item, known && !strings.Contains(item.Label, "\n")
	default:
		return item, false
	}
	return item, true
}

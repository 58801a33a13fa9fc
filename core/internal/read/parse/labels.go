package parse

import (
	"cmp"
	"strings"

	"carryover/core/internal/notes"
	"carryover/core/internal/summary"
	"carryover/core/transcript"
)

// Recognise is summary.Recognise for a text that the file does, or does not, give as typed.
func (b *Builder) Recognise(text string, typed bool) (transcript.Item, bool) {
	// Claude Code flags its own summary, so in an agent's file the user has pasted these words.
	if typed && b.Agent != "" && strings.HasPrefix(text, summary.ClaudeCodeOpening) {
		return transcript.Item{}, false
	}
	return summary.Recognise(text)
}

// RecogniseLabels gives their kinds back to the summaries and the context that a format holds as ordinary messages.
func (b *Builder) RecogniseLabels() {
	for i, item := range b.Items {
		answersMarker := item.Kind == transcript.Assistant && i > 0 && b.Items[i-1].Topic == transcript.Marker
		asUser := item.Kind == transcript.User || item.Kind == transcript.Injected || item.Kind == transcript.Summary
		if item.Topic != "" && item.Topic != transcript.Continue || !asUser && !answersMarker {
			continue
		}
		if was, known := b.Recognise(item.Text, item.Kind == transcript.User); known && (asUser || was.Kind == transcript.Summary) {
			if item.Kind != transcript.Summary {
				item.Label = was.Label
			}
			item.Kind, item.Topic, item.Text, item.Request = was.Kind, was.Topic, was.Text, transcript.NoRequest
			b.Directory = cmp.Or(b.Directory, notes.Directory(item.Text))
		}
	}
}

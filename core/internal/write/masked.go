package write

import (
	"slices"
	"strings"

	"carryover/core/transcript"
)

func (s State) secretsIn(members []member) []string {
	if s.Masker == nil {
		return nil
	}
	texts := make([]string, len(members))
	for i, m := range members {
		texts[i] = string(m.data)
	}
	return s.Masker.Kinds(texts...)
}

// MaskingNote tells whoever gets a masked export what its labels are.
func MaskingNote(kinds []string) string {
	return "Carryover replaced these credentials by “masked” labels in square brackets: " + strings.Join(kinds, ", ") +
		". Never use a label as the value. Read that from where it is kept, or ask the user, who can run Carryover with --keep-secrets."
}

// WithNote puts a new item where the conversation starts: after a summary, which agents expect first, and before any call.
func WithNote(entries []transcript.Entry, note *transcript.Item) []transcript.Entry {
	note.ID, note.Request = -1, transcript.NoRequest
	for _, e := range entries {
		note.ID, note.Message = min(note.ID, e.Item.ID-1), max(note.Message, e.Item.Message+1)
	}
	at := slices.IndexFunc(entries, func(e transcript.Entry) bool {
		return e.Item.Kind != transcript.System && e.Item.Kind != transcript.Summary && e.Item.Topic != transcript.Marker
	})
	if at < 0 {
		at = len(entries)
	}
	return slices.Insert(slices.Clone(entries), at, transcript.Entry{Item: note, Text: note.Text})
}

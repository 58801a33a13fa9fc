package core

import (
	"cmp"
	"fmt"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

const previewLength = 120

// headings removes the marks that would only clutter a one-line preview.
var headings = strings.NewReplacer("### ", "", "## ", "")

// Row describes an entry in one line.
func (s *Session) Row(e Entry) view.Row {
	item := e.Item
	row := view.Row{
		Item: item.ID, Line: item.Line, Kind: string(item.Kind), Label: cmp.Or(item.Label, string(item.Kind)),
		Tokens: e.Tokens, Failed: item.Failed, Fate: e.Fate,
	}
	if item.Origin != nil {
		row.Origin = item.Place()
	}
	text := e.Text
	switch {
	case item.Kind == transcript.Media && text != "": // what has replaced it
	case item.Kind == transcript.Media:
		a := item.Attachment
		text = a.Label() + ", size unknown, so priced as a screenshot"
		if a.Width > 0 {
			text = fmt.Sprintf("%s, %d × %d", a.Label(), a.Width, a.Height)
		}
	case item.Tool != nil:
		row.Label, text = item.Tool.Name, cmp.Or(item.Tool.Target, text)
	case item.Kind == transcript.User:
		text = prose.Typed(text)
	case item.Kind == transcript.Summary:
		if at := strings.Index(text, "\n## "); at >= 0 {
			text = text[at:]
		}
	case item.Kind == transcript.Opaque:
		text = "Encrypted: only the provider can read it"
	case item.Kind == transcript.Thinking && text == "":
		text = "Not stored in the file"
	case strings.TrimSpace(text) == "":
		text = "Blank"
	}
	if item.Tool == nil && item.Kind != transcript.User {
		text = headings.Replace(clip.Head(text, 8*previewLength))
	}
	if directory := s.transcript.Directory; len(directory) > 1 {
		text = pathname.Relative(clip.Head(text, 8*previewLength), directory)
	}
	row.Label, row.Preview = clip.Line(row.Label, 60), clip.Line(text, previewLength)
	return row
}

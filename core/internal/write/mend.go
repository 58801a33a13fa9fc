package write

import (
	"slices"
	"sort"
	"strings"

	"carryover/core/internal/provider"
	"carryover/core/transcript"
)

// cut is the point at which the state was made.
func (d *draft) cut() transcript.Point {
	all := d.Source.Compactions
	return transcript.Point{Items: len(d.Past), Compactions: sort.Search(len(all), func(i int) bool { return all[i].To > len(d.Past) })}
}

// sendable is the state as an API would accept it. It warns of each kind of mend once.
func (d *draft) sendable(api provider.API) []transcript.Entry {
	if strings.EqualFold(d.Format, d.Source.Format) { // so it goes on with its own model
		api = api.Knowing(d.Source, d.Source.Context(d.cut()))
	}
	entries, faults := provider.Sendable(api, d.Source, d.cut(), d.Entries)
	d.warnOfMends(faults)
	return entries
}

func (d *draft) warnOfMends(faults []provider.Fault) {
	// No export has thinking, so toTurns speaks for all of it.
	faults = slices.DeleteFunc(faults, func(f provider.Fault) bool { return f.Item.Kind == transcript.Thinking })
	d.File.Warnings = append(d.File.Warnings, provider.Describe(faults)...)
}

// carry splits attachments into those that a format has a place for, and text that names the rest.
func (d *draft) carry(
	text string, media []*transcript.Attachment, accepts func(*transcript.Attachment) bool,
) (string, []*transcript.Attachment) {
	var carried []*transcript.Attachment
	for _, attachment := range media {
		if accepts(attachment) {
			carried = append(carried, attachment)
		} else {
			d.uncarried++
			text = withLine(text, attachment.Label())
		}
	}
	return text, carried
}

func withLine(text, line string) string {
	if text == "" {
		return line
	}
	return text + "\n" + line
}

// isEmbedded leaves out links, which an agent would fetch or choke on.
func isEmbedded(a *transcript.Attachment) bool {
	return strings.HasPrefix(a.URL, "data:") && strings.Contains(a.URL, ";base64,")
}

func isImage(a *transcript.Attachment) bool { return strings.HasPrefix(a.Type, "image/") }

func isEmbeddedImage(a *transcript.Attachment) bool { return isImage(a) && isEmbedded(a) }

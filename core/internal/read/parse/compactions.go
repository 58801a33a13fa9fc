package parse

import (
	"slices"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// Summarise records a compaction, here, that leaves the system items, a summary and then the kept items.
func (b *Builder) Summarise(c transcript.Compaction, summary string, kept []*transcript.Item) {
	c.Line, c.Time, c.From = b.At.Line, b.Time, len(b.Items)
	system := b.InContext(func(item *transcript.Item) bool { return item.Kind == transcript.System })
	added := b.Add(transcript.Item{Kind: transcript.Summary, Text: summary})
	c.Entries = Entries(slices.Concat(system, []*transcript.Item{added}, kept))
	b.Compact(c)
}

// InContext picks from the items that the model would be sent now.
func (b *Builder) InContext(wanted func(*transcript.Item) bool) []*transcript.Item {
	var items []*transcript.Item
	// The last compaction alone decides it, where nothing was ever cleared.
	recent := transcript.Transcript{Items: b.Items, Compactions: b.Compactions[max(0, len(b.Compactions)-1):]}
	for _, e := range recent.Context(recent.End()) {
		if wanted(e.Item) {
			items = append(items, e.Item)
		}
	}
	return items
}

// Clear records that the agent blanked these results, at this point.
func (b *Builder) Clear(c transcript.Compaction, results []*transcript.Item) {
	c.Partial, c.From, c.To = true, len(b.Items), len(b.Items)
	for _, result := range results {
		c.Entries = append(c.Entries, transcript.Entry{Item: result, Text: clip.Cleared})
		for _, media := range b.Items[result.ID+1:] {
			if media.Tool != result.Tool {
				break
			}
			c.Entries = append(c.Entries, transcript.Entry{Item: media, Text: clip.Cleared})
		}
	}
	b.Compactions = append(b.Compactions, c)
}

// Compact records a full compaction whose own items end here.
func (b *Builder) Compact(c transcript.Compaction) {
	c.To = len(b.Items)
	b.Compactions = append(b.Compactions, c)
}

// JustCompacted reports whether there is a compaction that no request has followed.
func (b *Builder) JustCompacted() bool {
	return len(b.Compactions) > 0 && (len(b.Requests) == 0 || b.Requests[len(b.Requests)-1].Sent.Compactions < len(b.Compactions))
}

// Entries gives each item its own text.
func Entries(items []*transcript.Item) []transcript.Entry {
	entries := make([]transcript.Entry, len(items))
	for i, item := range items {
		entries[i] = transcript.Entry{Item: item, Text: item.Text}
	}
	return entries
}

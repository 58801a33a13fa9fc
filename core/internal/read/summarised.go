package read

import (
	"slices"

	"carryover/core/transcript"
)

// summarise records a compaction, here, that leaves the system items, a summary and then the kept items.
func (b *builder) summarise(c transcript.Compaction, summary string, kept []*transcript.Item) {
	c.Line, c.Time, c.From = b.at.line, b.time, len(b.Items)
	system := b.inContext(func(item *transcript.Item) bool { return item.Kind == transcript.System })
	added := b.add(transcript.Item{Kind: transcript.Summary, Text: summary})
	c.Entries = whole(slices.Concat(system, []*transcript.Item{added}, kept))
	b.compact(c)
}

// inContext picks from the items that the model would be sent now.
func (b *builder) inContext(wanted func(*transcript.Item) bool) []*transcript.Item {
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

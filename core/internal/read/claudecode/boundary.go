package claudecode

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

func claudeCompaction(row *claudeRow, metadata gjson.Result) transcript.Compaction {
	return transcript.Compaction{
		Line: row.Line, Time: row.time,
		Trigger: metadata.Get("trigger").Str, Tokens: parse.TokenCount(metadata.Get("preTokens")),
	}
}

func (r *claudeReader) openBoundary(row *claudeRow) {
	r.boundary, r.compaction = row, claudeCompaction(row, row.Get("compactMetadata"))
	r.compaction.From, r.resumed = len(r.Items), false
	clear(r.listed)
}

func (r *claudeReader) closeBoundary() {
	if r.boundary == nil {
		return
	}
	added := r.Items[r.compaction.From:]
	if !r.replaced && !slices.ContainsFunc(added, func(item *transcript.Item) bool { return item.Kind == transcript.Summary }) {
		r.Warn(r.boundary.Line, "this compaction's summary is missing from the file")
	}
	metadata := r.boundary.Get("compactMetadata")
	if !r.tree.storesReattached[r.boundary.version] && !r.replaced {
		r.compaction.Unstored = r.reattached.after(r.Items[:r.compaction.From])
		r.Midway = r.Midway || len(r.Requests) == 0 // nothing tells what it put back
	}
	kept := r.keptItems(metadata)
	if anchor, _ := r.boundary.keptTail(); anchor == r.boundary.uuid {
		r.compaction.Entries = parse.Entries(slices.Concat(kept, added))
	} else {
		r.compaction.Entries = parse.Entries(slices.Concat(added, kept))
	}
	r.Compact(r.compaction)
	r.boundary, r.replaced = nil, false
}

// keptItems finds a compaction's tail, which stays above the boundary in the file.
func (r *claudeReader) keptItems(metadata gjson.Result) []*transcript.Item {
	uuids := metadata.Get("preservedMessages.uuids").Array()
	from, to := len(r.Items), 0
	for _, uuid := range append(uuids, metadata.Get("preservedSegment.headUuid"), metadata.Get("preservedSegment.tailUuid")) {
		if row := r.tree.byUUID[uuid.Str]; row != nil && row.read {
			from, to = min(from, row.from), max(to, row.to)
		}
	}
	to = min(to, r.compaction.From)
	if from >= to {
		return nil
	}
	// A tail that reaches back past an earlier boundary holds only what that one left.
	var kept []*transcript.Item
	for _, e := range r.Context(transcript.Point{Items: r.compaction.From, Compactions: len(r.Compactions)}) {
		if e.Item.ID >= from && e.Item.ID < to {
			kept = append(kept, e.Item)
		}
	}
	return kept
}

// readCopy puts the original of a row back in the context, where a plugin's compaction kept it by writing it again.
// It reports whether the row was such a copy.
func (r *claudeReader) readCopy(row *claudeRow) bool {
	original := r.tree.byUUID[row.copyOf]
	if original == nil || !original.read {
		return false
	}
	r.replaced = r.boundary != nil
	r.closeBoundary()
	last := len(r.Compactions) - 1
	if !r.JustCompacted() || r.Compactions[last].Partial {
		return false
	}
	c, kept := &r.Compactions[last], parse.Entries(r.Items[original.from:original.to])
	if len(kept) == 1 && row.content.Raw != original.content.Raw { // the plugin has edited it
		kept[0].Text = cmp.Or(parse.ContentText(row.content.Get("0.content"), "\n"), parse.JoinTexts(row.content, "\n"), kept[0].Text)
	}
	c.Entries = append(append(c.Entries, parse.Entries(r.Items[c.To:])...), kept...)
	c.To, row.read, row.from, row.to = len(r.Items), true, original.from, original.to
	return true
}

package claudecode

import (
	"cmp"
	"slices"

	"carryover/core/view"
)

// liveBranch is the path from the session's start to its active leaf, through
// every compaction.
func (t *claudeTree) liveBranch() []*claudeRow {
	var path []*claudeRow
	var next *claudeRow
	for row := t.leaf(); row != nil; row = t.predecessor(row, next) {
		if row.live = true; row.isMessage() {
			next = row
		}
		path = append(path, row)
	}
	slices.Reverse(path)
	return path
}

// leaf is the last row in the file, unless a final pointer names another branch.
func (t *claudeTree) leaf() *claudeRow {
	if t.pointer == nil {
		return t.last
	}
	named := t.byUUID[t.pointer.Get("leafUuid").Str]
	// A pointer that merely lags behind names a row that has been built on since.
	if named == nil || !t.pointer.Get("explicit").Bool() && t.isBuiltOn(named) {
		return t.last
	}
	return named
}

func (t *claudeTree) isBuiltOn(row *claudeRow) bool {
	return len(t.children[row.uuid]) > 0 || slices.ContainsFunc(t.rows[row.order+1:], func(later *claudeRow) bool {
		return later.subtype == "compact_boundary" || t.byUUID[later.parent.String()] == nil && later.parent.String() != ""
	})
}

// predecessor is the row before this one on its branch. Where the link is
// broken, file order stands in.
func (t *claudeTree) predecessor(row, next *claudeRow) *claudeRow {
	id := row.parent.String()
	compacted := id == "" && row.compacts()
	if compacted {
		id = row.Get("logicalParentUuid").Str
	} else if id == "" && row.parent.Exists() && !row.continuesSession(next) {
		return nil
	}
	parent := t.byUUID[id]
	// A later child of a kept tail continues it where it was spliced in, below the summary.
	if anchor := t.byUUID[t.splices[id]]; anchor != nil && !anchor.live && anchor.order < row.order {
		return anchor
	}
	if parent != nil && !parent.live {
		// A copied result still names the original call, above the compaction that copied both.
		if row.above != nil && !row.above.live && (row.copyOf != "" && row.above.copyOf != "" || !compacted && t.skipsWork(row, parent, next)) {
			return row.above
		}
		return parent
	}
	return t.earlierRow(row, id, compacted)
}

// earlierRow stands in for a parent that cannot be followed.
func (t *claudeTree) earlierRow(row *claudeRow, id string, compacted bool) *claudeRow {
	var earlier *claudeRow
	for i := row.order - 1; i >= 0 && earlier == nil; i-- {
		if !t.rows[i].live {
			earlier = t.rows[i]
		}
	}
	switch {
	case earlier != nil && earlier.session != "" && row.session != "" && earlier.session != row.session:
		t.b.WarnOfAnotherSession(row.Line)
	case compacted || id == "" || t.aside[id] && earlier != nil:
	case t.byUUID[id] != nil:
		t.b.WarnOnce(row.Line, "the parent links form a cycle; file order was followed instead")
	case earlier == nil:
		t.b.Warn(row.Line, "this row's parent is not in the file, so the start of the session may be missing")
		t.b.Midway = true
	default:
		t.b.Warn(row.Line, "this row's parent is not in the file; file order was followed instead")
	}
	return earlier
}

// skipsWork reports whether a row's link passes over messages that no rewind took back. Claude Code
// hangs progress and error rows off an earlier message, and the next row can then go on from them.
// A rewind goes back to just before a prompt. next is the first message from row onwards.
func (t *claudeTree) skipsWork(row, parent, next *claudeRow) bool {
	latest := row.above.lastMessage()
	if latest == nil || latest.live || latest.order <= parent.order {
		return false
	}
	var first *claudeRow // of those passed over
	prompts, results := false, false
	at := latest
	for at != nil && at.order > parent.order {
		prompt, result := at.startsTurn(), at.kind == "user" && at.isResult()
		if prompt || result || at.isReply() {
			first, prompts, results = at, prompts || prompt, results || result
		}
		at = t.earlierParent(at)
	}
	switch {
	case first == nil:
		return false
	case at.lastMessage() != parent.lastMessage() && parent.lastMessage() != nil && parent.lastMessage().startsTurn():
		return false // the latest message is on another branch, which lacks that prompt
	case next != nil && next.isReply() && !prompts && !results:
		return false // a reply that broke off, and was asked for again
	case row.trails():
		return true
	case !row.isMessage() || !parent.isMessage():
		return !first.startsTurn()
	}
	return !prompts && !row.isReply() && !row.isResult()
}

// earlierParent follows a link, across a compaction too, if it leads up the file.
func (t *claudeTree) earlierParent(row *claudeRow) *claudeRow {
	id := row.parent.String()
	if id == "" && row.compacts() {
		id = row.Get("logicalParentUuid").Str
	}
	if parent := t.byUUID[id]; parent != nil && parent.order < row.order {
		return parent
	}
	return nil
}

// looseRows are those that belong to the live branch though no link leads through them, in file order.
func (t *claudeTree) looseRows() []*claudeRow {
	var loose []*claudeRow
	for _, row := range t.rows {
		unlinked := row.uuid == "" || row.subtype == "api_error" && t.byUUID[row.parent.String()] == nil
		if !row.live && (unlinked || row.queued && len(t.children[row.uuid]) == 0) {
			loose = append(loose, row)
		}
	}
	loose = append(loose, t.queue.absorbed...)
	slices.SortStableFunc(loose, func(a, b *claudeRow) int { return cmp.Or(a.order-b.order, a.Line-b.Line) })
	return loose
}

// reportLeftOut counts the rows with something to read that were not read.
func (t *claudeTree) reportLeftOut(shown []*claudeRow) {
	sessions := map[string]bool{"": true}
	for _, row := range shown {
		sessions[row.session] = true
	}
	var rewound, foreign []*claudeRow
	for _, row := range slices.Concat(t.rows, t.queue.absorbed) {
		switch {
		case row.read || !row.isMessage() && !row.queued && row.refusal() == "":
		case sessions[row.session]:
			rewound = append(rewound, row)
		default:
			foreign = append(foreign, row)
		}
	}
	if len(rewound) > 0 {
		t.b.Warn(rewound[0].Line, "left out %s that the live branch does not include (a rewind, or another session)",
			view.Plural(len(rewound), "row"))
	}
	if len(foreign) > 0 && len(shown) > 0 {
		t.b.Warn(foreign[0].Line, "left out %s of another session; the session shown starts at line %d. Open one file at a time",
			view.Plural(len(foreign), "row"), shown[0].Line)
	}
}

package claudecode

import (
	"cmp"
	"slices"

	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

var (
	claudeTreeRows = []string{"user", "assistant", "attachment", "system", "progress"}
	claudeSideRows = []string{
		"last-prompt", "queue-operation", "file-history-snapshot", "file-history-delta", "summary", "custom-title", "ai-title",
		"agent-name", "agent-setting", "agent-color", "mode", "permission-mode", "cost-state", "tools-used", "call-started",
		"atis-latch", "api-request", "api-request-route", "api-request-shape", "api-request-blob", "pr-link", "continued-in", "tag",
	}
)

// claudeTree is the main thread of a session, with every branch.
type claudeTree struct {
	b        *parse.Builder
	rows     []*claudeRow // in file order
	byUUID   map[string]*claudeRow
	children map[string][]*claudeRow
	replies  map[string][]*claudeRow // by message id
	answers  map[string][]*claudeRow // by call id
	splices  map[string]string       // the row that each kept tail follows, by the tail's last row
	pointer  *claudeRow              // a last-prompt row that no message follows

	hasAttachments bool // older versions sent them, but did not store them
}

func newClaudeTree(b *parse.Builder, records []parse.Record) *claudeTree {
	t := &claudeTree{
		b: b, byUUID: map[string]*claudeRow{}, children: map[string][]*claudeRow{},
		replies: map[string][]*claudeRow{}, answers: map[string][]*claudeRow{}, splices: map[string]string{},
	}
	rows := make([]*claudeRow, len(records))
	for i, r := range records {
		rows[i] = parseClaudeRow(r)
	}
	// A subagent's own file is all sidechain, and is then the thread to read.
	subagent := !slices.ContainsFunc(rows, func(row *claudeRow) bool { return row.isMessage() && !row.sidechain })
	var customTitle, title string
	for _, row := range rows {
		switch {
		case row.kind == "last-prompt":
			t.pointer = row
		case row.kind == "custom-title":
			customTitle = row.Get("customTitle").Str
		case row.kind == "ai-title":
			title = row.Get("aiTitle").Str
		case slices.Contains(claudeSideRows, row.kind), row.sidechain && !subagent:
		case slices.Contains(claudeTreeRows, row.kind):
			t.insert(row)
		default:
			b.WarnUnknown(row.Line, "record type", row.kind)
			if row.uuid != "" {
				t.insert(row) // it may still be a link in the chain
			}
		}
	}
	b.Title = cmp.Or(customTitle, title)
	return t
}

func (t *claudeTree) insert(row *claudeRow) {
	if t.byUUID[row.uuid] != nil {
		t.b.WarnOnce(row.Line, "a row repeats an earlier one's uuid, and was counted once")
		return
	}
	row.order = len(t.rows)
	t.rows = append(t.rows, row)
	if row.uuid != "" {
		t.byUUID[row.uuid] = row
	}
	if parent := row.parent.String(); parent != "" {
		t.children[parent] = append(t.children[parent], row)
	}
	if row.subtype == "compact_boundary" {
		if anchor, last := row.keptTail(); last != "" {
			t.splices[last] = anchor
		}
	}
	t.hasAttachments = t.hasAttachments || row.kind == "attachment"
	if row.isMessage() {
		t.pointer = nil
		if !row.content.Exists() {
			t.b.WarnOnce(row.Line, "a message row has no content")
		}
	}
	if row.kind == "assistant" && row.replyID != "" && !row.synthetic() {
		t.replies[row.replyID] = append(t.replies[row.replyID], row)
	}
	if row.kind == "user" && row.content.IsArray() {
		for _, block := range row.content.Array() {
			if id := block.Get("tool_use_id").Str; id != "" {
				t.answers[id] = append(t.answers[id], row)
			}
		}
	}
}

// liveBranch is the path from the session's start to its active leaf, through
// every compaction.
func (t *claudeTree) liveBranch() []*claudeRow {
	var path []*claudeRow
	for row := t.leaf(); row != nil; row = t.predecessor(row) {
		row.live = true
		path = append(path, row)
	}
	slices.Reverse(path)
	return path
}

// leaf is the last row in the file, unless a final pointer names another branch.
func (t *claudeTree) leaf() *claudeRow {
	var last *claudeRow
	for _, row := range t.rows {
		// Progress and hook rows can hang off an earlier message, long after it.
		if row.isMessage() || row.subtype == "compact_boundary" || last == nil || row.parent.String() == last.uuid {
			last = row
		}
	}
	if t.pointer == nil {
		return last
	}
	named := t.byUUID[t.pointer.Get("leafUuid").Str]
	// A pointer that merely lags behind names a row that has been built on since.
	if named == nil || !t.pointer.Get("explicit").Bool() && t.isBuiltOn(named) {
		return last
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
func (t *claudeTree) predecessor(row *claudeRow) *claudeRow {
	id := row.parent.String()
	compacted := id == "" && (row.subtype == "compact_boundary" || row.summary)
	if compacted {
		id = row.Get("logicalParentUuid").Str
	} else if id == "" && row.parent.Exists() {
		return nil
	}
	parent := t.byUUID[id]
	// A later child of a kept tail continues it where it was spliced in, below the summary.
	if anchor := t.byUUID[t.splices[id]]; anchor != nil && !anchor.live && anchor.order < row.order {
		return anchor
	}
	if parent != nil && !parent.live {
		return parent
	}
	var earlier *claudeRow
	for i := row.order - 1; i >= 0 && earlier == nil; i-- {
		if !t.rows[i].live {
			earlier = t.rows[i]
		}
	}
	switch {
	case compacted || id == "":
	case parent != nil:
		t.b.WarnOnce(row.Line, "the parent links form a cycle; file order was followed instead")
	case earlier == nil:
		t.b.Warn(row.Line, "this row's parent is not in the file, so the start of the session may be missing")
	default:
		t.b.Warn(row.Line, "this row's parent is not in the file; file order was followed instead")
	}
	return earlier
}

// replyRows are the rows of the response that starts at first. They need not
// be adjacent, or all on the live branch.
func (t *claudeTree) replyRows(first *claudeRow) []*claudeRow {
	rows := []*claudeRow{first}
	if first.replyID == "" {
		return rows
	}
	// Gateways reuse one id for every reply; a prompt between two rows, or a
	// result and a new prompt size, tells them apart.
	prompt := first.usage.Prompt
	siblings := t.replies[first.replyID]
	at, _ := slices.BinarySearchFunc(siblings, first.order, func(row *claudeRow, order int) int { return row.order - order })
	for _, row := range siblings[at+1:] {
		size, input := row.usage.Prompt, t.inputBefore(row)
		if row.read || input != nil && (input.isPrompt() || size != prompt && size > 0 && prompt > 0) {
			break
		}
		rows, prompt = append(rows, row), max(prompt, size)
	}
	return rows
}

// inputBefore is the message that row follows, if that is a user row.
func (t *claudeTree) inputBefore(row *claudeRow) *claudeRow {
	for {
		parent := t.byUUID[row.parent.String()]
		switch {
		case parent == nil || parent.order >= row.order || parent.kind == "assistant":
			return nil
		case parent.kind == "user":
			return parent
		}
		row = parent
	}
}

// answerRows is the row with a call's result. Parallel calls can leave it on a
// fork of its own, together with what the harness added to it.
func (t *claudeTree) answerRows(callID string, call *claudeRow) []*claudeRow {
	var answer *claudeRow
	candidates := t.answers[callID]
	for len(candidates) > 0 && candidates[0].read {
		candidates = candidates[1:]
	}
	t.answers[callID] = candidates
	for _, row := range candidates {
		if row.live {
			return []*claudeRow{row}
		}
		if answer == nil && row.order > call.order {
			answer = row
		}
	}
	if answer == nil {
		return nil
	}
	rows := []*claudeRow{answer}
	for i := 0; i < len(rows); i++ {
		for _, child := range t.children[rows[i].uuid] {
			if !child.live && child.order > rows[i].order && (!child.isMessage() || !child.typed) && child.kind != "system" {
				rows = append(rows, child)
			}
		}
	}
	return rows
}

func (t *claudeTree) reportAbandoned() {
	abandoned := slices.DeleteFunc(slices.Clone(t.rows), func(row *claudeRow) bool { return row.read || !row.isMessage() })
	if len(abandoned) > 0 {
		t.b.Warn(abandoned[0].Line, "left out %s that the live branch does not include (a rewind, or another session)",
			view.Plural(len(abandoned), "row"))
	}
}

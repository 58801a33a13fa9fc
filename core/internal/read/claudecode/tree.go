package claudecode

import (
	"cmp"
	"slices"

	"carryover/core/internal/read/parse"
)

var (
	claudeTreeRows = []string{"user", "assistant", "attachment", "system", "progress"}
	claudeSideRows = []string{
		"file-history-snapshot", "file-history-delta", "summary", "bridge-session", "worktree-state", "attribution-snapshot",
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
	aside    map[string]bool         // the uuids of the rows of subagents and of side rows
	unlinked map[string]bool         // the text of each dated row that has no uuid to tell a repeat by
	pointer  *claudeRow              // a last-prompt row that no message follows
	last     *claudeRow              // the latest message, or the row that it leads to
	titles   []*claudeRow
	queue    promptQueue

	storesReattached map[string]bool // by version: older ones do not store what a compaction puts back
}

func newClaudeTree(b *parse.Builder, records []parse.Record) *claudeTree {
	t := &claudeTree{
		b: b, byUUID: map[string]*claudeRow{}, children: map[string][]*claudeRow{},
		replies: map[string][]*claudeRow{}, answers: map[string][]*claudeRow{}, splices: map[string]string{},
		aside: map[string]bool{}, unlinked: map[string]bool{}, queue: promptQueue{b: b}, storesReattached: map[string]bool{},
	}
	rows := make([]*claudeRow, len(records))
	for i, r := range records {
		rows[i] = parseClaudeRow(r)
	}
	// A subagent's own file is all sidechain, and is then the thread to read.
	subagent := !slices.ContainsFunc(rows, func(row *claudeRow) bool { return row.isMessage() && !row.sidechain })
	for _, row := range rows {
		switch {
		case row.kind == "last-prompt":
			t.pointer = row
		case row.kind == "custom-title" || row.kind == "ai-title":
			t.titles = append(t.titles, row)
		case row.kind == "queue-operation":
			if row.order, row.above = len(t.rows), t.last; parse.Keyword(row.Get("operation")) != "enqueue" || !t.repeats(row) {
				t.queue.operate(row)
			}
		case slices.Contains(claudeSideRows, row.kind), row.sidechain && !subagent:
			t.aside[row.uuid] = true
		case slices.Contains(claudeTreeRows, row.kind):
			t.insert(row)
		default:
			b.WarnUnknown(row.Line, "record type", row.kind)
			if row.uuid != "" {
				t.insert(row) // it may still be a link in the chain
			}
		}
	}
	t.queue.settleAll()
	return t
}

// title is the name that the user, or else the agent, last gave a session.
func (t *claudeTree) title(session string) string {
	var custom, generated string
	for _, row := range t.titles {
		if row.session == session || row.session == "" || session == "" {
			custom, generated = cmp.Or(row.Get("customTitle").Str, custom), cmp.Or(row.Get("aiTitle").Str, generated)
		}
	}
	return cmp.Or(custom, generated)
}

// repeats reports whether the file has already given this row.
func (t *claudeTree) repeats(row *claudeRow) bool {
	if row.uuid != "" || row.time.IsZero() {
		return t.byUUID[row.uuid] != nil
	}
	seen := t.unlinked[row.Raw]
	t.unlinked[row.Raw] = true
	return seen
}

func (t *claudeTree) insert(row *claudeRow) {
	if t.repeats(row) {
		t.b.WarnOnce(row.Line, "a row repeats an earlier one's uuid, and was counted once")
		return
	}
	row.order, row.above, row.message = len(t.rows), t.last, t.byUUID[row.parent.String()].lastMessage()
	t.rows = append(t.rows, row)
	if row.isMessage() {
		row.message = row
	}
	// Progress and hook rows can hang off an earlier message, long after it.
	if row.isMessage() || row.compacts() || t.last == nil || row.parent.String() == t.last.uuid {
		t.last = row
	}
	t.queue.follow(row)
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
	if slices.Contains(reattachments, row.attachment) {
		t.storesReattached[row.version] = true
	}
	if row.isMessage() {
		t.pointer = nil
	}
	if row.replyID != "" && row.isReply() && t.byUUID[row.copyOf] == nil {
		t.replies[row.replyID] = append(t.replies[row.replyID], row)
	}
	for _, id := range row.answers {
		if id != "" && t.byUUID[row.copyOf] == nil {
			t.answers[id] = append(t.answers[id], row)
		}
	}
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
		if row.read || input != nil && (input.isPrompt() || size != prompt && size > 0 && prompt > 0 && !row.usage.Iterated) {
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

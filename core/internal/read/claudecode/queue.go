package claudecode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/prose"
)

// mostCompared bounds the queued messages that one row is compared with.
const mostCompared = 64

// queueEntry is a message that was put in the queue while the agent was working.
type queueEntry struct {
	row      *claudeRow // the operation that holds its text
	text     string
	left     *claudeRow // the operation that took it out
	dequeued bool       // to start a turn, not to join one
	recorded bool       // a row of the conversation holds it
	due      *claudeRow // the first reply that it could have reached
}

// promptQueue follows the queue's operations, to find the messages that no other row holds.
// Older versions sent a message in the middle of a turn, and stored nothing else of it.
type promptQueue struct {
	b       *parse.Builder
	waiting []*queueEntry
	taken   []*queueEntry // out of the queue, and a row may yet record them
	undated []*queueEntry // waiting, with no reply due so far
	replyID string
	results bool // a result has followed the latest reply

	storesDeliveries bool         // the file has an attachment for a queued message
	absorbed         []*claudeRow // the messages that only the queue holds, placed where they were sent
}

func (q *promptQueue) operate(row *claudeRow) {
	text := promptText(row.Get("content"))
	switch operation, reason := parse.Keyword(row.Get("operation")), row.Get("reason").Str; {
	case operation == "enqueue":
		entry := &queueEntry{row: row, text: text}
		q.waiting, q.undated = append(q.waiting, entry), append(q.undated, entry)
	case operation == "dequeue", operation == "remove" && (reason == "" || strings.HasPrefix(reason, "absorbed")):
		if entry := q.take(row, text, 0); entry != nil {
			entry.dequeued, q.taken = operation == "dequeue", append(q.taken, entry)
		}
	case operation == "remove":
		q.withdraw(q.take(row, text, 0))
	case operation == "popone":
		q.withdraw(q.take(row, text, len(q.waiting)-1))
	case operation == "popall": // back to the input box
		for len(q.waiting) > 0 {
			q.withdraw(q.take(row, "", 0))
		}
	case operation != "":
		q.b.WarnUnknown(row.Line, "queue operation", operation)
	}
}

// take removes the entry with the given text, or else the one at a place.
func (q *promptQueue) take(operation *claudeRow, text string, at int) *queueEntry {
	if len(q.waiting) == 0 {
		return nil
	}
	if named := slices.IndexFunc(oldest(q.waiting), func(e *queueEntry) bool { return e.text == text }); text != "" && named >= 0 {
		at = named
	}
	entry := q.waiting[at]
	if at == len(q.waiting)-1 {
		q.waiting = q.waiting[:at]
	} else {
		copy(q.waiting[1:at+1], q.waiting[:at])
		q.waiting = q.waiting[1:]
	}
	if entry.left = operation; entry.text == "" && text != "" {
		entry.row, entry.text = operation, text
	}
	return entry
}

func oldest(entries []*queueEntry) []*queueEntry { return entries[:min(len(entries), mostCompared)] }

func (q *promptQueue) withdraw(entry *queueEntry) {
	if entry != nil && !entry.recorded && !isHarnessText(entry.text) {
		q.b.WarnOnce(entry.row.Line, "left out a queued message that was taken back before it was sent")
	}
}

// follow takes each row of the conversation, in file order.
func (q *promptQueue) follow(row *claudeRow) {
	q.storesDeliveries = q.storesDeliveries || row.queued
	switch {
	case row.isReply():
		if row.replyID == "" || row.replyID != q.replyID {
			q.startReply(row)
		}
	case len(q.waiting)+len(q.taken) == 0:
	case row.queued:
		q.record(promptText(row.Get("attachment.prompt")), false)
	case row.subtype == "local_command":
		q.record(promptText(row.Get("content")), true)
	case row.kind == "user" && !row.compacts():
		q.results = q.results || row.isResult()
		if text := promptText(row.content); text != "" || !row.isResult() {
			q.followPrompt(row, q.record(text, !row.isResult()))
		}
	}
}

// followPrompt notes that a prompt which was never queued found the queue empty, as after a restart.
func (q *promptQueue) followPrompt(row *claudeRow, queued bool) {
	if text, command := row.typedText(); !queued && text != "" && !command && !row.isResult() {
		q.settleAll()
	}
}

func (q *promptQueue) startReply(reply *claudeRow) {
	if q.results {
		for _, entry := range q.undated {
			entry.due = reply
		}
		q.undated = nil
	}
	q.replyID, q.results = reply.replyID, false
	for _, entry := range slices.Backward(q.taken) {
		if entry.due != nil && entry.due.order >= entry.left.order {
			break
		}
		entry.due = reply
	}
	// An operation that names no message may have taken out another than the oldest, which a later row will show.
	if len(q.waiting) == 0 {
		q.settle(q.taken)
		q.taken = nil
	}
}

// record marks the entries that a row's text holds, and reports whether there were any.
func (q *promptQueue) record(text string, startsTurn bool) bool {
	entries := slices.Concat(q.taken[max(0, len(q.taken)-mostCompared):], oldest(q.waiting))
	entries = slices.DeleteFunc(entries, func(e *queueEntry) bool { return e.recorded })
	if at := slices.IndexFunc(entries, func(e *queueEntry) bool { return e.text == text }); at >= 0 {
		entries[at].recorded = true
		return true
	}
	// Commands and pasted text are expanded, and messages that waited together can be joined.
	found := false
	for _, e := range entries {
		expanded := e.text == "" || prose.ContainsAny(e.text, "[Pasted text", "[Image") || strings.Contains(text, e.text)
		command, _, _ := strings.Cut(e.text, " ")
		ran := strings.Contains(text, "<command-name>"+command+"<") || e.dequeued && prose.StartsWithAny(command, "/", "!")
		if ran || expanded && (e.dequeued || !startsTurn) && (!found || e.text != "") {
			e.recorded, found = true, true
		}
	}
	return found
}

func (q *promptQueue) settleAll() {
	q.settle(q.taken)
	q.settle(q.waiting)
	q.taken, q.waiting, q.undated = nil, nil, nil
}

// settle decides what became of the entries that no row holds.
func (q *promptQueue) settle(entries []*queueEntry) {
	for _, e := range entries {
		removed, typed := e.left != nil && !e.dequeued, !isHarnessText(e.text)
		switch {
		case e.recorded || !typed && (!removed || q.storesDeliveries):
		case e.text == "" && !e.row.Get("content.0").Exists():
			q.b.WarnOnce(e.row.Line, "left out a queued message whose content is not in the file")
		case !removed && (e.due == nil || strings.HasPrefix(e.text, "/")):
			q.b.WarnOnce(e.row.Line, "left out a queued message that was never sent")
		default:
			at := e.due
			if removed {
				at = e.left
			}
			e.row.queued, e.row.order, e.row.above = true, at.order, at.above
			if q.absorbed = append(q.absorbed, e.row); !removed || q.storesDeliveries {
				q.b.WarnOnce(e.row.Line, "a queued message was read as a prompt, though the file does not show that the model was sent it")
			}
		}
	}
}

func promptText(content gjson.Result) string {
	return strings.TrimSpace(parse.JoinTexts(content, "\n"))
}

// isHarnessText tells a notification from a person's words in the queue, where no flag does.
func isHarnessText(text string) bool {
	tag := parse.OpeningTag(text)
	wrapped := (tag == "channel" || strings.ContainsAny(tag, "-_")) && strings.Contains(text, "</"+tag+">")
	named := prose.ContainsAny(tag, "channel", "notification", "message", "reminder", "task", "hook", "tick")
	return wrapped && named && !strings.HasPrefix(tag, "command-") || strings.HasPrefix(text, `{"task_id"`)
}

// readQueued reads a message that arrived in the middle of a turn, from its attachment or from the queue.
func (r *claudeReader) readQueued(row *claudeRow) {
	attachment := row.Get("attachment")
	content := attachment.Get("prompt")
	if !attachment.Exists() {
		content = row.Get("content")
	}
	mode, origin := cmp.Or(attachment.Get("commandMode").Str, "prompt"), cmp.Or(attachment.Get("origin.kind").Str, "human")
	typed := row.typed && mode == "prompt" && origin == "human" && !attachment.Get("isMeta").Bool() && !isHarnessText(promptText(content))
	if twin := r.tree.byUUID[attachment.Get("source_uuid").Str]; twin != nil && twin.live && twin.kind == "user" {
		return
	}
	if !r.recordedTwice(row, content) {
		anthropic.AddUserContent(r.Builder, content, typed)
	}
}

// recordedTwice reports whether a prompt since the last reply has given this one, in the other kind of row.
func (r *claudeReader) recordedTwice(row *claudeRow, content gjson.Result) bool {
	text := promptText(content)
	for _, image := range content.Get("#.source.data").Array() {
		text += "\n" + strconv.Itoa(len(image.Str)) // the same words with another image are another prompt
	}
	if kind := r.prompts[text]; kind != "" && kind != row.kind && text != "" {
		delete(r.prompts, text)
		return true
	}
	r.prompts[text] = row.kind
	return false
}

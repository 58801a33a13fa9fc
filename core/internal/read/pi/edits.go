package pi

import (
	"cmp"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// A context_edit changes what the model is sent of an earlier entry. New text for
// a tool's result counts from that point, as a clearing does; any other edit from the start.

func markEdits(branch []*piEntry) {
	for _, entry := range branch {
		switch {
		case entry.kind != "context_edit" || entry.target == nil:
		case entry.editsResult():
			entry.target.edit = nil
		default:
			entry.target.edit = entry
		}
	}
}

func (e *piEntry) editsResult() bool {
	return e.fields["replacement"].IsObject() && e.target.kind == "message" &&
		parse.Keyword(e.target.fields["message"].Get("role")) == "toolresult"
}

func (e *piEntry) isOmitted() bool { return e.edit != nil && !e.edit.fields["replacement"].IsObject() }

// message is the entry's message, as edited. An extension's is the entry itself.
func (e *piEntry) message() map[string]gjson.Result {
	message := e.fields
	if e.kind == "message" {
		message = e.fields["message"].Map()
	}
	if e.edit != nil {
		message["content"] = e.edit.fields["replacement"].Get("content")
	}
	return message
}

// readOmitted keeps the request and the error of a reply that pi took back, as it does before a retry.
func (r *piReader) readOmitted(entry *piEntry) {
	message := entry.fields["message"].Map()
	empty := message["content"].Raw == "[]"
	if !empty && parse.Keyword(message["role"]) == "assistant" {
		r.StartReply(message["model"].Str, piUsage(message["usage"]))
	}
	if parse.Keyword(message["stopReason"]) == "error" {
		r.Refuse(cmp.Or(message["errorMessage"].Str, "error"))
	}
	if r.Ignore(); !empty {
		r.WarnOnce(entry.Line, "left out a message that pi later took out of the context")
	}
}

func (r *piReader) readEdit(edit *piEntry) {
	r.Ignore()
	switch target := edit.target; {
	case target == nil || !target.live:
		r.WarnOnce(edit.Line, "skipped an edit to an entry that is not on the live branch")
	case target.isOmitted():
	case !edit.editsResult():
		r.WarnOnce(target.Line, "this message is shown as it was later edited")
	default:
		r.replaceResult(r.Items[target.from], r.Text(edit.fields["replacement"].Get("content"), "\n"))
	}
}

// replaceResult makes one clearing of the edits that have no item between them.
func (r *piReader) replaceResult(result *transcript.Item, text string) {
	r.Clear(transcript.Compaction{Line: r.At.Line, Time: r.Time}, []*transcript.Item{result})
	last := len(r.Compactions) - 1
	r.Compactions[last].Entries[0].Text = text
	if last > 0 && r.Compactions[last-1].Partial && r.Compactions[last-1].From == len(r.Items) {
		r.Compactions[last-1].Entries = append(r.Compactions[last-1].Entries, r.Compactions[last].Entries...)
		r.Compactions = r.Compactions[:last]
	}
}

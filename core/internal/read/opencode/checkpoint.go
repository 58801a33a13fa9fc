package opencode

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// calledOff are the errors of a compaction that the user stopped, or that had nothing to work on.
var calledOff = []string{"aborted", "compaction.interrupted", "compaction.unavailable"}

// readCompaction reads version 2's checkpoint. The model is sent it as one message: the summary, and then the tail as plain text.
// The tail's entries stay those of their own items, so that who said what is still known.
func (r *reader2) readCompaction(fields *parse.Object) {
	switch parse.Keyword(fields.Get("status")) {
	case "completed":
	case "failed":
		if slices.Contains(calledOff, fields.Get("error").Get("type").Str) {
			r.Ignore()
		} else {
			r.FailCompaction(errorText(fields.Get("error")))
		}
		return
	default:
		r.Warn(r.At.Line, unfinishedWarning)
		return
	}
	c := transcript.Compaction{
		Line: r.At.Line, Time: r.Time, From: len(r.Items),
		Trigger: parse.Keyword(fields.Get("reason")), Usage: opencodeUsage(fields.Get("tokens")),
	}
	if messages := fields.Get("native").Get("messages"); messages.IsArray() {
		c.Entries, r.sealedBy = r.readNative(messages), modelName(fields.Get("model"))
		r.Compact(c)
		return
	}
	if !fields.Get("summary").Exists() {
		r.WarnOnce(c.Line, `a compaction has no "summary"`)
	}
	r.Add(transcript.Item{Kind: transcript.Summary, Text: fields.Get("summary").Str})
	metadata := fields.Get("metadata")
	first, keeps := r.spans[metadata.Get("keepID").Str]
	switch recent := metadata.Get("recent").Str; {
	case keeps && metadata.Get("keepID").Str != "":
		c.Entries = r.tail(r.Items[first.from:c.From])
	case recent != "": // as in a session that was compacted by version 1
		r.Inject("", "recent context", recent).Carried = true
	case metadata.Get("keepID").Exists():
		r.Warn(c.Line, "this compaction's tail starts at a message that is not in the export, so opencode sends only the summary")
	}
	c.Entries, r.sealedBy = append(parse.Entries(r.Items[c.From:]), c.Entries...), ""
	r.Compact(c)
}

// tail is what a checkpoint holds of the items that it keeps: no reasoning, long results cut short, and attachments by name.
func (r *reader2) tail(items []*transcript.Item) (entries []transcript.Entry) {
	for _, item := range items {
		text, changed := r.flattened[item]
		switch {
		case item.Kind == transcript.Thinking || item.Kind == transcript.Summary || item.Kind == transcript.Opaque || item.Carried:
			continue
		case changed && text == "" && item.Kind == transcript.Injected:
			continue
		case item.Kind == transcript.Media:
			text = item.Attachment.Label()
		case !changed:
			text = item.Text
		}
		entries = append(entries, transcript.Entry{Item: item, Text: text})
	}
	return entries
}

// readNative reads the messages that a provider's own compaction put in place of the history.
func (r *reader2) readNative(messages gjson.Result) (entries []transcript.Entry) {
	for _, message := range parse.List(messages) {
		id := message.Get("id").Str
		if kept, found := r.spans[id]; found && id != "" {
			for _, e := range parse.Entries(r.Items[kept.from:kept.to]) {
				if e.Item.Topic != transcript.Skill {
					entries = append(entries, e)
				}
			}
			continue
		}
		from := len(r.Items)
		for _, block := range parse.List(message.Get("content")) {
			switch kind, sealed := parse.Keyword(block.Get("type")), block.Get("encrypted"); {
			case kind == "compaction" && sealed.Exists():
				r.Add(transcript.Item{Kind: transcript.Opaque, Label: "encrypted summary", Sealed: len(sealed.Str)})
			case kind == "compaction":
				r.Add(transcript.Item{Kind: transcript.Summary, Text: block.Get("text").Str})
			case kind == "text": // a user's message here may be the agent's own
				r.Inject("", "kept by the provider", r.BlockText(block)).Carried = true
			default:
				r.WarnUnknown(r.At.Line, "content block", kind)
			}
		}
		entries = append(entries, parse.Entries(r.Items[from:])...)
	}
	return entries
}

func modelName(model gjson.Result) string {
	return model.Get("providerID").Str + "/" + model.Get("id").Str
}

// warnOfAnotherModel is for a reply by a model that cannot read the provider's checkpoint, and is sent what that replaced.
func (r *reader2) warnOfAnotherModel(model gjson.Result) {
	if name := modelName(model); cmp.Or(r.sealedBy, name) != name {
		r.Warn(r.At.Line, "this model cannot read the last compaction, so opencode also sent it the history before that, which is not shown here")
		r.sealedBy = ""
	}
}

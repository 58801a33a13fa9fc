package codex

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// codexKeptUserTokens is what Codex keeps when a compaction names no new history.
const codexKeptUserTokens = 20_000

func (r *codexReader) readCompacted(line codexLine) {
	r.StartMessage(line.Record, line.time)
	c := transcript.Compaction{Line: line.Line, Time: line.time, From: len(r.Items), Usage: r.usage.takeSpare()}
	before := r.Context(r.End())
	message := line.payload.Get("message").Str
	history := parse.Field(line.payload, "replacement_history")
	if !history.IsArray() {
		summary := r.Add(transcript.Item{Kind: transcript.Summary, Text: message})
		c.Entries = append(legacyCodexHistory(before), transcript.Entry{Item: summary, Text: message})
		r.Compact(c)
		return
	}

	prompts := slices.DeleteFunc(slices.Clone(before), func(e transcript.Entry) bool { return e.Item.Kind != transcript.User })
	for _, item := range parse.List(history) {
		r.StartMessage(parse.Record{Line: line.Line, Result: item}, line.time)
		c.Entries = append(c.Entries, r.replacement(item, message, prompts)...)
	}
	r.StartMessage(line.Record, line.time)
	has := func(kinds ...transcript.Kind) bool {
		return slices.ContainsFunc(c.Entries, func(e transcript.Entry) bool { return slices.Contains(kinds, e.Item.Kind) })
	}
	if !has(transcript.Summary, transcript.Opaque) { // an empty message means remote compaction, not damage
		c.Entries = append(c.Entries, transcript.Entry{Item: r.Add(transcript.Item{Kind: transcript.Opaque, Label: "encrypted summary"})})
	}
	if !has(transcript.System) { // the base instructions are sent beside the history
		c.Entries = append(slices.DeleteFunc(before, func(e transcript.Entry) bool { return e.Item.Kind != transcript.System }), c.Entries...)
	}
	r.Compact(c)
}

// replacement reads one item of a new history. A kept message is a reference
// to its first appearance, so that it counts once.
func (r *codexReader) replacement(item gjson.Result, summary string, prompts []transcript.Entry) []transcript.Entry {
	from := len(r.Items)
	role := parse.Keyword(item.Get("role"))
	message := codexUserText(item)
	if role == "assistant" {
		message.Kind = transcript.Assistant
	}
	switch kind := parse.Keyword(item.Get("type")); {
	case kind == "ghost_snapshot":
	case strings.HasSuffix(kind, "_call") || kind == "reasoning":
		r.WarnOnce(r.At.Line, "left out a call or reasoning that a compaction kept")
	case strings.HasSuffix(kind, "_output"):
		r.Inject("", "kept tool output", parse.JoinTexts(item.Get("output"), ""))
	case kind != "message":
		r.addOther(item)
	case role == "user" && summary != "" && message.Text == summary:
		message.Kind, message.Text = transcript.Summary, r.Text(item.Get("content"), "")
		r.Add(*message)
	default:
		if original := r.original(message, prompts); original != nil && role != "developer" {
			r.Text(item.Get("content"), "", otherParts...) // for its warnings
			entries := []transcript.Entry{{Item: original, Text: message.Text}}
			if item.Get(`content.#(type=="input_image")`).Exists() {
				entries = append(entries, parse.Entries(r.mediaOf(original))...)
			}
			return entries
		}
		r.addMessage(item, true)
	}
	return parse.Entries(r.Items[from:])
}

// original finds the message that a kept one repeats, whole or cut in the middle.
func (r *codexReader) original(kept *transcript.Item, prompts []transcript.Entry) *transcript.Item {
	if same := r.byText[codexTextKey(kept)]; same != nil {
		// Equal prompts, such as "continue", are still separate messages.
		if at := slices.IndexFunc(prompts, func(e transcript.Entry) bool { return e.Item != nil && e.Text == kept.Text }); at >= 0 {
			same, prompts[at].Item = prompts[at].Item, nil
		}
		return same
	}
	head, tail, cut := strings.Cut(kept.Text, " tokens truncated…")
	if !cut {
		return nil
	}
	head = strings.TrimSuffix(strings.TrimRight(head, "0123456789"), "…")
	for _, e := range slices.Backward(prompts) {
		if e.Item != nil && strings.HasPrefix(e.Text, head) && strings.HasSuffix(e.Text, tail) {
			return e.Item
		}
	}
	return nil
}

func (r *codexReader) mediaOf(message *transcript.Item) []*transcript.Item {
	after := r.Items[message.ID+1:]
	if end := slices.IndexFunc(after, func(item *transcript.Item) bool { return item.Message != message.Message }); end >= 0 {
		return after[:end]
	}
	return after
}

func codexTextKey(item *transcript.Item) string {
	return string(item.Kind) + ":" + item.Text
}

// legacyCodexHistory is what precedes the summary when the record holds only that.
func legacyCodexHistory(before []transcript.Entry) []transcript.Entry {
	var kept []transcript.Entry
	left := codexKeptUserTokens
	for _, e := range slices.Backward(before) {
		switch {
		case e.Item.Kind == transcript.User && left > 0:
			kept = append(kept, transcript.Entry{Item: e.Item, Text: clip.MiddleTokens(e.Text, left)})
			left -= clip.CodexTokens(len(e.Text))
		case e.Item.Topic == transcript.Rules || e.Item.Topic == transcript.Setup:
			kept = append(kept, e)
		}
	}
	slices.Reverse(kept)
	return kept
}

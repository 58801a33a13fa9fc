// Package cursor reads the transcripts of Cursor's agent.
package cursor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// Detect reports whether value is a row of a transcript.
func Detect(value gjson.Result) bool {
	role := parse.Keyword(value.Get("role"))
	return (role == "user" || role == "assistant") && value.Get("message.content").Exists()
}

type reader struct {
	*parse.Builder
	waiting []string // the ids of the last reply's unanswered calls
}

// Read reads a transcript's rows.
func Read(b *parse.Builder, records []parse.Record) error {
	b.Agent = "Cursor"
	b.Lacks = "Cursor records no tool results, usage, system prompt or thinking, so the real context was many times larger, " +
		"and whether a call succeeded is not known."
	r := reader{Builder: b}
	for _, record := range b.WithoutRestarts(records) {
		r.readRow(record)
	}
	r.endReply()
	return nil
}

func (r *reader) readRow(record parse.Record) {
	defer r.Account(record.Line, "record")()
	row := record.Map()
	content := row["message"].Get("content")
	switch kind := cmp.Or(parse.Keyword(row["role"]), parse.Keyword(row["type"])); kind {
	case "user", "tool":
		r.StartMessage(record, r.Time)
		r.readInput(content, kind == "user")
	case "assistant":
		r.endReply()
		r.StartMessage(record, r.Time)
		r.readReply(content)
	case "turn_ended":
		r.endReply()
		r.At = record
		if failure := cmp.Or(row["error"].Str, row["error"].Get("message").Str); failure != "" && !strings.HasPrefix(failure, "User aborted") {
			r.Refuse(failure)
		}
		r.Ignore()
	default:
		r.WarnUnknown(record.Line, "record", kind)
	}
}

func (r *reader) readInput(content gjson.Result, typed bool) {
	text := r.Text(content, "\n", "tool_result", "image")
	for _, block := range content.Array() {
		if parse.Keyword(block.Get("type")) == "tool_result" {
			r.answer(block.Get("tool_use_id").Str, parse.ContentText(block.Get("content"), "\n"), block.Get("is_error").Bool())
		}
	}
	if !typed {
		if text != "" {
			r.answer("", text, false)
		}
		return
	}
	r.endReply()
	AddPrompt(r.Builder, text)
	for _, block := range content.Array() {
		if parse.Keyword(block.Get("type")) == "image" {
			anthropic.AddMedia(r.Builder, block, nil)
		}
	}
}

func (r *reader) readReply(content gjson.Result) {
	r.ExpectContent(content)
	r.StartReply("", transcript.Usage{})
	for _, block := range content.Array() {
		switch kind := parse.Keyword(block.Get("type")); {
		case kind == "tool_use":
			id := cmp.Or(block.Get("id").Str, "call_"+strconv.Itoa(len(r.Items)))
			r.Call(id, block.Get("name").Str, parse.ToolInput(block.Get("input")))
			r.waiting = append(r.waiting, id)
		case kind == "text" || block.Type == gjson.String:
			const hiddenThinking = "[REDACTED]"
			if text := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(r.BlockText(block)), hiddenThinking)); text != "" {
				r.Add(transcript.Item{Kind: transcript.Assistant, Text: text})
			}
		default:
			anthropic.AddReplyBlock(r.Builder, block)
		}
	}
}

// answer gives a result that names no waiting call to the first that waits.
func (r *reader) answer(id, text string, failed bool) {
	if len(r.waiting) > 0 {
		at := 0
		if id != "" {
			const searched = 256 // results come in the order of their calls, or nearly
			at = max(0, slices.Index(r.waiting[:min(len(r.waiting), searched)], id))
		}
		id, r.waiting[at] = r.waiting[at], r.waiting[0]
		r.waiting = r.waiting[1:]
	}
	r.Result(id, text, failed)
}

func (r *reader) endReply() {
	if len(r.waiting) > 0 {
		r.Message++
	}
	for _, id := range r.waiting {
		r.Result(id, clip.Unrecorded, false)
	}
	r.waiting = nil
}

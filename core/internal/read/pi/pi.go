// Package pi reads pi's sessions.
package pi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
	"carryover/core/view"
)

// piBookkeeping reaches no model.
var piBookkeeping = []string{"thinking_level_change", "custom", "label", "usage"}

// Detect reports whether value is a line of a session.
func Detect(value gjson.Result) bool {
	switch parse.Keyword(value.Get("type")) {
	case "session":
		return value.Get("id").Exists() && value.Get("cwd").Exists()
	case "message":
		return value.Get("message.role").Exists() && value.Get("timestamp").Exists()
	}
	return false
}

// piEntry is a line of a session. Version 1 has no ids, and is one straight branch.
type piEntry struct {
	parse.Record
	fields map[string]gjson.Result
	kind   string
	parent *piEntry
	live   bool
	from   int // its first item
}

type piReader struct {
	*parse.Builder
	entries []*piEntry
	byID    map[string]*piEntry
}

// Read reads a session's live branch.
func Read(b *parse.Builder, records []parse.Record) error {
	b.Agent = "pi"
	r := piReader{Builder: b, byID: map[string]*piEntry{}}
	var leaf *piEntry
	isHeader := func(r parse.Record) bool { return parse.Keyword(r.Get("type")) == "session" }
	for _, line := range b.WithoutSecondCopy(records, isHeader) {
		entry := &piEntry{Record: line, fields: line.Map(), parent: leaf}
		entry.kind, r.entries = parse.Keyword(entry.fields["type"]), append(r.entries, entry)
		switch entry.kind {
		case "session":
			if leaf != nil {
				b.WarnOfAnotherSession(line.Line)
			}
			b.Directory, b.Provider, b.Model = entry.fields["cwd"].Str, entry.fields["provider"].Str, entry.fields["modelId"].Str
			continue
		case "session_info":
			b.Title = entry.fields["name"].Str
		}
		r.place(entry)
		leaf = entry
	}
	var branch []*piEntry
	for entry := leaf; entry != nil; entry = entry.parent {
		entry.live, branch = true, append(branch, entry)
	}
	for _, entry := range slices.Backward(branch) {
		r.read(entry)
	}
	if left := slices.DeleteFunc(r.entries, func(e *piEntry) bool { return e.live || e.kind != "message" }); len(left) > 0 {
		b.Warn(left[0].Line, "left out %s that the live branch does not include", view.Plural(len(left), "message"))
	}
	return nil
}

// place links an entry to its parent. Only an earlier entry can be one, so there is no cycle.
func (r *piReader) place(entry *piEntry) {
	switch id := entry.fields["parentId"]; {
	case !id.Exists():
	case id.Type == gjson.Null || r.byID[id.Str] != nil:
		entry.parent = r.byID[id.Str]
	default:
		r.Warn(entry.Line, "this entry's parent is not in the file; file order was followed instead")
	}
	if id := entry.fields["id"].Str; id != "" {
		r.byID[id] = entry
	}
}

func (r *piReader) read(entry *piEntry) {
	fields := entry.fields
	r.StartMessage(entry.Record, parse.Time(fields["timestamp"]))
	entry.from = len(r.Items)
	switch entry.kind {
	case "message":
		r.readMessage(fields["message"].Map())
	case "compaction":
		r.readCompaction(fields)
	case "branch_summary":
		r.Inject("", "branch summary", fields["summary"].Str)
	case "custom_message":
		r.readExtension(fields)
	case "model_change":
		r.Provider, r.Model = fields["provider"].Str, fields["modelId"].Str
	case "session_info":
	default:
		if !slices.Contains(piBookkeeping, entry.kind) {
			r.WarnUnknown(entry.Line, "entry type", entry.kind)
		}
	}
}

func (r *piReader) readMessage(message map[string]gjson.Result) {
	content := message["content"]
	switch role := parse.Keyword(message["role"]); role {
	case "user":
		r.Add(transcript.Item{Kind: transcript.User, Text: parse.JoinTexts(content, "\n")})
		r.readImages(content, nil)
	case "assistant":
		r.readReply(message)
	case "toolresult":
		r.readImages(content, r.Result(message["toolCallId"].Str, parse.JoinTexts(content, "\n"), message["isError"].Bool()))
	case "bashexecution":
		if !message["excludeFromContext"].Bool() {
			r.Inject("", "user shell command", fmt.Sprintf("Ran `%s`\n```\n%s\n```", message["command"].Str, message["output"].Str))
		}
	case "custom", "hookmessage":
		r.readExtension(message)
	case "system":
		r.Add(transcript.Item{Kind: transcript.System, Topic: transcript.Setup, Label: "system prompt", Text: parse.JoinTexts(content, "\n")})
	default:
		r.WarnUnknown(r.At.Line, "role", role)
	}
}

func (r *piReader) readExtension(message map[string]gjson.Result) {
	r.Inject("", cmp.Or(message["customType"].Str, "extension"), parse.JoinTexts(message["content"], "\n"))
	r.readImages(message["content"], nil)
}

func (r *piReader) readImages(content gjson.Result, result *transcript.Item) {
	for _, block := range content.Array() {
		if block.IsObject() && parse.Keyword(block.Get("type")) == "image" {
			r.Attach(parse.NewAttachment("data:"+block.Get("mimeType").Str+";base64,"+block.Get("data").Str, "", ""), result)
		}
	}
}

func piUsage(usage gjson.Result) transcript.Usage {
	read, written := parse.TokenCount(usage.Get("cacheRead")), parse.TokenCount(usage.Get("cacheWrite"))
	return transcript.Usage{
		Prompt: parse.TokenCount(usage.Get("input")) + read + written, CacheRead: read, CacheWrite: written,
		Output: parse.TokenCount(usage.Get("output")),
	}
}

func (r *piReader) readReply(message map[string]gjson.Result) {
	blocks, stop := message["content"].Array(), parse.Keyword(message["stopReason"])
	cutShort := stop == "aborted" || stop == "error"
	if stop == "error" { // after what had arrived by then
		defer r.Refuse(cmp.Or(message["errorMessage"].Str, "error"))
	}
	if cutShort && len(blocks) == 0 {
		return
	}
	r.Provider = cmp.Or(message["provider"].Str, r.Provider)
	r.StartReply(message["model"].Str, piUsage(message["usage"]))
	for _, block := range blocks {
		switch kind := parse.Keyword(block.Get("type")); {
		case kind == "toolcall" && cutShort: // never run, and never sent again
			r.UnsentCalls++
		case kind == "toolcall":
			r.Call(block.Get("id").Str, block.Get("name").Str, parse.ToolInput(block.Get("arguments")))
		case kind == "thinking":
			r.Add(transcript.Item{Kind: transcript.Thinking, Text: block.Get("thinking").Str, Sealed: len(block.Get("thinkingSignature").Str)})
		case kind != "text" && block.Type != gjson.String:
			r.WarnUnknown(r.At.Line, "content block", kind)
		case strings.TrimSpace(parse.BlockText(block)) != "":
			r.Add(transcript.Item{Kind: transcript.Assistant, Text: parse.BlockText(block)})
		}
	}
}

func (r *piReader) readCompaction(fields map[string]gjson.Result) {
	first := r.byID[fields["firstKeptEntryId"].Str]
	if index := fields["firstKeptEntryIndex"]; index.Exists() && parse.TokenCount(index) < len(r.entries) {
		first = r.entries[parse.TokenCount(index)]
	}
	var kept []*transcript.Item
	if first != nil && first.live && first.Line < r.At.Line {
		kept = r.InContext(func(item *transcript.Item) bool {
			return item.ID >= first.from && item.Kind != transcript.Summary && item.Kind != transcript.System
		})
	}
	compaction := transcript.Compaction{Tokens: parse.TokenCount(fields["tokensBefore"]), Usage: piUsage(fields["usage"])}
	r.Summarise(compaction, fields["summary"].Str, kept)
}

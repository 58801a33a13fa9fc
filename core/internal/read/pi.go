package read

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
	"carryover/core/view"
)

// piBookkeeping reaches no model.
var piBookkeeping = []string{"thinking_level_change", "custom", "label", "usage"}

func claimsPi(value gjson.Result) bool {
	switch keyword(value.Get("type")) {
	case "session":
		return value.Get("id").Exists() && value.Get("cwd").Exists()
	case "message":
		return value.Get("message.role").Exists() && value.Get("timestamp").Exists()
	}
	return false
}

// piEntry is a line of a session. Version 1 has no ids, and is one straight branch.
type piEntry struct {
	record
	fields map[string]gjson.Result
	kind   string
	parent *piEntry
	live   bool
	from   int // its first item
}

type piReader struct {
	*builder
	entries []*piEntry
	byID    map[string]*piEntry
}

func readPi(b *builder, records []record) error {
	b.Agent = "pi"
	r := piReader{builder: b, byID: map[string]*piEntry{}}
	var leaf *piEntry
	for _, line := range b.withoutSecondCopy(records) {
		entry := &piEntry{record: line, fields: line.Map(), parent: leaf}
		entry.kind, r.entries = keyword(entry.fields["type"]), append(r.entries, entry)
		switch entry.kind {
		case "session":
			if leaf != nil {
				b.warnOfAnotherSession(line.line)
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
		b.warn(left[0].line, "left out %s that the live branch does not include", view.Plural(len(left), "message"))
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
		r.warn(entry.line, "this entry's parent is not in the file; file order was followed instead")
	}
	if id := entry.fields["id"].Str; id != "" {
		r.byID[id] = entry
	}
}

func (r *piReader) read(entry *piEntry) {
	fields := entry.fields
	r.startMessage(entry.record, moment(fields["timestamp"]))
	entry.from = len(r.Items)
	switch entry.kind {
	case "message":
		r.readMessage(fields["message"].Map())
	case "compaction":
		r.readCompaction(fields)
	case "branch_summary":
		r.inject("", "branch summary", fields["summary"].Str)
	case "custom_message":
		r.readExtension(fields)
	case "model_change":
		r.Provider, r.Model = fields["provider"].Str, fields["modelId"].Str
	case "session_info":
	default:
		if !slices.Contains(piBookkeeping, entry.kind) {
			r.unknown(entry.line, "entry type", entry.kind)
		}
	}
}

func (r *piReader) readMessage(message map[string]gjson.Result) {
	content := message["content"]
	switch role := keyword(message["role"]); role {
	case "user":
		r.add(transcript.Item{Kind: transcript.User, Text: joinTexts(content, "\n")})
		r.readImages(content, nil)
	case "assistant":
		r.readReply(message)
	case "toolresult":
		r.readImages(content, r.result(message["toolCallId"].Str, joinTexts(content, "\n"), message["isError"].Bool()))
	case "bashexecution":
		if !message["excludeFromContext"].Bool() {
			r.inject("", "user shell command", fmt.Sprintf("Ran `%s`\n```\n%s\n```", message["command"].Str, message["output"].Str))
		}
	case "custom", "hookmessage":
		r.readExtension(message)
	case "system":
		r.add(transcript.Item{Kind: transcript.System, Topic: transcript.Setup, Label: "system prompt", Text: joinTexts(content, "\n")})
	default:
		r.unknown(r.at.line, "role", role)
	}
}

func (r *piReader) readExtension(message map[string]gjson.Result) {
	r.inject("", cmp.Or(message["customType"].Str, "extension"), joinTexts(message["content"], "\n"))
	r.readImages(message["content"], nil)
}

func (r *piReader) readImages(content gjson.Result, result *transcript.Item) {
	for _, block := range content.Array() {
		if block.IsObject() && keyword(block.Get("type")) == "image" {
			r.attach(newAttachment("data:"+block.Get("mimeType").Str+";base64,"+block.Get("data").Str, "", ""), result)
		}
	}
}

func piUsage(usage gjson.Result) transcript.Usage {
	read, written := tokenCount(usage.Get("cacheRead")), tokenCount(usage.Get("cacheWrite"))
	return transcript.Usage{Prompt: tokenCount(usage.Get("input")) + read + written, CacheRead: read, CacheWrite: written, Output: tokenCount(usage.Get("output"))}
}

func (r *piReader) readReply(message map[string]gjson.Result) {
	blocks, stop := message["content"].Array(), keyword(message["stopReason"])
	cutShort := stop == "aborted" || stop == "error"
	if cutShort && len(blocks) == 0 {
		if stop == "error" {
			r.refuse(message["errorMessage"].Str)
		}
		return
	}
	r.Provider = cmp.Or(message["provider"].Str, r.Provider)
	r.startReply(message["model"].Str, piUsage(message["usage"]))
	for _, block := range blocks {
		switch kind := keyword(block.Get("type")); {
		case kind == "toolcall" && cutShort: // never run, and never sent again
			r.UnsentCalls++
		case kind == "toolcall":
			r.call(block.Get("id").Str, block.Get("name").Str, toolInput(block.Get("arguments")))
		case kind == "thinking":
			r.add(transcript.Item{Kind: transcript.Thinking, Text: block.Get("thinking").Str, Sealed: len(block.Get("thinkingSignature").Str)})
		case kind != "text" && block.Type != gjson.String:
			r.unknown(r.at.line, "content block", kind)
		case strings.TrimSpace(blockText(block)) != "":
			r.add(transcript.Item{Kind: transcript.Assistant, Text: blockText(block)})
		}
	}
}

func (r *piReader) readCompaction(fields map[string]gjson.Result) {
	first := r.byID[fields["firstKeptEntryId"].Str]
	if index := fields["firstKeptEntryIndex"]; index.Exists() && tokenCount(index) < len(r.entries) {
		first = r.entries[tokenCount(index)]
	}
	var kept []*transcript.Item
	if first != nil && first.live && first.line < r.at.line {
		kept = r.inContext(func(item *transcript.Item) bool {
			return item.ID >= first.from && item.Kind != transcript.Summary && item.Kind != transcript.System
		})
	}
	r.summarise(transcript.Compaction{Tokens: tokenCount(fields["tokensBefore"]), Usage: piUsage(fields["usage"])}, fields["summary"].Str, kept)
}

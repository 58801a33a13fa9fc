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
)

// piBookkeeping reaches no model.
var piBookkeeping = []string{"session", "session_info", "model_change", "thinking_level_change", "custom", "label", "usage"}

// Detect reports whether value is a line of a session.
func Detect(value gjson.Result) bool {
	switch parse.Keyword(value.Get("type")) {
	case "session":
		return value.Get("id").Exists() && value.Get("cwd").Exists()
	case "message":
		return value.Get("message.role").Exists() && (value.Get("timestamp").Exists() || value.Get("parentId").Exists())
	}
	return false
}

type piReader struct {
	*parse.Builder
}

// Read reads a session's live branch.
func Read(b *parse.Builder, records []parse.Record) error {
	b.Agent = "pi"
	r := piReader{Builder: b}
	for _, entry := range liveBranch(b, records) {
		r.read(entry)
	}
	return nil
}

func (r *piReader) read(entry *piEntry) {
	defer r.Account(entry.Line, "record")()
	fields := entry.fields
	r.StartMessage(entry.Record, parse.Time(fields["timestamp"]))
	entry.from = len(r.Items)
	if entry.isOmitted() {
		r.readOmitted(entry)
		return
	}
	switch entry.kind {
	case "context_edit":
		r.readEdit(entry)
	case "message":
		r.readMessage(entry.message())
	case "compaction":
		r.readCompaction(entry)
	case "branch_summary":
		r.Inject("", "branch summary", r.Text(fields["summary"], ""))
	case "custom_message":
		r.readExtension(entry.message())
	case "model_change":
		r.Ignore()
		r.Provider, r.Model = fields["provider"].Str, fields["modelId"].Str
	default:
		if r.Ignore(); !slices.Contains(piBookkeeping, entry.kind) {
			r.WarnUnknown(entry.Line, "entry type", entry.kind)
		}
	}
}

func (r *piReader) readMessage(message map[string]gjson.Result) {
	content := message["content"]
	switch role := parse.Keyword(message["role"]); role {
	case "user":
		r.Add(transcript.Item{Kind: transcript.User, Text: r.Text(content, "\n", "image")})
		r.readImages(content, nil)
	case "assistant":
		r.readReply(message)
	case "toolresult":
		r.readImages(content, r.Result(message["toolCallId"].Str, r.Text(content, "\n", "image"), message["isError"].Bool()))
	case "bashexecution":
		if r.Ignore(); !message["excludeFromContext"].Bool() {
			r.Inject("", "user shell command", fmt.Sprintf("Ran `%s`\n```\n%s\n```", message["command"].Str, message["output"].Str))
		}
	case "custom", "hookmessage":
		r.readExtension(message)
	case "system":
		r.readSystem(message)
	default:
		r.WarnUnknown(r.At.Line, "role", role)
	}
}

// readSystem reads the prompt, or the sections and tools that have changed since.
func (r *piReader) readSystem(message map[string]gjson.Result) {
	text := r.Text(message["content"], "\n") + "\n\n" + parse.JoinTexts(message["sections"].Get("@values"), "\n\n")
	if text = strings.Trim(text, "\n"); text != "" {
		r.Add(transcript.Item{Kind: transcript.System, Topic: transcript.Setup, Label: "system prompt", Text: text})
	}
	r.AddToolDefinitions(message["toolsAdded"])
}

func (r *piReader) readExtension(message map[string]gjson.Result) {
	r.Inject("", cmp.Or(message["customType"].Str, "extension"), r.Text(message["content"], "\n", "image"))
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
	r.ExpectContent(message["content"])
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
		case strings.TrimSpace(r.BlockText(block)) != "":
			r.Add(transcript.Item{Kind: transcript.Assistant, Text: parse.BlockText(block)})
		}
	}
}

func (r *piReader) readCompaction(entry *piEntry) {
	fields, first := entry.fields, entry.target
	var kept []*transcript.Item
	if first != nil && first.live {
		kept = r.InContext(func(item *transcript.Item) bool {
			return item.ID >= first.from && item.Kind != transcript.Summary && item.Kind != transcript.System
		})
	}
	compaction := transcript.Compaction{Tokens: parse.TokenCount(fields["tokensBefore"]), Usage: piUsage(fields["usage"])}
	r.Summarise(compaction, fields["summary"].Str, kept)
}

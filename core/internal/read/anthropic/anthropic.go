// Package anthropic reads requests to the Messages API, and the content blocks that Claude Code stores too.
package anthropic

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// Detect leaves plain text messages to the OpenAI reader, which reads them alike.
func Detect(value gjson.Result) bool {
	roles, ownBlocks := false, false
	for _, message := range parse.Messages(value).Array() {
		fields := message.Map()
		if fields["tool_calls"].Get("0").Exists() || parse.Keyword(fields["role"]) == "tool" {
			return false
		}
		roles = roles || fields["role"].Exists()
		ownBlocks = ownBlocks || slices.ContainsFunc(fields["content"].Array(), isAnthropicBlock)
	}
	if !roles || ownBlocks {
		return roles
	}
	body := value.Map()
	return body["system"].Exists() || body["anthropic_version"].Exists() || body["tools"].Get("0.input_schema").Exists() ||
		strings.HasPrefix(body["model"].Str, "claude") && body["max_tokens"].Exists()
}

func isAnthropicBlock(block gjson.Result) bool {
	if !block.IsObject() {
		return false
	}
	kind := parse.Keyword(block.Get("type"))
	return strings.HasSuffix(kind, "tool_use") || strings.HasSuffix(kind, "tool_result") ||
		kind == "redacted_thinking" || kind == "compaction" ||
		block.Get("signature").Exists() || block.Get("source").IsObject()
}

// Read reads a request's body, or a bare array of its messages.
func Read(b *parse.Builder, records []parse.Record) error {
	document := records[0]
	b.StartMessage(document, time.Time{})
	if document.IsObject() {
		body := document.Map()
		b.Model, b.MaxOutput = body["model"].Str, parse.TokenCount(body["max_tokens"])
		b.AddToolDefinitions(body["tools"])
		b.AddSystemPrompt(document, body["system"])
	}
	for _, message := range document.Elements(parse.Messages(document.Result)) {
		b.StartMessage(message, time.Time{})
		fields := message.Map()
		switch role := parse.Keyword(fields["role"]); role {
		case "user":
			AddUserContent(b, fields["content"], true)
		case "assistant":
			addRequestReply(b, fields)
		case "system":
			b.ExpectContent(fields["content"])
			b.AddSystemPrompt(message, fields["content"])
		default:
			b.WarnUnknown(message.Line, "role", role)
		}
	}
	return nil
}

func addRequestReply(b *parse.Builder, message map[string]gjson.Result) {
	b.ExpectContent(message["content"])
	blocks := message["content"].Array()
	// The API's own compaction opens a reply, and hides all that came before.
	for len(blocks) > 0 && parse.Keyword(blocks[0].Get("type")) == "compaction" {
		if summary := blocks[0].Get("content").Str; summary != "" {
			b.Summarise(transcript.Compaction{Trigger: "auto"}, summary, nil)
		}
		blocks = blocks[1:]
	}
	b.StartReply(message["model"].Str, Usage(message["usage"]))
	for _, block := range blocks {
		AddReplyBlock(b, block)
	}
}

package read

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
)

// claudeSummaryOpening is how Claude Code marks a summary, which a request does not flag.
const claudeSummaryOpening = "This session is being continued from a previous conversation"

// claimsAnthropic leaves plain text messages to the OpenAI reader, which reads them alike.
func claimsAnthropic(value gjson.Result) bool {
	roles, ownBlocks := false, false
	for _, message := range chatMessages(value).Array() {
		fields := message.Map()
		if fields["tool_calls"].Get("0").Exists() || keyword(fields["role"]) == "tool" {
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
	kind := keyword(block.Get("type"))
	return strings.HasSuffix(kind, "tool_use") || strings.HasSuffix(kind, "tool_result") || kind == "redacted_thinking" || kind == "compaction" ||
		block.Get("signature").Exists() || block.Get("source").IsObject()
}

func readAnthropic(b *builder, records []record) error {
	document := records[0]
	b.startMessage(document, time.Time{})
	if document.IsObject() {
		body := document.Map()
		b.Model, b.MaxOutput = body["model"].Str, tokenCount(body["max_tokens"])
		b.toolDefinitions(body["tools"])
		b.systemPrompt(document, body["system"])
	}
	for _, message := range document.elements(chatMessages(document.Result)) {
		b.startMessage(message, time.Time{})
		fields := message.Map()
		if !fields["content"].Exists() {
			b.warnOnce(message.line, `a message has no "content"`)
		}
		switch role := keyword(fields["role"]); role {
		case "user":
			b.anthropicRequestInput(fields["content"])
		case "assistant":
			b.anthropicRequestReply(fields)
		case "system":
			b.systemPrompt(message, fields["content"])
		default:
			b.unknown(message.line, "role", role)
		}
	}
	return nil
}

// systemPrompt adds a text, or each block of a list, that lies inside parent.
func (b *builder) systemPrompt(parent record, prompt gjson.Result) {
	blocks := []record{parent.member(prompt)}
	if prompt.IsArray() {
		blocks = parent.elements(prompt)
	}
	for _, block := range blocks {
		if text := blockText(block.Result); text != "" {
			b.at = block
			b.add(transcript.Item{Kind: transcript.System, Label: "system prompt", Text: text})
		}
	}
}

func (b *builder) toolDefinitions(tools gjson.Result) {
	if tools.Get("#").Int() > 0 {
		b.at.Result = tools
		b.add(transcript.Item{Kind: transcript.System, Topic: transcript.Toolset, Label: "tool definitions", Text: toolInput(tools)})
	}
}

func (b *builder) anthropicRequestInput(content gjson.Result) {
	from := len(b.Items)
	b.anthropicUserContent(content, true)
	for _, item := range b.Items[from:] {
		if item.Kind == transcript.User && strings.HasPrefix(item.Text, claudeSummaryOpening) {
			item.Kind = transcript.Summary
		}
	}
}

func (b *builder) anthropicRequestReply(message map[string]gjson.Result) {
	blocks := message["content"].Array()
	// The API's own compaction opens a reply, and hides all that came before.
	for len(blocks) > 0 && keyword(blocks[0].Get("type")) == "compaction" {
		if summary := blocks[0].Get("content").Str; summary != "" {
			b.summarise(transcript.Compaction{Trigger: "auto"}, summary, nil)
		}
		blocks = blocks[1:]
	}
	b.startReply(message["model"].Str, anthropicUsage(message["usage"]))
	for _, block := range blocks {
		b.anthropicReplyBlock(block)
	}
}

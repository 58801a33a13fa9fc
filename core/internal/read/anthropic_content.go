package read

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
)

func anthropicUsage(usage gjson.Result) transcript.Usage {
	read, written := tokenCount(usage.Get("cache_read_input_tokens")), tokenCount(usage.Get("cache_creation_input_tokens"))
	return transcript.Usage{
		Prompt: tokenCount(usage.Get("input_tokens")) + read + written, CacheRead: read, CacheWrite: written,
		LongCacheWrite: tokenCount(usage.Get("cache_creation.ephemeral_1h_input_tokens")),
		Output:         tokenCount(usage.Get("output_tokens")), Reasoning: tokenCount(usage.Get("output_tokens_details.thinking_tokens")),
	}
}

// anthropicReplyBlock adds one block of an assistant message. It returns the
// tool if the block is a call that the client must answer.
func (b *builder) anthropicReplyBlock(block gjson.Result) *transcript.Tool {
	switch kind := keyword(block.Get("type")); {
	case kind == "text" || block.Type == gjson.String:
		if text := blockText(block); text != "" {
			b.add(transcript.Item{Kind: transcript.Assistant, Text: text})
		}
	case kind == "thinking" || kind == "redacted_thinking":
		sealed := cmp.Or(block.Get("signature").Str, block.Get("data").Str)
		b.add(transcript.Item{Kind: transcript.Thinking, Text: block.Get("thinking").Str, Sealed: len(sealed)})
	case strings.HasSuffix(kind, "tool_use"):
		call := b.call(block.Get("id").Str, block.Get("name").Str, toolInput(block.Get("input")))
		if call.Tool.Hosted = kind != "tool_use"; !call.Tool.Hosted {
			return call.Tool
		}
	case strings.HasSuffix(kind, "_tool_result"):
		b.result(block.Get("tool_use_id").Str, hostedResultText(block.Get("content")), block.Get("is_error").Bool())
	default:
		b.unknown(b.at.line, "content block", kind)
	}
	return nil
}

// hostedResultText is what a tool that the provider ran gave back: a search, a fetch or a program.
func hostedResultText(content gjson.Result) string {
	if !content.IsObject() {
		return cmp.Or(joinTexts(content, "\n"), joinTexts(content.Get("#.url"), "\n"))
	}
	if source := content.Get("content.source"); source.Exists() {
		return cmp.Or(documentText(source), content.Get("url").Str)
	}
	return cmp.Or(joinTexts(content.Get("[text,stdout,stderr,content]"), "\n"), content.Get("error_code").Str)
}

// documentText is empty for a picture or a PDF.
func documentText(source gjson.Result) string {
	if source.Get("type").Str == "text" {
		return source.Get("data").Str
	}
	return joinTexts(source.Get("content"), "\n")
}

// anthropicUserContent adds a user message: results, media, and text, of which
// what a person typed becomes one item.
func (b *builder) anthropicUserContent(content gjson.Result, typed bool) {
	var prompt *transcript.Item
	var words []string
	startPrompt := func() {
		if prompt == nil {
			prompt = b.add(transcript.Item{Kind: transcript.User})
		}
	}
	for _, block := range content.Array() {
		switch kind := keyword(block.Get("type")); {
		case kind == "text" || block.Type == gjson.String:
			for _, part := range splitClaudeText(blockText(block), typed) {
				if part.label != "" {
					b.inject(part.topic, part.label, part.text)
					continue
				}
				startPrompt()
				words = append(words, part.text)
			}
		case kind == "tool_result":
			b.anthropicResult(block)
		case kind == "image" || kind == "document":
			if typed && !b.followsResult() {
				startPrompt()
			}
			b.anthropicMedia(block, nil)
		default:
			b.unknown(b.at.line, "content block", kind)
		}
	}
	if prompt != nil {
		prompt.Text = strings.Join(words, "\n")
	}
}

// followsResult reports whether the message being read has just given a result.
func (b *builder) followsResult() bool {
	return len(b.Items) > 0 && b.Items[len(b.Items)-1].Message == b.message && b.Items[len(b.Items)-1].Tool != nil
}

func (b *builder) anthropicResult(block gjson.Result) {
	fields := block.Map()
	content := fields["content"]
	text := contentText(content, "\n")
	if text == "" {
		text = joinTexts(content.Get("#.tool_name"), "\n") // what a tool search found
	}
	result := b.result(fields["tool_use_id"].Str, text, fields["is_error"].Bool())
	if !content.IsArray() {
		return
	}
	var found []string
	for _, part := range content.Array() {
		switch keyword(part.Get("type")) {
		case "image", "document":
			b.anthropicMedia(part, result)
		case "search_result":
			found = append(found, joinTexts(part.Get("content"), "\n"))
		}
	}
	if len(found) > 0 {
		result.Text = strings.TrimPrefix(text+"\n"+strings.Join(found, "\n"), "\n")
	}
}

func (b *builder) anthropicMedia(block gjson.Result, result *transcript.Item) {
	source := block.Get("source").Map()
	if kind := source["type"].Str; kind == "text" || kind == "content" {
		b.inject("", "document", documentText(block.Get("source")))
		return
	}
	url := source["url"].Str
	if data := source["data"]; data.Exists() {
		url = "data:" + source["media_type"].Str + ";base64," + data.Str
	}
	b.attach(newAttachment(url, block.Get("title").Str, ""), result)
}

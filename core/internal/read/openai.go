package read

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
)

func chatMessages(document gjson.Result) gjson.Result {
	if document.IsArray() {
		return document
	}
	return document.Get("messages")
}

func claimsOpenAI(value gjson.Result) bool {
	return chatMessages(value).Get("#(role)").Exists()
}

func readOpenAI(b *builder, records []record) error {
	document := records[0]
	b.startMessage(document, time.Time{})
	if document.IsObject() {
		body := document.Map()
		b.Model = body["model"].Str
		b.MaxOutput = cmp.Or(tokenCount(body["max_completion_tokens"]), tokenCount(body["max_tokens"]))
		b.toolDefinitions(body["tools"])
		b.toolDefinitions(body["functions"])
		b.systemPrompt(document, body["system"])
	}
	for _, message := range document.elements(chatMessages(document.Result)) {
		if message.Get("parts").IsArray() && !message.Get("content").Exists() {
			return fmt.Errorf("line %d holds \"parts\" in place of \"content\", which no known transcript does. %s", message.line, accepted)
		}
		b.startMessage(message, time.Time{})
		b.chatMessage(message.Map())
	}
	return nil
}

func (b *builder) chatMessage(message map[string]gjson.Result) {
	content := message["content"]
	text := contentText(content, "\n")
	if !content.Exists() && !message["tool_calls"].Exists() && !message["function_call"].Exists() {
		b.warnOnce(b.at.line, `a message has no "content"`)
	}
	switch role := keyword(message["role"]); role {
	case "system", "developer":
		b.add(transcript.Item{Kind: transcript.System, Label: role + " prompt", Text: text})
	case "user", "human":
		b.chatPrompt(text)
		b.chatMedia(content, nil)
	case "assistant", "ai", "model":
		b.chatReply(message, text)
		b.chatMedia(content, nil)
	case "tool", "function":
		id := cmp.Or(message["tool_call_id"].String(), message["tool_call_ids"].Get("0").String())
		b.chatMedia(content, b.result(id, text, false))
	default:
		b.unknown(b.at.line, "role", role)
	}
}

// chatPrompt keeps a message whole, but one that holds only a harness's elements is no prompt.
func (b *builder) chatPrompt(text string) {
	parts := splitClaudeText(text, true)
	switch {
	case len(parts) > 0 && !slices.ContainsFunc(parts, func(part claudeText) bool { return part.label == "" }):
		b.inject(parts[0].topic, parts[0].label, text)
	case strings.HasPrefix(text, claudeSummaryOpening):
		b.add(transcript.Item{Kind: transcript.Summary, Text: text})
	default:
		b.add(transcript.Item{Kind: transcript.User, Text: text})
	}
}

func (b *builder) chatReply(message map[string]gjson.Result, text string) {
	usage, content := message["usage"], message["content"]
	b.startReply(message["model"].Str, transcript.Usage{
		Prompt: tokenCount(usage.Get("prompt_tokens")), CacheRead: tokenCount(usage.Get("prompt_tokens_details.cached_tokens")),
		Output: tokenCount(usage.Get("completion_tokens")), Reasoning: tokenCount(usage.Get("completion_tokens_details.reasoning_tokens")),
	})
	if reasoning := cmp.Or(message["reasoning_content"].Str, message["reasoning"].Str, message["thinking"].Str, joinTexts(content.Get("#.thinking"), "\n")); reasoning != "" {
		b.add(transcript.Item{Kind: transcript.Thinking, Text: reasoning})
	}
	if text = cmp.Or(text, message["refusal"].Str, joinTexts(content.Get("#.refusal"), "\n")); text != "" {
		b.add(transcript.Item{Kind: transcript.Assistant, Text: text})
	}
	for _, call := range message["tool_calls"].Array() {
		tool := firstOf(call, "function", "custom", "@this") // frameworks log a call without its wrapper
		b.call(call.Get("id").String(), tool.Get("name").Str, toolInput(firstOf(tool, "arguments", "input", "args")))
	}
	if call := message["function_call"]; call.IsObject() { // the older form, which has no ids
		b.call("", call.Get("name").Str, toolInput(call.Get("arguments")))
	}
}

func firstOf(object gjson.Result, keys ...string) (value gjson.Result) {
	for _, key := range keys {
		if value = object.Get(key); value.Type != gjson.Null {
			break
		}
	}
	return value
}

func (b *builder) chatMedia(content gjson.Result, result *transcript.Item) {
	if !content.IsArray() {
		return
	}
	for _, part := range content.Array() {
		switch kind := keyword(part.Get("type")); {
		case kind == "image_url" || kind == "input_image":
			image := part.Get("image_url")
			b.attach(newAttachment(cmp.Or(image.Str, image.Get("url").Str), "", image.Get("detail").Str), result)
		case kind == "image":
			b.anthropicMedia(part, result)
		case kind == "file":
			b.attach(&transcript.Attachment{Type: "file", Name: part.Get("file.filename").Str}, result)
		case kind == "input_audio":
			b.attach(&transcript.Attachment{Type: "audio"}, result)
		case kind == "thinking" || kind == "refusal": // read with their reply
		case kind != "" && !part.Get("text").Exists():
			b.unknown(b.at.line, "content part", kind)
		}
	}
}

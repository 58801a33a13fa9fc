// Package openai reads chat messages, as the Chat Completions API and its imitators take them.
package openai

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// Detect reports whether value holds messages with roles.
func Detect(value gjson.Result) bool {
	return parse.Messages(value).Get("#(role)").Exists()
}

// Read reads a request's body, or a bare array of its messages.
func Read(b *parse.Builder, records []parse.Record) error {
	document := records[0]
	b.StartMessage(document, time.Time{})
	if document.IsObject() {
		body := document.Map()
		b.Model = body["model"].Str
		b.MaxOutput = cmp.Or(parse.TokenCount(body["max_completion_tokens"]), parse.TokenCount(body["max_tokens"]))
		b.AddToolDefinitions(body["tools"])
		b.AddToolDefinitions(body["functions"])
		b.AddSystemPrompt(document, body["system"])
	}
	for _, message := range document.Elements(parse.Messages(document.Result)) {
		if message.Get("parts").IsArray() && !message.Get("content").Exists() {
			return fmt.Errorf("line %d holds \"parts\" in place of \"content\", which no known transcript does. %s", message.Line, parse.Accepted)
		}
		b.StartMessage(message, time.Time{})
		AddMessage(b, message.Map())
	}
	return nil
}

// AddMessage adds a message of any role.
func AddMessage(b *parse.Builder, message map[string]gjson.Result) {
	content := message["content"]
	text := Text(b, message)
	switch role := parse.Keyword(message["role"]); role {
	case "system", "developer":
		b.Add(transcript.Item{Kind: transcript.System, Label: role + " prompt", Text: text})
	case "user", "human":
		addPrompt(b, text)
		addMedia(b, content, nil)
	case "assistant", "ai", "model":
		AddReply(b, message, text)
		addMedia(b, content, nil)
	case "tool", "function":
		id := cmp.Or(message["tool_call_id"].String(), message["tool_call_ids"].Get("0").String())
		addMedia(b, content, b.Result(id, text, false))
	default:
		b.WarnUnknown(b.At.Line, "role", role)
	}
}

// otherParts are the types of content that are not text.
var otherParts = []string{"image_url", "input_image", "image", "file", "input_audio", "thinking", "refusal"}

// Text is a message's text. Only a reply that holds something else may lack content.
func Text(b *parse.Builder, message map[string]gjson.Result) string {
	has := func(key string) bool { return message[key].Type != gjson.Null && message[key].Raw != "[]" }
	if !has("content") && slices.ContainsFunc([]string{"tool_calls", "function_call", "refusal", "reasoning", "reasoning_content"}, has) {
		return ""
	}
	return b.ContentText(message["content"], "\n", otherParts...)
}

// addPrompt keeps a message whole, but one that holds only a harness's elements is no prompt.
func addPrompt(b *parse.Builder, text string) {
	parts := anthropic.SplitText(text, true)
	switch {
	case len(parts) > 0 && !slices.ContainsFunc(parts, func(part anthropic.Part) bool { return part.Label == "" }):
		b.Inject(parts[0].Topic, parts[0].Label, text)
	default:
		b.Add(transcript.Item{Kind: transcript.User, Text: text})
	}
}

// Usage reads the usage of a chat completion.
func Usage(usage gjson.Result) transcript.Usage {
	return transcript.Usage{
		Prompt: parse.TokenCount(usage.Get("prompt_tokens")), CacheRead: parse.TokenCount(usage.Get("prompt_tokens_details.cached_tokens")),
		Output:    parse.TokenCount(usage.Get("completion_tokens")),
		Reasoning: parse.TokenCount(usage.Get("completion_tokens_details.reasoning_tokens")),
	}
}

// AddReply adds an assistant's message, with text in place of its own.
func AddReply(b *parse.Builder, message map[string]gjson.Result, text string) {
	content := message["content"]
	b.StartReply(message["model"].Str, Usage(message["usage"]))
	thinking := parse.JoinTexts(content.Get("#.thinking"), "\n")
	if reasoning := cmp.Or(message["reasoning_content"].Str, message["reasoning"].Str, message["thinking"].Str, thinking); reasoning != "" {
		b.Add(transcript.Item{Kind: transcript.Thinking, Text: reasoning})
	}
	if text = cmp.Or(text, message["refusal"].Str, parse.JoinTexts(content.Get("#.refusal"), "\n")); text != "" {
		b.Add(transcript.Item{Kind: transcript.Assistant, Text: text})
	}
	for _, call := range message["tool_calls"].Array() {
		tool := firstOf(call, "function", "custom", "@this") // frameworks log a call without its wrapper
		b.Call(call.Get("id").String(), tool.Get("name").Str, parse.ToolInput(firstOf(tool, "arguments", "input", "args")))
	}
	if call := message["function_call"]; call.IsObject() { // the older form, which has no ids
		b.Call("", call.Get("name").Str, parse.ToolInput(call.Get("arguments")))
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

func addMedia(b *parse.Builder, content gjson.Result, result *transcript.Item) {
	if !content.IsArray() {
		return
	}
	for _, part := range content.Array() {
		switch parse.Keyword(part.Get("type")) {
		case "image_url", "input_image":
			image := part.Get("image_url")
			b.Attach(parse.NewAttachment(cmp.Or(image.Str, image.Get("url").Str), "", image.Get("detail").Str), result)
		case "image":
			anthropic.AddMedia(b, part, result)
		case "file":
			b.Attach(&transcript.Attachment{Type: "file", Name: part.Get("file.filename").Str}, result)
		case "input_audio":
			b.Attach(&transcript.Attachment{Type: "audio"}, result)
		}
	}
}

package parse

import (
	"github.com/tidwall/gjson"

	"carryover/core/transcript"
)

// Messages are those of a request's body, or a bare array of them.
func Messages(document gjson.Result) gjson.Result {
	if document.IsArray() {
		return document
	}
	return document.Get("messages")
}

// AddSystemPrompt adds a text, or each block of a list, that lies inside parent.
func (b *Builder) AddSystemPrompt(parent Record, prompt gjson.Result) {
	blocks := []Record{parent.Member(prompt)}
	if prompt.IsArray() {
		blocks = parent.Elements(prompt)
	}
	for _, block := range blocks {
		if block.Type == gjson.Null {
			continue
		}
		b.At = block
		if text := b.BlockText(block.Result); text != "" {
			b.Add(transcript.Item{Kind: transcript.System, Label: "system prompt", Text: text})
		}
	}
}

// AddToolDefinitions adds a request's list of tools, unless it is empty.
func (b *Builder) AddToolDefinitions(tools gjson.Result) {
	if tools.Get("#").Int() > 0 {
		b.At.Result = tools
		b.Add(transcript.Item{Kind: transcript.System, Topic: transcript.Toolset, Label: "tool definitions", Text: ToolInput(tools)})
	}
}

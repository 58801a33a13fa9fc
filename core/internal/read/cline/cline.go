// Package cline reads the api_conversation_history.json of Cline, and of its forks Roo Code and Kilo Code.
package cline

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// Detect wants two of Cline's marks in the first messages, since any one of them can stand in an ordinary request.
func Detect(value gjson.Result) bool {
	const looked = 4
	marks, seen, previous := map[string]bool{}, 0, ""
	if isPanelLog(value) {
		return true
	}
	parse.Messages(value).ForEach(func(_, message gjson.Result) bool {
		fields := message.Map()
		if fields["ts"].Type == gjson.Number {
			marks["time"] = true
		}
		if fields["modelInfo"].IsObject() {
			marks["model"] = true
		}
		if fields["tool_calls"].Exists() { // already turned into a chat request
			clear(marks)
			return false
		}
		if parse.Keyword(fields["role"]) == "user" {
			for _, block := range fields["content"].Array() {
				text := strings.TrimSpace(parse.BlockText(block))
				findMarks(marks, text)
				if tool, _, ok := cutHeader(text); ok {
					marks["result"] = true
					if strings.Contains(previous, tool) {
						marks["call"] = true
					}
					previous = "" // only the first result is compared
				}
			}
		}
		seen, previous = seen+1, fields["content"].Raw
		return seen < looked
	})
	return len(marks) > 1
}

// IsTask reports whether text is the first message of a task, with its blocks joined.
func IsTask(text string) bool {
	marks := map[string]bool{}
	findMarks(marks, text)
	return marks["prompt"] && marks["environment"]
}

func findMarks(marks map[string]bool, text string) {
	if slices.Contains(typedTags, parse.OpeningTag(text)) {
		marks["prompt"] = true
	}
	if _, environment := cutEnvironment(text); environment != "" {
		marks["environment"] = true
	}
}

// isPanelLog reports the ui_messages.json that lies beside a history.
func isPanelLog(value gjson.Result) bool {
	if !value.IsArray() {
		return false
	}
	first := value.Get("0")
	return first.Get("ts").Exists() && (first.Get("say").Exists() || first.Get("ask").Exists())
}

// Reader reads a task's messages one by one.
type Reader struct {
	*parse.Builder
	waiting   []*transcript.Item // the last reply's unanswered calls
	first     []*transcript.Item // the task, which outlasts some compactions
	truncated string             // the notice of a truncation whose hidden messages are still being read
}

// Read reads a history, or a request that holds one.
func Read(b *parse.Builder, records []parse.Record) error {
	document := records[0]
	if isPanelLog(document.Result) {
		return errors.New("it is ui_messages.json, which holds only what the panel shows. " +
			"Open api_conversation_history.json, in the same folder")
	}
	b.Agent = "Cline"
	b.StartMessage(document, time.Time{})
	if document.IsObject() {
		body := document.Map()
		b.Model = body["model"].Str
		b.AddToolDefinitions(body["tools"])
		b.AddSystemPrompt(document, body["system"])
	} else {
		b.Lacks = "This history holds no system prompt, and Cline does not mark in it the old messages that it stopped sending. " +
			"Without recorded usage, the real context can differ from these figures."
	}
	r := Reader{Builder: b}
	for _, message := range document.Elements(parse.Messages(document.Result)) {
		r.ReadMessage(message)
	}
	r.EndReply()
	return nil
}

// ReadMessage reads a message of any role.
func (r *Reader) ReadMessage(message parse.Record) {
	defer r.Account(message.Line, "message")()
	fields := message.Map()
	content := fields["content"]
	r.StartMessage(message, parse.Time(fields["ts"]))
	if r.truncated != "" && !fields["truncationParent"].Exists() {
		r.Summarise(transcript.Compaction{Trigger: "auto"}, r.truncated, slices.Concat(r.first, r.waiting))
		r.truncated = ""
	}
	switch role := parse.Keyword(fields["role"]); {
	case fields["isTruncationMarker"].Bool():
		r.truncated = r.Text(content, "\n")
	case fields["isSummary"].Bool() && role == "user":
		r.EndReply()
		r.Summarise(transcript.Compaction{}, r.Text(content, "\n"), nil)
	case fields["isSummary"].Bool(): // the older kind, which stands ahead of the messages that it keeps
		summary := content.Get(`#(type=="text").text`).Str
		r.Summarise(transcript.Compaction{}, cmp.Or(summary, content.Str), slices.Concat(r.first, r.waiting))
	case role == "user":
		from := len(r.Items)
		r.AddInput(content)
		if r.first == nil {
			r.first = slices.Clone(r.Items[from:])
		}
	case role == "assistant":
		model := fields["modelInfo"]
		r.AddReply(content, cmp.Or(model.Get("modelId").Str, model.Get("id").Str), usage(fields["metrics"], model.Get("providerId").Str))
	case role == "system":
		r.AddSystemPrompt(message, content)
	case parse.Keyword(fields["type"]) == "reasoning": // encrypted, and stored apart from its reply
		r.Ignore()
	default:
		r.WarnUnknown(message.Line, "role", role)
	}
}

func usage(metrics gjson.Result, provider string) transcript.Usage {
	count := func(path string) int { return parse.TokenCount(metrics.Get(path)) }
	if !metrics.Get("tokens").Exists() { // as Cline's SDK stores it
		return transcript.Usage{
			Prompt: count("inputTokens"), CacheRead: count("cacheReadTokens"), CacheWrite: count("cacheWriteTokens"), Output: count("outputTokens"),
		}
	}
	u := transcript.Usage{Prompt: count("tokens.prompt"), CacheRead: count("tokens.cached"), Output: count("tokens.completion")}
	// Only an OpenAI-compatible endpoint's prompt is stored with its cached part.
	if provider != "openai" || u.Prompt < u.CacheRead {
		u.Prompt += u.CacheRead
	}
	return u
}

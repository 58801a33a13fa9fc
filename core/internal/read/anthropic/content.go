package anthropic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// Usage reads the usage of a response. One that called the advisor or a server's tool, or that was compacted
// or fell back to another model, ran several iterations and sums their prompts. The last one's is the context's size.
func Usage(usage gjson.Result) transcript.Usage {
	total, iterations := counts(usage), parse.List(parse.Field(usage, "iterations"))
	for _, iteration := range slices.Backward(iterations) {
		kind, last := iteration.Get("type").Str, counts(iteration)
		if len(iterations) > 1 && (kind == "" || kind == "message" || kind == "fallback_message") && last.Prompt > 0 {
			last.Output, last.Reasoning, last.Iterated = total.Output, total.Reasoning, true // all of the reply stays in the context
			return last
		}
	}
	return total
}

func counts(object gjson.Result) transcript.Usage {
	usage := parse.Fields(object)
	read, written := parse.TokenCount(usage.Get("cache_read_input_tokens")), parse.TokenCount(usage.Get("cache_creation_input_tokens"))
	return transcript.Usage{
		Prompt: parse.TokenCount(usage.Get("input_tokens")) + read + written, CacheRead: read, CacheWrite: written,
		LongCacheWrite: parse.TokenCount(usage.Get("cache_creation").Get("ephemeral_1h_input_tokens")),
		Output:         parse.TokenCount(usage.Get("output_tokens")),
		Reasoning:      parse.TokenCount(usage.Get("output_tokens_details").Get("thinking_tokens")),
	}
}

// AddReplyBlock adds one block of an assistant message. It returns the
// tool if the block is a call that the client must answer.
func AddReplyBlock(b *parse.Builder, block gjson.Result) *transcript.Tool {
	fields := parse.Fields(block)
	switch kind := parse.Keyword(fields.Get("type")); {
	case kind == "text" || block.Type == gjson.String:
		if text := b.BlockText(block); text != "" || kind == "text" { // the API refuses an empty block, so it must be seen
			b.Add(transcript.Item{Kind: transcript.Assistant, Text: text})
		}
	case kind == "thinking" || kind == "redacted_thinking":
		sealed := cmp.Or(fields.Get("signature").Str, fields.Get("data").Str)
		b.Add(transcript.Item{Kind: transcript.Thinking, Text: fields.Get("thinking").Str, Sealed: len(sealed)})
	case strings.HasSuffix(kind, "tool_use"):
		call := b.Call(fields.Get("id").Str, fields.Get("name").Str, parse.ToolInput(fields.Get("input")))
		if call.Tool.Hosted = kind != "tool_use"; !call.Tool.Hosted {
			return call.Tool
		}
	case strings.HasSuffix(kind, "_tool_result"):
		result := b.Result(fields.Get("tool_use_id").Str, hostedResultText(fields.Get("content")), fields.Get("is_error").Bool())
		result.Sealed = len(block.Get("content.encrypted_content").Str)
	case kind == "fallback": // where the server changed to another model
		b.Ignore()
	default:
		b.WarnUnknown(b.At.Line, "content block", kind)
	}
	return nil
}

// hostedResultText is what a tool that the provider ran gave back: a search, a fetch or a program.
func hostedResultText(content gjson.Result) string {
	if !content.IsObject() {
		return cmp.Or(parse.JoinTexts(content, "\n"), parse.JoinTexts(content.Get("#.url"), "\n"))
	}
	if source := content.Get("content.source"); source.Exists() {
		return cmp.Or(documentText(source), content.Get("url").Str)
	}
	return cmp.Or(parse.JoinTexts(content.Get("[text,stdout,stderr,content]"), "\n"), content.Get("error_code").Str)
}

// documentText is empty for a picture or a PDF.
func documentText(source gjson.Result) string {
	if source.Get("type").Str == "text" {
		return source.Get("data").Str
	}
	return parse.JoinTexts(source.Get("content"), "\n")
}

// AddUserContent adds a user message: results, media, and text, of which
// what a person typed becomes one item.
func AddUserContent(b *parse.Builder, content gjson.Result, typed bool) {
	b.ExpectContent(content)
	var prompt *transcript.Item
	var words []string
	startPrompt := func() {
		if prompt == nil {
			prompt = b.Add(transcript.Item{Kind: transcript.User})
		}
	}
	endPrompt := func() {
		if prompt != nil {
			prompt.Text, prompt, words = strings.Join(words, "\n"), nil, nil
		}
	}
	for _, block := range parse.List(content) {
		switch kind := parse.Keyword(parse.Field(block, "type")); {
		case kind == "text" || block.Type == gjson.String:
			text := b.BlockText(block)
			if _, known := b.Recognise(text, typed); known { // a message of its own, which an export had to merge with its neighbours
				b.Inject("", "", text)
				endPrompt()
				continue
			}
			for _, part := range SplitText(text, typed) {
				if part.Label != "" {
					b.Inject(part.Topic, part.Label, part.Text)
					continue
				}
				startPrompt()
				words = append(words, part.Text)
			}
		case kind == "tool_result":
			addResult(b, block)
		case kind == "image" || kind == "document":
			if typed && !followsResult(b) {
				startPrompt()
			}
			AddMedia(b, block, nil)
		default:
			b.WarnUnknown(b.At.Line, "content block", kind)
		}
	}
	endPrompt()
}

// followsResult reports whether the message being read has just given a result.
func followsResult(b *parse.Builder) bool {
	return len(b.Items) > 0 && b.Items[len(b.Items)-1].Message == b.Message && b.Items[len(b.Items)-1].Tool != nil
}

func addResult(b *parse.Builder, block gjson.Result) {
	fields := parse.Fields(block)
	content := fields.Get("content")
	text := ""
	if content.Type != gjson.Null { // a result need have none
		text = b.ContentText(content, "\n", "image", "document", "search_result", "tool_reference")
	}
	if text == "" {
		text = parse.JoinTexts(content.Get("#.tool_name"), "\n") // what a tool search found
	}
	result := b.Result(fields.Get("tool_use_id").Str, text, fields.Get("is_error").Bool())
	if !content.IsArray() {
		return
	}
	var found []string
	for _, part := range parse.List(content) {
		switch parse.Keyword(parse.Field(part, "type")) {
		case "image", "document":
			AddMedia(b, part, result)
		case "search_result":
			found = append(found, parse.JoinTexts(part.Get("content"), "\n"))
		}
	}
	if len(found) > 0 {
		result.Text = strings.TrimPrefix(text+"\n"+strings.Join(found, "\n"), "\n")
	}
}

// AddMedia adds an image or a document, as part of result if that is not nil.
func AddMedia(b *parse.Builder, block gjson.Result, result *transcript.Item) {
	source := parse.Fields(parse.Field(block, "source"))
	if kind := source.Get("type").Str; kind == "text" || kind == "content" {
		b.Inject("", "document", documentText(block.Get("source")))
		return
	}
	url := source.Get("url").Str
	if data := source.Get("data"); data.Exists() {
		url = "data:" + source.Get("media_type").Str + ";base64," + data.Str
	}
	b.Attach(parse.NewAttachment(url, parse.Field(block, "title").Str, ""), result)
}

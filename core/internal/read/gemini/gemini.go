// Package gemini reads Gemini CLI's sessions and checkpoints.
package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// Detect takes a session, its header or a message, and the parts of a saved checkpoint.
func Detect(value gjson.Result) bool {
	fields := value.Map()
	for _, content := range []gjson.Result{value, fields["history"].Get("0"), fields["contents"].Get("0")} {
		role := parse.Keyword(content.Get("role"))
		if (role == "user" || role == "model") && content.Get("parts").IsArray() && !content.Get("parts.0.type").Exists() {
			return true
		}
	}
	return fields["sessionId"].Exists() && (fields["projectHash"].Exists() || fields["messages"].Get(`#(type=="gemini")`).Exists()) ||
		parse.Keyword(fields["type"]) == "gemini" && fields["content"].Exists()
}

type geminiReader struct {
	*parse.Builder
	pending []string // the ids of the latest reply's calls that have no result yet
	stored  map[string]gjson.Result
}

// Read reads a session as its last record leaves it, with what each compaction replaced.
func Read(b *parse.Builder, records []parse.Record) error {
	b.Agent = "Gemini CLI"
	log := geminiLog{b: b, byID: map[string]*geminiMessage{}}
	for _, r := range records {
		log.apply(r)
	}
	r := geminiReader{Builder: b}
	for _, messages := range append(log.earlier, log.live) {
		for i, message := range messages {
			if !message.read {
				r.read(message, messages[i+1:])
			}
		}
	}
	r.answerPending()
	return nil
}

func (r *geminiReader) read(message *geminiMessage, later []*geminiMessage) {
	kind := cmp.Or(parse.Keyword(message.fields["type"]), parse.Keyword(message.fields["role"]))
	if kind == "info" || kind == "error" || kind == "warning" {
		r.readNotice(message, kind)
		return
	}
	if !message.content().Get("#(functionResponse)").Exists() {
		r.answerPending()
	}
	r.StartMessage(message.Record, parse.Time(message.fields["timestamp"]))
	message.read, message.from = true, len(r.Items)
	switch {
	case message.isReply():
		r.readReply(message)
	case message.isSummary():
		r.readSummary(parse.JoinTexts(message.content(), ""), later)
	case kind == "user":
		r.readInput(message.content())
	default:
		r.WarnUnknown(message.Line, "message type", kind)
	}
}

// readNotice finds the errors of requests among the messages that are only shown.
func (r *geminiReader) readNotice(message *geminiMessage, kind string) {
	text, record := parse.JoinTexts(message.content(), "\n"), r.Refuse
	switch {
	case kind != "error" || message.noted:
		return
	case strings.HasPrefix(text, "Failed to compress chat history"):
		record = r.FailCompaction
	case !strings.Contains(text, "API Error"): // such as a mistyped command
		return
	}
	r.answerPending()
	r.StartMessage(message.Record, parse.Time(message.fields["timestamp"]))
	message.noted = true
	record(text)
}

// readSummary keeps the messages that were read before it, and now stand after it.
func (r *geminiReader) readSummary(text string, later []*geminiMessage) {
	if len(r.Requests) == 0 {
		r.Add(transcript.Item{Kind: transcript.Summary, Text: text})
		return
	}
	from := len(r.Items)
	if first := slices.IndexFunc(later, func(m *geminiMessage) bool { return m.read }); first >= 0 {
		from = later[first].from
	}
	kept := r.InContext(func(item *transcript.Item) bool { return item.ID >= from && item.Kind != transcript.Summary })
	r.Summarise(transcript.Compaction{}, text, kept)
}

// readReply leaves out the stored thoughts, which are summaries made for display.
func (r *geminiReader) readReply(message *geminiMessage) {
	tokens := message.fields["tokens"].Map()
	usage := transcript.Usage{
		Prompt:    parse.TokenCount(tokens["input"]),
		CacheRead: parse.TokenCount(tokens["cached"]),
		Reasoning: parse.TokenCount(tokens["thoughts"]),
	}
	usage.Output = parse.TokenCount(tokens["output"]) + usage.Reasoning
	if r.shrinksTo(usage.Prompt) {
		r.Lacks = "The recorded prompts shrink, as after a compaction that this file does not hold. " +
			"Later figures list messages that the model was no longer sent."
	}
	r.StartReply(message.fields["model"].Str, usage)
	r.stored = map[string]gjson.Result{}
	calls := message.fields["toolCalls"].Array()
	for _, part := range message.content().Array() {
		switch text := parse.BlockText(part); {
		case part.Get("functionCall").Exists() && len(calls) == 0:
			r.addCall(part.Get("functionCall"))
		case text != "" && !part.Get("thought").Bool():
			r.Add(transcript.Item{Kind: transcript.Assistant, Text: text})
		}
	}
	for _, call := range calls {
		id := r.addCall(call)
		if r.stored[id] = call.Get("result"); message.results[id].Exists() {
			r.stored[id] = message.results[id]
		}
	}
}

// shrinksTo reports whether a prompt of this size is under half the last one, with no compaction between them.
func (r *geminiReader) shrinksTo(prompt int) bool {
	if prompt == 0 || len(r.Requests) == 0 {
		return false
	}
	last := r.Requests[len(r.Requests)-1]
	return prompt < last.Usage.Prompt/2 && last.Sent.Compactions == len(r.Compactions)
}

func (r *geminiReader) addCall(call gjson.Result) (id string) {
	id = cmp.Or(call.Get("id").Str, call.Get("name").Str)
	r.Call(id, call.Get("name").Str, parse.ToolInput(call.Get("args")))
	r.pending = append(r.pending, id)
	return id
}

// answerPending gives each call the result stored with it, unless a user message has brought one.
func (r *geminiReader) answerPending() {
	for _, id := range r.pending {
		var result *transcript.Item
		for _, part := range r.stored[id].Array() {
			switch response := part.Get("functionResponse"); {
			case response.Exists() && result == nil:
				result = r.addResult(id, response)
			case result == nil:
				result = r.Result(id, parse.BlockText(part), false)
			case parse.BlockText(part) != "":
				result.Text += "\n" + parse.BlockText(part)
			default:
				r.addMedia(part, result)
			}
		}
	}
	r.pending = nil
}

func (r *geminiReader) addResult(id string, response gjson.Result) *transcript.Item {
	body := response.Get("response")
	output, failure := body.Get("output"), body.Get("error")
	text := cmp.Or(output.Str, failure.Str)
	if text == "" && !output.Exists() {
		text = parse.ToolInput(body)
	}
	_, status, hasStatus := strings.Cut(text[max(0, len(text)-200):], "\nExit Code: ")
	result := r.Result(id, text, failure.Exists() || hasStatus && strings.IndexAny(status, "123456789") == 0)
	for _, part := range response.Get("parts").Array() {
		r.addMedia(part, result)
	}
	return result
}

func (r *geminiReader) readInput(content gjson.Result) {
	var result *transcript.Item
	for _, part := range content.Array() {
		if response := part.Get("functionResponse"); response.Exists() {
			at := max(slices.Index(r.pending, response.Get("id").Str), slices.Index(r.pending, response.Get("name").Str))
			id := response.Get("id").Str
			if at >= 0 {
				id = r.pending[at]
				r.pending = slices.Delete(r.pending, at, at+1)
			}
			result = r.addResult(id, response)
		}
	}
	switch text := parse.JoinTexts(content, "\n"); {
	case strings.HasPrefix(text, "<session_context>") || strings.HasPrefix(text, "This is the Gemini CLI. We are setting up"):
		r.Inject(transcript.Setup, "session context", text)
	case text != "" && result != nil || strings.HasPrefix(text, "System: "):
		r.Inject("", "added by the agent", text)
	case result == nil:
		r.Add(transcript.Item{Kind: transcript.User, Text: text})
	}
	for _, part := range content.Array() {
		r.addMedia(part, result)
	}
}

func (r *geminiReader) addMedia(part gjson.Result, result *transcript.Item) {
	if data := part.Get("inlineData"); part.IsObject() && data.Exists() {
		r.Attach(parse.NewAttachment("data:"+data.Get("mimeType").Str+";base64,"+data.Get("data").Str, "", ""), result)
	}
}

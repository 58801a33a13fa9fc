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
	brought map[string]bool // for each call that has its result, whether a user message has brought it
}

// Read reads a session as its last record leaves it, with what each compaction replaced.
func Read(b *parse.Builder, records []parse.Record) error {
	b.Agent = "Gemini CLI"
	log := geminiLog{b: b, byID: map[string]*geminiMessage{}}
	for i, r := range b.WithoutCopies(records, isHeader, func([]parse.Record) bool { return false }) {
		if i == 0 && !isHeader(r) && !r.Get("role").Exists() { // a checkpoint can be a bare list
			b.WarnOfMissingStart(r.Line)
		}
		log.apply(r)
	}
	r := geminiReader{Builder: b, brought: map[string]bool{}}
	for _, list := range append(log.earlier, log.live) {
		// What a later record put among older messages was not sent before that.
		for _, message := range slices.SortedStableFunc(slices.Values(list), func(a, b *geminiMessage) int { return a.order - b.order }) {
			if !message.read {
				r.read(message, list)
			}
		}
	}
	r.answerPending()
	return nil
}

func (r *geminiReader) read(message *geminiMessage, list []*geminiMessage) {
	if message.isNotice() {
		r.readNotice(message)
		return
	}
	if !message.content().Get("#(functionResponse)").Exists() {
		r.answerPending()
	}
	r.start(message)
	r.checkParts(message)
	switch {
	case message.isReply():
		r.readReply(message)
	case message.summary:
		r.readSummary(message, list[slices.Index(list, message)+1:])
	case message.kind() == "user":
		r.readInput(message.content())
	default:
		r.WarnUnknown(message.Line, "message type", message.kind())
	}
}

func (r *geminiReader) start(message *geminiMessage) {
	r.StartMessage(message.Record, parse.Time(message.fields["timestamp"]))
	message.read, message.from = true, len(r.Items)
}

// checkParts warns of content that will not be read.
func (r *geminiReader) checkParts(message *geminiMessage) {
	if !message.fields["toolCalls"].Exists() {
		r.ExpectContent(message.content())
	}
	read := []string{"inlineData", "fileData", "functionResponse"}
	if message.isReply() {
		read = []string{"inlineData", "fileData", "functionCall", "thoughtSignature"}
	}
	for _, part := range message.content().Array() {
		if !slices.ContainsFunc(read, func(key string) bool { return part.IsObject() && part.Get(key).Exists() }) {
			r.BlockText(part)
		}
	}
}

// readNotice finds the errors of requests among the messages that are only shown.
func (r *geminiReader) readNotice(message *geminiMessage) {
	text, record := parse.JoinTexts(message.content(), "\n"), r.Refuse
	switch {
	case message.kind() != "error":
		return
	case strings.HasPrefix(text, "Failed to compress chat history"):
		record = r.FailCompaction
	case !strings.Contains(text, "API Error"): // such as a mistyped command
		return
	}
	r.answerPending()
	r.start(message)
	record(text)
}

// readSummary keeps the session's context, and the messages that were read before the summary and now stand after it.
func (r *geminiReader) readSummary(message *geminiMessage, later []*geminiMessage) {
	from := len(r.Items)
	if first := slices.IndexFunc(later, func(m *geminiMessage) bool { return m.read && !m.isNotice() }); first >= 0 {
		from = later[first].from
	}
	standing := func(item *transcript.Item) bool {
		return item.Kind == transcript.System || item.Topic == transcript.Setup
	}
	before := r.InContext(standing)
	kept := r.InContext(func(item *transcript.Item) bool {
		return item.ID >= from && item.Kind != transcript.Summary && !standing(item)
	})
	compaction := transcript.Compaction{Line: message.Line, Time: r.Time, From: len(r.Items)}
	r.Add(transcript.Item{Kind: transcript.Summary, Text: parse.JoinTexts(message.content(), "")})
	if len(later) > 0 && !later[0].read && later[0].isAcknowledgement() {
		r.start(later[0])
		r.checkParts(later[0])
		r.Add(transcript.Item{Kind: transcript.Assistant, Text: parse.JoinTexts(later[0].content(), ""), Carried: true})
	}
	if len(r.Requests) > 0 {
		compaction.Entries = parse.Entries(slices.Concat(before, r.Items[compaction.From:], kept))
		r.Compact(compaction)
	}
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
	calls := message.fields["toolCalls"].Array()
	if len(calls) == 0 || usage.Prompt > 0 || !r.goesOn(message) {
		r.StartReply(message.fields["model"].Str, usage)
	}
	r.stored = map[string]gjson.Result{}
	for _, part := range message.content().Array() {
		switch text := parse.BlockText(part); {
		case part.Get("functionCall").Exists() && len(calls) == 0:
			r.addCall(part.Get("functionCall"))
		case text != "" && !part.Get("thought").Bool():
			r.Add(transcript.Item{Kind: transcript.Assistant, Text: text})
		default:
			r.addMedia(part, nil)
		}
	}
	for _, call := range calls {
		id := r.addCall(call)
		if r.stored[id] = call.Get("result"); message.results[id].Exists() {
			r.stored[id] = message.results[id]
		}
	}
}

// goesOn reports whether a message has no text, and follows a reply's. A notice between them makes two messages of one reply.
func (r *geminiReader) goesOn(message *geminiMessage) bool {
	n := len(r.Items)
	return n > 0 && r.Items[n-1].Kind == transcript.Assistant && !r.Items[n-1].Carried && parse.JoinTexts(message.content(), "") == ""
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
	delete(r.brought, id)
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
		if result != nil {
			r.brought[id] = false
		}
	}
	r.pending = nil
}

func resultText(response gjson.Result) string {
	body := response.Get("response")
	output := body.Get("output")
	if text := cmp.Or(output.Str, body.Get("error").Str); text != "" || output.Type == gjson.String {
		return text
	}
	return parse.ToolInput(body)
}

func (r *geminiReader) addResult(id string, response gjson.Result) *transcript.Item {
	text, failure := resultText(response), response.Get("response.error")
	_, status, hasStatus := strings.Cut(text[max(0, len(text)-200):], "\nExit Code: ")
	result := r.Result(id, text, failure.Exists() || hasStatus && strings.IndexAny(status, "123456789") == 0)
	for _, part := range response.Get("parts").Array() {
		r.addMedia(part, result)
	}
	return result
}

// readResponse reads a result that a user message brings. It is nil for one that was already read.
func (r *geminiReader) readResponse(response gjson.Result) *transcript.Item {
	id := response.Get("id").Str
	if at := max(slices.Index(r.pending, id), slices.Index(r.pending, response.Get("name").Str)); at >= 0 {
		id = r.pending[at]
		r.pending = slices.Delete(r.pending, at, at+1)
		r.brought[id] = true
		return r.addResult(id, response)
	}
	brought, answered := r.brought[id]
	r.brought[id] = true
	switch {
	case !answered || id == "":
		return r.addResult(id, response)
	case brought:
		r.WarnOnce(r.At.Line, "Gemini CLI repeated a tool result on resuming; it sends every copy, so each one counts")
		r.Inject("", "repeated tool result", resultText(response))
	}
	return nil
}

func (r *geminiReader) readInput(content gjson.Result) {
	var result *transcript.Item
	answers := false
	for _, part := range content.Array() {
		if response := part.Get("functionResponse"); response.Exists() {
			result, answers = r.readResponse(response), true
		}
	}
	switch text := parse.JoinTexts(content, "\n"); {
	case strings.HasPrefix(text, "<session_context>") || strings.HasPrefix(text, "This is the Gemini CLI. We are setting up"):
		r.Inject(transcript.Setup, "session context", text)
	case text != "" && answers || strings.HasPrefix(text, "System: "):
		r.Inject("", "added by the agent", text)
	case !answers:
		r.Add(transcript.Item{Kind: transcript.User, Text: text})
	}
	for _, part := range content.Array() {
		r.addMedia(part, result)
	}
}

func (r *geminiReader) addMedia(part gjson.Result, result *transcript.Item) {
	if data := part.Get("inlineData"); part.IsObject() && data.Exists() {
		r.Attach(parse.NewAttachment("data:"+data.Get("mimeType").Str+";base64,"+data.Get("data").Str, "", ""), result)
	} else if file := part.Get("fileData"); part.IsObject() && file.Exists() {
		r.Attach(&transcript.Attachment{Type: file.Get("mimeType").Str, Name: file.Get("fileUri").Str}, result)
	}
}

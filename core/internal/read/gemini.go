package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
)

// claimsGemini takes a session, its header or a message, and the parts of a saved checkpoint.
func claimsGemini(value gjson.Result) bool {
	fields := value.Map()
	for _, content := range []gjson.Result{value, fields["history"].Get("0"), fields["contents"].Get("0")} {
		if role := keyword(content.Get("role")); (role == "user" || role == "model") && content.Get("parts").IsArray() && !content.Get("parts.0.type").Exists() {
			return true
		}
	}
	return fields["sessionId"].Exists() && (fields["projectHash"].Exists() || fields["messages"].Get(`#(type=="gemini")`).Exists()) ||
		keyword(fields["type"]) == "gemini" && fields["content"].Exists()
}

type geminiReader struct {
	*builder
	pending []string // the ids of the latest reply's calls that have no result yet
	stored  map[string]gjson.Result
}

func readGemini(b *builder, records []record) error {
	b.Agent = "Gemini CLI"
	log := geminiLog{b: b, byID: map[string]*geminiMessage{}}
	for _, r := range records {
		log.apply(r)
	}
	r := geminiReader{builder: b}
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
	kind := cmp.Or(keyword(message.fields["type"]), keyword(message.fields["role"]))
	if kind == "info" || kind == "error" || kind == "warning" { // only shown
		return
	}
	if !message.content().Get("#(functionResponse)").Exists() {
		r.answerPending()
	}
	r.startMessage(message.record, moment(message.fields["timestamp"]))
	message.read, message.from = true, len(r.Items)
	switch {
	case message.isReply():
		r.readReply(message)
	case message.isSummary():
		r.readSummary(joinTexts(message.content(), ""), later)
	case kind == "user":
		r.readInput(message.content())
	default:
		r.unknown(message.line, "message type", kind)
	}
	message.to = len(r.Items)
}

// readSummary keeps the messages that were read before it, and now stand after it.
func (r *geminiReader) readSummary(text string, later []*geminiMessage) {
	if len(r.Requests) == 0 {
		r.add(transcript.Item{Kind: transcript.Summary, Text: text})
		return
	}
	from := len(r.Items)
	if first := slices.IndexFunc(later, func(m *geminiMessage) bool { return m.read }); first >= 0 {
		from = later[first].from
	}
	r.summarise(transcript.Compaction{}, text, r.inContext(func(item *transcript.Item) bool { return item.ID >= from && item.Kind != transcript.Summary }))
}

// readReply leaves out the stored thoughts, which are summaries made for display.
func (r *geminiReader) readReply(message *geminiMessage) {
	tokens := message.fields["tokens"].Map()
	usage := transcript.Usage{Prompt: tokenCount(tokens["input"]), CacheRead: tokenCount(tokens["cached"]), Reasoning: tokenCount(tokens["thoughts"])}
	usage.Output = tokenCount(tokens["output"]) + usage.Reasoning
	if n := len(r.Requests); n > 0 && usage.Prompt > 0 && usage.Prompt < r.Requests[n-1].Usage.Prompt/2 && r.Requests[n-1].Sent.Compactions == len(r.Compactions) {
		r.Lacks = "The recorded prompts shrink, as after a compaction that this file does not hold. Later figures list messages that the model was no longer sent."
	}
	r.startReply(message.fields["model"].Str, usage)
	r.stored = map[string]gjson.Result{}
	calls := message.fields["toolCalls"].Array()
	for _, part := range message.content().Array() {
		switch text := blockText(part); {
		case part.Get("functionCall").Exists() && len(calls) == 0:
			r.addCall(part.Get("functionCall"))
		case text != "" && !part.Get("thought").Bool():
			r.add(transcript.Item{Kind: transcript.Assistant, Text: text})
		}
	}
	for _, call := range calls {
		id := r.addCall(call)
		if r.stored[id] = call.Get("result"); message.results[id].Exists() {
			r.stored[id] = message.results[id]
		}
	}
}

func (r *geminiReader) addCall(call gjson.Result) (id string) {
	id = cmp.Or(call.Get("id").Str, call.Get("name").Str)
	r.call(id, call.Get("name").Str, toolInput(call.Get("args")))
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
				result = r.result(id, blockText(part), false)
			case blockText(part) != "":
				result.Text += "\n" + blockText(part)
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
		text = toolInput(body)
	}
	_, status, hasStatus := strings.Cut(text[max(0, len(text)-200):], "\nExit Code: ")
	result := r.result(id, text, failure.Exists() || hasStatus && strings.IndexAny(status, "123456789") == 0)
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
	switch text := joinTexts(content, "\n"); {
	case strings.HasPrefix(text, "<session_context>") || strings.HasPrefix(text, "This is the Gemini CLI. We are setting up"):
		r.inject(transcript.Setup, "session context", text)
	case text != "" && result != nil || strings.HasPrefix(text, "System: "):
		r.inject("", "added by the agent", text)
	case result == nil:
		r.add(transcript.Item{Kind: transcript.User, Text: text})
	}
	for _, part := range content.Array() {
		r.addMedia(part, result)
	}
}

func (r *geminiReader) addMedia(part gjson.Result, result *transcript.Item) {
	if data := part.Get("inlineData"); part.IsObject() && data.Exists() {
		r.attach(newAttachment("data:"+data.Get("mimeType").Str+";base64,"+data.Get("data").Str, "", ""), result)
	}
}

package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// otherParts are those that addParts reads.
var otherParts = []string{"input_image", "input_audio", "input_file", "encrypted_content"}

func (r *codexReader) readItem(line codexLine) {
	r.StartMessage(line.Record, line.time)
	item := parse.Fields(line.payload)
	switch line.subtype {
	case "message":
		if line.isMessageFrom("assistant") {
			r.continueReply()
		} else {
			r.endReply()
		}
		if line.untyped && codexUserText(line.payload).IsPrompt() && line.payload.Get("content.0.text").Exists() {
			r.Inject("", "carried context", r.Text(item.Get("content"), "", otherParts...))
			r.addParts(item.Get("content"), nil)
		} else {
			r.addMessage(line.payload, false)
		}
	case "reasoning":
		r.continueReply()
		text := cmp.Or(parse.JoinTexts(item.Get("content"), "\n\n"), parse.JoinTexts(item.Get("summary"), "\n\n"))
		r.Add(transcript.Item{Kind: transcript.Thinking, Text: text, Sealed: len(item.Get("encrypted_content").Str)})
	case "function_call":
		r.addCall(item.Get("call_id").Str, item.Get("name").Str, item.Get("arguments")).Namespace = item.Get("namespace").Str
	case "custom_tool_call":
		r.addCall(item.Get("call_id").Str, item.Get("name").Str, item.Get("input")).Namespace = item.Get("namespace").Str
	case "tool_search_call":
		r.addCall(item.Get("call_id").Str, "tool_search", item.Get("arguments"))
	case "local_shell_call":
		r.addCall(cmp.Or(item.Get("call_id").Str, item.Get("id").Str), "local_shell", item.Get("action"))
	case "web_search_call":
		r.continueReply()
		r.Call(item.Get("id").Str, "web_search", parse.ToolInput(item.Get("action"))).Tool.Hosted = true
	case "image_generation_call":
		r.continueReply()
		call := r.Call(item.Get("id").Str, "image_generation", item.Get("revised_prompt").Str)
		call.Tool.Hosted = true
		if image := item.Get("result").Str; image != "" {
			r.Attach(parse.NewAttachment("data:image/png;base64,"+image, "", ""), call)
		}
	case "function_call_output", "custom_tool_call_output":
		r.addOutput(line, &item, item.Get("output"))
	case "tool_search_output":
		r.addOutput(line, &item, gjson.Result{Type: gjson.String, Str: parse.ToolInput(item.Get("tools"))})
	case "ghost_snapshot", "configuration_update":
		r.Ignore()
	default:
		r.replying = false
		r.addOther(line.payload)
	}
}

func (r *codexReader) addCall(id, name string, input gjson.Result) *transcript.Tool {
	r.continueReply()
	r.called[id] = true
	r.calls = append(r.calls, r.Call(id, name, parse.ToolInput(input)))
	return r.calls[len(r.calls)-1].Tool
}

func (r *codexReader) addOutput(line codexLine, item *parse.Object, output gjson.Result) {
	r.replying = false
	id := item.Get("call_id").Str
	switch {
	case !output.IsObject():
	case output.Get("content").Exists():
		output = output.Get("content")
	default:
		output = gjson.Result{Type: gjson.String, Str: parse.ToolInput(output)}
	}
	switch name := item.Get("name").Str; {
	case !r.called[id] && name != "":
		r.Inject("", name, r.Text(output, "\n"))
		return
	case !r.called[id] && (id == "" || !strings.Contains(r.lastError, id)): // an error that quotes it shows that it was sent
		r.WarnOnce(line.Line, "left out a tool output that has no call, as Codex does")
		return
	}
	policy := r.policy
	if limit := parse.TokenCount(line.metadata.Get("fallback_token_limit_override")); limit > 0 {
		policy = codexOutputPolicy{limit: limit}
	}
	texts := r.Texts(output, otherParts...)
	full, sent := strings.Join(texts, ""), policy.cut(texts)
	result := r.Result(id, sent, false)
	if sent != full {
		result.Full = full
	}
	if result.Tool.Name == "spawn_agent" {
		r.linkSubagent(gjson.Get(full, "agent_id").Str)
	}
	r.addParts(output, result)
}

// addParts adds the parts of a message or an output that are not text.
func (r *codexReader) addParts(content gjson.Result, owner *transcript.Item) {
	if !content.IsArray() {
		return
	}
	for _, part := range parse.List(content) {
		switch kind := parse.Keyword(part.Get("type")); kind {
		case "input_image":
			r.Attach(parse.NewAttachment(parse.Field(part, "image_url").Str, "", parse.Field(part, "detail").Str), owner)
		case "input_audio", "input_file":
			r.Attach(&transcript.Attachment{Type: strings.TrimPrefix(kind, "input_"), Name: part.Get("filename").Str}, owner)
		case "encrypted_content":
			if owner == nil {
				owner = r.Add(transcript.Item{Kind: transcript.Injected, Label: "encrypted content"})
			}
			owner.Sealed += len(part.Get("encrypted_content").Str)
		}
	}
}

// addOther adds the items that are neither messages nor part of a reply.
func (r *codexReader) addOther(item gjson.Result) {
	switch kind := parse.Keyword(item.Get("type")); kind {
	case "compaction", "compaction_summary", "context_compaction":
		r.Add(transcript.Item{Kind: transcript.Opaque, Label: "encrypted summary", Sealed: len(item.Get("encrypted_content").Str)})
	case "agent_message":
		content := item.Get("content")
		r.addParts(content, r.Inject("", "agent message", r.Text(content, "", otherParts...)))
	case "additional_tools":
		text := parse.ToolInput(item.Get("tools"))
		r.Add(transcript.Item{Kind: transcript.System, Topic: transcript.Toolset, Label: "tool definitions", Text: text})
	default:
		r.WarnUnknown(r.At.Line, "response item", kind)
	}
}

func (r *codexReader) addMessage(message gjson.Result, carried bool) {
	content := parse.Field(message, "content")
	item := codexUserText(message)
	item.Text = r.Text(content, "", otherParts...)
	switch role := parse.Keyword(message.Get("role")); {
	case role == "system": // Codex never sends these
		return
	case role != "user" && role != "assistant" && role != "developer":
		r.WarnUnknown(r.At.Line, "role", role)
		return
	case role == "assistant":
		item = &transcript.Item{Kind: transcript.Assistant, Text: item.Text}
	case isCodexBaseInstructions(message):
		item = &transcript.Item{Kind: transcript.System, Topic: transcript.Setup, Label: codexBaseLabel, Text: item.Text}
	case role == "developer" || item.Kind == transcript.Injected:
		for _, part := range parse.List(content) {
			if text := parse.BlockText(part); text != "" {
				topic, label := describeCodexContext(text)
				r.Inject(topic, label, text)
			}
		}
		r.addParts(content, nil)
		return
	}
	item.Carried = carried
	item = r.Add(*item)
	r.byText[codexTextKey(item)] = item
	r.addParts(content, item)
}

package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// opencodeSilentParts send nothing to the model.
var opencodeSilentParts = []string{"step-start", "step-finish", "patch", "snapshot", "retry", "agent"}

// checkParts warns of the parts that a message of its kind will not be read for.
func (r *opencodeReader) checkParts(m opencodeMessage, read ...string) {
	if !m.Get("parts").IsArray() {
		r.WarnOnce(m.Line, `a message has no "parts"`)
	}
	for _, part := range m.parts {
		r.At = part
		switch kind := parse.Keyword(part.Get("type")); {
		case kind == "text":
			r.BlockText(part.Result)
		case !slices.Contains(read, kind) && !slices.Contains(opencodeSilentParts, kind):
			r.WarnUnknown(part.Line, "part type", kind)
		}
	}
	r.At = m.Record
}

func (r *opencodeReader) readUser(m opencodeMessage) {
	defer r.Account(m.Line, "message")()
	r.checkParts(m, "subtask", "file", "compaction")
	from := len(r.Items)
	var prompt *transcript.Item
	for _, part := range m.parts {
		r.At = part
		fields := parse.Fields(part.Result)
		switch kind, text := parse.Keyword(fields.Get("type")), fields.Get("text").Str; {
		case kind == "text" && (text == "" && !r.failing || fields.Get("ignored").Bool()):
		case kind == "text" && fields.Get("synthetic").Bool():
			r.Inject("", "added by the agent", text)
		case kind == "text" && prompt != nil && r.replay && strings.HasPrefix(text, "[Attached "):
			r.Inject("", "replayed attachment", text)
		case kind == "text" && prompt != nil && prompt.Text == "":
			prompt.Text = text
		case kind == "text" && prompt != nil:
			prompt.Text += "\n" + text
		case kind == "text":
			prompt = r.Add(transcript.Item{Kind: transcript.User, Text: text})
		case kind == "subtask": // a slash command that runs in a subagent
			command := "/" + cmp.Or(fields.Get("command").Str, fields.Get("agent").Str) + " " + fields.Get("description").Str
			prompt = r.Add(transcript.Item{Kind: transcript.User, Text: strings.TrimSpace(command)})
		case kind == "file":
			if prompt == nil && isOpencodeMedia(part.Result) { // a picture alone is a prompt too
				prompt = r.Add(transcript.Item{Kind: transcript.User})
			}
			r.readFile(part.Result, nil)
		case kind == "compaction":
			r.At = m.Record
			r.markers[m.info.Get("id").Str] = opencodeMarker{r.Inject(transcript.Marker, "compaction marker", summary.MarkerQuestion), part.Result}
		}
	}

	switch items := r.Items[from:]; {
	case prompt != nil && r.replay:
		prompt.Kind, prompt.Topic, prompt.Label = transcript.Injected, transcript.Replay, "replayed prompt"
	case prompt == nil && len(items) > 0 && items[0].Kind == transcript.Injected && items[0].Topic == "":
		items[0].Topic = transcript.Continue
	}
	r.replay = false
}

// isOpencodeMedia is false for a file whose content is already in synthetic text parts.
func isOpencodeMedia(file gjson.Result) bool {
	mime := file.Get("mime").Str
	return mime != "text/plain" && mime != "application/x-directory"
}

func (r *opencodeReader) readFile(part gjson.Result, result *transcript.Item) {
	if !isOpencodeMedia(part) {
		return
	}
	attachment := parse.NewAttachment(part.Get("url").Str, part.Get("filename").Str, "")
	attachment.Type = cmp.Or(part.Get("mime").Str, attachment.Type)
	r.Attach(attachment, result)
}

// readErrors records the attempts that were retried, and the error that the message ended in.
func (r *opencodeReader) readErrors(m opencodeMessage, record func(text string)) {
	for _, part := range m.parts {
		if parse.Keyword(part.Get("type")) == "retry" {
			r.At = part
			record(errorText(part.Get("error")))
		}
	}
	if r.At = m.Record; m.failed() {
		record(errorText(m.info.Get("error")))
	}
}

func (r *opencodeReader) readReply(m opencodeMessage) {
	has := func(kinds ...string) bool {
		return slices.ContainsFunc(m.parts, func(part parse.Record) bool { return slices.Contains(kinds, parse.Keyword(part.Get("type"))) })
	}
	r.checkParts(m, "reasoning", "tool", "file")
	r.readErrors(m, r.Refuse)
	usages := m.usages()
	if !has("text", "tool", "reasoning") && usages[0].Prompt == 0 {
		return // a request that was refused, or is still under way
	}
	r.StartReply(m.info.Get("modelID").Str, usages[0])
	r.Provider = m.info.Get("providerID").Str
	if m.failed() || m.info.Get("error").IsObject() && !has("text", "tool") {
		if has("text", "tool") {
			r.WarnOnce(m.Line, "left out a reply that ended in an error, which opencode does not send again")
		}
		for _, part := range m.parts {
			if parse.Keyword(part.Get("type")) == "tool" {
				r.UnsentCalls++
			}
		}
		return
	}

	var tools []parse.Record // of one step: its results follow all its calls
	endStep := func() {
		for _, part := range tools {
			r.readResult(part)
		}
		tools = nil
	}
	for _, part := range m.parts {
		fields := parse.Fields(part.Result)
		kind, text := parse.Keyword(fields.Get("type")), fields.Get("text").Str
		if kind == "step-start" {
			endStep()
		}
		if kind == "step-finish" && len(usages) > 1 {
			endStep()
			usages = usages[1:]
			r.StartMessage(part, m.time)
			r.StartReply(m.info.Get("modelID").Str, usages[0])
		}
		r.At = part
		var item *transcript.Item
		switch {
		case kind == "text" && text == "" && !r.failing:
		case kind == "text":
			item = r.Add(transcript.Item{Kind: transcript.Assistant, Text: text})
		case kind == "reasoning":
			item = r.Add(transcript.Item{Kind: transcript.Thinking, Text: text, Sealed: len(fields.Get("metadata").Get("anthropic.signature").Str)})
		case kind == "tool":
			item = r.Call(fields.Get("callID").Str, fields.Get("tool").Str, parse.ToolInput(parse.Field(fields.Get("state"), "input")))
			tools = append(tools, part)
		}
		if options := fields.Get("metadata"); item != nil && options.IsObject() && m.model() == r.current {
			item.Metadata = len(`,"providerOptions":`) + clip.Units(parse.ToolInput(options))
		}
	}
	endStep()
}

func (r *opencodeReader) readResult(part parse.Record) {
	r.At = part
	fields := parse.Fields(part.Result)
	id, state := fields.Get("callID").Str, parse.Fields(fields.Get("state"))
	switch parse.Keyword(state.Get("status")) {
	case "completed":
		output, metadata := state.Get("output"), parse.Fields(state.Get("metadata"))
		if !output.Exists() {
			r.WarnOnce(part.Line, `a tool's result has no "output"`)
		}
		result := r.Result(id, output.String(), false)
		result.Failed, result.Ran = metadata.Get("exit").Int() != 0, true
		if child := metadata.Get("sessionId").Str; result.Tool.Name == "task" {
			linkSubagent(r.Builder, child)
		}
		for _, file := range state.Get("attachments").Array() {
			r.readFile(file, result)
		}
		if pruned := state.Get("time").Get("compacted"); pruned.Int() > 0 {
			r.prunes = append(r.prunes, opencodePrune{parse.Time(pruned), result})
		}
	case "error":
		text, ran := state.Get("error").Str, false
		if output := state.Get("metadata").Get("output"); output.Type == gjson.String && state.Get("metadata").Get("interrupted").Bool() {
			text, ran = output.Str, true
		}
		r.Result(id, text, true).Ran = ran
	default:
		r.Result(id, interrupted, true)
	}
}

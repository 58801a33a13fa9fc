package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/summary"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// opencodeSilentParts send nothing to the model.
var opencodeSilentParts = []string{"step-start", "step-finish", "patch", "snapshot", "retry", "agent"}

func (r *opencodeReader) readUser(m opencodeMessage) {
	from := len(r.Items)
	var prompt *transcript.Item
	for _, part := range m.parts {
		r.at = part
		fields := part.Map()
		switch kind, text := keyword(fields["type"]), fields["text"].Str; {
		case kind == "text" && (text == "" || fields["ignored"].Bool()):
		case kind == "text" && fields["synthetic"].Bool():
			r.inject("", "added by the agent", text)
		case kind == "text" && prompt != nil && prompt.Text == "":
			prompt.Text = text
		case kind == "text" && prompt != nil:
			prompt.Text += "\n" + text
		case kind == "text":
			prompt = r.add(transcript.Item{Kind: transcript.User, Text: text})
		case kind == "subtask": // a slash command that runs in a subagent
			prompt = r.add(transcript.Item{Kind: transcript.User, Text: strings.TrimSpace("/" + cmp.Or(fields["command"].Str, fields["agent"].Str) + " " + fields["description"].Str)})
		case kind == "file":
			if prompt == nil && isOpencodeMedia(part.Result) { // a picture alone is a prompt too
				prompt = r.add(transcript.Item{Kind: transcript.User})
			}
			r.readFile(part.Result, nil)
		case kind == "compaction":
			r.at = m.record
			r.markers[m.info["id"].Str] = opencodeMarker{r.inject(transcript.Marker, "compaction marker", summary.MarkerQuestion), part.Result}
		case !slices.Contains(opencodeSilentParts, kind):
			r.unknown(part.line, "part type", kind)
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
	attachment := newAttachment(part.Get("url").Str, part.Get("filename").Str, "")
	attachment.Type = cmp.Or(part.Get("mime").Str, attachment.Type)
	r.attach(attachment, result)
}

func (r *opencodeReader) readReply(m opencodeMessage) {
	has := func(kinds ...string) bool {
		return slices.ContainsFunc(m.parts, func(part record) bool { return slices.Contains(kinds, keyword(part.Get("type"))) })
	}
	if failure := m.info["error"]; failure.IsObject() && failure.Get("name").Str != "MessageAbortedError" {
		r.refuse(joinTexts(failure.Get("[name,data.message,data.responseBody]"), ": "))
	}
	usages := m.usages()
	if !has("text", "tool", "reasoning") && usages[0].Prompt == 0 {
		return // a request that was refused, or is still under way
	}
	r.startReply(m.info["modelID"].Str, usages[0])
	r.Provider = m.info["providerID"].Str
	if failure := m.info["error"]; failure.IsObject() && (failure.Get("name").Str != "MessageAbortedError" || !has("text", "tool")) {
		if has("text", "tool") {
			r.warnOnce(m.line, "left out a reply that ended in an error, which opencode does not send again")
		}
		for _, part := range m.parts {
			if keyword(part.Get("type")) == "tool" {
				r.UnsentCalls++
			}
		}
		return
	}

	var tools []record // of one step: its results follow all its calls
	endStep := func() {
		for _, part := range tools {
			r.readResult(part)
		}
		tools = nil
	}
	for _, part := range m.parts {
		fields := part.Map()
		kind, text := keyword(fields["type"]), fields["text"].Str
		if kind == "step-start" {
			endStep()
		}
		if kind == "step-finish" && len(usages) > 1 {
			endStep()
			usages = usages[1:]
			r.startMessage(part, m.time)
			r.startReply(m.info["modelID"].Str, usages[0])
		}
		r.at = part
		var item *transcript.Item
		switch {
		case kind == "text" && text == "":
		case kind == "text":
			item = r.add(transcript.Item{Kind: transcript.Assistant, Text: text})
		case kind == "reasoning":
			item = r.add(transcript.Item{Kind: transcript.Thinking, Text: text, Sealed: len(fields["metadata"].Get("anthropic.signature").Str)})
		case kind == "tool":
			item = r.call(fields["callID"].Str, fields["tool"].Str, toolInput(fields["state"].Get("input")))
			tools = append(tools, part)
		case kind != "file" && !slices.Contains(opencodeSilentParts, kind):
			r.unknown(part.line, "part type", kind)
		}
		if options := fields["metadata"]; item != nil && options.IsObject() && m.model() == r.current {
			item.Metadata = len(`,"providerOptions":`) + clip.Units(toolInput(options))
		}
	}
	endStep()
}

func (r *opencodeReader) readResult(part record) {
	r.at = part
	id, state := part.Get("callID").Str, part.Get("state").Map()
	switch keyword(state["status"]) {
	case "completed":
		result := r.result(id, state["output"].String(), false)
		result.Failed = state["metadata"].Get("exit").Int() != 0
		if child := state["metadata"].Get("sessionId").Str; result.Tool.Name == "task" {
			r.link(transcript.Link{Kind: transcript.SubagentLink, ID: child, Name: "the export of " + child})
		}
		for _, file := range state["attachments"].Array() {
			r.readFile(file, result)
		}
		if pruned := state["time"].Get("compacted"); pruned.Int() > 0 {
			r.prunes = append(r.prunes, opencodePrune{moment(pruned), result})
		}
	case "error":
		text := state["error"].Str
		if output := state["metadata"].Get("output"); output.Type == gjson.String && state["metadata"].Get("interrupted").Bool() {
			text = output.Str
		}
		r.result(id, text, true)
	default:
		r.result(id, "[Tool execution was interrupted]", true)
	}
}

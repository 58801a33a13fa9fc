package opencode

import (
	"cmp"
	"encoding/base64"
	"html"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// Detect2 reports whether value is an export of version 2, whose messages are flat, and whose folder is a "location".
func Detect2(value gjson.Result) bool {
	if !Detect(value) {
		return false
	}
	first := parse.Field(value, "messages").Get("0")
	return first.Get("type").Exists() && first.Get("id").Exists() || parse.Field(value, "info").Get("location").IsObject()
}

type reader2 struct {
	*parse.Builder
	spans map[string]span // the items of each message, by its id
	// flattened is what a checkpoint's tail holds of an item, where that is not its text.
	flattened map[*transcript.Item]string
	// sealedBy is the model that wrote the latest checkpoint, if no other can read it.
	sealedBy string
}

type span struct{ from, to int }

// Read2 reads the JSON of `opencode session export`.
func Read2(b *parse.Builder, records []parse.Record) error {
	document := records[0]
	session := document.Get("info").Map()
	// The file names no release.
	b.Agent, b.Version, b.Title, b.Directory = "opencode", "2.x", session["title"].Str, session["location"].Get("directory").Str
	r := reader2{Builder: b, spans: map[string]span{}, flattened: map[*transcript.Item]string{}}
	undone, seen := session["revert"].Get("messageID").Str, map[string]bool{}
	for i, m := range document.Elements(document.Get("messages")) {
		fields := parse.Fields(m.Result)
		id := fields.Get("id").Str
		if id != "" && id == undone {
			r.Warn(m.Line, revertWarning)
			break
		}
		if id != "" && seen[m.Raw] {
			r.WarnOnce(m.Line, repeatWarning)
			continue
		}
		if seen[m.Raw] = true; i == 0 && parse.Keyword(fields.Get("type")) == "assistant" {
			warnOfMissingPrompt(b, m.Line)
		}
		from := len(r.Items)
		r.StartMessage(m, parse.Time(fields.Get("time").Get("created")))
		r.readMessage(m, &fields)
		r.spans[id] = span{from, len(r.Items)}
	}
	warnIfSanitized(b)
	return nil
}

func (r *reader2) readMessage(m parse.Record, fields *parse.Object) {
	defer r.Account(m.Line, "message")()
	inject := func(topic transcript.Topic, label string) *transcript.Item {
		if text := fields.Get("text").Str; text != "" {
			return r.Inject(topic, label, text)
		}
		return nil
	}
	switch kind := parse.Keyword(fields.Get("type")); kind {
	case "user":
		r.readUser(fields)
	case "assistant":
		r.readReply(m, fields)
	case "compaction":
		r.readCompaction(fields)
	case "synthetic":
		// Only the message that sets a goal has a description. The later ones repeat it.
		if !fields.Get("description").Exists() || !r.readGoal(fields) {
			inject("", "added by the agent")
		}
	case "skill":
		inject(transcript.Skill, "skill "+fields.Get("name").Str)
	case "system":
		if item := inject("", "system update"); item != nil {
			r.flattened[item] = ""
		}
	case "location-switched":
		r.Inject("", "change of folder", "The session has moved to the directory "+fields.Get("location").Get("directory").Str+".")
	case "shell":
		r.readShell(fields)
	case "idle":
		r.readIdle(fields)
	case "agent-switched", "model-switched":
		r.Ignore()
	default:
		r.WarnUnknown(m.Line, "message type", kind)
	}
}

// readIdle reads the end of a run. Its error is mostly a copy of the last reply's.
func (r *reader2) readIdle(fields *parse.Object) {
	r.Ignore()
	failure, n := fields.Get("error"), len(r.Refusals)
	if failure.IsObject() && (n == 0 || r.Refusals[n-1].Items != len(r.Items) || r.Refusals[n-1].Text != errorText(failure)) {
		r.Refuse(errorText(failure))
	}
}

// readShell reads a command that the user ran. One in the background is sent as a synthetic message instead.
func (r *reader2) readShell(fields *parse.Object) {
	if fields.Get("metadata").Get("background").Bool() {
		r.Ignore()
		return
	}
	command, output := fields.Get("command").Str, fields.Get("output").Get("output").Str
	item := r.Inject("", "shell command", "The user ran this command:\n"+command+"\n\nIt printed:\n"+output)
	r.flattened[item] = command + "\n" + clip.Checkpoint(output)
}

func (r *reader2) readUser(fields *parse.Object) {
	for _, skill := range fields.Get("skills").Array() {
		if text := skill.Get("text").Str; text != "" {
			r.Inject(transcript.Skill, "skill "+skill.Get("name").Str, text)
		}
	}
	files, text := parse.List(fields.Get("files")), fields.Get("text")
	if text.Type != gjson.String {
		r.WarnOnce(r.At.Line, `a message has no "text"`)
	}
	if !r.readGoal(fields) && (text.Str != "" || slices.ContainsFunc(files, isOpencodeMedia)) { // a picture alone is a prompt too
		r.Add(transcript.Item{Kind: transcript.User, Text: text.Str})
	}
	for _, file := range files {
		mime, data := file.Get("mime").Str, parse.Field(file, "data").Str
		name := cmp.Or(file.Get("name").Str, file.Get("source.uri").Str)
		if isOpencodeMedia(file) {
			r.attach("data:"+mime+";base64,"+data, mime, name, nil)
			continue
		}
		content, err := base64.StdEncoding.DecodeString(data)
		if err != nil {
			r.WarnOnce(r.At.Line, "an attached file is damaged, so only its start was read")
		}
		item := r.Inject("", "attached file", "Attached file: "+name+"\n\n"+strings.ToValidUTF8(string(content), "\uFFFD"))
		r.flattened[item] = (&transcript.Attachment{Type: mime, Name: name}).Label()
	}
}

// readGoal reads the message of a /goal command, if it is one. The user typed only the objective in its middle.
func (r *reader2) readGoal(fields *parse.Object) bool {
	if fields.Get("metadata").Get("source").Str != "goal" {
		return false
	}
	const start, end = "<untrusted_objective>\n", "\n</untrusted_objective>"
	before, rest, _ := strings.Cut(fields.Get("text").Str, start)
	objective, after, found := strings.Cut(rest, end)
	if found {
		r.Inject("", "goal", before+start)
		r.Add(transcript.Item{Kind: transcript.User, Text: html.UnescapeString(objective)})
		r.Inject("", "goal", end+after)
	}
	return found
}

func (r *reader2) attach(url, mime, name string, result *transcript.Item) {
	attachment := parse.NewAttachment(url, name, "")
	attachment.Type = cmp.Or(mime, attachment.Type)
	r.Attach(attachment, result)
}

// readReply reads one model call, which holds its own tool results. One that failed is still sent, but for its reasoning.
func (r *reader2) readReply(m parse.Record, fields *parse.Object) {
	r.ExpectContent(fields.Get("content"))
	failure, usage := fields.Get("error"), opencodeUsage(fields.Get("tokens"))
	blocks := m.Elements(fields.Get("content"))
	if len(blocks) > 0 || usage.Prompt > 0 {
		model := fields.Get("model")
		r.warnOfAnotherModel(model)
		r.StartReply(model.Get("id").Str, usage)
		r.Provider = cmp.Or(model.Get("providerID").Str, r.Provider)
	}
	thinks := !failure.IsObject() && !slices.ContainsFunc(blocks, isUnfinishedReasoning)
	var tools []parse.Record
	for _, block := range blocks {
		r.At = block
		switch kind := parse.Keyword(block.Get("type")); kind {
		case "text":
			if text := r.BlockText(block.Result); text != "" {
				r.Add(transcript.Item{Kind: transcript.Assistant, Text: text})
			}
		case "reasoning":
			if text, native := r.BlockText(block.Result), block.Get("native"); thinks && (text != "" || native.IsObject()) {
				r.Add(transcript.Item{Kind: transcript.Thinking, Text: text, Sealed: len(native.Get("signature").Str)})
			}
		case "tool":
			r.Call(block.Get("id").Str, block.Get("name").Str, parse.ToolInput(parse.Field(block.Get("state"), "input")))
			tools = append(tools, block)
		default:
			r.WarnUnknown(block.Line, "content block", kind)
		}
	}
	for _, tool := range tools {
		r.readResult(tool)
	}
	if r.At = m; failure.IsObject() && failure.Get("type").Str != "aborted" {
		r.Refuse(errorText(failure))
	}
}

func isUnfinishedReasoning(block parse.Record) bool {
	return parse.Keyword(block.Get("type")) == "reasoning" && block.Get("time").Exists() && !block.Get("time.completed").Exists()
}

func (r *reader2) readResult(tool parse.Record) {
	r.At = tool
	id, state := tool.Get("id").Str, parse.Fields(tool.Get("state"))
	content, metadata := state.Get("content"), parse.Fields(state.Get("metadata"))
	var result *transcript.Item
	switch parse.Keyword(state.Get("status")) {
	case "completed":
		result = r.Result(id, r.Text(content, "\n", "file"), false)
		result.Failed, result.Ran = metadata.Get("exit").Int() != 0 || metadata.Get("error").Bool(), true
		r.flattened[result] = clip.Checkpoint(result.Text)
	case "error":
		message, output := state.Get("error").Get("message").Str, parse.JoinTexts(content, "\n")
		result = r.Result(id, strings.TrimSpace(message+"\n"+output), true)
		result.Ran, r.flattened[result] = output != "", message
	default:
		result = r.Result(id, interrupted, true)
	}
	if child := cmp.Or(metadata.Get("sessionID").Str, metadata.Get("sessionId").Str); slices.Contains(subagentTools, result.Tool.Name) {
		linkSubagent(r.Builder, child)
	}
	for _, block := range parse.List(content) {
		if parse.Keyword(parse.Field(block, "type")) == "file" {
			r.attach(parse.Field(block, "uri").Str, block.Get("mime").Str, block.Get("name").Str, result)
		}
	}
}

// subagentTools has version 1's name too, which stays in a session that was begun there.
var subagentTools = []string{"subagent", "task"}

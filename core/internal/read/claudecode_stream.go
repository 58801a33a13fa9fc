package read

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
)

// claudeStreamEvents tell a caller of progress, and reach no model.
var claudeStreamEvents = []string{
	"stream_event", "rate_limit_event", "tool_progress", "tool_use_summary", "auth_status", "prompt_suggestion",
	"control_request", "control_response", "control_cancel_request", "keep_alive",
}

func claimsClaudeStream(value gjson.Result) bool {
	switch keyword(value.Get("type")) {
	case "user", "assistant":
		return value.Get("message").IsObject() && value.Get("parent_tool_use_id").Exists()
	case "system", "result":
		return value.Get("session_id").Exists() && value.Get("subtype").Exists()
	}
	return false
}

// streamReader reads the events of `claude -p --output-format stream-json`, which have no tree.
type streamReader struct {
	*builder
	rows     map[string]*claudeRow // by uuid
	reply    *claudeRow            // the first row of a reply that may still grow
	held     []*claudeRow          // the results that arrived meanwhile
	boundary *claudeRow            // until its summary
	session  string
}

func readClaudeStream(b *builder, records []record) error {
	b.Agent = "Claude Code"
	r := streamReader{builder: b, rows: map[string]*claudeRow{}}
	for _, event := range records {
		row := parseClaudeRow(event)
		if row.Get("parent_tool_use_id").Str != "" || r.rows[row.uuid] != nil { // a subagent's, or an echo
			continue
		}
		if row.uuid != "" {
			r.rows[row.uuid] = row
		}
		r.read(row)
	}
	r.endReply()
	r.closeBoundary(nil)
	b.Lacks = "A stream leaves out reminders and attached files, which count as overhead."
	if !slices.ContainsFunc(b.Items, (*transcript.Item).IsPrompt) {
		b.Lacks = "A stream leaves out your prompts, reminders and attached files. They count as overhead, and no strategy can carry your words over."
	}
	b.Lacks += " The session’s own file, in ~/.claude/projects, has them."
	return nil
}

func (r *streamReader) read(row *claudeRow) {
	switch {
	case row.kind == "assistant" && row.model == syntheticModel:
		if row.Get("error").Exists() {
			r.endReply()
			r.at = row.record
			r.refuse(joinTexts(row.content, "\n"))
		}
	case row.kind == "assistant":
		r.readReply(row)
	case row.kind == "user" && r.boundary != nil && row.isPrompt() && !row.Get("isReplay").Bool():
		r.closeBoundary(row)
	case row.kind == "user":
		row.typed = row.typed && !row.Get("isSynthetic").Bool()
		if r.held = append(r.held, row); row.isPrompt() {
			r.endReply()
		}
	case row.subtype == "init":
		r.readInit(row)
	case row.subtype == "compact_boundary":
		r.endReply()
		r.closeBoundary(nil)
		r.boundary = row
	case row.kind == "result":
		r.endReply()
		if limits := row.Get("modelUsage").Map()[r.Model]; limits.Exists() {
			r.Window, r.MaxOutput = tokenCount(limits.Get("contextWindow")), tokenCount(limits.Get("maxOutputTokens"))
		}
	case row.kind != "system" && !slices.Contains(claudeStreamEvents, row.kind):
		r.unknown(row.line, "event type", row.kind)
	}
}

func (r *streamReader) readInit(row *claudeRow) {
	fields := row.Map()
	r.Version, r.Directory, r.Model = fields["claude_code_version"].Str, row.directory, cmp.Or(r.Model, fields["model"].Str)
	if r.session != "" && r.session != fields["session_id"].Str {
		r.warnOnce(row.line, "another session starts here, and was read as a continuation of the first")
	}
	r.session = fields["session_id"].Str
}

func (r *streamReader) readReply(row *claudeRow) {
	usage := row.usage
	usage.Output, usage.Reasoning = 0, 0 // placeholders, from the start of the response
	// Gateways reuse one id for every reply; a new prompt size tells them apart.
	if r.reply == nil || row.replyID == "" || row.replyID != r.reply.replyID ||
		len(r.held) > 0 && usage.Prompt > 0 && usage.Prompt != r.Requests[len(r.Requests)-1].Usage.Prompt {
		r.endReply()
		r.closeBoundary(nil)
		r.startMessage(row.record, row.time)
		r.startReply(row.model, usage)
		r.reply = row
	}
	request := &r.Requests[len(r.Requests)-1]
	r.at, row.from, request.Usage = row.record, len(r.Items), largerUsage(request.Usage, usage)
	for _, block := range row.content.Array() {
		r.anthropicReplyBlock(block)
	}
	row.to = len(r.Items)
}

// endReply adds the results after all of their calls, which is how they are sent.
func (r *streamReader) endReply() {
	for _, row := range r.held {
		r.startMessage(row.record, row.time)
		row.from = len(r.Items)
		r.anthropicUserContent(row.content, row.typed)
		row.to = len(r.Items)
	}
	r.reply, r.held = nil, nil
}

func (r *streamReader) closeBoundary(summary *claudeRow) {
	if r.boundary == nil {
		return
	}
	if summary == nil {
		r.warn(r.boundary.line, "this compaction's summary is missing from the file")
		summary = r.boundary
	}
	metadata := r.boundary.Get("compact_metadata")
	from, to := len(r.Items), 0
	for _, uuid := range append(metadata.Get("preserved_messages.uuids").Array(), metadata.Get("preserved_segment.head_uuid"), metadata.Get("preserved_segment.tail_uuid")) {
		if row := r.rows[uuid.Str]; row != nil && row.to > row.from {
			from, to = min(from, row.from), max(to, row.to)
		}
	}
	kept := r.inContext(func(item *transcript.Item) bool { return item.ID >= from && item.ID < to })
	r.startMessage(summary.record, summary.time)
	r.summarise(transcript.Compaction{Trigger: metadata.Get("trigger").Str, Tokens: tokenCount(metadata.Get("pre_tokens"))}, joinTexts(summary.content, "\n"), kept)
	r.boundary = nil
}

package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// claudeStreamEvents tell a caller of progress, and reach no model.
var claudeStreamEvents = []string{
	"stream_event", "rate_limit_event", "tool_progress", "tool_use_summary", "auth_status", "prompt_suggestion",
	"control_request", "control_response", "control_cancel_request", "keep_alive",
}

// DetectStream reports whether value is an event of a stream.
func DetectStream(value gjson.Result) bool {
	switch parse.Keyword(parse.Field(value, "type")) {
	case "user", "assistant":
		return value.Get("message").IsObject() && value.Get("parent_tool_use_id").Exists()
	case "system", "result":
		return value.Get("session_id").Exists() && value.Get("subtype").Exists()
	}
	return false
}

// streamReader reads the events of `claude -p --output-format stream-json`, which have no tree.
type streamReader struct {
	*parse.Builder
	rows     map[string]*claudeRow // by uuid
	reply    *claudeRow            // the first row of a reply that may still grow
	held     []*claudeRow          // the results that arrived meanwhile
	boundary *claudeRow            // until its summary
	session  string
	failed   bool // an error has been recorded in this turn

	started, ended bool // it has had an init event, and a result event
	headless       int  // the line of the first work before any init event
	running        int  // the line of the latest work that no result event has followed
}

// ReadStream reads the main thread of a stream.
func ReadStream(b *parse.Builder, records []parse.Record) error {
	b.Agent = "Claude Code"
	r := streamReader{Builder: b, rows: map[string]*claudeRow{}}
	for _, event := range records {
		row := parseClaudeRow(event)
		earlier := r.rows[row.uuid]
		if earlier != nil && earlier.Raw == row.Raw && !row.Get("isReplay").Bool() {
			b.WarnOnce(row.Line, "an event repeats an earlier one, and was counted once")
		}
		if row.Get("parent_tool_use_id").Str != "" || earlier != nil { // a subagent's, or an echo
			continue
		}
		if row.uuid != "" {
			r.rows[row.uuid] = row
		}
		r.read(row)
	}
	r.endReply()
	r.closeBoundary(nil)
	r.reportCuts()
	b.Lacks = "A stream leaves out reminders and attached files, which count as overhead."
	if !slices.ContainsFunc(b.Items, (*transcript.Item).IsPrompt) {
		b.Lacks = "A stream leaves out your prompts, reminders and attached files. " +
			"They count as overhead, and no strategy can carry your words over."
	}
	b.Lacks += " The session’s own file, in ~/.claude/projects or $CLAUDE_CONFIG_DIR/projects, has them."
	return nil
}

// reportCuts says which end of a run is missing. With neither, the events were picked out of a stream on purpose.
func (r *streamReader) reportCuts() {
	if r.headless > 0 && r.ended {
		r.Warn(r.headless, "no init event precedes this one, so the start of the run may be missing")
	}
	if r.running > 0 && r.started {
		r.Warn(r.running, "no result event follows this one: the run was cut off here, or is still going")
	}
}

func (r *streamReader) read(row *claudeRow) {
	if row.kind == "assistant" || row.kind == "user" && row.isResult() {
		if r.running = row.Line; !r.started {
			r.headless = cmp.Or(r.headless, row.Line)
		}
	}
	switch refusal := row.refusal(); {
	case row.subtype == "status" && row.Get("compact_result").Str == "failed":
		r.startError(row)
		r.FailCompaction(cmp.Or(row.Get("compact_error").Str, "Compaction failed"))
	case refusal != "":
		r.readError(row, refusal)
	case row.kind == "assistant" && row.synthetic(): // a command's output, or a notice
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
		r.readOutcome(row)
		r.running, r.ended = 0, true
		if limits := row.Get("modelUsage").Map()[r.Model]; limits.Exists() {
			r.Window, r.MaxOutput = parse.TokenCount(limits.Get("contextWindow")), parse.TokenCount(limits.Get("maxOutputTokens"))
		}
	case row.kind != "system" && !slices.Contains(claudeStreamEvents, row.kind):
		r.WarnUnknown(row.Line, "event type", row.kind)
	}
}

func (r *streamReader) startError(row *claudeRow) {
	r.endReply()
	r.StartMessage(row.Record, row.time)
	r.failed = true
}

// readError passes over the output of /compact where a status event has just given it.
func (r *streamReader) readError(row *claudeRow, text string) {
	if last := len(r.Refusals) - 1; r.failed && r.Refusals[last].Compaction && strings.Contains(text, r.Refusals[last].Text) &&
		compactionError(text, true) != "" {
		return
	}
	r.startError(row)
	refuse(r.Builder, text)
}

// readOutcome records the error that ended a turn, unless an event of the turn has given it.
func (r *streamReader) readOutcome(row *claudeRow) {
	text := cmp.Or(row.Get("result").Str, parse.JoinTexts(row.Get("errors"), "\n"))
	// The other subtypes are the caller's own limits, and an abort is the caller's doing.
	failed := row.Get("is_error").Bool() && (row.subtype == "success" || row.subtype == "error_during_execution") &&
		!strings.HasPrefix(row.Get("terminal_reason").Str, "aborted")
	if failed && text != "" && (!r.failed || !strings.Contains(r.Refusals[len(r.Refusals)-1].Text, text)) {
		r.readError(row, text)
	}
	r.failed = false
}

func (r *streamReader) readInit(row *claudeRow) {
	fields := row.Map()
	r.Version, r.Directory, r.Model = fields["claude_code_version"].Str, row.directory, cmp.Or(r.Model, fields["model"].Str)
	if r.session != "" && r.session != fields["session_id"].Str {
		r.WarnOnce(row.Line, "another session starts here, and was read as a continuation of the first")
	}
	r.session, r.started = fields["session_id"].Str, true
}

func (r *streamReader) readReply(row *claudeRow) {
	row.usage.Output, row.usage.Reasoning = 0, 0 // placeholders, from the start of the response
	usage := row.usage
	// Gateways reuse one id for every reply; a new prompt size tells them apart.
	if r.reply == nil || row.replyID == "" || row.replyID != r.reply.replyID ||
		len(r.held) > 0 && usage.Prompt > 0 && usage.Prompt != r.Requests[len(r.Requests)-1].Usage.Prompt {
		r.endReply()
		r.closeBoundary(nil)
		r.StartMessage(row.Record, row.time)
		r.StartReply(row.model, usage)
		r.reply = row
	}
	request := &r.Requests[len(r.Requests)-1]
	r.At, row.from, request.Usage = row.Record, len(r.Items), mergeUsage(request.Usage, row.usage)
	r.ExpectContent(row.content)
	for _, block := range row.content.Array() {
		anthropic.AddReplyBlock(r.Builder, block)
	}
	row.to = len(r.Items)
}

// endReply adds the results after all of their calls, which is how they are sent.
func (r *streamReader) endReply() {
	for _, row := range r.held {
		r.StartMessage(row.Record, row.time)
		row.from = len(r.Items)
		anthropic.AddUserContent(r.Builder, row.content, row.typed)
		row.to = len(r.Items)
	}
	r.reply, r.held = nil, nil
}

func (r *streamReader) closeBoundary(summary *claudeRow) {
	if r.boundary == nil {
		return
	}
	if summary == nil {
		r.Warn(r.boundary.Line, "this compaction's summary is missing from the file")
		summary = r.boundary
	}
	metadata := r.boundary.Get("compact_metadata")
	from, to := len(r.Items), 0
	uuids, segment := metadata.Get("preserved_messages.uuids").Array(), metadata.Get("preserved_segment")
	for _, uuid := range append(uuids, segment.Get("head_uuid"), segment.Get("tail_uuid")) {
		if row := r.rows[uuid.Str]; row != nil && row.to > row.from {
			from, to = min(from, row.from), max(to, row.to)
		}
	}
	kept := r.InContext(func(item *transcript.Item) bool { return item.ID >= from && item.ID < to })
	r.StartMessage(summary.Record, summary.time)
	compaction := transcript.Compaction{Trigger: metadata.Get("trigger").Str, Tokens: parse.TokenCount(metadata.Get("pre_tokens"))}
	r.Summarise(compaction, parse.JoinTexts(summary.content, "\n"), kept)
	r.boundary = nil
}

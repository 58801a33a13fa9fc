// Package claudecode reads Claude Code's sessions, its streams and the text of /export.
package claudecode

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// Detect reports whether value is a row of a session.
func Detect(value gjson.Result) bool {
	switch parse.Keyword(parse.Field(value, "type")) {
	case "user", "assistant":
		return value.Get("message").IsObject() && !value.Get("parent_tool_use_id").Exists() && !value.Get("parentId").Exists()
	case "system", "attachment", "progress":
		return value.Get("parentUuid").Exists()
	case "summary":
		return value.Get("leafUuid").Exists()
	case "file-history-snapshot", "queue-operation", "last-prompt":
		return true
	}
	return false
}

// claudeNotices are the system rows that only the screen shows.
var claudeNotices = []string{
	"", "informational", "turn_duration", "stop_hook_summary", "away_summary", "bridge_status", "scheduled_task_fire",
	"agents_killed", "memory_saved", "api_metrics", "permission_retry", "model_fallback", "model_refusal_fallback", "init",
}

// claudeReader turns the live rows of a session into items.
type claudeReader struct {
	*parse.Builder
	tree    *claudeTree
	results map[string]*transcript.Item // by call id
	listed  map[string]bool             // the listings sent since the last boundary

	// A boundary stays open until its summary, which the kept tail follows.
	boundary   *claudeRow
	compaction transcript.Compaction
	replaced   bool // a plugin has chosen what it keeps, and need not write a summary
	reattached reattached
	resumed    bool // since the last reply or compaction

	prompts map[string]string // the kind of row that gave each prompt since the last reply, by its text
}

// Read reads a session's live branch.
func Read(b *parse.Builder, records []parse.Record) error {
	b.Agent = "Claude Code"
	r := claudeReader{
		Builder: b, tree: newClaudeTree(b, records),
		results: map[string]*transcript.Item{}, listed: map[string]bool{}, prompts: map[string]string{},
	}
	branch := r.tree.liveBranch()
	loose, session := r.tree.looseRows(), ""
	for _, row := range branch {
		if !row.read {
			loose = r.readLoose(loose, row.order)
		}
		r.read(row)
		session = cmp.Or(row.session, session)
	}
	r.readLoose(loose, len(r.tree.rows))
	r.closeBoundary()
	b.Title = r.tree.title(session)
	r.tree.reportLeftOut(branch)
	return nil
}

// readLoose reads the loose rows up to a place in the file, if what they followed was read, and returns the rest.
func (r *claudeReader) readLoose(loose []*claudeRow, order int) []*claudeRow {
	for ; len(loose) > 0 && loose[0].order <= order; loose = loose[1:] {
		if after := loose[0].above.lastMessage(); after == nil || after.read {
			r.read(loose[0])
		}
	}
	return loose
}

func (r *claudeReader) read(row *claudeRow) {
	if row.read || r.readCopy(row) {
		return
	}
	if row.resumes(r.Version) {
		r.resumed = true
		r.reattached.resume(len(r.Items))
	}
	r.Version, r.Directory = cmp.Or(row.version, r.Version), cmp.Or(row.directory, r.Directory)
	r.Branch = cmp.Or(row.branch, r.Branch)
	if row.isReply() {
		r.readReply(row)
		return
	}

	r.StartMessage(row.Record, row.time)
	row.summary = row.summary || row.plugin && row.kind == "user" && r.boundary != nil // a plugin's own text stands for the summary
	if row.summary && r.boundary == nil {
		r.openBoundary(row) // the oldest versions wrote no boundary row
	}
	row.read, row.from = true, len(r.Items)
	switch refusal := row.refusal(); {
	case refusal != "":
		refuse(r.Builder, refusal)
	case row.kind == "user":
		r.readUser(row)
	case row.queued:
		r.readQueued(row)
	case row.kind == "attachment":
		r.readAttachment(row)
	case row.kind == "system":
		r.readSystem(row)
	case row.kind == "assistant":
		r.Inject("", "synthetic reply", r.Text(row.content, "\n"))
	}
	row.to = len(r.Items)
	if row.summary {
		r.closeBoundary()
	}
	r.readRetries(row)
}

// readRetries reads the errors of the request that followed a row. They can be written late, and off the branch.
func (r *claudeReader) readRetries(row *claudeRow) {
	for _, child := range r.tree.children[row.uuid] {
		if child.subtype == "api_error" {
			r.read(child)
		}
	}
}

// readReply reads all the rows of one response and then all its results, which
// is how they are sent however the file interleaves or forks them.
func (r *claudeReader) readReply(first *claudeRow) {
	r.closeBoundary()
	rows := r.tree.replyRows(first)
	var usage transcript.Usage
	for _, row := range rows {
		usage = mergeUsage(usage, row.usage)
	}
	clear(r.prompts)
	r.StartMessage(first.Record, first.time)
	r.StartReply(first.model, usage)
	r.Requests[len(r.Requests)-1].DropsUnstored, r.resumed = r.resumed, false

	var answers []*claudeRow
	for _, row := range rows {
		r.At, row.read, row.from = row.Record, true, len(r.Items)
		r.ExpectContent(row.content)
		for _, block := range parse.List(row.content) {
			if call := anthropic.AddReplyBlock(r.Builder, block); call != nil {
				answers = append(answers, r.tree.answerRows(call.CallID, row)...)
			}
		}
		row.to = len(r.Items)
	}
	slices.SortStableFunc(answers, func(a, b *claudeRow) int { return a.order - b.order })
	for _, row := range answers {
		r.read(row)
	}
	for _, row := range rows {
		r.readRetries(row)
	}
}

func (r *claudeReader) readUser(row *claudeRow) {
	if row.summary {
		r.Add(transcript.Item{Kind: transcript.Summary, Text: r.Text(row.content, "\n")})
		return
	}
	if row.isPrompt() && r.recordedTwice(row, row.content) {
		return
	}
	from := len(r.Items)
	anthropic.AddUserContent(r.Builder, row.content, row.typed)
	if len(r.Items) == from && row.typed && row.content.Get(`#(type!="text")`).Raw == "" { // the API refuses an empty message
		r.Add(transcript.Item{Kind: transcript.User})
	}
	original := r.tree.byUUID[row.copyOf]
	for _, item := range r.Items[from:] {
		if item.Kind == transcript.User && original != nil && original != row && original.read {
			item.Kind, item.Topic, item.Label = transcript.Injected, transcript.Replay, "replayed prompt"
		}
		if item.Kind == transcript.Result {
			r.results[item.Tool.CallID] = item
			r.linkSubagent(item.Tool, row)
		}
	}
}

func (r *claudeReader) linkSubagent(tool *transcript.Tool, result *claudeRow) {
	if tool.Name == "Agent" || tool.Name == "Task" {
		id := parse.Field(result.Get("toolUseResult"), "agentId").Str
		r.Link(transcript.Link{Kind: transcript.SubagentLink, ID: id, Name: "agent-" + id + ".jsonl"})
	}
}

func (r *claudeReader) readSystem(row *claudeRow) {
	switch row.subtype {
	case "local_command": // stored as a system row, but sent as the user's
		anthropic.AddUserContent(r.Builder, row.Get("content"), row.typed)
	case "compact_boundary":
		r.closeBoundary()
		r.openBoundary(row)
	case "microcompact_boundary":
		r.closeBoundary()
		metadata := row.Get("microcompactMetadata")
		var cleared []*transcript.Item
		for _, id := range metadata.Get("compactedToolIds").Array() {
			if result := r.results[id.Str]; result != nil {
				cleared = append(cleared, result)
			}
		}
		r.Clear(claudeCompaction(row, metadata), cleared)
	default:
		if !slices.Contains(claudeNotices, row.subtype) {
			r.WarnUnknown(row.Line, "system row", row.subtype)
		}
	}
}

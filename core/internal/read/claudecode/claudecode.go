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
	switch parse.Keyword(value.Get("type")) {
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

// claudeReader turns the live rows of a session into items.
type claudeReader struct {
	*parse.Builder
	tree    *claudeTree
	results map[string]*transcript.Item // by call id
	listed  map[string]bool             // the listings sent since the last boundary

	// A boundary stays open until its summary, which the kept tail follows.
	boundary   *claudeRow
	compaction transcript.Compaction
}

// Read reads a session's live branch.
func Read(b *parse.Builder, records []parse.Record) error {
	b.Agent = "Claude Code"
	r := claudeReader{Builder: b, tree: newClaudeTree(b, records), results: map[string]*transcript.Item{}, listed: map[string]bool{}}
	for _, row := range r.tree.liveBranch() {
		r.read(row)
	}
	r.closeBoundary()
	r.tree.reportAbandoned()
	return nil
}

func (r *claudeReader) read(row *claudeRow) {
	if row.read {
		return
	}
	r.Version, r.Directory = cmp.Or(row.version, r.Version), cmp.Or(row.directory, r.Directory)
	if row.kind == "assistant" && !row.synthetic() {
		r.readReply(row)
		return
	}

	r.StartMessage(row.Record, row.time)
	if row.summary && r.boundary == nil {
		r.openBoundary(row) // the oldest versions wrote no boundary row
	}
	row.read, row.from = true, len(r.Items)
	switch refusal := row.refusal(); {
	case refusal != "":
		refuse(r.Builder, refusal)
	case row.kind == "user":
		r.readUser(row)
	case row.kind == "attachment":
		r.readAttachment(row)
	case row.kind == "system":
		r.readSystem(row)
	case row.kind == "assistant":
		r.Inject("", "synthetic reply", parse.JoinTexts(row.content, "\n"))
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
		usage = largerUsage(usage, row.usage)
	}
	r.StartMessage(first.Record, first.time)
	r.StartReply(first.model, usage)

	var answers []*claudeRow
	for _, row := range rows {
		r.At, row.read, row.from = row.Record, true, len(r.Items)
		for _, block := range row.content.Array() {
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

// largerUsage merges the copies on a response's rows; earlier ones can be partial.
func largerUsage(a, b transcript.Usage) transcript.Usage {
	return transcript.Usage{
		Prompt: max(a.Prompt, b.Prompt), CacheRead: max(a.CacheRead, b.CacheRead), CacheWrite: max(a.CacheWrite, b.CacheWrite),
		LongCacheWrite: max(a.LongCacheWrite, b.LongCacheWrite),
		Output:         max(a.Output, b.Output), Reasoning: max(a.Reasoning, b.Reasoning),
	}
}

func (r *claudeReader) readUser(row *claudeRow) {
	if row.summary {
		r.Add(transcript.Item{Kind: transcript.Summary, Text: parse.JoinTexts(row.content, "\n")})
		return
	}
	from := len(r.Items)
	anthropic.AddUserContent(r.Builder, row.content, row.typed)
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
		id := result.Get("toolUseResult.agentId").Str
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
	}
}

func claudeCompaction(row *claudeRow, metadata gjson.Result) transcript.Compaction {
	return transcript.Compaction{
		Line: row.Line, Time: row.time,
		Trigger: metadata.Get("trigger").Str, Tokens: parse.TokenCount(metadata.Get("preTokens")),
	}
}

func (r *claudeReader) openBoundary(row *claudeRow) {
	r.boundary, r.compaction = row, claudeCompaction(row, row.Get("compactMetadata"))
	r.compaction.From = len(r.Items)
	clear(r.listed)
}

func (r *claudeReader) closeBoundary() {
	if r.boundary == nil {
		return
	}
	added := r.Items[r.compaction.From:]
	if !slices.ContainsFunc(added, func(item *transcript.Item) bool { return item.Kind == transcript.Summary }) {
		r.Warn(r.boundary.Line, "this compaction's summary is missing from the file")
	}
	metadata := r.boundary.Get("compactMetadata")
	if !r.tree.hasAttachments {
		r.compaction.Unstored = r.reattachedBytes()
	}
	kept := r.keptItems(metadata)
	if anchor, _ := r.boundary.keptTail(); anchor == r.boundary.uuid {
		r.compaction.Entries = parse.Entries(slices.Concat(kept, added))
	} else {
		r.compaction.Entries = parse.Entries(slices.Concat(added, kept))
	}
	r.Compact(r.compaction)
	r.boundary = nil
}

// keptItems finds a compaction's tail, which stays above the boundary in the file.
func (r *claudeReader) keptItems(metadata gjson.Result) []*transcript.Item {
	uuids := metadata.Get("preservedMessages.uuids").Array()
	from, to := len(r.Items), 0
	for _, uuid := range append(uuids, metadata.Get("preservedSegment.headUuid"), metadata.Get("preservedSegment.tailUuid")) {
		if row := r.tree.byUUID[uuid.Str]; row != nil && row.read {
			from, to = min(from, row.from), max(to, row.to)
		}
	}
	to = min(to, r.compaction.From)
	if from >= to {
		return nil
	}
	// A tail that reaches back past an earlier boundary holds only what that one left.
	var kept []*transcript.Item
	for _, e := range r.Context(transcript.Point{Items: r.compaction.From, Compactions: len(r.Compactions)}) {
		if e.Item.ID >= from && e.Item.ID < to {
			kept = append(kept, e.Item)
		}
	}
	return kept
}

package claudecode

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// syntheticModel marks the assistant rows that Claude Code writes itself.
const syntheticModel = "<synthetic>"

// claudeRow is one line of a session. Lines run to megabytes, so each is
// scanned once, for the fields that place it in the tree.
type claudeRow struct {
	parse.Record
	order   int        // among the tree's rows
	above   *claudeRow // the end of the conversation when the row was written
	message *claudeRow // the row itself if it is a message, or else the one that it hangs off

	kind, subtype      string
	attachment         string // its type
	uuid, session      string
	copyOf             string // the row that a plugin's compaction wrote again as this one
	parent             gjson.Result
	time               time.Time
	version, directory string
	branch             string
	sidechain          bool
	summary            bool
	queued             bool // a message that arrived while the agent was working
	plugin             bool // written by a plugin's hook
	failed             bool // an error that stands in for a reply
	typed              bool // false where the row is flagged as not the user's

	replyID, model string
	content        gjson.Result
	answers        []string // the ids of the calls whose results it holds
	usage          transcript.Usage

	live, read bool
	from, to   int // the items that it gave
}

func parseClaudeRow(r parse.Record) *claudeRow {
	row := &claudeRow{Record: r, typed: true}
	for key, value := range parse.Members(r.Result) {
		switch key {
		case "type":
			row.kind = parse.Keyword(value)
		case "subtype":
			row.subtype = parse.Keyword(value)
		case "uuid":
			row.uuid = value.String()
		case "sessionId":
			row.session = value.Str
		case "attachment":
			row.attachment = parse.Keyword(value.Get("type"))
			row.queued = row.attachment == "queued_command"
		case "copyOf":
			row.copyOf = value.Str
		case "parentUuid":
			row.parent = value
		case "timestamp":
			row.time = parse.Time(value)
		case "version":
			row.version = value.Str
		case "cwd":
			row.directory = value.Str
		case "gitBranch":
			row.branch = value.Str
		case "isSidechain":
			row.sidechain = value.Bool()
		case "isCompactSummary":
			row.summary = value.Bool()
		case "isApiErrorMessage", "is_api_error_message":
			row.failed = row.failed || value.Bool()
		case "error":
			row.failed = row.failed || value.Str != ""
		case "isMeta":
			row.typed = row.typed && !value.Bool()
		case "rowSource":
			row.plugin = value.Str == "hook"
			row.typed = row.typed && !row.plugin
		case "origin":
			origin := value.Get("kind").Str
			row.typed = row.typed && (origin == "" || origin == "human")
		case "message":
			row.parseMessage(value)
		}
	}
	if row.kind == "user" && row.content.IsArray() {
		for _, block := range parse.List(row.content) {
			if id := parse.Field(block, "tool_use_id"); id.Exists() {
				row.answers = append(row.answers, id.Str)
			}
		}
	}
	return row
}

func (row *claudeRow) parseMessage(message gjson.Result) {
	for key, value := range parse.Members(message) {
		switch key {
		case "id":
			row.replyID = value.Str
		case "model":
			row.model = value.Str
		case "content":
			row.content = value
		case "usage":
			row.usage = anthropic.Usage(value)
		}
	}
}

// keptTail gives the row that a boundary's kept tail is spliced after, and the tail's last row.
func (row *claudeRow) keptTail() (anchor, last string) {
	segment, messages := row.Get("compactMetadata.preservedSegment"), row.Get("compactMetadata.preservedMessages")
	return cmp.Or(segment.Get("anchorUuid").Str, messages.Get("anchorUuid").Str),
		cmp.Or(segment.Get("tailUuid").Str, messages.Get("uuids|@reverse|0").Str)
}

// isMessage reports whether the row is a turn of the conversation, not a link or a note.
func (row *claudeRow) isMessage() bool {
	return row.kind == "user" || row.kind == "assistant"
}

// synthetic reports whether Claude Code wrote an assistant row itself.
func (row *claudeRow) synthetic() bool {
	return row.model == syntheticModel || row.failed && row.usage.Prompt == 0
}

// isPrompt reports whether a user row starts a turn, as results and notes do not.
func (row *claudeRow) isPrompt() bool {
	return row.typed && !row.isResult()
}

func (row *claudeRow) isResult() bool {
	return len(row.answers) > 0
}

// isReply reports whether a model wrote the row.
func (row *claudeRow) isReply() bool {
	return row.kind == "assistant" && !row.synthetic()
}

func (row *claudeRow) compacts() bool {
	return row.subtype == "compact_boundary" || row.summary
}

// startsTurn reports whether the row is one that a rewind can take back.
func (row *claudeRow) startsTurn() bool {
	return row.kind == "user" && row.isPrompt() || row.queued
}

// trails reports whether the row only tells of something that has already happened, so that no branch starts with it.
func (row *claudeRow) trails() bool {
	switch row.kind {
	case "progress", "attachment":
		event := cmp.Or(parse.Field(row.Get("data"), "hookEvent").Str, parse.Field(row.Get("attachment"), "hookEvent").Str)
		return event != "SessionStart" && event != "UserPromptSubmit" && (event != "" || row.kind == "progress")
	case "assistant":
		return row.failed && row.synthetic()
	}
	return row.subtype == "api_error" || row.subtype == "turn_duration" || row.subtype == "stop_hook_summary"
}

// resumes reports whether a row shows that the session was opened again, after the given version had written to it.
func (row *claudeRow) resumes(version string) bool {
	const head = 2048 // a subagent's progress can run to megabytes
	return row.version != "" && version != "" && row.version != version ||
		row.kind == "progress" && strings.Contains(row.Raw[:min(len(row.Raw), head)], `"hookName":"SessionStart:resume"`)
}

// continuesSession reports whether a row without a parent cannot be the start of a conversation, as next shows.
func (row *claudeRow) continuesSession(next *claudeRow) bool {
	return row.above.lastMessage() != nil && row.above.session == row.session &&
		(row.trails() || next != nil && (next.isReply() || next.isResult()))
}

// lastMessage is the message that a row is, or hangs off. The row may be nil.
func (row *claudeRow) lastMessage() *claudeRow {
	if row == nil {
		return nil
	}
	return row.message
}

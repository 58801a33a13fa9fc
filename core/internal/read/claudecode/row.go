package claudecode

import (
	"cmp"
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
	order int // among the tree's rows

	kind, subtype      string
	uuid               string
	copyOf             string // the row that a plugin's compaction wrote again as this one
	parent             gjson.Result
	time               time.Time
	version, directory string
	sidechain          bool
	summary            bool
	failed             bool // an error that stands in for a reply
	typed              bool // false where the row is flagged as not the user's

	replyID, model string
	content        gjson.Result
	usage          transcript.Usage

	live, read bool
	from, to   int // the items that it gave
}

func parseClaudeRow(r parse.Record) *claudeRow {
	row := &claudeRow{Record: r, typed: true}
	r.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			row.kind = parse.Keyword(value)
		case "subtype":
			row.subtype = parse.Keyword(value)
		case "uuid":
			row.uuid = value.String()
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
			row.typed = row.typed && value.Str != "hook"
		case "origin":
			origin := value.Get("kind").Str
			row.typed = row.typed && (origin == "" || origin == "human")
		case "message":
			row.parseMessage(value)
		}
		return true
	})
	return row
}

func (row *claudeRow) parseMessage(message gjson.Result) {
	message.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			row.replyID = value.Str
		case "model":
			row.model = value.Str
		case "content":
			row.content = value
		case "usage":
			row.usage = anthropic.Usage(value)
		}
		return true
	})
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
	return row.typed && !row.content.Get("#(tool_use_id)").Exists()
}

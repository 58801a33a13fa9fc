package codex

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

// codexLine is a line of any of the three generations of rollout.
type codexLine struct {
	parse.Record
	kind, subtype     string
	time              time.Time
	payload, metadata gjson.Result
	ordinal           gjson.Result
	index             int  // among the live lines
	untyped           bool // a user-role message that is known not to be the user's
}

func parseCodexLine(r parse.Record) codexLine {
	fields := parse.Fields(r.Result)
	line := codexLine{
		Record: r, kind: parse.Keyword(fields.Get("type")), time: parse.Time(fields.Get("timestamp")),
		payload: fields.Get("payload"), metadata: fields.Get("metadata"), ordinal: fields.Get("ordinal"),
	}
	switch { // the first generation has no envelopes
	case line.payload.Exists():
	case fields.Get("record_type").Exists():
		line.kind = "state"
	case line.kind == "" && isBareCodexHeader(&fields):
		line.kind, line.payload = "session_meta", r.Result
	case line.kind == "message" || line.kind == "reasoning" || strings.Contains(line.kind, "_call"):
		line.kind, line.payload = "response_item", r.Result
	}
	if line.kind == "response_item" || line.kind == "event_msg" {
		line.subtype = parse.Keyword(parse.Field(line.payload, "type"))
	}
	return line
}

func (line codexLine) isMessageFrom(role string) bool {
	return line.kind == "response_item" && line.subtype == "message" && parse.Keyword(line.payload.Get("role")) == role
}

func (line codexLine) isOurHeader() bool { return line.payload.Get("originator").Str == "carryover" }

// markCarriedContext finds what no person typed in a rollout that Carryover wrote.
// There, up to Codex's own first turn, only a prompt is followed by its event.
func markCarriedContext(b *parse.Builder, lines []codexLine) {
	if !lines[0].isOurHeader() {
		return
	}
	for i, line := range lines {
		if line.kind == "turn_context" || line.subtype == "task_started" {
			return
		}
		if i == 1 && line.subtype == "user_message" { // the title for Codex's picker
			lines[i].kind, b.Title = "state", line.payload.Get("message").Str
		}
		lines[i].untyped = line.isMessageFrom("user") && (i+1 == len(lines) || lines[i+1].subtype != "user_message")
	}
}

// liveCodexLines leaves out rolled-back turns, and the summariser's replies,
// which reach the model only through their compaction.
func liveCodexLines(b *parse.Builder, records []parse.Record) []codexLine {
	lines := make([]codexLine, 0, len(records))
	var turns []int // where each turn starts in lines
	start := -1     // where the next turn would
	lastItem := -1  // the newest response item
	seams := codexSeams{b: b, bases: map[string]string{}}
	for _, r := range records {
		line := parseCodexLine(r)
		seams.check(line)
		switch {
		case line.subtype == "thread_rolled_back":
			if undone := min(parse.TokenCount(line.payload.Get("num_turns")), len(turns)); undone > 0 {
				b.Warn(line.Line, "left out %s that a rollback undid", view.Plural(undone, "turn"))
				lines, turns = lines[:turns[len(turns)-undone]], turns[:len(turns)-undone]
			}
			start, lastItem = -1, -1
			continue
		case line.metadata.Get("compaction_output").Bool():
			continue
		case line.kind == "compacted":
			if lastItem >= 0 && isCodexSummaryReply(lines[lastItem], line) {
				hideCodexReply(lines[:lastItem+1])
			}
		case line.subtype == "task_started":
			start = len(lines)
		case line.kind != "response_item":
		case line.isMessageFrom("user") && codexUserText(line.payload).IsPrompt():
			if start < 0 || len(turns) == 0 { // what precedes the first prompt survives
				start = len(lines)
			}
			turns, start = append(turns, start), -1
		case !line.isMessageFrom("user") && !line.isMessageFrom("developer"):
			start, lastItem = -1, len(lines)
		case start < 0:
			start = len(lines) // a context update goes with the prompt below it
		}
		lines = append(lines, line)
	}
	return lines
}

// isCodexSummaryReply spots the summariser's reply in versions that do not flag it.
func isCodexSummaryReply(item, compacted codexLine) bool {
	if !item.isMessageFrom("assistant") || item.metadata.Exists() {
		return false
	}
	text := parse.JoinTexts(item.payload.Get("content"), "")
	return text != "" && strings.HasSuffix(compacted.payload.Get("message").Str, "\n"+text)
}

// hideCodexReply turns the message that ends lines, and its reasoning, into bookkeeping.
func hideCodexReply(lines []codexLine) {
	last := len(lines) - 1
	for i := last; i >= 0; i-- {
		if lines[i].kind != "response_item" {
			continue
		}
		if i < last && lines[i].subtype != "reasoning" {
			return
		}
		lines[i].kind, lines[i].subtype = "state", ""
	}
}

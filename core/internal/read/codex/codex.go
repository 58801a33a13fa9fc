// Package codex reads Codex's rollouts, and the Responses API's requests, which are made of the same items.
package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

var codexBookkeeping = []string{
	"state", "world_state", "inter_agent_communication", "inter_agent_communication_metadata", "dynamic_tools_updated",
	"retained_context", "security_risk_score", "realtime_item",
}

// codexUsablePercent is the share of the window that a rollout records as the window.
const codexUsablePercent = 95

// Detect reports whether value is a line of a rollout.
func Detect(value gjson.Result) bool {
	switch kind := parse.Keyword(value.Get("type")); kind {
	case "session_meta", "response_item", "event_msg", "turn_context", "compacted":
		return value.Get("payload").IsObject()
	default:
		return kind == "" && (value.Get("record_type").Exists() || isBareCodexHeader(value))
	}
}

func isBareCodexHeader(value gjson.Result) bool {
	return value.Get("id").Exists() && value.Get("timestamp").Exists() && !value.Get("role").Exists() &&
		(value.Get("instructions").Exists() || value.Get("git").Exists())
}

// codexReader replays a rollout's lines as Codex does when it resumes one.
type codexReader struct {
	*parse.Builder
	header   gjson.Result
	usage    codexUsage
	policy   codexOutputPolicy
	turn     codexTurn
	answered map[string]bool // the call ids that have an output somewhere
	called   map[string]bool
	byText   map[string]*transcript.Item
	replying bool               // the latest reply may still grow
	calls    []*transcript.Item // of that reply
}

// Read reads a rollout, after the history that it inherits.
func Read(b *parse.Builder, records []parse.Record) error {
	b.Agent = "Codex"
	inheritance := codexInheritance{b: b}
	records = b.WithoutSecondCopy(records, func(r parse.Record) bool { return isCodexHeader(r) || isBareCodexHeader(r.Result) })
	lines := liveCodexLines(b, inheritance.withOrigins(records))
	r := codexReader{
		Builder: b, usage: codexUsage{b: b, responses: map[string]bool{}},
		answered: map[string]bool{}, called: map[string]bool{}, byText: map[string]*transcript.Item{},
	}
	ownInstructions := false
	for _, line := range lines {
		if strings.HasSuffix(line.subtype, "_output") {
			r.answered[line.payload.Get("call_id").Str] = true
		}
		ownInstructions = ownInstructions || line.subtype == "message" && isCodexBaseInstructions(line.payload)
	}
	// A fork or a resume can repeat the header; the first one rules.
	if at := slices.IndexFunc(lines, func(line codexLine) bool { return line.kind == "session_meta" }); at >= 0 {
		r.readHeader(lines[at], ownInstructions)
		markCarriedContext(lines[at:])
	}
	for _, line := range lines {
		r.read(line)
	}
	r.endReply()
	inheritance.restoreLines()
	return inheritance.errIfEmpty()
}

func (r *codexReader) readHeader(line codexLine, ownInstructions bool) {
	r.header = line.payload
	header := line.payload.Map()
	r.Version, r.Directory, r.Provider = header["cli_version"].Str, header["cwd"].Str, header["model_provider"].Str
	r.StartMessage(line.Record, line.time)
	if text := header["base_instructions"].Get("text").Str; text != "" && !ownInstructions {
		r.Add(transcript.Item{Kind: transcript.System, Topic: transcript.Setup, Label: codexBaseLabel, Text: text})
	}
}

func isCodexFork(header gjson.Result) bool {
	return header.Get("forked_from_id").Str != "" || header.Get("history_base").IsObject()
}

func (r *codexReader) read(line codexLine) {
	switch line.kind {
	case "response_item":
		r.turn.bare = false
		r.readItem(line)
	case "compacted":
		r.endReply()
		r.turn.bare = false
		r.readCompacted(line)
	case "turn_context":
		r.usage.startRequest()
		r.Model = cmp.Or(line.payload.Get("model").Str, r.Model)
		r.policy = newCodexOutputPolicy(r.Model, line.payload.Get("truncation_policy"))
	case "token_usage_record":
		r.noteUsage(r.usage.readRecord(line.payload))
	case "event_msg":
		r.readEvent(line)
	case "session_meta":
		another := line.payload.Get("id").Str != r.header.Get("id").Str
		if another && len(r.Requests) > 0 && !isCodexFork(r.header) && !isCodexFork(line.payload) {
			r.WarnOfAnotherSession(line.Line)
		}
	default:
		if !slices.Contains(codexBookkeeping, line.kind) {
			r.WarnUnknown(line.Line, "record type", line.kind)
		}
	}
}

// readEvent takes limits, usage and errors from events. Their text repeats the items'.
func (r *codexReader) readEvent(line codexLine) {
	window := gjson.Result{}
	switch line.subtype {
	case "task_started":
		r.endReply()
		r.usage.startTurn()
		r.turn, window = codexTurn{bare: true}, line.payload.Get("model_context_window")
	case "error", "stream_error":
		r.readError(line, line.payload)
	case "task_complete", "turn_complete", "turn_aborted":
		r.readError(line, line.payload.Get("error"))
		r.turn = codexTurn{}
	case "user_message":
		r.turn.bare = false
	case "sub_agent_activity":
		if line.payload.Get("kind").Str == "started" {
			r.linkSubagent(line.payload.Get("agent_thread_id").Str)
		}
	case "token_count":
		info := line.payload.Get("info")
		r.noteUsage(r.usage.readCount(info))
		window = info.Get("model_context_window")
	}
	if usable := parse.TokenCount(window); usable > 0 {
		r.Window = codexWindow(usable)
	}
}

func (r *codexReader) linkSubagent(thread string) {
	r.Link(transcript.Link{Kind: transcript.SubagentLink, ID: thread, Name: rolloutName(thread)})
}

// codexWindow undoes the usable share. The oldest versions record the whole
// window, which shows in a round figure that undoing would spoil.
func codexWindow(recorded int) int {
	window := (recorded*100 + codexUsablePercent - 1) / codexUsablePercent
	if recorded%1000 == 0 && window%1000 != 0 {
		return recorded
	}
	return window
}

// noteUsage ends a reply at its usage report, so that two in a row stay apart.
func (r *codexReader) noteUsage(completesReply bool) {
	r.replying = r.replying && !completesReply
}

func (r *codexReader) continueReply() {
	if !r.replying {
		r.endReply()
		r.StartReply("", r.usage.startReply())
		r.replying = true
	}
}

// endReply answers the calls that never got an output, as Codex does.
func (r *codexReader) endReply() {
	for _, call := range r.calls {
		if !r.answered[call.Tool.CallID] {
			r.Result(call.Tool.CallID, "aborted", true)
		}
	}
	r.replying, r.calls = false, nil
}

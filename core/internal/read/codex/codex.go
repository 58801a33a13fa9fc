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
	"session_meta", "state", "world_state", "inter_agent_communication_metadata", "dynamic_tools_updated",
	"retained_context", "security_risk_score", "realtime_item",
}

// codexUsablePercent is the share of the window that a rollout records as the window.
const codexUsablePercent = 95

// Detect reports whether value is a line of a rollout.
func Detect(value gjson.Result) bool {
	fields := parse.Fields(value)
	switch kind := parse.Keyword(fields.Get("type")); kind {
	case "session_meta", "response_item", "event_msg", "turn_context", "compacted":
		return fields.Get("payload").IsObject()
	default:
		return kind == "" && (fields.Get("record_type").Exists() || isBareCodexHeader(&fields))
	}
}

func isBareCodexHeader(value *parse.Object) bool {
	return value.Get("id").Exists() && value.Get("timestamp").Exists() && !value.Get("role").Exists() &&
		(value.Get("instructions").Exists() || value.Get("git").Exists())
}

// codexReader replays a rollout's lines as Codex does when it resumes one.
type codexReader struct {
	*parse.Builder
	usage    codexUsage
	policy   codexOutputPolicy
	turn     codexTurn
	answered map[string]bool // the call ids that have an output somewhere
	inputs   []codexInput
	called   map[string]bool
	byText   map[string]*transcript.Item
	replying bool               // the latest reply may still grow
	calls    []*transcript.Item // of that reply

	lastError string // the file's last about an output without its call
}

// Read reads a rollout, after the history that it inherits.
func Read(b *parse.Builder, records []parse.Record) error {
	b.Agent = "Codex"
	inheritance := codexInheritance{b: b}
	records = withoutCopies(b, records)
	lines := liveCodexLines(b, inheritance.withOrigins(records))
	r := codexReader{
		Builder: b, usage: codexUsage{b: b, responses: map[string]bool{}},
		answered: map[string]bool{}, called: map[string]bool{}, byText: map[string]*transcript.Item{},
	}
	ownInstructions := false
	for i, line := range lines {
		if lines[i].index = i; line.isMessageFrom("user") {
			r.inputs = append(r.inputs, codexInput{i, parse.JoinTexts(line.payload.Get("content"), "")})
		}
		if strings.HasSuffix(line.subtype, "_output") {
			r.answered[line.payload.Get("call_id").Str] = true
		}
		if line.kind == "event_msg" && tellsOfLostCall(line.payload) {
			r.lastError = line.payload.Raw
		}
		ownInstructions = ownInstructions || line.subtype == "message" && isCodexBaseInstructions(line.payload)
	}
	// A fork or a resume can repeat the header; the first one rules.
	if at := slices.IndexFunc(lines, func(line codexLine) bool { return line.kind == "session_meta" }); at >= 0 {
		r.readHeader(lines[at], ownInstructions)
		markCarriedContext(r.Builder, lines[at:])
	}
	for _, line := range lines {
		r.read(line)
	}
	r.endReply()
	inheritance.restoreLines()
	return inheritance.errIfEmpty()
}

func tellsOfLostCall(event gjson.Result) bool {
	fields := parse.Fields(event)
	return strings.Contains(fields.Get("message").Raw+fields.Get("error").Raw, "No tool call found")
}

func (r *codexReader) readHeader(line codexLine, ownInstructions bool) {
	header := line.payload.Map()
	r.Version, r.Directory, r.Provider = header["cli_version"].Str, header["cwd"].Str, header["model_provider"].Str
	r.Branch = header["git"].Get("branch").Str
	r.StartMessage(line.Record, line.time)
	if text := header["base_instructions"].Get("text").Str; text != "" && !ownInstructions {
		r.Add(transcript.Item{Kind: transcript.System, Topic: transcript.Setup, Label: codexBaseLabel, Text: text})
	}
}

func (r *codexReader) read(line codexLine) {
	defer r.Account(line.Line, "record")()
	switch line.kind {
	case "response_item":
		r.turn.stored = true
		r.readItem(line)
	case "compacted":
		r.turn.stored, r.turn.prepared = true, true
		r.endReply()
		r.readCompacted(line)
	case "inter_agent_communication":
		r.turn.stored = true
		r.endReply()
		r.StartMessage(line.Record, line.time)
		r.Inject("", "agent message", r.Text(line.payload.Get("content"), "")).Sealed = len(line.payload.Get("encrypted_content").Str)
	case "turn_context":
		r.Ignore()
		r.turn.prepare()
		r.usage.startRequest()
		r.Model = cmp.Or(line.payload.Get("model").Str, r.Model)
		r.policy = newCodexOutputPolicy(r.Model, line.payload.Get("truncation_policy"))
	case "token_usage_record":
		r.Ignore()
		r.noteUsage(r.usage.readRecord(line.payload))
	case "event_msg":
		r.readEvent(line)
	default:
		if r.Ignore(); !slices.Contains(codexBookkeeping, line.kind) {
			r.WarnUnknown(line.Line, "record type", line.kind)
		}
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
		r.replying, r.turn.prepared = true, true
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

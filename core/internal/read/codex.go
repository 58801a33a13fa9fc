package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/transcript"
)

var codexBookkeeping = []string{
	"state", "world_state", "inter_agent_communication", "inter_agent_communication_metadata", "dynamic_tools_updated",
	"retained_context", "security_risk_score", "realtime_item",
}

// codexUsablePercent is the share of the window that a rollout records as the window.
const codexUsablePercent = 95

func claimsCodex(value gjson.Result) bool {
	switch kind := keyword(value.Get("type")); kind {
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
	*builder
	header   gjson.Result
	usage    codexUsage
	policy   codexOutputPolicy
	answered map[string]bool // the call ids that have an output somewhere
	called   map[string]bool
	byText   map[string]*transcript.Item
	replying bool               // the latest reply may still grow
	calls    []*transcript.Item // of that reply
}

func readCodex(b *builder, records []record) error {
	b.Agent = "Codex"
	inheritance := codexInheritance{b: b}
	lines := liveCodexLines(b, inheritance.withOrigins(b.withoutSecondCopy(records)))
	r := codexReader{
		builder: b, usage: codexUsage{b: b, responses: map[string]bool{}},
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
	inheritance.settleLines()
	return inheritance.errIfEmpty()
}

func (r *codexReader) readHeader(line codexLine, ownInstructions bool) {
	r.header = line.payload
	header := line.payload.Map()
	r.Version, r.Directory, r.Provider = header["cli_version"].Str, header["cwd"].Str, header["model_provider"].Str
	r.startMessage(line.record, line.time)
	if text := header["base_instructions"].Get("text").Str; text != "" && !ownInstructions {
		r.add(transcript.Item{Kind: transcript.System, Topic: transcript.Setup, Label: codexBaseLabel, Text: text})
	}
}

func isCodexFork(header gjson.Result) bool {
	return header.Get("forked_from_id").Str != "" || header.Get("history_base").IsObject()
}

func (r *codexReader) read(line codexLine) {
	switch line.kind {
	case "response_item":
		r.readItem(line)
	case "compacted":
		r.endReply()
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
		if id := line.payload.Get("id").Str; len(r.Requests) > 0 && id != r.header.Get("id").Str && !isCodexFork(r.header) && !isCodexFork(line.payload) {
			r.warnOfAnotherSession(line.line)
		}
	default:
		if !slices.Contains(codexBookkeeping, line.kind) {
			r.unknown(line.line, "record type", line.kind)
		}
	}
}

// readEvent takes limits and usage from events. Their text repeats the items'.
func (r *codexReader) readEvent(line codexLine) {
	window := gjson.Result{}
	switch line.subtype {
	case "task_started":
		r.endReply()
		r.usage.startTurn()
		window = line.payload.Get("model_context_window")
	case "sub_agent_activity":
		if line.payload.Get("kind").Str == "started" {
			r.linkSubagent(line.payload.Get("agent_thread_id").Str)
		}
	case "token_count":
		info := line.payload.Get("info")
		r.noteUsage(r.usage.readCount(info))
		window = info.Get("model_context_window")
	}
	if usable := tokenCount(window); usable > 0 {
		r.Window = codexWindow(usable)
	}
}

func (r *codexReader) linkSubagent(thread string) {
	r.link(transcript.Link{Kind: transcript.SubagentLink, ID: thread, Name: rolloutName(thread)})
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
		r.startReply("", r.usage.startReply())
		r.replying = true
	}
}

// endReply answers the calls that never got an output, as Codex does.
func (r *codexReader) endReply() {
	for _, call := range r.calls {
		if !r.answered[call.Tool.CallID] {
			r.result(call.Tool.CallID, "aborted", true)
		}
	}
	r.replying, r.calls = false, nil
}

package codex

import (
	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/transcript"
)

// codexUsage matches usage reports to replies. Reports are repeated, made up
// after a compaction or an overflow, and in old versions precede their reply.
type codexUsage struct {
	b          *parse.Builder
	marksTurns bool             // versions that write task_started never report first
	awaited    bool             // the latest reply has had no report
	spare      transcript.Usage // a report with no reply: the next one's, or a summariser's

	lastCount  string
	lastRecord transcript.Usage
	responses  map[string]bool
}

func codexTokens(object gjson.Result) transcript.Usage {
	usage := parse.Fields(object)
	return transcript.Usage{
		Prompt: parse.TokenCount(usage.Get("input_tokens")), CacheRead: parse.TokenCount(usage.Get("cached_input_tokens")),
		CacheWrite: parse.TokenCount(usage.Get("cache_write_input_tokens")), Output: parse.TokenCount(usage.Get("output_tokens")),
		Reasoning: parse.TokenCount(usage.Get("reasoning_output_tokens")), OmitsOldReasoning: true,
	}
}

// readRecord reads a token_usage_record, and reports whether it was the latest reply's.
func (u *codexUsage) readRecord(payload gjson.Result) bool {
	id := payload.Get("response_id").Str
	if id != "" && u.responses[id] {
		return false
	}
	u.responses[id], u.lastRecord = true, codexTokens(payload.Get("usage"))
	return u.assign(u.lastRecord)
}

// readCount does the same for the info of a token_count event.
func (u *codexUsage) readCount(info gjson.Result) bool {
	last := info.Get("last_token_usage")
	usage := codexTokens(last)
	count := last.Raw
	if sum := info.Get("total_token_usage.total_tokens"); sum.Int() > 0 {
		count = sum.Raw
	}
	if usage.Prompt+usage.Output == 0 {
		return false
	}
	repeated := count == u.lastCount || usage == u.lastRecord
	u.lastCount = count
	assigned := !repeated && u.assign(usage)
	if n := len(u.b.Requests); n > 0 && u.b.Requests[n-1].Usage == usage && info.Get("last_usage_includes_reasoning").Bool() {
		u.b.Requests[n-1].Usage.OmitsOldReasoning = false
	}
	return assigned
}

func (u *codexUsage) assign(usage transcript.Usage) bool {
	if !u.awaited {
		u.spare = usage
		return false
	}
	u.b.Requests[len(u.b.Requests)-1].Usage, u.awaited = usage, false
	return true
}

// startTurn stops waiting for the report of a reply that was interrupted.
func (u *codexUsage) startTurn() { u.marksTurns, u.awaited = true, false }

// startRequest is for the turn_context line, which older versions write before
// every request. No report is matched across it, so a lost line shifts nothing.
func (u *codexUsage) startRequest() {
	if !u.marksTurns {
		u.takeSpare()
	}
}

// startReply returns the new reply's usage, if that is known already.
func (u *codexUsage) startReply() transcript.Usage {
	if spare := u.takeSpare(); spare.Prompt > 0 && !u.marksTurns {
		return spare
	}
	u.awaited = true
	return transcript.Usage{}
}

func (u *codexUsage) takeSpare() transcript.Usage {
	spare := u.spare
	u.spare, u.awaited = transcript.Usage{}, false
	return spare
}

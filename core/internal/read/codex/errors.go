package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
)

// localErrors are the kinds of error that no request led to.
var localErrors = []string{"thread_rollback_failed", "sandbox_error", "active_turn_not_steerable"}

// codexTurn is what the errors of a turn depend on.
type codexTurn struct {
	bare      bool   // it has started, and has no item yet
	lastError string // of an event, which the turn's end repeats
}

// readError reads an error event, or the error that a turn ended in.
func (r *codexReader) readError(line codexLine, failure gjson.Result) {
	text := cmp.Or(parse.JoinTexts(failure.Get("[message,additional_details]"), ": "), failure.Str, failure.Raw)
	info := failure.Get("codex_error_info")
	repeated := text == r.turn.lastError && line.subtype != "error" && line.subtype != "stream_error"
	if failure.Type == gjson.Null || repeated || slices.Contains(localErrors, cmp.Or(info.Str, info.Get("@keys.0").Str)) {
		return
	}
	r.endReply()
	r.StartMessage(line.Record, line.time)
	// Only a compaction makes a request before its turn's prompt is stored.
	if r.turn.lastError = text; r.turn.bare || strings.HasPrefix(text, "Error running remote compact task") {
		r.FailCompaction(text)
	} else {
		r.Refuse(text)
	}
}

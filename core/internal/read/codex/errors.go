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

// codexTurn tells a failed compaction from a failed reply: a local one's error does not say which it is.
type codexTurn struct {
	open      bool
	stored    bool   // it has a prompt or another item
	prepared  bool   // it has its turn_context, or a reply
	prepares  bool   // in this file, turns record a turn_context before their first request
	lastError string // of an event, which the turn's end repeats
}

func (t *codexTurn) start() { *t = codexTurn{open: true, prepares: t.prepares} }

func (t *codexTurn) prepare() { t.prepares, t.prepared = t.prepares || t.open && !t.prepared, true }

// compacting reports that the turn has yet to reach its own request, so that only a compaction can have made one.
func (t *codexTurn) compacting() bool { return t.open && !t.prepared && (t.prepares || !t.stored) }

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
	if r.turn.lastError = text; r.turn.compacting() || strings.HasPrefix(text, "Error running remote compact task") {
		r.FailCompaction(text)
	} else {
		r.Refuse(text)
	}
}

package codex

import (
	"cmp"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

func withoutCopies(b *parse.Builder, records []parse.Record) []parse.Record {
	isHeader := func(r parse.Record) bool { return parseCodexLine(r).kind == "session_meta" }
	return b.WithoutCopies(records, isHeader, cannotRecur)
}

// cannotRecur is for rows whose times tell nothing: the first generation has none, and a fork gives the same one
// to all that it inherits. Some providers use one call id throughout, so it takes two where rows have times.
func cannotRecur(rows []parse.Record) bool {
	call := ""
	for _, r := range rows {
		id := r.Get("payload.call_id").Str
		if r.Get("ordinal").Exists() || r.Get("call_id").Exists() || id != "" && call != "" && id != call {
			return true
		}
		call = cmp.Or(call, id)
	}
	return false
}

// codexSeams follows the headers and ordinals of a file, to find where it was cut or joined.
type codexSeams struct {
	b        *parse.Builder
	bases    map[string]string // the history_base of each thread whose header may come again
	previous codexLine
	begun    bool // an item has been seen, or inherited
}

func (s *codexSeams) check(line codexLine) {
	if line.Line < 0 { // inherited
		return
	}
	missing := line.ordinal.Int() - s.previous.ordinal.Int() - 1
	switch {
	case line.kind == "session_meta":
		s.checkHeader(line)
	case !s.previous.Exists():
		s.b.WarnOfMissingStart(line.Line)
	case missing > 0 && s.previous.ordinal.Type == gjson.Number:
		s.b.Warn(line.Line, "the file lacks %s just above this line", view.Plural(int(missing), "record"))
	}
	s.previous, s.begun = line, s.begun || line.kind == "response_item" || line.kind == "compacted"
}

// checkHeader lets a fork open with the headers of its ancestors, and any of those be written again later.
func (s *codexSeams) checkHeader(line codexLine) {
	id, base := line.payload.Get("id").Str, line.payload.Get("history_base.end_ordinal_exclusive").Raw
	known, seen := s.bases[id]
	if s.begun && (!seen || known != base || parse.IsEarlier(line.Record, s.previous.Record)) {
		s.b.WarnOfAnotherSession(line.Line)
	}
	s.bases[id], s.begun = base, s.begun || base != ""
}

package parse

import (
	"carryover/core/view"
)

// WithoutCopies leaves out each run of rows that the file already held, as when a session is pasted twice or two pieces
// of it overlap. People repeat themselves too, so a run must start at a header, go back in time or hold ids.
func (b *Builder) WithoutCopies(records []Record, isHeader func(Record) bool, cannotRecur func(rows []Record) bool) []Record {
	kept, first := make([]Record, 0, len(records)), make(map[string]int, len(records))
	for at := 0; at < len(records); {
		r := records[at]
		from, seen := first[r.Raw]
		run := 0
		for seen && from+run < len(kept) && at+run < len(records) && records[at+run].Raw == kept[from+run].Raw {
			run++
		}
		rows, header := records[at:at+max(run, 1)], seen && isHeader(r)
		switch {
		case header && run > 1: // a header alone may come again
			b.Warn(r.Line, "the file starts again here; %s that it already held counted once", view.Plural(run, "row"))
		case seen && !header && (IsEarlier(r, kept[len(kept)-1]) || cannotRecur(rows)):
			b.Warn(r.Line, "the file repeats itself from line %d; %s that it already held counted once", kept[from].Line, view.Plural(run, "row"))
		default:
			if !seen {
				first[r.Raw] = len(kept)
			}
			kept = append(kept, rows...)
		}
		at += len(rows)
	}
	return kept
}

// IsEarlier reports whether both rows have a time, and that of a comes first.
func IsEarlier(a, b Record) bool {
	when := Time(a.Get("timestamp"))
	return !when.IsZero() && when.Before(Time(b.Get("timestamp")))
}

// WithoutRestarts is WithoutCopies for messages that have no header, id or time: a copy must hold all that came before the first.
func (b *Builder) WithoutRestarts(messages []Record) []Record {
	return b.WithoutCopies(messages, func(Record) bool { return false }, func(rows []Record) bool {
		return len(rows) > 1 && rows[0].Raw == messages[0].Raw && messages[len(rows)].Raw == messages[0].Raw
	})
}

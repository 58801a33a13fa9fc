package opencode

import (
	"strings"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/transcript"
	"carryover/core/view"
)

// headerMark is an export's title, with the line of its session's id as its detail.
const headerMark transcript.Kind = "header"

func isSessionID(line string) bool {
	const label = "**session id:** ses_"
	return len(line) >= len(label) && strings.EqualFold(line[:len(label)], label)
}

// withoutCopies ends each mark at the next. It leaves out the headers, and what a second export of a session repeats.
func withoutCopies(b *parse.Builder, p *pasted.Prose, marks []opencodeMark) (kept []opencodeMark) {
	for i := range marks {
		if marks[i].end = len(p.Text); i+1 < len(marks) {
			marks[i].end = marks[i+1].line.Start
		}
	}
	text := func(m opencodeMark) string { return strings.Trim(p.Text[m.line.Start:m.end], "-\n ") }
	starts := map[string]int{} // in kept, by session
	for at := 0; at < len(marks); at++ {
		mark := marks[at]
		if mark.kind != headerMark {
			if at == 0 {
				b.WarnOfMissingStart(mark.line.Number)
			}
			kept = append(kept, mark)
			continue
		}
		from, seen := starts[mark.detail]
		run := 0
		for seen && from+run < len(kept) && at+1+run < len(marks) && text(kept[from+run]) == text(marks[at+1+run]) {
			run++
		}
		if run > 0 {
			b.Warn(mark.line.Number, "the file starts again here; %s that it already held counted once", view.Plural(run, "part"))
			at += run
			continue
		}
		if starts[mark.detail] = len(kept); len(kept) > 0 {
			b.WarnOfAnotherSession(mark.line.Number)
		}
	}
	return kept
}

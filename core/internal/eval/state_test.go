//go:build eval

package eval_test

import "testing"

func TestQuestions(t *testing.T) {
	const recorded, sameSize, full = "The real summary", "`carryover` at its size", "`carryover` within 8,000"
	eachHalf(t, func(ev evaluator) {
		var answered table
		for _, name := range []string{recorded, sameSize, full} {
			answered.row(name)
		}
		for _, c := range ev.cuts() {
			ask := func(row, text string) {
				s := answered.sized(row, ev.counter.Count(text))
				for _, question := range c.labels["question"] {
					if s.count(question.in(text)); row != recorded && !question.in(text) {
						ev.miss("%s, %s: %s (line %d) lacks %q", c, row, question.Text, question.Line, question.lacking(text))
					}
				}
			}
			if c.summary == "" {
				ask("No readable summary: within 3,000", ev.state(c.session, c.cut, 3000))
				ask("No readable summary: within 8,000", ev.state(c.session, c.cut, fullBudget))
				continue
			}
			ask(recorded, c.summary)
			ask(sameSize, ev.state(c.session, c.cut, ev.counter.Count(c.summary)))
			ask(full, ev.state(c.session, c.cut, fullBudget))
		}
		ev.print(&answered, "Questions", "Answered")
		ev.target(answered.row(sameSize).held > answered.row(recorded).held, "the state answers more than the real summaries, at their size")
		ev.target(answered.row(full).atLeast(95, 100), "the state answers 95% within 8,000 tokens")
	})
}

// A statement counts even where it is marked as given up, so these figures have no target.
func TestEnded(t *testing.T) {
	eachHalf(t, func(ev evaluator) {
		var stale table
		for _, c := range ev.cuts() {
			look := func(row, text string) {
				for _, ended := range c.labels["ended"] {
					if stale.row(row).count(ended.in(text)); ended.in(text) {
						ev.miss("%s, %s: still has %q (line %d). %s", c, row, ended.Groups, ended.Line, ended.Text)
					}
				}
			}
			state := ev.state(c.session, c.cut, fullBudget)
			look("The notes, within 8,000", ev.notes(state))
			look("The whole state", state)
			if c.compaction >= 0 {
				look("The reminder", ev.forgotten(ev.justAfter(c), c.compaction).Reminder)
			}
			if c.summary != "" {
				for _, ended := range c.labels["ended"] {
					stale.row("The real summary").count(ended.in(c.summary))
				}
			}
		}
		ev.print(&stale, "Statements that had ended", "Still there")
	})
}

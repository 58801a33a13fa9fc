//go:build eval

package eval_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"carryover/core"
	"carryover/core/view"
)

func (ev evaluator) forgotten(session *core.Session, compaction int) view.Forgotten {
	report, err := session.Forgotten(compaction)
	ev.must(err)
	return report
}

func firstFew(rows []view.FactRow) []view.FactRow { return rows[:min(len(rows), view.FewLosses)] }

func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.Compact(slices.Sorted(slices.Values(words)))
}

func inCommon(ours, theirs []string) int {
	return len(slices.DeleteFunc(slices.Clone(ours), func(word string) bool { return !slices.Contains(theirs, word) }))
}

// raises reports whether an entry calls the alarm lost. An entry may be worded or split anew, so they need only share
// most words of the longer, or of the shorter if they are from one line.
func raises(row view.FactRow, alarm label) bool {
	if !row.Fates[0].Verdict.Lost() || slices.Contains([]view.FactKind{view.ChangedFact, view.ReadFact, view.NameFact}, row.Kind) {
		return false
	}
	ours, theirs := wordsOf(row.Text), wordsOf(alarm.Text)
	words := max(len(ours), len(theirs))
	if row.Source.Line == alarm.Line {
		words = min(len(ours), len(theirs))
	}
	return 2*inCommon(ours, theirs) > words
}

func TestForgotten(t *testing.T) {
	eachHalf(t, func(ev evaluator) {
		var t table
		found, major := t.row("Real losses that it calls lost"), t.row("The same, without the minor ones")
		listed := t.row("Real losses among its first few losses or doubts")
		anywhere := t.row("Real losses anywhere in its list, under any verdict")
		raised, inJSON := t.row("Known false alarms that it still calls lost"), t.row("The same, with the unscored rows of its JSON")
		unmatched := t.row("Entries called lost that match no real loss")
		for _, c := range ev.cuts() {
			if c.summary == "" {
				continue
			}
			report := ev.forgotten(c.session, c.compaction)
			lost, leading := report.Losses(), slices.Concat(firstFew(report.Losses()), firstFew(report.Doubts()))
			losses := slices.Concat(c.labels["loss"], c.labels["minor"])
			for i, loss := range losses {
				states := func(row view.FactRow) bool { return loss.in(row.Text) }
				isFound, isListed := slices.ContainsFunc(lost, states), slices.ContainsFunc(leading, states)
				isMinor := i >= len(c.labels["loss"])
				if found.count(isFound); !isMinor {
					major.count(isFound)
				}
				anywhere.count(slices.ContainsFunc(report.Facts, states))
				if listed.count(isListed); !isFound {
					ev.miss("%s: not called lost (listed: %t, minor: %t): %s (line %d) %q", c, isListed, isMinor, loss.Text, loss.Line, loss.Groups)
				}
			}
			for _, alarm := range c.labels["alarm"] {
				isAlarm := func(row view.FactRow) bool { return raises(row, alarm) }
				isRaised, isInJSON := slices.ContainsFunc(lost, isAlarm), slices.ContainsFunc(report.Facts, isAlarm)
				raised.count(isRaised)
				if inJSON.count(isInJSON); isInJSON {
					ev.miss("%s: false alarm (scored: %t): %s (line %d)", c, isRaised, alarm.Text, alarm.Line)
				}
			}
			for _, row := range lost {
				isReal := slices.ContainsFunc(losses, func(loss label) bool { return loss.in(row.Text) })
				if unmatched.count(!isReal); !isReal {
					ev.miss("%s: no labelled loss: %s: %s (line %d)", c, row.Kind, row.Text, row.Source.Line)
				}
			}
		}
		ev.print(&t, "Forgotten", "Count")
		ev.target(found.atLeast(2, 3), "two thirds of the real losses are found")
		ev.target(inJSON.of > 0 && 10*inJSON.held <= inJSON.of, "at most a tenth of the false alarms remain")
	})
}

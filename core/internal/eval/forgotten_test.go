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

// entries lists a report's statements, without its files and names: those that it calls lost, and those that it leads with.
func entries(report view.Forgotten) (lost, leading []view.FactRow) {
	for _, row := range report.Facts {
		if slices.Contains([]view.FactKind{view.ChangedFact, view.ReadFact, view.NameFact}, row.Kind) {
			continue
		}
		if leading = append(leading, row); row.Fates[0].Verdict.Lost() {
			lost = append(lost, row)
		}
	}
	return lost, leading
}

func wordsOf(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.Compact(slices.Sorted(slices.Values(words)))
}

// raises reports whether an entry is the alarm. An entry may be worded or split anew, so they need only share
// most words of the longer, or of the shorter if they are from one line.
func raises(row view.FactRow, alarm label) bool {
	ours, theirs := wordsOf(row.Text), wordsOf(alarm.Text)
	words := max(len(ours), len(theirs))
	if row.Source.Line == alarm.Line {
		words = min(len(ours), len(theirs))
	}
	return 2*len(slices.DeleteFunc(ours, func(word string) bool { return !slices.Contains(theirs, word) })) > words
}

func TestForgotten(t *testing.T) {
	eachHalf(t, func(ev evaluator) {
		var t table
		found, major := t.row("Real losses that it calls lost"), t.row("The same, without the minor ones")
		listed := t.row("Real losses that it lists, as lost or in doubt")
		raised, unmatched := t.row("Known false alarms that it still calls lost"), t.row("Entries called lost that match no real loss")
		for _, c := range ev.cuts() {
			if c.summary == "" {
				continue
			}
			lost, leading := entries(ev.forgotten(c.session, c.compaction))
			losses := slices.Concat(c.labels["loss"], c.labels["minor"])
			for i, loss := range losses {
				states := func(row view.FactRow) bool { return loss.in(row.Text) }
				isFound, isListed := slices.ContainsFunc(lost, states), slices.ContainsFunc(leading, states)
				isMinor := i >= len(c.labels["loss"])
				if found.count(isFound); !isMinor {
					major.count(isFound)
				}
				if listed.count(isFound || isListed); !isFound {
					ev.miss("%s: not called lost (listed: %t, minor: %t): %s (line %d) %q", c, isListed, isMinor, loss.Text, loss.Line, loss.Groups)
				}
			}
			for _, alarm := range c.labels["alarm"] {
				isRaised := slices.ContainsFunc(lost, func(row view.FactRow) bool { return raises(row, alarm) })
				if raised.count(isRaised); isRaised {
					ev.miss("%s: false alarm: %s (line %d)", c, alarm.Text, alarm.Line)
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
		ev.target(10*raised.held <= raised.of, "at most a tenth of the false alarms remain")
	})
}

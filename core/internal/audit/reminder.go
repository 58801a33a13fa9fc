package audit

import (
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/markdown"
	"carryover/core/view"
)

// reminded is the sections of a reminder. Each takes its newest facts, as it is
// to be pasted into a context that has just been short of room.
var reminded = []struct {
	heading string
	kinds   []view.FactKind
	most    int
}{
	{"What I told you, in my own words", []view.FactKind{view.DirectiveFact, view.CorrectionFact}, 60},
	{"Project rules to read again", []view.FactKind{view.RulesFact}, 10},
	{"Still open in your plan", []view.FactKind{view.PlanFact}, 30},
	{"Open questions", []view.FactKind{view.QuestionFact}, 10},
	{"What you had found and decided", []view.FactKind{view.DecisionFact}, 12},
	{"Commands that failed", []view.FactKind{view.FailureFact}, 8},
	{"Files that you changed", []view.FactKind{view.ChangedFact}, 60},
	{"Files that you read", []view.FactKind{view.ReadFact}, 20},
}

// Reminder words the facts that a compaction did not keep as a message to the
// agent. It leaves out those that are settled, or known again, at the transcript's end.
func (x *Index) Reminder(c *Compaction, gone []*facts.Fact) string {
	t := x.transcript
	now := x.context(t.Context(t.End()))
	gone = slices.DeleteFunc(slices.Clone(gone), func(f *facts.Fact) bool { return f.Until != facts.Open || x.Fact(f).in(now) })
	slices.SortStableFunc(gone, func(a, b *facts.Fact) int { return a.Source(c.Point.Items).ID - b.Source(c.Point.Items).ID })

	var out strings.Builder
	for _, section := range reminded {
		listed := slices.DeleteFunc(slices.Clone(gone), func(f *facts.Fact) bool { return !slices.Contains(section.kinds, f.Kind) })
		if len(listed) == 0 {
			continue
		}
		fmt.Fprintf(&out, "\n%s:\n", section.heading)
		older := max(0, len(listed)-section.most)
		if older > 0 {
			fmt.Fprintf(&out, "- (%s older, not listed)\n", view.Number(older))
		}
		for _, f := range listed[older:] {
			fmt.Fprintf(&out, "- %s\n", markdown.Inert(clip.Line(f.Text, 1000)))
		}
	}
	if out.Len() == 0 {
		return ""
	}
	return "Your context was compacted, and you may no longer have the following, from before that. " +
		"Each list is oldest first. Where a later message says otherwise, the later one holds.\n" + out.String()
}

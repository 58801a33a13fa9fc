package audit

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/transcript"
	"carryover/core/view"
)

// EarlierNotes gives the goal and the user's instructions that compactions have taken out of the context, as notes that
// the index of a new session reads back. It is empty if there are none.
func (x *Index) EarlierNotes() string {
	end, inContext := x.transcript.End(), map[*transcript.Item]bool{}
	for _, e := range x.transcript.Context(end) {
		inContext[e.Item] = true
	}
	var out strings.Builder
	room := 10_000
	list := func(in notes.Section, label string, kinds []view.FactKind, standings ...standing) {
		var held []*facts.Fact
		for _, standing := range standings {
			held = append(held, x.forHook(section{kinds: kinds, standing: standing}, end.Items)...)
		}
		held = slices.DeleteFunc(held, func(f *facts.Fact) bool {
			if slices.ContainsFunc(f.Sources, func(item *transcript.Item) bool { return inContext[item] }) {
				return true
			}
			room -= len(f.Text)
			return room < 0
		})
		slices.SortStableFunc(held, func(a, b *facts.Fact) int { return a.Sources[0].ID - b.Sources[0].ID })
		for i, f := range held {
			if i == 0 {
				out.WriteString("\n" + in.Heading() + "\n")
			}
			out.WriteString(notes.Bullet(label+x.line(f, end.Items)) + "\n")
		}
	}
	list(notes.Briefing, notes.Goal, []view.FactKind{view.GoalFact}, sure)
	list(notes.Briefing, notes.Began, []view.FactKind{view.GoalFact}, perhaps)
	list(notes.Instructions, "", instructions, sure, likely)
	list(notes.Remarks, "", instructions, perhaps)
	if out.Len() == 0 {
		return ""
	}
	return notes.Opening + " They have only what came before the last compaction, and still holds.\n" + out.String()
}

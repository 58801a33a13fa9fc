package audit

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/transcript"
	"carryover/core/view"
)

// EarlierNotes gives what a hook's reminder would, of all that compactions have taken out of the context. It is in the form of
// notes, which the index of a new session reads back. It is empty if there is nothing.
func (x *Index) EarlierNotes() string {
	end, inContext := x.transcript.End(), map[*transcript.Item]bool{}
	for _, e := range x.transcript.Context(end) {
		inContext[e.Item] = true
	}
	var listed [notes.Sections][]*facts.Fact
	for _, s := range slices.Concat(hookInstructions, hookWork) {
		const spare = 10_000 // a reminder may give a section this much more than its room
		room := s.room + spare
		for _, f := range x.forHook(s, end.Items) {
			if slices.ContainsFunc(f.Sources, func(item *transcript.Item) bool { return inContext[item] }) || f.Kind == view.CheckFact {
				continue
			}
			in, _ := placeInNotes(f, end.Items)
			listed[in] = append(listed[in], f)
			if room -= len(f.Text); room < 0 {
				break
			}
		}
	}
	var out strings.Builder
	for in, held := range listed {
		slices.SortStableFunc(held, func(a, b *facts.Fact) int { return a.Sources[0].ID - b.Sources[0].ID })
		for i, f := range held {
			if i == 0 {
				out.WriteString("\n" + notes.Section(in).Heading() + "\n")
			}
			_, label := placeInNotes(f, end.Items)
			out.WriteString(notes.Bullet(label+x.line(f, end.Items)) + "\n")
		}
	}
	if out.Len() == 0 {
		return ""
	}
	return notes.Opening + " They have only what came before the last compaction, and still holds.\n" + out.String()
}

func placeInNotes(f *facts.Fact, items int) (in notes.Section, label string) {
	switch doubted := standingOf(f, items) == perhaps; {
	case f.IsInstruction() && doubted:
		return notes.Remarks, ""
	case f.IsInstruction():
		return notes.Instructions, ""
	case f.Kind == view.AnswerFact:
		return notes.Answers, ""
	case f.Kind == view.AgreedFact:
		return notes.Agreed, ""
	case f.Kind == view.GoalFact && doubted:
		return notes.Briefing, notes.Began
	case f.Started:
		return notes.Briefing, notes.Started
	}
	return notes.Briefing, map[view.FactKind]string{
		view.GoalFact: notes.Goal, view.RequestFact: notes.Unanswered, view.PlanFact: notes.ToDo, view.QuestionFact: notes.Open,
	}[f.Kind]
}

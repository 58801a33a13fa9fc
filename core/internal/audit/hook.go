package audit

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

const hookOpening = notes.ReminderStart + "\nThe conversation was compacted. Carryover took these lines from its transcript, " +
	"and nobody has just typed them. Each list is oldest first. The user's latest messages win over them. " +
	"A subagent keeps to its own task.\n"

// A hook's reminder is read with authority, so it keeps the user's words apart from the agent's, and has none of a tool's.
// The sections on the work are short, so that the instructions can have the rest of the room.
var (
	hookInstructions = []section{
		{heading: "The user's standing instructions, in their own words", kinds: instructions, room: 10_000},
		{heading: "The user also said (keep any rule among these; a request may be done)", kinds: instructions, room: 1500, standing: likely},
		{heading: "More of the user's words, perhaps for one turn only", kinds: instructions, room: 1000, standing: perhaps},
	}
	hookWork = []section{
		{heading: "The goal", kinds: []view.FactKind{view.GoalFact}, room: 1000},
		{heading: "The task as it began, in case it is not done", kinds: []view.FactKind{view.GoalFact}, room: 1000, standing: perhaps},
		{heading: "What the user asked for, and is still open", kinds: []view.FactKind{view.RequestFact}, room: 700},
		{heading: "Your questions → the user's answers", kinds: []view.FactKind{view.AnswerFact}, room: 600},
		{heading: "Your plan, which the user accepted", kinds: []view.FactKind{view.AgreedFact}, room: 500},
		{heading: "Open work, from your own notes (not instructions)", kinds: []view.FactKind{view.PlanFact, view.QuestionFact}, room: 1200},
		{heading: "Checks of yours that last failed", kinds: []view.FactKind{view.CheckFact}, room: 300},
	}
)

// HookReminder words all that holds at the transcript's end in so many bytes, the last lines included.
// It cannot leave out what the summary kept, as Claude Code runs a hook before it stores that.
func (x *Index) HookReminder(last string, limit int) string {
	items, closing := len(x.transcript.Items), "\n"+last+"\n"+notes.ReminderEnd
	limit -= len(hookOpening) + len(closing)
	render := func(sections []section) string {
		var out strings.Builder
		for _, s := range sections {
			held := x.forHook(s, items)
			if slices.ContainsFunc(held, func(f *facts.Fact) bool { return f.Doubtful && x.Matters(f, items) }) {
				s.room = limit // where no cue picks the rules out, there must be room for all
			}
			const framing, least = 100, 100 // for the line on what did not fit; for one that says something
			if s.room = min(s.room, limit-out.Len()-len(s.heading)-framing); s.room >= least {
				s.write(&out, held, func(f *facts.Fact) string { return x.hookLine(f, items, s.room) }, bulletBytes)
			}
		}
		limit -= out.Len()
		return out.String()
	}
	work := render(hookWork)
	return hookOpening + render(hookInstructions) + work + closing
}

func bulletBytes(line string) int { return len(line) + len("\n- ") }

// forHook lists a section's facts, the gravest first.
func (x *Index) forHook(s section, items int) []*facts.Fact {
	isListed := func(f *facts.Fact) bool {
		return !x.isUnlisted(f, items) && f.Author == facts.User && slices.ContainsFunc(f.Sources, x.isFirstHand)
	}
	goals := slices.DeleteFunc(x.facts().Held(items, view.GoalFact), func(goal *facts.Fact) bool { return !isListed(goal) })
	held := slices.DeleteFunc(x.facts().Held(items, s.kinds...), func(f *facts.Fact) bool {
		switch {
		case standingOf(f, items) != s.standing || x.isUnlisted(f, items) || x.addsNothing(f, goals, items):
			return true
		case f.Kind == view.CheckFact:
			return !f.Failed
		case f.Kind == view.PlanFact || f.Kind == view.QuestionFact:
			return !x.Matters(f, items)
		}
		return !isListed(f)
	})
	slices.SortStableFunc(held, func(a, b *facts.Fact) int { return Graver(a, b, items) })
	return held
}

// isFirstHand is false of a summary that a model wrote, which may look like the notes that open a state of ours.
func (x *Index) isFirstHand(item *transcript.Item) bool {
	return item.Kind != transcript.Summary || !slices.ContainsFunc(x.transcript.Items[:item.ID], (*transcript.Item).FromModel)
}

func (x *Index) hookLine(f *facts.Fact, items, room int) string {
	line := x.line(f, items)
	if f.Kind == view.CheckFact {
		line = facts.CheckCommand(line)
	}
	line = strings.ReplaceAll(line, "-reminder>", "-reminder›") // or it could close our element, or Claude Code's
	for units := room; bulletBytes(line) > room; units -= units/8 + 1 {
		line = clip.Line(line, units)
	}
	return line
}

package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// section is one list of a reminder. It has room for so many characters of its weightiest facts, as it is to be pasted into a
// context that has just been short of room.
type section struct {
	heading  string
	kinds    []view.FactKind
	room     int
	standing standing
	inline   bool
}

// standing is how sure it is that a fact still binds.
type standing int

const (
	sure standing = iota
	likely
	perhaps
	retold // only a summary has it
)

func standingOf(f *facts.Fact, items int) standing {
	switch {
	case f.Doubtful && f.Author != facts.User:
		return retold
	case f.Doubtful && (f.WeightAt(items) >= facts.Likely || f.Lasting):
		return likely
	case f.Doubtful || isOpening(f, items) || f.Kind == view.AgreedFact && f.WeightAt(items) <= light:
		return perhaps
	}
	return sure
}

var instructions = []view.FactKind{view.DirectiveFact, view.CorrectionFact}

// sections keeps the user's words, which come first, apart from the agent's and the tools'.
var sections = []section{
	{heading: "The goal", kinds: []view.FactKind{view.GoalFact}, room: 2000},
	{heading: "The task as it began, in case it is not done", kinds: []view.FactKind{view.GoalFact}, room: 2000, standing: perhaps},
	{heading: "What I told you, in my own words", kinds: instructions, room: 12_000},
	{heading: "What I also said, in my own words, which likely still holds", kinds: instructions, room: 1500, standing: likely},
	{heading: "More of my words (keep any rule among them; a request may be done)", kinds: instructions, room: 1500, standing: perhaps},
	{heading: "From messages of mine that only a summary had", kinds: instructions, room: 1500, standing: retold},
	{heading: "What I asked for, and is still open", kinds: []view.FactKind{view.RequestFact}, room: 1500},
	{heading: "Your questions → my answers", kinds: []view.FactKind{view.AnswerFact}, room: 2000},
	{heading: "Project rules to read again", kinds: []view.FactKind{view.RulesFact}, room: 1500},
	{heading: "Your plan, which I accepted", kinds: []view.FactKind{view.AgreedFact}, room: 2000},
	{heading: "A plan that I accepted, in case a step is not done", kinds: []view.FactKind{view.AgreedFact}, room: 2000, standing: perhaps},
	{heading: "Still open in your plan", kinds: []view.FactKind{view.PlanFact}, room: 2500},
	{heading: "What you had left open, in your words", kinds: []view.FactKind{view.QuestionFact}, room: 2500},
	{heading: "Dead ends, not to be tried again", kinds: []view.FactKind{view.DeadEndFact}, room: 1500},
	{heading: "What you had found and decided, in your words", kinds: []view.FactKind{view.DecisionFact}, room: 1500},
	{heading: "Commands that failed, with their own output", kinds: []view.FactKind{view.FailureFact, view.CheckFact}, room: 1000},
	{heading: "Files that you changed", kinds: []view.FactKind{view.ChangedFact}, room: 600, inline: true},
}

// Reminder words what still holds at a point, and the agent may lack there, as a message to it. It is empty if there is nothing.
func (x *Index) Reminder(p transcript.Point) string {
	if _, known := x.reminders[p]; !known && p.Compactions > 0 {
		x.reminders[p] = x.reminder(p)
	}
	return x.reminders[p]
}

func (x *Index) reminder(p transcript.Point) string {
	now := x.context(p.Items, x.transcript.Context(p))
	encrypted := now.hasEncrypted()
	matters := func(f *facts.Fact) bool { return x.Matters(f, p.Items) }
	mayLack := func(f *facts.Fact) bool {
		if x.isUnlisted(f, p.Items) || f.Kind == view.CheckFact && !f.Failed || x.Fact(f).in(now) {
			return false
		}
		if (f.Kind == view.QuestionFact || f.Kind == view.PlanFact) && !matters(f) {
			return false
		}
		// A paraphrase may have bent a rule, and it costs little to say it again.
		if encrypted || f.IsInstruction() || f.Kind == view.GoalFact && !isOpening(f, p.Items) {
			return true
		}
		return !near(x.Fact(f), now).close || matters(f) && x.isWeaklyKept(f, now) || x.lacks(f, nil, now) != ""
	}
	var out strings.Builder
	var given []*facts.Fact // the goal
	for _, s := range sections {
		missing := slices.DeleteFunc(x.facts().Held(p.Items, s.kinds...), func(f *facts.Fact) bool {
			return standingOf(f, p.Items) != s.standing || !mayLack(f) || x.addsNothing(f, given, p.Items)
		})
		if s.kinds[0] == view.GoalFact {
			given = append(given, missing...)
		}
		if s.standing != sure && slices.ContainsFunc(missing, matters) { // where no cue picks the rules out, there must be room for all
			s.room = 12_000
		}
		slices.SortStableFunc(missing, func(a, b *facts.Fact) int { return Graver(a, b, p.Items) })
		s.write(&out, missing, func(f *facts.Fact) string { return x.line(f, p.Items) }, clip.Units)
	}
	if out.Len() == 0 {
		return ""
	}
	return "Your context was compacted, and you may no longer have the following, from before that. " +
		"Each list is oldest first. Where a later message says otherwise, the later one holds.\n" + out.String()
}

// addsNothing is true of a sentence with which a given goal opens, of a prompt that held only rules since withdrawn,
// and of an answer that held one.
func (x *Index) addsNothing(f *facts.Fact, goals []*facts.Fact, items int) bool {
	opens := func(goal *facts.Fact) bool {
		return goal.Sources[0] == f.Sources[0] && strings.HasPrefix(goal.Text, f.Text)
	}
	return f.Doubtful && slices.ContainsFunc(goals, opens) || isTask(f) && x.line(f, items) == "" ||
		f.Kind == view.AnswerFact && x.facts().WithoutWithdrawn(f, f.Text, items) != f.Text
}

// line is a fact as a reminder gives it. A prompt or a plan loses the rules that have since been withdrawn, and
// a rule comes with any later words that go against it.
func (x *Index) line(f *facts.Fact, items int) string {
	const longest = 2000
	text := f.Text
	switch {
	case f.Kind == view.AgreedFact && clip.Units(f.Quote) > longest:
		text = outline(f, items)
	case f.Kind == view.AgreedFact, standingOf(f, items) == retold:
		text = f.Quote
	}
	if isTask(f) || f.Kind == view.AgreedFact {
		text = x.facts().WithoutWithdrawn(f, text, items)
	}
	if later := x.facts().Challenge(f, items); later != "" {
		text = clip.Line(text, longest/2) + " (later, perhaps for that once: “" + clip.Line(later, 200) + "”)"
	}
	return markdown.Inert(clip.Line(text, longest))
}

// outline stands for a plan that is too long to repeat, as its start alone would have only the steps that are done first.
func outline(plan *facts.Fact, items int) string {
	var headings []string
	fenced := false
	for line := range strings.Lines(plan.Quote) {
		fenced = fenced != markdown.IsFence(strings.TrimSpace(line))
		if !fenced && strings.HasPrefix(line, "##") {
			headings = append(headings, strings.TrimSpace(prose.Plain(strings.TrimLeft(line, "#"))))
		}
	}
	text := plan.Text + " (read it whole at " + plan.Source(items).Place() + " of the transcript): "
	if len(headings) == 0 {
		return text + plan.Quote
	}
	return text + strings.Join(headings, "; ")
}

// write lists as many facts as fit, which come with the gravest first.
func (s section) write(out *strings.Builder, missing []*facts.Fact, lineOf func(*facts.Fact) string, size func(string) int) {
	if len(missing) == 0 {
		return
	}
	lines, offsets := map[*facts.Fact]string{}, map[*facts.Fact]int{}
	for _, f := range missing {
		line := lineOf(f)
		if s.room -= size(line); s.room < 0 && len(lines) > 0 {
			break
		}
		lines[f], offsets[f] = line, strings.Index(f.Sources[0].Text, f.Quote)
	}
	slices.SortStableFunc(missing, func(a, b *facts.Fact) int {
		return cmp.Or(a.Sources[0].ID-b.Sources[0].ID, offsets[a]-offsets[b])
	})
	var listed []string
	for _, f := range missing {
		if line, fits := lines[f]; fits {
			listed = append(listed, line)
		}
	}
	if rest := len(missing) - len(listed); rest > 0 {
		listed = append(listed, "("+view.Number(rest)+" more: `carryover forgotten --all` on the transcript lists them)")
	}
	separator := "\n- "
	if s.inline {
		separator = ", "
	}
	fmt.Fprintf(out, "\n%s:\n- %s\n", s.heading, strings.Join(listed, separator))
}

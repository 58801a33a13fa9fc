package summary

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/pathname"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Given is what the stand-in writes from.
type Given struct {
	Seen      []transcript.Entry // what the real summariser would be sent
	Facts     *facts.Index
	Items     int    // the cut
	Directory string // that paths are shown relative to
}

// draft is the lines that each slot could hold, oldest first.
type draft struct {
	Given
	template       *Template
	fresh, earlier [slots][]string
	attempts       []attempt
	snippets       []snippet
	failed         map[*transcript.Tool]bool
	latest         string // the user's latest request, if it is not the first
}

// attempt is a failed approach. Its number never changes.
type attempt struct {
	number int
	text   string
}

func (d *draft) add(s slot, line string) {
	s = d.template.place(s)
	d.fresh[s] = append(d.fresh[s], line)
}

func (d *draft) relative(text string) string { return pathname.Relative(text, d.Directory) }

func gather(template *Template, given Given) *draft {
	d := &draft{Given: given, template: template, failed: map[*transcript.Tool]bool{}}
	for _, e := range given.Seen {
		if e.Item.Failed {
			d.failed[e.Item.Tool] = true
		}
	}
	known := d.known()
	d.readEarlier(known)
	for _, f := range known {
		if s, line := d.lineOf(f); line != "" && d.lists(f) {
			d.add(s, line)
		}
	}
	d.addTurns(slices.ContainsFunc(known, func(f *facts.Fact) bool { return f.Kind == view.GoalFact && f.Weight == facts.StatedGoal }))
	d.numberAttempts()
	if template.has(concepts) {
		d.addNames()
	}
	if template.has(code) {
		d.addCode()
	}
	if template.has(environment) || template.has(sources) {
		d.addAddresses()
	}
	if template.has(environment) {
		d.addCredentials()
	}
	return d
}

// known lists the facts that hold at the cut and that the summariser can still read, in the order of their last sources.
func (g Given) known() []*facts.Fact {
	inputs := map[*transcript.Tool]string{}
	for _, e := range g.Seen {
		if e.Item.Kind == transcript.Call {
			inputs[e.Item.Tool] = e.Text
		}
	}
	var known []*facts.Fact
	listed := map[*facts.Fact]bool{}
	for _, e := range slices.Backward(g.Seen) {
		left := sync.OnceValue(func() string { return normal(e.Text + " " + facts.Unescaped(inputs[e.Item.Tool])) })
		for _, f := range slices.Backward(g.Facts.StatedBy(e.Item)) {
			if listed[f] || !f.Holds(g.Items) || e.Text == clip.Cleared && f.Kind == view.CheckFact {
				continue
			}
			if e.Text == e.Item.Text || strings.Contains(left(), normal(f.Quote)) {
				listed[f], known = true, append(known, f)
			}
		}
	}
	slices.Reverse(known)
	return known
}

// layouts give each kind of fact its slot, and the words that open its line.
var layouts = map[view.FactKind]struct {
	slot    slot
	opening string
}{
	view.GoalFact:     {task, theGoal},
	view.RequestFact:  {plan, openRequest},
	view.AgreedFact:   {agreed, agreedPlan},
	view.AnswerFact:   {decisions, userAnswer},
	view.PlanFact:     {plan, planOpen},
	view.QuestionFact: {questions, openQuestion},
	view.DeadEndFact:  {failures, deadEnd},
	view.DecisionFact: {decisions, ""},
	view.FailureFact:  {blocked, unresolved},
	view.CheckFact:    {checks, lastCheck},
	view.BranchFact:   {done, onBranch},
	view.CommitFact:   {done, committed},
	view.ChangedFact:  {changed, changedFile},
	view.ReadFact:     {read, readFile},
}

// lineOf is a fact as the stand-in writes it, or empty if it has no line.
func (d *draft) lineOf(f *facts.Fact) (slot, string) {
	layout, has := layouts[f.Kind]
	switch text := d.relative(clip.Line(f.Text, 600)); {
	case f.IsInstruction():
		return directives, userDirective + quoted(f)
	case !has:
		return unfilled, ""
	case f.Started:
		return plan, planStarted + text
	case f.Failed:
		return blocked, unresolved + text
	case f.Deleted:
		return changed, changedFile + text + "`" + notes.Deleted
	case layout.slot == changed || layout.slot == read:
		return layout.slot, layout.opening + text + "`"
	case f.Kind == view.AgreedFact:
		return agreed, agreedPlan + cmp.Or(d.relative(stepsOf(f.Quote)), text)
	case f.Kind == view.FailureFact && d.template.Accumulates():
		return failures, text
	default:
		return layout.slot, layout.opening + strings.TrimPrefix(text, layout.opening)
	}
}

// quoted keeps what the index added to the user's words outside the quotation marks.
func quoted(f *facts.Fact) string {
	words := clip.Line(f.Quote, 1000)
	if added, found := strings.CutPrefix(f.Text, words); found {
		return "“" + words + "”" + added
	}
	return "“" + words + "”"
}

// stepsOf outlines a plan by its headings.
func stepsOf(plan string) string {
	steps := headingsOf(clip.Head(plan, 40_000))
	for i := range steps {
		steps[i] = strings.TrimLeft(steps[i], "# ")
	}
	return strings.Join(steps, "; ")
}

// lists reports whether a fact is sure enough, and adds to the requests and the earlier summary, which are quoted anyway.
func (d *draft) lists(f *facts.Fact) bool {
	source := f.Source(d.Items)
	switch {
	case f.IsInstruction():
		return !f.Doubtful || f.WeightAt(d.Items) >= facts.Likely
	case f.Kind == view.GoalFact:
		return f.Weight > facts.OpeningRequest && (source.Kind != transcript.Summary || notes.Are(source))
	case f.Kind == view.RequestFact:
		return slices.ContainsFunc(d.Seen, func(e transcript.Entry) bool { return e.Item.IsPrompt() && e.Item.ID > source.ID })
	}
	return true
}

// numberAttempts moves what failed to the numbered list, if there is one, after those that already have a number.
func (d *draft) numberAttempts() {
	if !d.template.Accumulates() {
		return
	}
	for _, line := range slices.Concat(d.earlier[failures], d.fresh[failures]) {
		d.attempts = append(d.attempts, attempt{text: strings.TrimPrefix(line, deadEnd)})
	}
	last, listed := 0, map[string]bool{}
	d.attempts = slices.DeleteFunc(d.attempts, func(a attempt) bool {
		again := listed[normal(a.text)] && a.number == 0
		last, listed[normal(a.text)] = max(last, a.number), true
		return again
	})
	for i, a := range d.attempts {
		if a.number == 0 {
			last++
			d.attempts[i].number = last
		}
	}
}

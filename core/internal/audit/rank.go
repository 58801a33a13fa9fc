package audit

import (
	"cmp"
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/view"
)

// harm is what it costs to lose a fact of each kind, before its own weight. The kinds that are not here are never scored.
var harm = map[view.FactKind]float64{
	view.GoalFact: 2.05, view.DirectiveFact: 2, view.CorrectionFact: 2, view.AnswerFact: 1.8, view.AgreedFact: 1.8, view.RulesFact: 1.8,
	view.RequestFact: 1.2, view.PlanFact: 1.2, view.QuestionFact: 0.8, view.DeadEndFact: 0.8,
	view.DecisionFact: 0.4, view.FailureFact: 0.4, view.CheckFact: 0.4,
}

// Matters reports whether losing a fact after so many items would change what the agent does. A score counts only such facts.
func (x *Index) Matters(f *facts.Fact, items int) bool {
	switch {
	case harm[f.Kind] == 0 || x.isUnlisted(f, items):
		return false
	case f.Doubtful && x.isEnglish(f): // where words tell a rule from a request
		return f.Lasting && len(x.phrase(f).terms) > 1
	case f.Doubtful:
		return !x.opensBrief(f)
	case f.Kind == view.RequestFact && f.Text == f.Quote && len(x.phrase(f).terms) < 2: // "Try again" says nothing that could be lost
		return false
	case f.Kind == view.QuestionFact: // all but a mere offer
		return f.WeightAt(items) > 0.3
	}
	// The goal's weight only says how it is known, and a file of rules has none.
	return f.WeightAt(items) > light || f.Kind == view.GoalFact || f.Kind == view.RulesFact
}

// light is the greatest weight of a fact that is unlikely to change what the agent does.
const light = 0.4

// isUnlisted is true of what has probably served its purpose, and of a prompt that other facts give in full.
func (x *Index) isUnlisted(f *facts.Fact, items int) bool {
	switch {
	case f.Doubtful:
		return f.IsBackground(items)
	case f.Kind == view.DecisionFact || f.Kind == view.DeadEndFact || f.Kind == view.AnswerFact:
		return f.WeightAt(items) <= light
	case f.Kind != view.RequestFact && !isOpening(f, items):
		return false
	}
	rest := f.Text
	for _, other := range x.facts().StatedBy(f.Sources[0]) {
		if (other.IsInstruction() || other.Kind == view.GoalFact && other != f) && other.Holds(items) && x.Matters(other, items) {
			rest = strings.Replace(rest, other.Text, "", 1)
		}
	}
	return strings.TrimSpace(rest) == ""
}

// opensBrief tells the first of several sentences with which a task began, which is the request.
func (x *Index) opensBrief(f *facts.Fact) bool {
	return slices.ContainsFunc(x.facts().StatedBy(f.Sources[0]), func(goal *facts.Fact) bool {
		return goal.Kind == view.GoalFact && goal.Text != f.Text && strings.HasPrefix(goal.Text, f.Text)
	})
}

// isOpening tells a goal that nobody stated as one, and that may long be reached.
func isOpening(f *facts.Fact, items int) bool {
	return f.Kind == view.GoalFact && f.WeightAt(items) <= facts.OpeningRequest
}

func isTask(f *facts.Fact) bool { return f.Kind == view.GoalFact || f.Kind == view.RequestFact }

// Fate is what a compaction did to a fact.
type Fate struct {
	*facts.Fact
	view.Judgement
	Minor bool
}

// Score is the fate of each fact that matters, and that held and was in the context when a recorded compaction began. Every
// view takes the compaction's score from here.
func (c *Compaction) Score() (view.Tally, []Fate) {
	if c.scored == nil {
		c.scored = c.fates(slices.DeleteFunc(slices.Clone(c.had()), func(f *facts.Fact) bool { return !c.index.Matters(f, c.Point.Items) }))
	}
	var tally view.Tally
	for _, fate := range c.scored {
		tally.Count(fate.Verdict)
	}
	return tally, c.scored
}

// Gone lists what a recorded compaction did not keep word for word, the gravest first.
func (c *Compaction) Gone(withMinor bool) []Fate {
	x, items := c.index, c.Point.Items
	_, scored := c.Score()
	gone := slices.Clone(scored)
	if withMinor {
		minor := slices.DeleteFunc(slices.Clone(c.had()), func(f *facts.Fact) bool { return x.isUnlisted(f, items) || x.Matters(f, items) })
		names := slices.DeleteFunc(x.names().After(items), func(f *facts.Fact) bool { return !c.Had(x.Fact(f)) })
		gone = slices.Concat(gone, c.fates(minor), c.fates(names))
	}
	gone = slices.DeleteFunc(gone, func(f Fate) bool { return f.Verdict == view.Verbatim })
	slices.SortStableFunc(gone, func(a, b Fate) int { return cmp.Or(a.tier()-b.tier(), Graver(a.Fact, b.Fact, items)) })
	return gone
}

func (c *Compaction) fates(had []*facts.Fact) []Fate {
	fates := make([]Fate, len(had))
	for i, f := range had {
		fates[i] = c.Fate(f)
	}
	return fates
}

// Fate judges a fact. One that is gone is not called lost if it had more likely than not served its purpose.
func (c *Compaction) Fate(f *facts.Fact) Fate {
	x, items := c.index, c.Point.Items
	fate := Fate{f, c.Judge(x.Fact(f)), !x.Matters(f, items)}
	switch {
	case fate.Minor && fate.Verdict.Lost() && harm[f.Kind] > 0 && (!f.Doubtful || f.WeightAt(items) < facts.Likely):
		fate.Verdict, fate.MayHaveEnded = view.Unknowable, true
	case !fate.Minor && fate.Verdict == view.Close && x.isWeaklyKept(f, c.after):
		fate.Verdict, fate.WeakMatch = view.Unknowable, true
	case !fate.Minor && fate.Verdict == view.LeftOut && fate.Lacks == "":
		if m, found := x.remnant(f, c.after); found {
			fate.Verdict, fate.WeakMatch = view.Unknowable, true
			c.after.document().quote(&fate.Judgement, m)
		}
	}
	return fate
}

func (f Fate) tier() int {
	switch {
	case f.Minor:
		return 3
	case f.Verdict == view.Close:
		return 2
	case !f.Verdict.Lost():
		return 1
	}
	return 0
}

// Graver orders facts by what it costs to lose them after so many items, and then the newest first.
func Graver(a, b *facts.Fact, items int) int {
	gravity := func(f *facts.Fact) float64 {
		if harm[f.Kind] == 0 {
			return -float64(slices.Index(view.FactKinds[:], f.Kind))
		}
		return harm[f.Kind] + f.WeightAt(items)
	}
	return cmp.Or(cmp.Compare(gravity(b), gravity(a)), b.Sources[0].ID-a.Sources[0].ID)
}

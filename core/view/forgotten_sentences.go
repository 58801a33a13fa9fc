package view

import (
	"slices"
	"strings"
)

// FewLosses is how many facts of one list are shown before the reader asks for more.
const FewLosses = 8

func (f Forgotten) scored(wanted func(Verdict) bool) []FactRow {
	return slices.DeleteFunc(slices.Clone(f.Facts), func(row FactRow) bool { return row.Minor || !wanted(row.Fates[0].Verdict) })
}

// Losses lists the facts that matter and are gone, the gravest first. With their Parts there are Tally.Lost of them.
func (f Forgotten) Losses() []FactRow { return foldLists(f.scored(Verdict.Lost)) }

// Doubts lists those of which it cannot be told. With their Parts there are Tally.Unsure of them.
func (f Forgotten) Doubts() []FactRow {
	return foldLists(f.scored(func(v Verdict) bool { return !v.Kept() && !v.Lost() }))
}

// Reworded lists those that seem to be there in other words, each with its passage.
func (f Forgotten) Reworded() []FactRow { return f.scored(func(v Verdict) bool { return v == Close }) }

// Remarks lists the user's sentences that are gone, and that may have been meant only for their moment. No score counts them.
func (f Forgotten) Remarks() []FactRow {
	goal := slices.IndexFunc(f.Facts, func(row FactRow) bool { return row.Kind == GoalFact && !row.Fates[0].Verdict.Kept() })
	return slices.DeleteFunc(slices.Clone(f.Facts), func(row FactRow) bool {
		return !row.Minor || !row.Fates[0].gone() || row.Kind != DirectiveFact && row.Kind != CorrectionFact ||
			goal >= 0 && strings.HasPrefix(f.Facts[goal].Text, row.Text)
	})
}

// Headline answers "What did it lose?" in a sentence or two.
func (f Forgotten) Headline() string {
	losses := f.Losses()
	lost, doubts := describeFacts(losses, nil), describeFacts(f.Doubts(), losses)
	switch {
	case lost != "" && doubts != "":
		return "It lost " + lost + ". Whether it kept " + doubts + " cannot be told."
	case lost != "":
		return "It lost " + lost + "."
	case doubts != "" && f.Author == Encrypted:
		return "Its summary is encrypted, so whether it kept " + doubts + " cannot be told."
	case doubts != "" && f.Doubts()[0].Fates[0].Translated:
		return "Its summary is in another language, so whether it kept " + doubts + " cannot be told."
	case doubts != "":
		return "Whether it kept " + doubts + " cannot be told."
	case f.Author == Encrypted && f.Tally.Kept > 0:
		return "Its summary is encrypted, but all that was found to matter is kept beside it."
	case f.Tally.Total() == 0:
		return "No instruction, goal, open work or decision was found for it to lose."
	}
	return "No loss that matters was found."
}

// Folded counts the minor facts that are gone, or may be. It is empty if there are none.
func (f Forgotten) Folded() string {
	var files, names, others int
	sure := true
	for _, row := range f.Facts {
		if !row.Minor || row.Fates[0].Verdict == Close {
			continue
		}
		switch sure = sure && row.Fates[0].gone(); row.Kind {
		case ChangedFact, ReadFact:
			files++
		case NameFact:
			names++
		default:
			others++
		}
	}
	var parts []string
	for i, noun := range []string{"file name", "identifier", "lesser detail"} {
		if n := []int{files, names, others}[i]; n > 0 {
			parts = append(parts, Plural(n, noun))
		}
	}
	switch {
	case len(parts) == 0:
		return ""
	case sure:
		return "Gone, and not scored: " + sentenceList(parts) + "."
	}
	return "Perhaps gone, and not scored: " + sentenceList(parts) + "."
}

// Score is the tally as every view words it: "lost 2 to 5 of 30 facts".
func (t Tally) Score() string { return "lost " + t.Range() + " of " + Plural(t.Total(), "fact") }

// Caveat says why the column's score is no fair test, or is empty.
func (c FactColumn) Caveat() string {
	if c.Strategy != "carryover" {
		return ""
	}
	return "no fair test, as it is built from these facts"
}

// factGroups is how a headline names facts. A group with no noun has at most one fact that holds.
var factGroups = []struct {
	kinds      []FactKind
	only, noun string
}{
	{kinds: []FactKind{GoalFact}, only: "the goal"},
	{kinds: []FactKind{DirectiveFact, CorrectionFact, AnswerFact}, only: "of your instructions"},
	{kinds: []FactKind{AgreedFact}, only: "the accepted plan"},
	{kinds: []FactKind{RulesFact}, noun: "rules file"},
	{kinds: []FactKind{RequestFact, PlanFact}, noun: "open task"},
	{kinds: []FactKind{QuestionFact}, noun: openPoint},
	{kinds: []FactKind{DeadEndFact}, noun: "dead end"},
	{kinds: []FactKind{DecisionFact}, noun: "decision"},
	{kinds: []FactKind{FailureFact, CheckFact}, noun: "failure"},
}

// describeFacts counts facts in words: "the goal, 2 of your instructions and 1 open task".
// Those of a group that the sentence has already told of are so many "more".
func describeFacts(rows, told []FactRow) string {
	var parts []string
	for _, group := range factGroups {
		own := slices.DeleteFunc(slices.Clone(rows), func(row FactRow) bool { return !slices.Contains(group.kinds, row.Kind) })
		n := 0
		for _, row := range own {
			n += max(1, row.Parts)
		}
		more := ""
		if slices.ContainsFunc(told, func(row FactRow) bool { return slices.Contains(group.kinds, row.Kind) }) {
			more = "more "
		}
		switch {
		case n == 0:
		case len(own) == 1 && n > 1:
			parts = append(parts, "a list of "+Plural(n, more+group.noun))
		case group.kinds[0] == AgreedFact && own[0].Fates[0].Lacks != "":
			parts = append(parts, "part of "+group.only)
		case group.noun != "":
			parts = append(parts, Plural(n, more+group.noun))
		case len(group.kinds) > 1:
			parts = append(parts, Number(n)+" "+more+group.only)
		default:
			parts = append(parts, group.only)
		}
	}
	return sentenceList(parts)
}

func sentenceList(parts []string) string {
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

package view

import "testing"

func TestTheSentencesOnACompaction(t *testing.T) {
	row := func(kind FactKind, v Verdict) FactRow { return FactRow{Kind: kind, Fates: []Judgement{{Verdict: v}}} }
	minor := func(kind FactKind, v Verdict) FactRow {
		r := row(kind, v)
		r.Minor = true
		return r
	}
	translated := FactRow{Kind: DirectiveFact, Fates: []Judgement{{Verdict: Unknowable, Translated: true}}}
	for _, c := range []struct {
		in               Forgotten
		headline, folded string
	}{
		{
			Forgotten{Facts: []FactRow{row(GoalFact, LeftOut), row(DirectiveFact, LeftOut), row(CorrectionFact, NeverSeen), row(PlanFact, LeftOut)}},
			"It lost the goal, 2 of your instructions and 1 open task.", "",
		},
		{
			Forgotten{Facts: []FactRow{row(DeadEndFact, LeftOut), translated}},
			"It lost 1 dead end. Whether it kept 1 of your instructions cannot be told.", "",
		},
		{
			Forgotten{Facts: []FactRow{row(DirectiveFact, LeftOut), translated}},
			"It lost 1 of your instructions. Whether it kept 1 more of your instructions cannot be told.", "",
		},
		{
			Forgotten{Facts: []FactRow{translated}},
			"Its summary is in another language, so whether it kept 1 of your instructions cannot be told.", "",
		},
		{
			Forgotten{Author: Encrypted, Facts: []FactRow{row(DecisionFact, Unknowable), minor(ReadFact, Unknowable)}},
			"Its summary is encrypted, so whether it kept 1 decision cannot be told.", "Perhaps gone, and not scored: 1 file name.",
		},
		{
			Forgotten{Tally: Tally{Kept: 1}, Facts: []FactRow{row(GoalFact, Close), minor(NameFact, LeftOut), minor(DirectiveFact, LeftOut)}},
			"No loss that matters was found.", "Gone, and not scored: 1 identifier and 1 lesser detail.",
		},
	} {
		if got := c.in.Headline(); got != c.headline {
			t.Errorf("got %q, want %q", got, c.headline)
		}
		if got := c.in.Folded(); got != c.folded {
			t.Errorf("got %q, want %q", got, c.folded)
		}
	}
}

func TestAClearingIsNotCountedAmongTheCompactions(t *testing.T) {
	o := Overview{Compactions: []Compaction{{Partial: true}, {}, {Partial: true}}}
	for i, want := range []string{"Clearing 1 of 2", "Compaction 1 of 1", "Clearing 2 of 2"} {
		if got := o.Ordinal(i); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAListOfTheAgentsIsOneLoss(t *testing.T) {
	var f Forgotten
	for _, text := range []string{"Nits: 1. A slow loop", "Nits: 2. A long name", "Gaps: 3. No test"} {
		f.Facts = append(f.Facts, FactRow{Kind: QuestionFact, Text: text, Source: Place{Item: 4}, Fates: []Judgement{{Verdict: LeftOut}}})
	}
	f.Facts = append(f.Facts, FactRow{Kind: DecisionFact, Text: "Use a map.", Source: Place{Item: 4}, Fates: []Judgement{{Verdict: LeftOut}}})
	losses := f.Losses()
	if len(losses) != 2 || losses[0].Label() != "3 open points" ||
		losses[0].Text != "Nits: 1. A slow loop · 2. A long name · Gaps: 3. No test" {
		t.Errorf("got %+v", losses)
	}
	if got := f.Headline(); got != "It lost a list of 3 open points and 1 decision." {
		t.Errorf("got %q", got)
	}
}

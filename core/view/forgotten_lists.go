package view

import (
	"cmp"
	"slices"
	"strings"
)

// Label says what a row is, in the words for a screen.
func (r FactRow) Label() string {
	label := cmp.Or(factLabels[r.Kind], string(r.Kind))
	switch {
	case r.Parts > 0:
		return Plural(r.Parts, label)
	case r.Minor && r.Kind == DirectiveFact: // it may be none
		return "remark"
	}
	return label
}

// Gone is the part of the row's text that its first fate lacks, if that is only a part.
func (r FactRow) Gone() string {
	if r.Kind == AgreedFact || r.Fates[0].Lacks == r.Text { // its text says as much
		return ""
	}
	return r.Fates[0].Lacks
}

var factLabels = map[FactKind]string{DirectiveFact: "instruction", QuestionFact: openPoint}

// openPoint covers a question of the agent's, a finding and a suggestion.
const openPoint = "open point"

// foldLists makes one row of the several that one message of the agent's lists, so that they crowd out no other loss.
func foldLists(rows []FactRow) (folded []FactRow) {
	const fewest = 3
	type list struct {
		kind FactKind
		item int
	}
	lists := map[list][]string{}
	for _, row := range rows {
		if k := (list{row.Kind, row.Source.Item}); slices.Contains([]FactKind{QuestionFact, PlanFact, DecisionFact}, row.Kind) {
			lists[k] = append(lists[k], row.Text)
		}
	}
	for _, row := range rows {
		k := list{row.Kind, row.Source.Item}
		if texts, listed := lists[k]; len(texts) >= fewest {
			row.Text, row.Parts, row.Fates, lists[k] = joinList(texts), len(texts), []Judgement{row.Fates[0]}, nil
			row.Fates[0].Passage, row.Fates[0].Where, row.Fates[0].Lacks = "", nil, ""
		} else if listed && texts == nil {
			continue
		}
		folded = append(folded, row)
	}
	return folded
}

// joinList gives a heading once.
func joinList(texts []string) string {
	var parts []string
	last := ""
	for _, text := range texts {
		heading, item, found := strings.Cut(text, ": ")
		if found && heading == last {
			text = item
		}
		parts, last = append(parts, text), heading
	}
	return strings.Join(parts, " · ")
}

// Few is the start of a ranked list: FewLosses rows, or all of a list that is hardly longer.
func Few(rows []FactRow) []FactRow {
	if len(rows) <= FewLosses*3/2 {
		return rows
	}
	return rows[:FewLosses]
}

// RemarksHeading heads the list of Remarks.
const RemarksHeading = "Also gone, though you may have meant it only for its moment"

// FewRemarks are the likeliest of the Remarks to be standing. Folded counts them all.
func (f Forgotten) FewRemarks() []FactRow {
	const most = 3
	remarks := f.Remarks()
	return remarks[:min(len(remarks), most)]
}

// DoubtsHeading heads the list of Doubts, and says why they are.
func (f Forgotten) DoubtsHeading() string {
	switch doubts := f.Doubts(); {
	case f.Author == Encrypted:
		return "Cannot be told: the summary is encrypted"
	case len(doubts) > 0 && doubts[0].Fates[0].Translated:
		return "Cannot be told: the summary is in another language"
	case len(doubts) > 0 && doubts[0].Fates[0].WeakMatch:
		return "Cannot be told: only some of the words are there"
	}
	return "Cannot be told"
}

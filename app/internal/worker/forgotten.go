package worker

import (
	"slices"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/app/internal/render"
	"carryover/app/internal/worker/column"
	"carryover/core"
	"carryover/core/view"
)

func init() {
	answer(protocol.AskForgotten, (*Worker).forgotten)
	answer(protocol.AskLoss, (*Worker).loss)
}

func (w *Worker) loss(struct{}) (*protocol.Loss, error) {
	compaction, found := w.session.LatestLoss()
	if !found {
		return nil, nil
	}
	headline, tally, err := w.session.Headline(compaction)
	first, _, _ := strings.Cut(strings.TrimSuffix(headline, "."), ". ")
	return &protocol.Loss{Index: compaction, Tally: tally, Headline: first + "."}, err
}

// audited is the last of each costly answer, kept while the user types or pages.
type audited struct {
	recorded *protocol.Recorded
	results  []*core.Result
	table    view.FactTable
	question string
	passages []view.Passage
}

func (w *Worker) forgotten(query protocol.ForgottenQuery) (protocol.Forgotten, error) {
	found := protocol.Forgotten{Lookups: map[int]view.Lookup{}, Errors: w.session.FindErrors(query.Find)}
	var results []*core.Result
	for _, column := range query.Columns {
		if column.Recorded != nil {
			if lookup, err := w.session.Kept(*column.Recorded, query.Find); err == nil {
				found.Lookups[column.Key] = lookup
			}
			continue
		}
		r, err := w.run(query.Cut, column)
		if err != nil {
			return found, err
		}
		results = append(results, r.Result)
		// It fails only for a text with nothing to look for, which needs no verdict.
		if lookup, err := r.Keeps(query.Find); err == nil {
			found.Lookups[column.Key] = lookup
		}
	}
	exact := len(found.Errors) > 0
	for _, lookup := range found.Lookups {
		exact = exact || lookup.Source != nil || lookup.Verdict == view.Verbatim
	}
	if !exact && len(found.Lookups) > 0 {
		found.Recalled = w.recalled(query.Find)
	}
	var err error
	if query.Recorded != nil {
		if found.Recorded, err = w.recorded(*query.Recorded); err != nil {
			return found, err
		}
	}
	if query.Table != nil {
		found.Table, err = w.factTable(query.Cut, results, *query.Table)
	}
	return found, err
}

func (w *Worker) recalled(question string) []view.Passage {
	const budget, most = 500, 4
	if w.audited.question != question {
		recalled, _ := w.session.Recall(question, budget) // it fails only for a reference to nothing, which has no passages
		w.audited.question, w.audited.passages = question, recalled.Passages[:min(most, len(recalled.Passages))]
	}
	return w.audited.passages
}

func (w *Worker) recorded(compaction int) (*protocol.Recorded, error) {
	if last := w.audited.recorded; last != nil && last.Index == compaction {
		return last, nil
	}
	a, err := w.session.Forgotten(compaction)
	if err != nil {
		return nil, err
	}
	list := func(rows []view.FactRow) protocol.FactList {
		return protocol.FactList{Rows: rows[:min(len(rows), protocol.FactsPerPage)], Total: len(rows)}
	}
	minor := slices.DeleteFunc(slices.Clone(a.Facts), func(row view.FactRow) bool { return !row.Minor || row.Fates[0].Verdict == view.Close })
	recorded := &protocol.Recorded{
		Index: compaction, Headline: a.Headline(), WhyDoubts: a.DoubtsHeading(), Folded: a.Folded(), Hindsight: hindsight(a.Needs),
		Losses: list(a.Losses()), Doubts: list(a.Doubts()), Remarks: list(a.FewRemarks()), Reworded: list(a.Reworded()), Minor: list(minor),
	}
	if a.Summary != "" {
		recorded.SummaryHTML = render.Markdown(a.Summary)
	}
	a.Summary, a.Facts, a.Needs = "", nil, nil
	recorded.Forgotten, w.audited.recorded = a, recorded
	return recorded, nil
}

func (w *Worker) factTable(cut view.Cut, results []*core.Result, query protocol.TableQuery) (*protocol.Table, error) {
	if !slices.Equal(results, w.audited.results) {
		table, err := w.session.Facts(cut, results...)
		if err != nil {
			return nil, err
		}
		w.audited.results, w.audited.table = results, table
	}
	isGone := func(j view.Judgement) bool { return !j.Verdict.Kept() && j.Verdict != "" }
	rows := slices.DeleteFunc(slices.Clone(w.audited.table.Rows), func(row view.FactRow) bool {
		return query.GoneOnly && !slices.ContainsFunc(row.Fates, isGone)
	})
	table := &protocol.Table{Columns: w.audited.table.Columns}
	for _, kind := range view.FactKinds {
		if group := factGroup(rows, kind, query); group.Total > 0 {
			table.Groups = append(table.Groups, group)
		}
	}
	return table, nil
}

// factGroup counts the rows of a kind, and takes those that the query asks for. The scored ones come first.
func factGroup(rows []view.FactRow, kind view.FactKind, query protocol.TableQuery) protocol.FactGroup {
	var scored, minor []view.FactRow
	for _, row := range rows {
		if row.Kind == kind && row.Minor {
			minor = append(minor, row)
		} else if row.Kind == kind {
			scored = append(scored, row)
		}
	}
	group := protocol.FactGroup{Kind: kind, Total: len(scored) + len(minor)}
	switch query.Kind {
	case "":
		group.Rows = view.Few(scored)
	case kind:
		if query.From > 0 && query.From < group.Total {
			group.From = query.From
		}
		group.Rows = slices.Concat(scored, minor)[group.From:min(group.Total, group.From+protocol.FactsPerPage)]
	default:
	}
	return group
}

func hindsight(needs []view.Need) protocol.Hindsight {
	const most = 100
	slices.SortStableFunc(needs, func(a, b view.Need) int { return b.Tokens - a.Tokens })
	return protocol.Hindsight{Needs: needs[:min(most, len(needs))], Calls: len(needs), Tokens: view.NeedsTokens(needs)}
}

// linked presents an item that a fact links to, with the fact marked.
func (w *Worker) linked(s protocol.Selection) *protocol.Selected {
	detail, found := column.AsItArrived(w.session, s.Item)
	if !found {
		return nil
	}
	selected := present(detail, s, s.Mark)
	if s.Tab == protocol.DiffTab {
		selected.HTML = render.Note("This is the item as it arrived. Choose a column, where one has it, to see what that did to it.")
	}
	return selected
}

package worker

import (
	"slices"

	"carryover/app/internal/protocol"
	"carryover/app/internal/render"
	"carryover/app/internal/worker/column"
	"carryover/core"
	"carryover/core/view"
)

func init() { answer(protocol.AskForgotten, (*Worker).forgotten) }

// audited is the last of each costly answer, kept while the user types or pages.
type audited struct {
	session  *core.Session
	recorded *protocol.Recorded
	results  []*core.Result
	table    view.FactTable
}

func (w *Worker) forgotten(query protocol.ForgottenQuery) (protocol.Forgotten, error) {
	if w.audited.session != w.session {
		w.audited = audited{session: w.session}
	}
	found := protocol.Forgotten{Lookups: map[int]view.Lookup{}, Errors: w.session.FindErrors(query.Find)}
	var results []*core.Result
	for _, column := range query.Columns {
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
	var err error
	if query.Recorded != nil {
		if found.Recorded, err = w.recorded(*query.Recorded); err != nil {
			return found, err
		}
		if lookup, err := w.session.Kept(*query.Recorded, query.Find); err == nil {
			found.Lookups[protocol.FromTranscript] = lookup
		}
	}
	if query.Table != nil {
		found.Table, err = w.factTable(query.Cut, results, *query.Table)
	}
	return found, err
}

func (w *Worker) recorded(compaction int) (*protocol.Recorded, error) {
	if last := w.audited.recorded; last != nil && last.Index == compaction {
		return last, nil
	}
	a, err := w.session.Forgotten(compaction)
	if err != nil {
		return nil, err
	}
	const ofAKind = 40
	recorded := &protocol.Recorded{Index: compaction, Groups: groups(a.Facts, ofAKind), Hindsight: hindsight(a.Needs)}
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
	isGone := func(j view.Judgement) bool { return j.Verdict != view.Verbatim && j.Verdict != "" }
	rows := slices.DeleteFunc(slices.Clone(w.audited.table.Rows), func(row view.FactRow) bool {
		return query.GoneOnly && !slices.ContainsFunc(row.Fates, isGone)
	})
	const firstFew = 6
	table := &protocol.Table{Columns: w.audited.table.Columns, Groups: groups(rows, firstFew), Hindsight: hindsight(w.session.Hindsight())}
	for i := range table.Groups {
		switch group := &table.Groups[i]; query.Kind {
		case "":
		case group.Kind:
			if query.From > 0 && query.From < group.Total {
				group.From = query.From
			}
			group.Rows = ofKind(rows, group.Kind)[group.From:min(group.Total, group.From+protocol.FactsPerPage)]
		default:
			group.Rows = nil
		}
	}
	return table, nil
}

func ofKind(rows []view.FactRow, kind view.FactKind) []view.FactRow {
	return slices.DeleteFunc(slices.Clone(rows), func(row view.FactRow) bool { return row.Kind != kind })
}

// groups takes the first so many rows of each kind.
func groups(rows []view.FactRow, most int) []protocol.FactGroup {
	var found []protocol.FactGroup
	for _, kind := range view.FactKinds {
		if all := ofKind(rows, kind); len(all) > 0 {
			found = append(found, protocol.FactGroup{Kind: kind, Total: len(all), Rows: all[:min(most, len(all))]})
		}
	}
	return found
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
	selected := present(detail, s.Tab, s.Mark)
	if s.Tab == protocol.DiffTab {
		selected.HTML = render.Note("This is the item as it arrived. Choose a column, where one has it, to see what that did to it.")
	}
	return selected
}

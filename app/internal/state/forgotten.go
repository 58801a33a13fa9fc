package state

import (
	"slices"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Forgotten is the controls of the Forgotten view and, in Compare, of “Did it keep this?” and a recorded compaction's column.
type Forgotten struct {
	Compaction *int            // the recorded one whose column is open
	Unfolded   map[string]bool // the lists that are shown in place of their counts
	Copied     string          // set for a moment after the reminder is copied

	Table      protocol.TableQuery
	Expanded   string // the fact whose verdicts are spelt out
	tableShown bool

	Query  *Query[protocol.ForgottenQuery, protocol.Forgotten]
	app    *App
	stands bool // the answer has more than is now wanted, and will do until the next screen
}

func newForgotten(a *App) Forgotten {
	return Forgotten{app: a, Unfolded: map[string]bool{}, Query: NewQuery(a, protocol.AskForgotten, a.Forgotten.want)}
}

// want waits for the screen, so as never to delay one.
func (f *Forgotten) want() (query protocol.ForgottenQuery, wanted bool) {
	a := f.app
	if a.Screen.query.busy || f.stands {
		return query, false
	}
	switch query.Cut = a.Cut.Cut; {
	case a.Nav.View == CompareView:
		query.Find, query.Recorded = a.Rows.Find, f.Compaction
	case a.Nav.View != ForgottenView:
	case f.ShowsTable():
		query.Table = &f.Table
	default:
		return protocol.ForgottenQuery{Recorded: f.Chosen()}, true
	}
	if query.Find == "" && query.Recorded == nil && query.Table == nil {
		f.Query.clear()
		return query, false
	}
	for _, c := range a.Columns.All {
		query.Columns = append(query.Columns, protocol.ColumnQuery{Key: c.Key, Choice: c.Choice})
	}
	return query, true
}

// ShowCompaction moves the cut to a recorded compaction, and shows it in Forgotten if that is open, or else as a column.
func (f *Forgotten) ShowCompaction(compaction int) {
	f.Compaction, f.app.Columns.Tab = &compaction, protocol.FromTranscript
	if f.app.Nav.View != ForgottenView {
		f.app.Nav.View = CompareView
	}
	f.app.Cut.MoveTo(f.cutAt(compaction))
}

// CloseCompaction closes that column.
func (f *Forgotten) CloseCompaction() {
	f.close()
	f.stands = true
}

func (f *Forgotten) close() {
	columns := &f.app.Columns
	if f.Compaction = nil; columns.Tab == protocol.FromTranscript {
		columns.Tab = columns.All[0].Key
	}
}

// Chosen is the recorded compaction that is shown: that of the column, or else the latest with a summary. It is nil if there is none.
func (f *Forgotten) Chosen() *int {
	recorded := f.app.Transcript.Overview.Compactions
	if f.Compaction != nil || len(recorded) == 0 {
		return f.Compaction
	}
	for i, c := range slices.Backward(recorded) {
		if !c.Partial {
			return &i
		}
	}
	return new(len(recorded) - 1)
}

// Recorded is what that compaction did, or nil until the worker has sent it.
func (f *Forgotten) Recorded() *protocol.Recorded {
	if recorded, chosen := f.Query.Answer.Recorded, f.Chosen(); recorded != nil && chosen != nil && recorded.Index == *chosen {
		return recorded
	}
	return nil
}

// ToggleFold shows a list in place of its count, or folds it again.
func (f *Forgotten) ToggleFold(id string) { f.Unfolded[id] = !f.Unfolded[id] }

// ShowBesideSummary goes from the column to the same compaction in Forgotten.
func (f *Forgotten) ShowBesideSummary() {
	f.tableShown = false
	f.app.Nav.Show(ForgottenView)
}

// ShowInTable opens the table of facts at the chosen compaction.
func (f *Forgotten) ShowInTable() {
	f.tableShown = true
	f.app.Nav.Show(ForgottenView)
	f.ShowCompaction(*f.Chosen())
}

// CopyReminder copies the message for the agent, with what it still lacks.
func (f *Forgotten) CopyReminder() {
	if recorded := f.Query.Answer.Recorded; recorded != nil {
		f.app.Copy(Text(recorded.Reminder), &f.Copied, "reminder")
	}
}

// ShowTable switches the view between a recorded compaction and the table of facts.
func (f *Forgotten) ShowTable(shown bool) { f.tableShown = shown }

// ShowsTable is true also where no compaction is recorded.
func (f *Forgotten) ShowsTable() bool { return f.tableShown || f.Chosen() == nil }

// ShowKind lists the facts of one kind from some row on or, if kind is empty, the first few of each that are scored.
func (f *Forgotten) ShowKind(kind view.FactKind, from int) { f.Table.Kind, f.Table.From = kind, from }

// ToggleGoneOnly hides the facts that every column keeps, or shows them again.
func (f *Forgotten) ToggleGoneOnly() { f.Table.GoneOnly, f.Table.From = !f.Table.GoneOnly, 0 }

// ToggleFact spells out a fact's verdicts, or stops.
func (f *Forgotten) ToggleFact(id string) { f.Expanded = Toggle(f.Expanded, id) }

// cutAt is the Cut.At of a recorded compaction.
func (f *Forgotten) cutAt(compaction int) int {
	overview := &f.app.Transcript.Overview
	if request := overview.Compactions[compaction].Request; request <= overview.Counts.Requests {
		return request
	}
	return 0
}

// closeIfCutMoved keeps Compare from showing a recorded compaction beside another cut.
func (f *Forgotten) closeIfCutMoved() {
	cut := f.app.Cut
	if f.Compaction != nil && f.app.Nav.View == CompareView && (f.cutAt(*f.Compaction) != cut.At || cut.Replayed) {
		f.close()
	}
}

// reset drops all that belongs to the last transcript.
func (f *Forgotten) reset() {
	if f.Compaction != nil {
		f.close()
	}
	*f = Forgotten{app: f.app, Query: f.Query, Unfolded: map[string]bool{}}
}

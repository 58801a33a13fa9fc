package state

import (
	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Forgotten is the controls of everything that tells what was forgotten: “Did it keep
// this?” and a recorded compaction's column in Compare, and the table of facts in Replay.
type Forgotten struct {
	Compaction *int   // the recorded one whose column is open
	Pane       string // of that column; empty for the first
	Copied     string // set for a moment after its reminder is copied

	TableShown bool // in place of Replay's chart
	Table      protocol.TableQuery
	Expanded   string // the fact whose verdicts are spelt out

	Query  *Query[protocol.ForgottenQuery, protocol.Forgotten]
	app    *App
	stands bool // the answer has more than is now wanted, and will do until the next screen
}

func newForgotten(a *App) Forgotten {
	return Forgotten{app: a, Query: NewQuery(a, protocol.AskForgotten, a.Forgotten.want)}
}

// want waits for the screen, so as never to delay one.
func (f *Forgotten) want() (query protocol.ForgottenQuery, wanted bool) {
	a := f.app
	if a.Screen.query.busy || f.stands {
		return query, false
	}
	if query.Cut = a.Cut.Cut; a.Nav.View == CompareView {
		query.Find, query.Recorded = a.Rows.Find, f.Compaction
	} else if f.showsTable() {
		query.Table = &f.Table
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

// ShowCompaction moves the cut to a recorded compaction, and opens its column.
func (f *Forgotten) ShowCompaction(compaction int) {
	f.Compaction, f.app.Columns.Tab = &compaction, protocol.FromTranscript
	if !f.showsTable() {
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

// Recorded is what that column shows, or nil until the worker has sent it.
func (f *Forgotten) Recorded() *protocol.Recorded {
	if recorded := f.Query.Answer.Recorded; recorded != nil && f.Compaction != nil && recorded.Index == *f.Compaction {
		return recorded
	}
	return nil
}

// ShowPane switches that column's pane.
func (f *Forgotten) ShowPane(name string) { f.Pane = name }

// CopyReminder copies the message for the agent, with what it still lacks.
func (f *Forgotten) CopyReminder() {
	if recorded := f.Query.Answer.Recorded; recorded != nil {
		f.app.Copy(Text(recorded.Reminder), &f.Copied, "reminder")
	}
}

// ShowTable switches Replay between its chart and the table of facts.
func (f *Forgotten) ShowTable(shown bool) { f.TableShown = shown }

// ShowKind lists the facts of one kind from some row on or, if kind is empty, the first few of each.
func (f *Forgotten) ShowKind(kind view.FactKind, from int) { f.Table.Kind, f.Table.From = kind, from }

// ToggleGoneOnly hides the facts that every column keeps, or shows them again.
func (f *Forgotten) ToggleGoneOnly() { f.Table.GoneOnly, f.Table.From = !f.Table.GoneOnly, 0 }

// ToggleFact spells out a fact's verdicts, or stops.
func (f *Forgotten) ToggleFact(id string) { f.Expanded = Toggle(f.Expanded, id) }

func (f *Forgotten) showsTable() bool { return f.app.Nav.View == ReplayView && f.TableShown }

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
	*f = Forgotten{app: f.app, Query: f.Query, TableShown: f.TableShown}
}

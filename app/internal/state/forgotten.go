package state

import (
	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Forgotten is the controls of the Forgotten view and, in Compare, of “Did it keep this?”.
type Forgotten struct {
	Unfolded map[string]bool // the lists that are shown in place of their counts
	Copied   string          // set for a moment after the reminder is copied
	Table    protocol.TableQuery
	Expanded string // the fact whose verdicts are spelt out
	Query    *Query[protocol.ForgottenQuery, protocol.Forgotten]

	app        *App
	loss       *Query[struct{}, *protocol.Loss] // for the verdict
	compaction *int                             // that the user has turned to
	tableShown bool
}

// Both queries wait for the screen, so as never to delay one.
func newForgotten(a *App) Forgotten {
	loss := NewQuery(a, protocol.AskLoss, func() (struct{}, bool) {
		return struct{}{}, a.Transcript.Overview.Counts.Compactions > 0 && !a.Screen.query.busy
	})
	return Forgotten{app: a, Unfolded: map[string]bool{}, loss: loss, Query: NewQuery(a, protocol.AskForgotten, a.Forgotten.want)}
}

func (f *Forgotten) want() (query protocol.ForgottenQuery, wanted bool) {
	a := f.app
	if a.Screen.query.busy || f.loss.busy {
		return query, false
	}
	columns := a.Columns.All
	switch query.Cut = a.Cut.Cut; {
	case a.Nav.View == CompareView:
		query.Find, columns = a.Rows.Find, a.Columns.Shown()
	case a.Nav.View != ForgottenView:
	case f.ShowsTable():
		query.Table = &f.Table
	default:
		return protocol.ForgottenQuery{Recorded: f.Chosen()}, true
	}
	if query.Find == "" && query.Table == nil {
		f.Query.clear()
		return query, false
	}
	for _, c := range columns {
		query.Columns = append(query.Columns, c.atCut().Column)
	}
	return query, true
}

// Show opens the view at one of Overview.Compactions.
func (f *Forgotten) Show(compaction int) {
	f.compaction, f.tableShown = &compaction, false
	f.app.Nav.Show(ForgottenView)
}

// Chosen is the recorded compaction that is shown: the user's, or the verdict's, or else the last. It is nil if there is none.
func (f *Forgotten) Chosen() *int {
	switch recorded := f.app.Transcript.Overview.Compactions; {
	case f.compaction != nil || len(recorded) == 0:
		return f.compaction
	case f.loss.Answer != nil:
		return &f.loss.Answer.Index
	default:
		return new(len(recorded) - 1)
	}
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

// ShowInTable opens the table of facts at the chosen compaction.
func (f *Forgotten) ShowInTable() {
	f.tableShown = true
	f.app.Cut.MoveTo(f.app.Transcript.Overview.Compactions[*f.Chosen()].At)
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

// reset drops all that belongs to the last transcript.
func (f *Forgotten) reset() {
	*f = Forgotten{app: f.app, Query: f.Query, loss: f.loss, Unfolded: map[string]bool{}}
}

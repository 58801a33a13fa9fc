package state

import (
	"maps"
	"slices"

	"carryover/app/internal/protocol"
	"carryover/core/view"
	"carryover/samples"
)

// Columns is the strategies that are compared.
type Columns struct {
	All      []*Column
	Recorded *Column // what really happened at the cut, or nil
	Tab      int     // the key of the column that a phone shows
	Saved    *Saved  // the last download

	app      *App
	lastKey  int
	ofSample bool // they are a sample's own, and go with it
}

// Column is one column's controls.
type Column struct {
	protocol.ColumnQuery
	Form
	Strategy   view.Strategy
	Editing    bool               // its settings are open
	Mistakes   map[string]Mistake // by the key of a parameter, or the name of a file
	SavedNotes []string           // on the settings file that was last downloaded
	Copied     string             // the button that has just copied
	Summary    Summary
	Model      Model

	app *App
	scroll
}

// Shown is the worker's last answer for the column, or nil.
func (c *Column) Shown() *protocol.Column {
	screen := c.app.Screen.Screen
	if screen == nil {
		return nil
	}
	at := slices.IndexFunc(screen.Columns, func(shown protocol.Column) bool { return shown.Key == c.Key })
	if at < 0 {
		return nil
	}
	return &screen.Columns[at]
}

// Shown is all that Compare shows, from the left.
func (cs *Columns) Shown() []*Column {
	if cs.Recorded == nil {
		return cs.All
	}
	return append([]*Column{cs.Recorded}, cs.All...)
}

// Add adds a column of a strategy.
func (cs *Columns) Add(strategy view.Strategy) {
	cs.add(strategy)
	cs.app.Screen.Refresh()
}

// Remove takes a column away, and with it the selection if that is in it.
func (cs *Columns) Remove(c *Column) {
	c.Model.stop()
	if cs.All = slices.DeleteFunc(cs.All, func(other *Column) bool { return other == c }); c == cs.Recorded {
		cs.Recorded = nil
	}
	cs.Tab = cs.All[0].Key
	if selection := &cs.app.Selection; selection.Current != nil && selection.Current.Column == c.Key {
		selection.Current = nil
	}
	cs.app.Screen.Refresh()
}

// ShowTab has a phone show a column, from its top.
func (cs *Columns) ShowTab(c *Column) {
	cs.Tab, c.rewind = c.Key, true
	cs.app.Screen.refresh(rowsOnly)
}

// CompareAt opens Compare at one of Overview.Compactions, with what really happened as the first column.
func (cs *Columns) CompareAt(compaction int) {
	a := cs.app
	cs.Recorded, cs.Tab = cs.recordedColumn(compaction), protocol.RecordedColumn
	a.Nav.View, a.Steps.step = CompareView, lastStep
	a.Cut.MoveTo(a.Transcript.Overview.Compactions[compaction].At)
	a.browser.Reveal(FirstColumn)
}

func (cs *Columns) recordedColumn(compaction int) *Column {
	c := cs.newColumn(view.Strategy{ID: view.RecordedBaseline, Name: "What really happened"})
	c.Key, c.Recorded = protocol.RecordedColumn, &compaction
	return c
}

// closeRecordedIfCutMoved keeps a recorded compaction from standing beside another cut.
func (cs *Columns) closeRecordedIfCutMoved() {
	c, cut, recorded := cs.Recorded, cs.app.Cut, cs.app.Transcript.Overview.Compactions
	if c == nil || *c.Recorded < len(recorded) && recorded[*c.Recorded].At == cut.At && !cut.Replayed {
		return
	}
	if cs.Recorded = nil; cs.Tab == c.Key {
		cs.Tab = cs.All[0].Key
	}
}

// of is the first column of a strategy, or nil.
func (cs *Columns) of(id string) *Column {
	return cs.first(func(c *Column) bool { return c.Strategy.ID == id })
}

func (cs *Columns) withBudget() *Column { return cs.first((*Column).HasBudget) }

func (cs *Columns) first(wanted func(*Column) bool) *Column {
	if at := slices.IndexFunc(cs.All, wanted); at >= 0 {
		return cs.All[at]
	}
	return nil
}

func (cs *Columns) newColumn(strategy view.Strategy) *Column {
	cs.lastKey++
	c := &Column{app: cs.app, Strategy: strategy, Mistakes: map[string]Mistake{}}
	c.Key, c.Model.column, c.Choice = cs.lastKey, c, view.Choice{Strategy: strategy.ID, Set: map[string]string{}}
	return c
}

// add gives the first column with a budget the one that Continue has, unless its file sets another.
func (cs *Columns) add(strategy view.Strategy) *Column {
	c := cs.newColumn(strategy)
	if budget := cs.app.Continue.Budget; budget > 0 && c.HasBudget() && c.Budget() == 0 && cs.withBudget() == nil {
		c.Choice.Set[view.BudgetKey] = view.Number(budget)
	}
	cs.All, cs.Tab = append(cs.All, c), c.Key
	cs.app.Pins.share()
	return c
}

// settle makes sure of at least one column, and gives each what belongs to the transcript.
func (cs *Columns) settle() {
	if len(cs.All) == 0 {
		for _, id := range protocol.Agents {
			cs.add(cs.app.Transcript.strategy(id))
		}
	}
	cs.closeRecordedIfCutMoved()
	cs.Tab = cs.Shown()[0].Key
	cs.app.Pins.share()
}

// forAnother is the same strategies and settings, without all that belongs to the open transcript.
func (cs *Columns) forAnother() Columns {
	next := Columns{app: cs.app, lastKey: cs.lastKey}
	if cs.ofSample {
		return next
	}
	for _, old := range cs.All {
		c := next.newColumn(old.Strategy)
		c.Choice, c.Form, c.Editing, c.Summariser = cloneChoice(old.Choice), old.Form, old.Editing, old.Summariser
		if c.Choice.Summary, c.Choice.Answers, c.Model.Endpoint = "", nil, old.Model.Endpoint; cs.ShowsSaving() {
			delete(c.Choice.Set, injectOnce)
		}
		c.Model.reset()
		next.All = append(next.All, c)
	}
	return next
}

// useSample takes the columns that a sample was written for, if it names any.
func (cs *Columns) useSample(columns []samples.Column) {
	if len(columns) == 0 {
		return
	}
	cs.All, cs.ofSample = nil, true
	for _, column := range columns {
		maps.Copy(cs.add(cs.app.Transcript.strategy(column.Strategy)).Choice.Set, column.Set)
	}
}

// injectOnce is the switch, in every strategy, that sends repeated text only once.
const injectOnce = "inject_once"

// ShowsSaving is true while every column has that switch on.
func (cs *Columns) ShowsSaving() bool {
	return cs.first(func(c *Column) bool { return c.Choice.Set[injectOnce] == "" }) == nil
}

// HideSaving switches it off.
func (cs *Columns) HideSaving() {
	for _, c := range cs.All {
		delete(c.Choice.Set, injectOnce)
	}
	cs.app.Steps.step = lastStep
	cs.app.Rows.rewind()
}

// cloneChoice has maps of its own, where the page edits them in place. Its Set is never nil.
func cloneChoice(choice view.Choice) view.Choice {
	set := map[string]string{}
	maps.Copy(set, choice.Set)
	choice.Set, choice.Answers = set, maps.Clone(choice.Answers)
	return choice
}

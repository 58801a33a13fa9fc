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
	All []*Column
	Tab int // the key of the column that a phone shows, or protocol.FromTranscript

	app      *App
	lastKey  int
	ofSample bool // they are a sample's own, and go with it
}

// Column is one column's controls.
type Column struct {
	protocol.ColumnQuery
	Strategy   view.Strategy
	Editing    bool               // its settings are open
	Mistakes   map[string]Mistake // by the key of a parameter, or the name of a file
	SavedNotes []string           // on the settings file that was last downloaded
	Copied     string             // the button that has just copied
	Summary    Summary
	Model      Model

	maskToggled bool // the export does the opposite of its format's default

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

// Add adds a column with a strategy's first preset.
func (cs *Columns) Add(strategy view.Strategy) {
	cs.add(strategy)
	cs.app.Screen.Refresh()
}

// Remove takes a column away, and with it the selection if that is in it.
func (cs *Columns) Remove(c *Column) {
	c.Model.stop()
	cs.All = slices.DeleteFunc(cs.All, func(other *Column) bool { return other == c })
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

// ShowRecordedTab has a phone show the recorded compaction's column.
func (cs *Columns) ShowRecordedTab() { cs.Tab = protocol.FromTranscript }

// of is the first column of a strategy, or nil.
func (cs *Columns) of(id string) *Column {
	if at := slices.IndexFunc(cs.All, func(c *Column) bool { return c.Strategy.ID == id }); at >= 0 {
		return cs.All[at]
	}
	return nil
}

func (cs *Columns) add(strategy view.Strategy) *Column {
	cs.lastKey++
	c := &Column{app: cs.app, Strategy: strategy, Mistakes: map[string]Mistake{}}
	c.Key, c.Export.Format, c.Model.column = cs.lastKey, cs.app.Transcript.Catalog.Formats[0].ID, c
	c.Choice = view.Choice{Strategy: strategy.ID, Preset: strategy.Presets[0].ID, Set: map[string]string{}}
	c.Choice.Pins, c.Choice.Unpinned = cs.app.Pins.Items, cs.app.Pins.Unpinned
	cs.All, cs.Tab = append(cs.All, c), c.Key
	return c
}

// reset drops what the columns knew of the last transcript. If the user has none of their own, it adds the default ones.
func (cs *Columns) reset() {
	if len(cs.All) == 0 || cs.ofSample {
		cs.All, cs.ofSample = nil, false
		for _, strategy := range cs.app.Transcript.Catalog.Strategies {
			if strategy.Default {
				cs.add(strategy)
			}
		}
		cs.Tab = cs.All[0].Key
	}
	for _, c := range cs.All {
		c.Choice.Pins, c.Choice.Unpinned, c.Choice.Summary, c.Choice.Answers = nil, nil, "", nil
		c.Rows, c.Summary = protocol.RowQuery{}, Summary{}
		c.maskToggled = false
		c.Model.reset()
	}
}

// useSample takes the columns that a sample was written for, if it names any.
func (cs *Columns) useSample(columns []samples.Column) {
	if len(columns) == 0 {
		return
	}
	cs.All, cs.ofSample = nil, true
	strategies := cs.app.Transcript.Catalog.Strategies
	for _, column := range columns {
		at := slices.IndexFunc(strategies, func(s view.Strategy) bool { return s.ID == column.Strategy })
		maps.Copy(cs.add(strategies[at]).Choice.Set, column.Set)
	}
	cs.Tab = cs.All[0].Key
}

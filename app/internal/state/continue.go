package state

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// Continue is the Continue view: the state of the whole session for its next agent, whichever columns are shown.
type Continue struct {
	Form          // an empty format is that of the transcript's own agent
	Budget int    // 0 for the default
	Saved  *Saved // the last
	Copied string // set for a moment after the state is copied
	Query  *Query[protocol.ContinueQuery, *protocol.Continued]

	app    *App
	chosen string // the strategy that the user picked
	masks  *bool  // nil for the format's default
	from   int    // the first message shown
}

func newContinue(a *App) Continue {
	return Continue{app: a, Query: NewQuery(a, protocol.AskContinue, func() (protocol.ContinueQuery, bool) {
		return protocol.ContinueQuery{Export: a.Continue.request(), From: a.Continue.from}, a.Nav.View == ContinueView
	})}
}

// reset is for another reading of the file, which may have other items, and credentials that the user has not seen.
func (c *Continue) reset() {
	if c.Saved, c.from = nil, 0; c.masks != nil && !*c.masks {
		c.masks = nil
	}
}

// Strategies are those to choose from: for a stuck session its remedy first, and otherwise only Carryover's own.
func (c *Continue) Strategies() []string {
	switch stuck := c.app.Transcript.Stuck; {
	case stuck != nil && stuck.Strategy == view.OwnStrategy:
		return []string{view.OwnStrategy, view.RepairStrategy}
	case stuck != nil || c.chosen == view.RepairStrategy:
		return []string{view.RepairStrategy, view.OwnStrategy}
	}
	return []string{view.OwnStrategy}
}

// CanRepair is false once the user has dropped an item, which a repair would keep.
func (c *Continue) CanRepair() bool { return !c.app.Pins.dropsAny() }

// Strategy is the one that runs.
func (c *Continue) Strategy() string {
	if !c.CanRepair() {
		return view.OwnStrategy
	}
	return cmp.Or(c.chosen, c.Strategies()[0])
}

// SetStrategy picks one of Strategies.
func (c *Continue) SetStrategy(id string) { c.chosen, c.from = id, 0 }

// Target is the format that is saved.
func (c *Continue) Target() view.Format {
	t := c.app.Transcript
	o, formats := &t.Overview, t.Catalog.Formats
	own := slices.IndexFunc(formats, func(f view.Format) bool {
		return f.ID == view.SessionFormat(o.Agent, o.Version) || f.ID == o.Format && (f.ID == "openai" || f.ID == "anthropic")
	})
	return t.FormatOf(cmp.Or(c.Format, formats[max(0, own)].ID))
}

// SetFormat chooses another, which starts from its own default for credentials.
func (c *Continue) SetFormat(id string) {
	if id != c.Target().ID {
		c.masks = nil
	}
	c.Form.SetFormat(id)
}

// Masks reports whether credentials are masked.
func (c *Continue) Masks() bool { return c.request().Options.MaskSecrets }

// ToggleMask masks them, or unmasks them.
func (c *Continue) ToggleMask() { c.masks = new(!c.Masks()) }

// SetBudget bounds the state here, and in the first column that has a budget.
func (c *Continue) SetBudget(tokens int) {
	if c.Budget = tokens; c.app.Columns.withBudget() != nil {
		c.app.Columns.withBudget().SetBudget(tokens)
	}
}

// followColumn takes that column's budget, however it was set. It stays when the column goes.
func (c *Continue) followColumn() {
	if column := c.app.Columns.withBudget(); column != nil {
		c.Budget = column.Budget()
	}
}

// ShowFrom turns to the page of messages that starts there.
func (c *Continue) ShowFrom(message int) { c.from = message }

// Save downloads the state.
func (c *Continue) Save() { c.app.deliver(Saved{request: c.request(), slot: &c.Saved}, &c.Copied) }

// Copy copies it.
func (c *Continue) Copy() {
	c.app.deliver(Saved{Clipboard: true, request: c.request(), slot: &c.Saved}, &c.Copied)
}

// Changed is true when the state that shows is no longer the one that was saved.
func (c *Continue) Changed() bool {
	return c.Saved != nil && !reflect.DeepEqual(c.Saved.request, c.request())
}

func (c *Continue) request() protocol.Export {
	a, choice := c.app, view.Choice{Strategy: c.Strategy(), Set: map[string]string{}}
	if choice.Strategy == view.OwnStrategy {
		if column := a.Columns.of(view.OwnStrategy); column != nil && column.Choice.File == "" { // for its narrative
			choice = cloneChoice(column.Choice)
		}
		if choice = a.Pins.into(choice); c.Budget > 0 {
			choice.Set[view.BudgetKey] = strconv.Itoa(c.Budget)
		}
	}
	options := a.Transcript.options(Form{Format: c.Target().ID, Provider: c.Provider})
	if c.masks != nil {
		options.MaskSecrets = *c.masks
	}
	cut := view.Cut{Window: a.Cut.ownWindow(), MaxOutput: a.Cut.MaxOutput}
	column := protocol.ColumnQuery{Key: protocol.ContinueColumn, Choice: choice}
	return protocol.Export{ColumnAt: protocol.ColumnAt{Cut: cut, Column: column}, Options: options}
}

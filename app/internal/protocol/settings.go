package protocol

import "carryover/core/view"

// Settings asks about a choice's strategy file and config files. With nothing to
// save, it checks that the choice runs, and is answered in Reply.Strategy.
type Settings struct {
	Cut    view.Cut
	Choice view.Choice
	Save   Saved // answered in Reply.Export
}

// Saved is a kind of settings file.
type Saved string

// The kinds.
const (
	StrategyFile Saved = "strategy"
	ConfigFile   Saved = "config"
)

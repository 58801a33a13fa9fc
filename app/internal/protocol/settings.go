package protocol

import "carryover/core/view"

// The questions about a choice's strategy file and config files.
const (
	// AskStrategy checks that a choice runs, and describes its strategy.
	AskStrategy Question[ChoiceAt, view.Strategy] = "Strategy"
	// AskStrategyFile saves a choice as a strategy file.
	AskStrategyFile Question[view.Choice, view.File] = "StrategyFile"
	// AskConfigFile saves a choice as its agent's config file.
	AskConfigFile Question[view.Choice, view.File] = "ConfigFile"
)

// ChoiceAt is a choice at a cut.
type ChoiceAt struct {
	Cut    view.Cut
	Choice view.Choice
}

package state

import (
	"maps"
	"slices"
)

// Strategy is the one that Continue runs: the remedy of a stuck session, and otherwise Carryover's own.
// Only that one leaves out what the user has dropped, and its export is mended too.
func (c *Continue) Strategy() string {
	drops := slices.Contains(slices.Collect(maps.Values(c.app.Pins.Items)), false)
	if stuck := c.app.Transcript.Stuck; stuck != nil && !drops {
		return stuck.Strategy
	}
	return "carryover"
}

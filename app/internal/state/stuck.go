package state

// Strategy is the one that Continue runs: the remedy of a stuck session, and otherwise Carryover's own.
func (c *Continue) Strategy() string {
	if stuck := c.app.Transcript.Stuck; stuck != nil {
		return stuck.Strategy
	}
	return "carryover"
}

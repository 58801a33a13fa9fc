package replay

import (
	"fmt"

	"carryover/core/internal/compact"
	"carryover/core/view"
)

// A strategy that cannot get under its trigger summarises the same items again
// and again, which takes quadratic time and tells nothing more.
const (
	shortLived = 10        // requests: a summary that lasts no longer has freed next to nothing
	mostReread = 1_000_000 // items, over all short-lived summaries
)

// thrashing is how much a replay has summarised in vain.
type thrashing struct {
	last, summaries, reread int
}

// checkThrashing notes a summary of a context with so many entries, and ends a replay that has thrashed for too long.
func (p *replayer) checkThrashing(edit *compact.Edit, entries int) error {
	if edit.Summary == view.Computed { // it is made from the whole past
		entries = p.live.Point.Items
	}
	if p.summaries++; p.summaries > 1 && p.request-p.last <= shortLived {
		p.reread += entries
	}
	if p.last = p.request; p.reread > mostReread {
		return fmt.Errorf("the replay of %s was stopped after %s compactions, as it needs another every few requests. Try a larger window",
			p.live.Plan.Name, view.Number(p.summaries))
	}
	return nil
}

package codex_test

import (
	"slices"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy/codex"
	. "carryover/core/internal/strategy/strategytest"
)

// The scripted server refused four summary requests, whatever their size, and the
// rollout holds only the size of the fifth: that must be what our order leaves.
func TestDropsItemsInTheRecordedOrder(t *testing.T) {
	unseenShare := func(pattern string, retries int) int {
		in := Recording(t, pattern)
		context := Rerun(t, in, 0, "").Stages[0].Entries
		left := slices.Concat(codex.RetryDrops(compact.Where(context, func(e compact.Entry) bool { return !compact.IsSystem(e) }))[retries:]...)
		return in.Compactions[0].Usage.Prompt - codex.Estimate(left)
	}
	// What remains is the instructions, as in a compaction that dropped nothing.
	want := unseenShare("recordings/codex/manual-fork-revert-0.177.3/*16-21-44*", 0)
	if got := unseenShare("recordings/codex/overflow-0.177.3/*", 4); got != want {
		t.Errorf("four retries leave %d tokens unexplained, want %d", got, want)
	}
}

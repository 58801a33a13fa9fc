package codex_test

import (
	"math"
	"slices"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/internal/sharedtest"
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

// The ciphertext was stripped from these files, and the envelope is fitted to them.
func TestCountsWithinTwoPercentOfTheTriggerAtEachPublicCompaction(t *testing.T) {
	for _, path := range sharedtest.Glob(t, "corpus/codex/*compacted*") {
		in := MustRead(t, path)
		for i, c := range in.Compactions {
			trigger := Rerun(t, in, i, "").Trace.Trigger
			miss := float64(trigger.Count)/float64(trigger.Threshold) - 1
			if t.Logf("%+.1f%% at line %d of %s", 100*miss, c.Line, path); math.Abs(miss) > 0.02 {
				t.Errorf("%s, line %d: %+v", path, c.Line, trigger)
			}
		}
	}
}

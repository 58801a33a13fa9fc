package compact_test

import (
	"testing"

	"carryover/core/internal/compact"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/view"
)

func TestAStepMayNotPartACallFromItsResult(t *testing.T) {
	in := History(User("go"), Round("read a", 4))
	careless := &compact.Strategy{ID: "careless", Trigger: func(*compact.Context) compact.Decision { return compact.Decision{} }, Steps: []compact.Step{
		{ID: "chop", Run: func(c *compact.Context) compact.Outcome {
			return compact.Outcome{Rebuild: compact.ItemsOf(c.Entries[:2])}
		}},
	}}
	_, err := compact.Run(InputOf(t, in, view.Cut{}), compact.Plan{Strategy: careless})
	if want := `careless, step "chop": left a call without its result (line 2)`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAResultOverTheWindowIsFlagged(t *testing.T) {
	Check(t, "claude-code", []Rule{{Name: "an oversized tail", In: History(User("go"), Round("read a", 8000)), Window: 1000, Says: "does not fit the window of 1,000"}})
}

func TestFiringWindowIsTheLargestRoundOneInWhichAllFire(t *testing.T) {
	all := []string{"claude-code", "codex", "opencode"}
	for _, c := range []struct {
		used       int
		strategies []string
		want       int
	}{
		{100_000, all[:1], 133_000},
		{100_000, all[2:], 132_000},
		{100_000, all, 111_000}, // Codex fires up to 111,112
		{5000, all, 5500},
		{190_000, all, 200_000}, // never more than the window is now
	} {
		var plans []compact.Plan
		for _, id := range c.strategies {
			plans = append(plans, PlanOf(t, id, ""))
		}
		in := AnsweredAt(c.used)
		if got := compact.FiringWindow(InputOf(t, in, view.Cut{}), plans); got != c.want {
			t.Errorf("%v at %d: got %d, want %d", c.strategies, c.used, got, c.want)
		}
	}
}

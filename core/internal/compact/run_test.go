package compact_test

import (
	"fmt"
	"testing"

	"carryover/core/internal/compact"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/view"
)

func never(*compact.Context) compact.Decision { return compact.Decision{} }

func TestAStepMayNotPartACallFromItsResult(t *testing.T) {
	in := History(User("go"), Round("read a", 4))
	careless := &compact.Strategy{ID: "careless", Trigger: never, Steps: []compact.Step{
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
	Check(t, "claude-code", []Rule{
		{Name: "an oversized tail", In: History(User("go"), Round("read a", 8000)), Window: 1000, Says: "does not fit the window of 1,000"},
	})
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
		in := AnsweredTwiceAt(c.used)
		if got := compact.FiringWindow(InputOf(t, in, view.Cut{}), plans); got != c.want {
			t.Errorf("%v at %d: got %d, want %d", c.strategies, c.used, got, c.want)
		}
	}
}

func TestStepsShareAMemoisedValueWithinOneRun(t *testing.T) {
	computed := 0
	step := compact.Step{Run: func(c *compact.Context) compact.Outcome {
		value, err := compact.Memoised(c, func(*compact.Context) (int, error) {
			computed++
			return computed, nil
		})
		return compact.Outcome{Brief: fmt.Sprint(value), Err: err}
	}}
	plan := compact.Plan{Strategy: &compact.Strategy{Trigger: never, Steps: []compact.Step{step, step}}}
	for _, want := range []string{"1", "2"} {
		steps := MustRun(t, InputOf(t, AnsweredAt(100), view.Cut{}), plan).Trace.Steps
		if steps[0].Brief != want || steps[1].Brief != want {
			t.Errorf("the steps got %s and %s, want %s", steps[0].Brief, steps[1].Brief, want)
		}
	}
}

package masking_test

import (
	"testing"

	. "carryover/core/internal/strategy/strategytest"
)

func TestMasking(t *testing.T) {
	three := History(User("fix it"), Round("read a", 900), Round("read b", 900), Round("read c", 900), Answer("done"))
	Check(t, "masking", []Rule{
		{
			Name: "the newest results survive",
			In:   three, Set: "keep_results=1",
			Fates: "read a: offloaded, read b: offloaded", Context: "fix it, read a, read b, read c, done",
		},
		{Name: "with few results it does nothing", In: three, Fates: AllKept},
		{
			Name: "results that the model has yet to read survive",
			In:   History(User("go"), Round("read a", 900), Reply(Use("read b", 900), Use("read c", 900))), Set: "keep_results=0",
			Fates: "read a: offloaded",
		},
		{
			Name: "a result shorter than the placeholder stays",
			In:   History(User("go"), Round("edit a", 8), Answer("done")), Set: "keep_results=0",
			Fates: AllKept,
		},
		{Name: "it fires at its share of the window", In: AnsweredAt(80_000), Window: 90_000, Says: "compacts at 72,000"},
		{Name: "continuous masking needs no pressure", In: three, Set: "preset=continuous", Says: "before every request"},
	})
}

package slidingwindow_test

import (
	"testing"

	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
)

func TestSlidingWindow(t *testing.T) {
	long := History(Injected(transcript.Rules, "rules"), User("task"), Round("read a", 4000), Answer("ok"),
		User("more"), Round("read b", 4000), Round("read c", 4000))
	Check(t, "sliding-window", []Rule{
		{
			Name: "the oldest go, and the rules and the task stay",
			In:   long, Window: 5000,
			Context: "rules, task, ok, more, read b, read c", Fates: "read a: dropped",
		},
		{Name: "the task can go too", In: long, Window: 5000, Set: "keep_first=off", Fates: "task: dropped, read a: dropped"},
		{Name: "the last reply always stays", In: long, Window: 5000, Set: "keep_percent=0", Context: "rules, task, read c"},
		{Name: "what fits is left alone", In: long, Fates: AllKept},
		{
			Name: "a parallel batch goes whole",
			In:   History(User("go"), Reply(Use("read a", 4000), Use("read b", 4000)), Round("read c", 4000)), Window: 5000,
			Context: "go, read c",
		},
		{
			Name: "a summary is an opening",
			In: History(User("go"), Answer("a"), Compacted("", Injected(transcript.Marker, "marker"), OldSummary("so far")),
				Round("read a", 400), Round("read b", 400)),
			Set:     "keep_percent=0",
			Context: "marker, so far, read b",
		},
	})
}

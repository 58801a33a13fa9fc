package carryover_test

import (
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/compact"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/view"
)

const id = "carryover"

// work has a reply that is too long for any tail, so all before it needs notes.
var work = History(User("Never push."), Round("read a", 40_000), Round("read a", 40_000), Round("bash make", 40_000),
	Sized(Answer("essay"), 100_000), User("Go on."), Answer("done"))

func TestSteps(t *testing.T) {
	Check(t, id, []Rule{
		{Name: "an older read of a file is dropped", In: work, Set: "budget=2000", Step: "supersede", Fates: "read a: dropped"},
		{
			Name: "a large result becomes a line", In: History(User("go"), Round("bash make", 40_000)),
			Step: "offload", Sends: "All of it is at line 3",
		},
		{Name: "what the user typed stays", In: work, Set: "budget=2000", Sends: "Never push.", Says: "stays word for word: 2 messages"},
		{
			Name:  "even from before an earlier compaction",
			In:    History(User("Never push."), Answer("ok"), Compacted("", OldSummary("so far")), User("Go on."), Answer("done")),
			Sends: "Never push.",
		},
		{
			Name:  "the last reply stays exactly",
			In:    History(User("go"), Sized(Answer("done"), 400)),
			Sends: "done" + Filler(396), Says: "items, from line",
		},
		{Name: "the budget is a tenth of a small window", In: work, Window: 50_000, Says: "a budget of 5,000 tokens"},
		{Name: "or the least that holds the essentials", In: work, Window: 1000, Says: "cannot hold the essentials"},
	})
}

func TestABudgetThatCannotHoldTheEssentialsIsRefused(t *testing.T) {
	if _, err := compact.Run(InputOf(t, AnsweredAt(100), view.Cut{}), PlanOf(t, id, "budget=1")); err == nil {
		t.Error("a budget of one token was met")
	}
}

func TestPinsKeepAndDropItems(t *testing.T) {
	in := History(User("go"), Sized(Answer("keep me"), 2000), Answer("drop me"), Round("read a", 40_000), User("more"), Answer("done"))
	plan := MustPlan(t, view.Choice{Strategy: id, Set: map[string]string{"budget": "2000"}, Pins: map[int]bool{1: true, 2: false}})
	result := MustRun(t, InputOf(t, in, view.Cut{}), plan)
	_, fates, text := Describe(LastStage(result))
	if !strings.Contains(text, in.Items[1].Text) || !strings.Contains(fates, "drop me: dropped") {
		t.Errorf("got the fates %s", fates)
	}
	if pinned := result.Trace.Handover.Pinned; !slices.Equal(pinned, []int{1}) {
		t.Errorf("the trace lists the pins %v", pinned)
	}
}

func TestASuppliedSummaryIsTheNarrative(t *testing.T) {
	const narrative = "We gave up on the cache because it hid the bug, and now believe that the clock of the second server is wrong."
	for summary, want := range map[string]view.Author{"": view.Computed, narrative: view.Supplied} {
		result := MustRun(t, InputOf(t, work, view.Cut{}), MustPlan(t, view.Choice{Strategy: id, Summary: summary}))
		if _, _, text := Describe(LastStage(result)); result.Trace.Summary != want || !strings.Contains(text, summary) {
			t.Errorf("the summary is %s, want %s, in:\n%s", result.Trace.Summary, want, text)
		}
	}
}

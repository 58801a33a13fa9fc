package handover_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts/factstest"
	"carryover/core/internal/handover"
	"carryover/core/transcript"
	"carryover/core/view"
)

func TestWhatTheConversationKeeps(t *testing.T) {
	const summary = "The table was slow to load, and the work so far has been to find out which of its queries is to blame."
	command := all(user("<command-name>/release</command-name>"), notice("Tag the commit, then publish."), say("ok"))
	for _, c := range []struct {
		name string
		in   part
		has  string
	}{
		{"the task, from the distant past", all(task, say("ok"), user("Go on."), busy(1000)), "Fix the tide table."},
		{"what a slash command stands for", all(command, user("Go on."), busy(1000)), "Tag the commit, then publish."},
		{"the project's rules", all(factstest.Rules("Indent with tabs."), task, busy(1000)), "Indent with tabs."},
		{"the start of a long prompt", all(user("Read this.\n"+paste), busy(40)), "Read this.\na line"},
		{"its end", all(user(paste+"Why is it slow?"), busy(40)), "report\nWhy is it slow?"},
		{"and where its middle is", all(user(paste), busy(40)), "line 1 of session.jsonl"},
		{"an exact tail", all(task, busy(40), run("date", "Tuesday")), "## call\ndate\n\n## result\nTuesday"},
		{"in which a large result is a line", all(task, busy(40), run("tides", paste)), "## result\n[Bash `tides`: 900 lines]"},
		{"a summary of history that the file lacks", all(factstest.Compacted(summary), task), "## Narrative\n" + summary},
	} {
		if got := export(compose(t, input(2000, c.in)).Entries); !strings.Contains(got, c.has) {
			t.Errorf("%s: want %q in\n%.3000s", c.name, c.has, got)
		}
	}
}

func TestAStateKeepsItsBudgetAndPairsItsCalls(t *testing.T) {
	session := followed(all(edit("a.go"), user(paste), run("tides", paste)), 40)
	_, err := handover.Compose(input(20, session))
	refusal, refused := errors.AsType[*view.BudgetError](err)
	if !refused {
		t.Fatalf("a budget of 20 gave %v", err)
	}
	for budget := refusal.Least; budget < 40_000; budget += budget / 3 {
		state := compose(t, input(budget, session))
		if faults := transcript.Validate(state.Entries); state.Tokens > budget || count(export(state.Entries)) > state.Tokens || len(faults) > 0 {
			t.Errorf("within %d it takes %d tokens, with the faults %v", budget, state.Tokens, faults)
		}
	}
}

func TestADefaultBudgetGrowsToHoldTheEssentials(t *testing.T) {
	in := input(20, task, busy(40))
	in.Window = 200
	if state := compose(t, in); !state.BudgetGrew || state.Budget != state.Tokens {
		t.Errorf("got %d tokens in a budget of %d", state.Tokens, state.Budget)
	}
}

func TestPinsKeepAnItemWholeOrDropIt(t *testing.T) {
	thinking := factstest.Item(transcript.Item{Kind: transcript.Thinking, Text: "The moon matters."})
	in := input(2000, followed(all(thinking, run("tides", "High water at noon."), user("My private remark.")), 1000))
	in.Pins = map[int]bool{1: true, 3: true, 4: false}
	got := export(compose(t, in).Entries)
	// Exports leave thinking out, so a pinned copy is of another kind.
	for _, want := range []string{"## injected\nThe moon matters.", "## call\ntides\n\n## result\nHigh water at noon."} {
		if !strings.Contains(got, want) || strings.Contains(got, "private") {
			t.Errorf("want %q, and nothing private, in\n%.1000s", want, got)
		}
	}
}

func TestAStateIsTheSameWithWhatEarlierOnesRemembered(t *testing.T) {
	whole := input(2000, followed(all(edit("tide.go"), failing(run("make", "fatal: springRange"))), 1200))
	cache := &handover.Cache{}
	for _, items := range []int{len(whole.Past), 7, 1801, 1801, 100} {
		fresh := whole
		fresh.Past = slices.Clip(whole.Past[:items])
		remembered := fresh
		remembered.Cache = cache
		if export(compose(t, remembered).Entries) != export(compose(t, fresh).Entries) {
			t.Errorf("the states after %d items differ", items)
		}
	}
}

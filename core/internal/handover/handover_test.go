package handover_test

import (
	"errors"
	"fmt"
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
	system := factstest.Item(transcript.Item{Kind: transcript.System, Text: "Be brief."})
	command := all(user("<command-name>/release</command-name>"), notice("Tag the commit, then publish."), say("ok"))
	for _, c := range []struct {
		name string
		in   part
		has  string
	}{
		{"the task, from the distant past", all(task, say("ok"), user("Go on."), busy(1000)), "Fix the tide table."},
		{"what a slash command stands for", all(command, user("Go on."), busy(1000)), "Tag the commit, then publish."},
		{"the project's rules", all(factstest.Rules("Indent with tabs."), task, busy(1000)), "Indent with tabs."},
		{"or where they are", all(factstest.Rules("Indent with tabs.\n"+paste), task, busy(40)), "tabs.\n[…] All of it is at line 1"},
		{"a system prompt, ahead of the notes", all(system, task), "## system\nBe brief.\n\n## summary\n"},
		{"the start of a long prompt", all(user("Read this.\n"+paste), busy(40)), "## user\nRead this.\n"},
		{"its end", all(user(paste+"Why is it slow?"), busy(40)), "Why is it slow?"},
		{"and where its middle is", all(user(paste), busy(40)), "line 1 of session.jsonl"},
		{"an exact tail", all(task, busy(40), run("date", "Tuesday")), "## call\ndate\n\n## result\nTuesday"},
		{"in which a large result is a line", all(task, busy(40), run("tides", paste)), "## result\n[`tides`: 900 lines, starting “a line of"},
		{"a summary of history that the file lacks", all(factstest.Compacted(summary), task), "wins)\n- " + summary},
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

func TestAPinKeepsAnItemWhole(t *testing.T) {
	thinking := factstest.Item(transcript.Item{Kind: transcript.Thinking, Text: "The moon matters."})
	in := input(2000, followed(all(thinking, run("tides", "High water at noon.")), 1000))
	in.Pinned = in.Past[1:4]
	got := export(compose(t, in).Entries)
	// Exports leave thinking out, so a pinned copy is of another kind.
	for _, want := range []string{"## injected\nThe moon matters.", "## call\ntides\n\n## result\nHigh water at noon."} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%.1000s", want, got)
		}
	}
}

func TestTheBudgetIsACeiling(t *testing.T) {
	var turns []part
	for range 30 {
		turns = append(turns, user("Check the table."), busy(5), say("I have looked at the table, and every row of it is as it should be."))
	}
	if state := compose(t, input(50_000, turns...)); state.Tokens > 3000 {
		t.Errorf("thirty turns that say the same take %d tokens", state.Tokens)
	}
}

func TestAnAbridgedReportKeepsEachItemUnderItsHeading(t *testing.T) {
	filler := strings.Repeat("The table was looked at once more, row by row.\n\n", 400)
	report := filler + "## Wrong at neaps\n\nThese ports are out by an hour:\n- Falmouth, in `portOffsets`\n\n## Also tried:\n\n" + filler
	got := export(compose(t, input(600, task, say(report), user("Go on."), busy(40))).Entries)
	if !strings.Contains(got, "Wrong at neaps:\nThese ports are out by an hour:\n- Falmouth, in `portOffsets`") || len(got) > 2400 {
		t.Errorf("got\n%s", got)
	}
}

func TestAnAcceptedPlanIsThereOnceAndWholeIfItFits(t *testing.T) {
	plan := "# Add the neap tides\n\n1. Read the moon table.\n2. Write `neapRange`.\n\n```go\n" + strings.Repeat("step()\n", 200) + "```"
	for budget, whole := range map[int]bool{4000: true, 800: false} {
		state := compose(t, input(budget, user("Implement the following plan:\n\n"+plan), busy(40)))
		got := export(state.Entries)
		if strings.Count(got, "2. Write `neapRange`.") != 1 || strings.Contains(got, plan) != whole || (len(state.LeftOut) == 0) != whole {
			t.Errorf("within %d, with %d prompts cut:\n%s", budget, len(state.LeftOut), got)
		}
	}
}

func TestWhatASubagentHasJustFoundIsKept(t *testing.T) {
	found := "The neap offset is applied twice in tide.go.\n" + paste
	subagent := factstest.Use(transcript.Tool{Name: "Task", Class: transcript.OtherTool, Target: "Look"}, "Look", found)
	if got := export(compose(t, input(1000, task, subagent, busy(40))).Entries); !strings.Contains(got, "## injected\nThe neap offset is") {
		t.Errorf("got\n%s", got)
	}
}

func TestAnEarlierSummaryLosesWhatItSaidOfItsOwnMoment(t *testing.T) {
	summary := factstest.Compacted("## Key Decisions\n- Heights are kept in centimetres.\n\n## Next Steps\n1. Rename the moon table.")
	for session, current := range map[int]bool{0: true, 40: false} {
		got := compose(t, input(2000, summary, task, busy(session))).Notes.Text
		if !strings.Contains(got, "kept in centimetres") || strings.Contains(got, "Rename the moon table") != current {
			t.Errorf("after %d calls:\n%s", session, got)
		}
	}
}

func TestASkillThatACommandLoadedIsAbridgedOneWay(t *testing.T) {
	var skill strings.Builder
	for i := range 400 {
		fmt.Fprintf(&skill, "Step %d is to compare gauge%d with buoy%d.\n\n", i, i, i)
	}
	loaded := factstest.Item(transcript.Item{Kind: transcript.Injected, Topic: transcript.Skill, Text: skill.String()})
	in := input(2000, user("/debug the tide table"), loaded, busy(40), say("Done."))
	for range 30 { // a map's order once chose between two ways
		if got := export(compose(t, in).Entries); !strings.Contains(got, "gauge0 ") || strings.Count(got, "gauge") != 1 {
			t.Fatalf("want only the skill's opening in:\n%s", got)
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

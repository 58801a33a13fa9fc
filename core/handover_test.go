package core_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/notes"
	"carryover/core/view"
)

func within(budget int) view.Choice {
	return view.Choice{Strategy: "carryover", Set: map[string]string{view.BudgetKey: strconv.Itoa(budget)}}
}

// stateOf is the Markdown that a choice gives at the end of a session.
func stateOf(tb testing.TB, session *core.Session, choice view.Choice) string {
	tb.Helper()
	return markdownOf(tb, compact(tb, session, view.Cut{}, choice))
}

func itemWith(session *core.Session, text string) int {
	for _, item := range session.Transcript().Items {
		if strings.Contains(item.Text, text) && !notes.Are(item) {
			return item.ID
		}
	}
	return -1
}

func TestWhatAHandoverHolds(t *testing.T) {
	task := chat{}.user("Fix the tide table.")
	paste := strings.Repeat("a line of the pasted report\n", 900)
	for _, c := range []struct {
		name       string
		in         chat
		has, lacks []string
	}{
		{
			name: "every prompt, when they fit",
			in:   task.busy(20).says("Done.").user("Round\n  to the nearest.").busy(40),
			has:  []string{"Fix the tide table.", "Round\n  to the nearest."},
		},
		{
			name:  "a directive from the middle of a paste",
			in:    task.says("ok").user(paste + "\nNever touch the vendor folder.\n\n" + paste).says("ok").user("Go on.").busy(40),
			has:   []string{"Never touch the vendor folder.", "All of it is at line 3 of session.jsonl."},
			lacks: []string{paste},
		},
		{
			name:  "the opening of a very long latest prompt",
			in:    task.says("ok").user("Read this log.\n" + paste).busy(40),
			has:   []string{"Read this log."},
			lacks: []string{paste},
		},
		{
			name: "standing rules, but no fragment or question of a prompt that is held",
			in: task.says("ok").user("heights must NEVER be negative").says("ok").
				user("The chart is off by a little on the left. should be 40 wide").edits("chart.go").says("It is 40 wide.").
				user("Look at the moon table too. And show me the plan first?").busy(40),
			has: []string{"wins)\n- heights must NEVER be negative\n\n"},
		},
		{
			name: "a rule that comes with a paste",
			in:   task.says("ok").user("Do not round the heights.\n\n" + paste[:1200]).busy(40),
			has:  []string{"wins)\n- Do not round the heights.\n\n"},
		},
		{
			name: "a run of remarks under one heading",
			in:   task.says("The moon table is sorted by port.").busy(40).says("The harbour offsets were in feet.").busy(40),
			has:  []string{"The moon table is sorted by port.\n\nThe harbour offsets were in feet."},
		},
		{
			name: "a header that names no imitation",
			in:   task.busy(40),
			has:  []string{"compacted by Carryover."},
		},
		{
			name: "an exact tail",
			in:   task.busy(40).runs("date", "Tuesday"),
			has:  []string{"{\"command\":\"date\"}\n```\n\nResult:\n\n```text\nTuesday\n```\n"},
		},
		{
			name:  "no part of a credential in the index",
			in:    task.runs("echo neapRange sk-ant-api03-springRangeZq7xZq7xZq7xZq7x > a.txt", "").edits("a.txt").busy(40),
			has:   []string{"neapRange"},
			lacks: []string{" springRange"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			state := stateOf(t, c.in.open(t), within(2000))
			checkHas(t, "the state", state, c.has...)
			checkLacks(t, "the state", state, c.lacks...)
		})
	}
}

func TestTheBudgetIsNeverExceededAndItsErrorGivesTheLeastThatWorks(t *testing.T) {
	forEachFile(t, ownFiles(), checkBudgetIsKept)
	t.Run("with a password that is shorter than its mask", func(t *testing.T) {
		checkBudgetIsKept(t, chat{}.user(strings.Repeat("DB_PASSWORD=tide9Gauge ", 8)).busy(40).data())
	})
}

func checkBudgetIsKept(t *testing.T, data []byte) {
	session, counter := open(t, data), newCounter(t)
	_, err := session.Compact(view.Cut{}, within(20))
	refusal, refused := errors.AsType[*view.BudgetError](err)
	if !refused {
		t.Fatalf("a budget of 20 gave %v", err)
	}
	if _, err := session.Compact(view.Cut{}, within(refusal.Least-1)); err == nil {
		t.Errorf("%d works, and the least was said to be %d", refusal.Least-1, refusal.Least)
	}
	for _, budget := range []int{refusal.Least, refusal.Least + 37, refusal.Least + 1000, 8000} {
		result := compact(t, session, view.Cut{}, within(budget))
		size := counter.Count(markdownOf(t, result))
		masked := counter.Count(string(export(t, result, view.Export{Format: "markdown", MaskSecrets: true}).Data))
		if max(size, masked) > budget {
			t.Errorf("within %d the state takes %d tokens, and %d when masked", budget, size, masked)
		}
		if h := result.Trace().Handover; size != h.Tokens || 4*h.Index > size {
			t.Errorf("within %d the state takes %d tokens, and is described as %+v", budget, size, h)
		}
	}
}

func TestTheDefaultBudgetIsTheLesserOf8000AndATenthOfTheWindowOrSaysWhyNot(t *testing.T) {
	session := chat{}.user("Fix it.").busy(200).open(t)
	for window, warned := range map[int]bool{1_000_000: false, 50_000: false, 500: true} {
		trace := compact(t, session, view.Cut{Window: window}, view.Choice{Strategy: "carryover"}).Trace()
		if raised := trace.Handover.Budget != min(8000, window/10); raised != warned || mentions(trace.Warnings, "essentials") != warned {
			t.Errorf("in a window of %d: %+v, %q", window, trace.Handover, trace.Warnings)
		}
	}
}

func TestPinsComeOnTopOfTheDefaultBudget(t *testing.T) {
	table := strings.Repeat("high water at noon\n", 1000)
	c := chat{}.user("Fix it.").runs("tides", table)
	for i := range 8 {
		c = c.says("ok").user(fmt.Sprint("Remark ", i))
	}
	session := c.busy(40).open(t)
	choice := view.Choice{Strategy: "carryover", Pins: map[int]bool{itemWith(session, "high water"): true}}
	for _, window := range []int{20_000, 5500} {
		result := compact(t, session, view.Cut{Window: window}, choice)
		h, size := result.Trace().Handover, newCounter(t).Count(markdownOf(t, result))
		if len(h.LeftOut) > 0 || size > h.Budget || h.Budget > min(window, window/10+5100) {
			t.Errorf("in a window of %d the state takes %d tokens: %+v", window, size, h)
		}
		checkLacks(t, "the warnings", fmt.Sprint(result.Trace().Warnings), "essentials")
	}
}

func TestRulesComeFirstWhenRoomIsShort(t *testing.T) {
	c := chat{}.user("Fix the tide table.").says("ok").user("Never touch the vendor folder.")
	for i := range 200 {
		c = c.says("ok").user(fmt.Sprintf("column %d should be wider", i))
	}
	checkHas(t, "the state", stateOf(t, c.open(t), within(600)), "wins)\n- Never touch the vendor folder.\n")
}

func TestOnlyAStateThatLeavesSomethingOutPointsBack(t *testing.T) {
	short := chat{}.user("When is high water?").says("At noon.").user("And low?").says("At six.")
	for points, c := range map[bool]chat{false: short, true: short.busy(40)} {
		result := compact(t, c.open(t), view.Cut{}, within(1000))
		state := markdownOf(t, result)
		warnings := export(t, result, view.Export{Format: "markdown", Unsaved: true}).Warnings
		if strings.Contains(state, "the full transcript") != points || (len(warnings) > 0) != points {
			t.Errorf("got %q with\n%s", warnings, state)
		}
	}
}

func TestPinsAndDrops(t *testing.T) {
	table := strings.Repeat("high water at noon\n", 100)
	session := chat{}.user("Fix it.").runs("tides", table).says("ok").user("My private remark.").says("ok").user("Go on.").busy(40).open(t)
	unpinned := stateOf(t, session, within(2000))
	checkHas(t, "the state without pins", unpinned, "private")
	checkLacks(t, "the state without pins", unpinned, table)

	choice := within(2000)
	choice.Pins = map[int]bool{itemWith(session, "high water"): true, itemWith(session, "private"): false}
	result := compact(t, session, view.Cut{}, choice)
	state := markdownOf(t, result)
	checkHas(t, "the state", state, table, `{"command":"tides"}`)
	checkLacks(t, "the state", state, "private")

	again := compact(t, open(t, exportAs(t, result, "json").Data), view.Cut{}, within(1200))
	checkHas(t, "the reopened state", markdownOf(t, again), table)
	if pinned := again.Trace().Handover.Pinned; len(pinned) != 2 {
		t.Errorf("the reopened state pins %v, want the call and its result", pinned)
	}
	choice.Set[view.BudgetKey] = "400"
	if _, err := session.Compact(view.Cut{}, choice); err == nil {
		t.Error("a pin larger than the budget was not refused")
	}
}

func TestPromptsThatAreLeftOutAreListed(t *testing.T) {
	var c chat
	for i := range 60 {
		c = c.user(fmt.Sprintf("Topic %d. %s", i, strings.Repeat("It is like this. ", 12))).says("ok")
	}
	result := compact(t, c.open(t), view.Cut{}, within(1000))
	state := markdownOf(t, result)
	var want, got []int
	for i := range 60 {
		if !strings.Contains(state, fmt.Sprintf("```text\nTopic %d.", i)) {
			want = append(want, 2*i+1)
		}
	}
	for _, row := range result.LeftOut(100) {
		got = append(got, row.Line)
	}
	if len(want) < 30 || !slices.Equal(got, want) || want[0] == 1 || want[len(want)-1] == 119 {
		t.Errorf("lines %v are listed and %v missing, of which the first and the last may not be", got, want)
	}
}

func TestASuppliedSummaryIsWholeOrTheUserIsTold(t *testing.T) {
	session := chat{}.user("Fix it.").edits("tide.go").busy(40).open(t)
	long := "## Why\nThe table was wrong at neaps. " + strings.Repeat("More. ", 9000) + "The end."
	for _, c := range []struct {
		choice  view.Choice
		summary string
		whole   bool
	}{
		{within(2000), "Neaps.", true},
		{within(2000), long, false},
		{view.Choice{Strategy: "carryover"}, long, true},
	} {
		c.choice.Summary = c.summary
		result := compact(t, session, view.Cut{}, c.choice)
		state, trace := markdownOf(t, result), result.Trace()
		checkHas(t, "the state", state, "## Narrative\n", c.summary[:6], "- tide.go")
		if strings.Contains(state, c.summary) != c.whole || mentions(trace.Warnings, "whole summary") == c.whole {
			t.Errorf("%d bytes in %+v gave the warnings %q", len(c.summary), trace.Handover, trace.Warnings)
		}
	}
}

func TestAHandoverBringsBackWhatARecordedCompactionLost(t *testing.T) {
	for _, path := range []string{claudeFixture, "../samples/opencode.json", "../samples/codex.jsonl"} {
		session := open(t, readFile(t, path))
		state := markdownOf(t, compactWith(t, session, "carryover"))
		for _, item := range session.Transcript().Items {
			if item.IsPrompt() && !strings.Contains(state, item.Text) {
				t.Errorf("%s: the prompt of line %d is missing", path, item.Line)
			}
		}
	}
}

func TestAHandoverKnowsNothingOfWhatFollowsItsCut(t *testing.T) {
	past := chat{}.user("Fix it.").reads("tide.go", "springRange neapRange").runs("make", "Exit code 2\nfatal: no").busy(40)
	want := stateOf(t, past.open(t), within(1500))
	longer := past.runs("make", "ok").edits("moon.go").user("Use neapRange.").says("ok").open(t)
	if got := markdownOf(t, compact(t, longer, view.Cut{At: 43}, within(1500))); got != want {
		t.Errorf("cut from the longer transcript:\n%s\nwant:\n%s", got, want)
	}
}

func TestAStateDoesNotDependOnThoseMadeBeforeIt(t *testing.T) {
	data := readSample(t, "claude-code.jsonl")
	used := open(t, data)
	requests, items := len(used.Requests()), len(used.Transcript().Items)
	for i := range 12 {
		cut, choice := view.Cut{At: requests - i/4*requests/3}, within(9000+i%2*4000)
		choice.Pins = map[int]bool{items / 5: i%4 < 2}
		if markdownOf(t, compact(t, used, cut, choice)) != markdownOf(t, compact(t, open(t, data), cut, choice)) {
			t.Fatalf("state %d differs from that of a fresh session", i)
		}
	}
}

func TestNotesAccumulateThroughEachAgentsSessions(t *testing.T) {
	paste := strings.Repeat("a pasted line\n", 900)
	first := chat{}.user("Fix the tide table.").edits("a/first.go").runs("make first", "Exit code 2\nfatal: first").says("ok").
		user(paste + "\nNever touch the vendor folder.\n\n" + paste).busy(30)
	for _, format := range []string{"claude-code", "codex", "opencode", "opencode-2", "json", "markdown"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			c := first
			for cycle := range 22 {
				result := compact(t, c.open(t), view.Cut{}, within(3000))
				again := compact(t, open(t, exportAs(t, result, format).Data), view.Cut{}, within(3000))
				messages := strings.TrimSpace(string(exportAs(t, again, "openai").Data))
				c = chat{messages[1 : len(messages)-1]}.user(fmt.Sprint("Step ", cycle)).
					edits(fmt.Sprintf("b/f%d.go", cycle)).runs(fmt.Sprint("make ", cycle), "Exit code 2\nfatal: no").busy(10)
			}
			state := stateOf(t, c.open(t), within(3000))
			checkHas(t, "the last state", state,
				"Fix the tide table.", "Never touch the vendor folder.",
				"- a/first.go", "f0.go", "f21.go")
			if n := strings.Count(state, "# Handover notes"); n != 1 {
				t.Errorf("%d sets of notes in\n%s", n, state)
			}
		})
	}
}

func TestAHugeBatchLeavesNoResultWithoutItsCall(t *testing.T) {
	var calls []toolCall
	for i := range 3000 {
		id := fmt.Sprint("c", i)
		calls = append(calls, toolCall{id, "read", `{"path":"` + id + `.go"}`})
	}
	c := chat{}.user("Read them all.").asks(calls...)
	for _, call := range calls {
		c = c.result(call.id, "ok")
	}
	state := stateOf(t, c.open(t), within(20_000))
	checkHas(t, "the state", state, "Read them all.")
	checkLacks(t, "the state", state, "whose call is not")
}

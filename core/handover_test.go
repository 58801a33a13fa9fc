package core_test

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"carryover/core"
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
		if strings.Contains(item.Text, text) {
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
			name: "every changed file, also by the shell",
			in:   task.edits("a/tide.go").runs("cat > a/moon.go <<EOF\nif a > b.c {\nEOF", "").runs("go doc > /tmp/doc.txt", "").busy(40),
			has:  []string{"## Files changed\n- a/moon.go\n- a/tide.go\n\n"},
		},
		{
			name: "failures by number, with their errors",
			in:   task.runs("make a", "Exit code 2\nfatal: no rule").runs("make b", "Exit code 2\nfatal: no b").runs("make b", "ok").busy(40),
			has:  []string{"1. `make a` → “fatal: no rule”", "2. `make b` → “fatal: no b” (It worked later.)"},
		},
		{
			name:  "the last test run, and how stale it is",
			in:    task.runs("go test ./a", "ok a").runs("go test ./...", "Exit code 1\n--- FAIL: TestNeap").edits("a.go").busy(40),
			has:   []string{"`go test ./...` → FAILED: “--- FAIL: TestNeap” 1 edit since."},
			lacks: []string{"go test ./a`"},
		},
		{
			name: "a test run that was collected later",
			in: task.runs("npm test", "Process running with session ID 77\nOutput:\n").
				calls("write_stdin", `{"session_id":77}`, "Process exited with code 1\nOutput:\nError: neap").busy(40),
			has: []string{"`npm test` → FAILED: “Error: neap”"},
		},
		{
			name: "a failure that a pipe hides",
			in:   task.runs("pnpm -s build | head", "npm error location a").busy(40),
			has:  []string{"seems to have FAILED; it ended “npm error location a”"},
		},
		{
			name: "a clean run that mentions errors",
			in:   task.runs("npx tsc", "Found 0 errors.").busy(40),
			has:  []string{"no failure; it ended"},
		},
		{
			name: "the open plan, and its age",
			in:   task.plans("Add neaps", "pending").says("ok").user("Wait.").busy(40),
			has:  []string{"Not updated during the last 1 user message", "- To do: Add neaps"},
		},
		{
			name: "a decision",
			in:   task.says("I am using the harmonic model because the table has gaps.").busy(20).says("Done.").busy(40),
			has:  []string{"## Decisions\n- I am using the harmonic model"},
		},
		{
			name:  "a line for a large result, but not for one that is superseded",
			in:    task.runs("tides --old", paste).runs("tides --all", paste).runs("tides --old", "none").busy(40),
			has:   []string{"- bash `tides --all`: 900 lines, transcript line 5"},
			lacks: []string{"`tides --old`: 900"},
		},
		{
			name: "names by their file",
			in:   task.reads("a/tide.go", "var springRange int\n"+paste).busy(40),
			has:  []string{"## Index\ntide.go: springRange"},
		},
		{
			name: "a function's newest signature",
			in: task.reads("a/tide.go", "  12→func springRange() int {\n"+paste).
				calls("edit", `{"file_path":"a/tide.go","old":"func springRange() int {","new":"func springRange(day int) int {"}`, "ok").busy(40),
			has: []string{"## Signatures\n- tide.go: func springRange(day int) int\n\n"},
		},
		{
			name: "no function that an edit removed or renamed",
			in: task.reads("tide.go", "func springRange() int {\nfunc neapRange() int {\nfunc slackWater() int {\n"+paste).
				calls("edit", `{"file_path":"tide.go","new_string":"","old_string":"func springRange() int {\n}"}`, "ok").
				calls("edit", `{"file_path":"tide.go","old_string":"neapRange","new_string":"neapSpan"}`, "ok").busy(40),
			has: []string{"## Signatures\n- tide.go: func slackWater() int\n\n"},
		},
		{
			name: "nor one that a patch removed",
			in: task.reads("tide.go", "func springRange() int {\n"+paste).
				calls("apply_patch", `{"input":"*** Begin Patch\n*** Update File: moon.go\n+func moonPhase() int {\n`+
					`*** Update File: tide.go\n-func springRange() int {\n*** End Patch"}`, "ok").busy(40),
			has: []string{"## Signatures\n- moon.go: func moonPhase() int\n\n"},
		},
		{
			name: "nor one from before a file was written anew, nor a test",
			in: task.reads("tide.go", "func springRange() int {\n"+paste).
				calls("write", `{"file_path":"tide.go","content":"func neapRange() int {\nfunc TestNeapRange(t *testing.T) {"}`, "ok").busy(40),
			has: []string{"## Signatures\n- tide.go: func neapRange() int\n\n"},
		},
		{
			name: "standing rules, but no fragment or question of a prompt that is held",
			in: task.says("ok").user("heights must NEVER be negative").says("ok").
				user("The chart is off by a little on the left. should be 40 wide").says("ok").
				user("Look at the moon table too. And show me the plan first?").busy(40),
			has: []string{"wins)\n- heights must NEVER be negative\n\n"},
		},
		{
			name: "a rule that comes with a paste",
			in:   task.says("ok").user("Do not round the heights.\n\n" + paste[:1200]).busy(40),
			has:  []string{"wins)\n- Do not round the heights.\n\n"},
		},
		{
			name:  "no failure for a command that was stopped",
			in:    task.runs("go test ./a", "Exit code 1\nrunning\n\nCommand aborted").busy(40),
			has:   []string{"`go test ./a` → stopped before it ended."},
			lacks: []string{"## Failed"},
		},
		{
			name: "a test run behind a launcher and two polls",
			in: task.runs("env CI=1 mise exec -- go test ./a", "Script running with cell ID 5\nOutput:\n").
				calls("wait", `{"cell_id":"5"}`, "Script completed\nOutput:\n{\"session_id\":77,\"output\":\"\"}").
				calls("write_stdin", `{"session_id":77}`, "Output:\nFAIL").busy(40),
			has: []string{"go test ./a` → seems to have FAILED"},
		},
		{
			name:  "one line for a run of polls",
			in:    task.calls("wait", `{"cell_id":"5"}`, "early\n"+paste).calls("wait", `{"cell_id":"6"}`, "late\n"+paste).busy(40),
			has:   []string{"“late"},
			lacks: []string{"“early"},
		},
		{
			name: "a plan that the agent did not tick off",
			in:   task.plans("Add neaps", "in_progress").busy(40).says("Done."),
			has:  []string{"Not updated during the last 40 calls"},
		},
		{
			name:  "no name that is part of an escape or of a script's record",
			in:    task.runs("ls", "Script completed\nOutput:\n"+`{"chunk_id":"1","output":"a\nmoon.go\n`+paste+`"}`).busy(40),
			has:   []string{" moon.go"},
			lacks: []string{"nmoon.go", "chunk_id\n", "chunk_id "},
		},
		{
			name: "a header that names no imitation",
			in:   task.busy(40),
			has:  []string{"compacted by Carryover."},
		},
		{
			name: "an exact tail",
			in:   task.busy(40).runs("date", "Tuesday"),
			has:  []string{"## Next\n", "{\"command\":\"date\"}\n```\n\nResult:\n\n```text\nTuesday\n```\n"},
		},
		{
			name:  "no part of a credential in the index",
			in:    task.runs("env", "sk-ant-api03-springRangeZq7xZq7xZq7xZq7x neapRange\n"+paste).busy(40),
			has:   []string{"neapRange"},
			lacks: []string{"springRange"},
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

func TestTheDefaultBudgetIsATenthOfTheWindowOrSaysWhyNot(t *testing.T) {
	session := chat{}.user("Fix it.").busy(200).open(t)
	for window, warned := range map[int]bool{50_000: false, 500: true} {
		trace := compact(t, session, view.Cut{Window: window}, view.Choice{Strategy: "carryover"}).Trace()
		if raised := trace.Handover.Budget != window/10; raised != warned || mentions(trace.Warnings, "essentials") != warned {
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
	checkHas(t, "the state", stateOf(t, c.open(t), within(600)), "wins)\n- Never touch the vendor folder.\n- column ")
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
		if !strings.Contains(state, fmt.Sprintf("Topic %d.", i)) {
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

func TestANarrativeIsAddedAndTheNotesDoNotDependOnIt(t *testing.T) {
	choice := within(2000)
	choice.Summary = "## Why\nThe table was wrong at neaps. " + strings.Repeat("More. ", 5000)
	result := compact(t, chat{}.user("Fix it.").edits("tide.go").busy(40).open(t), view.Cut{}, choice)
	checkHas(t, "the state", markdownOf(t, result), "## Narrative\n~~~\n## Why\nThe table was wrong", "- tide.go")
	if size := result.Trace().Handover.Tokens; size > 2000 {
		t.Errorf("it takes %d tokens", size)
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
	for _, format := range []string{"claude-code", "codex", "opencode", "json", "markdown"} {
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
				"- a/first.go", "f0.go",
				"\n1. `make first` → “fatal: first”", "\n23. `make 21`")
			if n := strings.Count(state, "# Handover notes"); n != 1 {
				t.Errorf("%d sets of notes in\n%s", n, state)
			}
		})
	}
}

func TestTheDistantPastKeepsItsPlaceInTheNotes(t *testing.T) {
	session := chat{}.user("Fix the tide table.").edits("a/first.go").
		runs("make first", "Exit code 2\nfatal: first").runs("make second", "Exit code 2\nfatal: second").
		plans("Add neaps", "pending").runs("tides", "high water at noon").runs("make second", "ok").
		says("The table is fixed.").user("Never touch the vendor folder.").busy(2000).open(t)
	choice := within(2000)
	choice.Pins = map[int]bool{itemWith(session, "high water"): true}
	checkHas(t, "the state", stateOf(t, session, choice),
		"Never touch the vendor folder.", "The table is fixed.", "- a/first.go",
		"1. `make first` → “fatal: first”", "2. `make second` → “fatal: second” (It worked later.)",
		"- To do: Add neaps", `{"command":"tides"}`, "high water at noon")
}

func TestABatchLongerThanTheRecentPastLeavesNoResultWithoutItsCall(t *testing.T) {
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

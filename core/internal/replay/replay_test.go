package replay

import (
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

func TestEachStrategyActsAtItsOwnCheckPoints(t *testing.T) {
	steady := func(requests int) Part { return Together(User("go"), reads(requests, 10_000), Answer("done")) }
	turns := Together(slices.Repeat([]Part{steady(4)}, 5)...)
	for _, c := range []struct {
		name, plan             string
		in                     Part
		window                 int
		compactions, clearings string
		cut, over              int
	}{
		{name: "nothing is removed, so the window overflows", plan: "none", in: steady(25), window: 200_000, over: 6},
		{
			name: "Codex fires at 90%, and again once its own context has refilled",
			in:   steady(25), plan: "codex", window: 100_000,
			compactions: "10 19",
		},
		{
			name: "Claude Code counts the results that have just come",
			in:   steady(18), plan: "claude-code preset=2.1.358", window: 200_000,
			compactions: "18",
		},
		{name: "opencode does not, so it lags one request", plan: "opencode", in: steady(18), window: 200_000, compactions: "19"},
		{
			name: "2.1.17 clears ahead of its trigger, and so never summarises",
			in:   steady(25), plan: "claude-code preset=2.1.17", window: 200_000,
			clearings: "16",
		},
		{
			name: "opencode prunes between turns, however empty the window",
			in:   turns, plan: "opencode prune=on", window: 1_000_000,
			clearings: "21",
		},
		{name: "unless pruning is off", plan: "opencode", in: turns, window: 1_000_000},
		{
			name: "Codex cuts a long output as it comes",
			in:   Together(User("go"), reads(2, 50_000), Answer("done")), plan: "codex", window: 60_000,
			cut: 2,
		},
		{
			name: "continuous masking acts before every request that has something to mask",
			in:   steady(5), plan: "masking preset=continuous keep_results=2", window: 200_000,
			compactions: "4 5 6",
		},
		{
			name: "the recorded baseline compacts where the agent did",
			in:   Together(steady(3), summarised("so far"), reads(2, 100)), plan: "recorded", window: 200_000,
			compactions: "5",
		},
		{name: "a strategy does not", plan: "codex", in: Together(steady(3), summarised("so far"), reads(2, 100)), window: 200_000},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := figuresOf(t, sourceOf(t, History(c.in), c.window), c.plan)
			if requestsOf(got.Compactions) != c.compactions || requestsOf(got.Clearings) != c.clearings ||
				got.CutOnEntry != c.cut || got.Over != c.over {
				t.Errorf("compactions [%s], clearings [%s], %d cut, %d over; want [%s], [%s], %d, %d",
					requestsOf(got.Compactions), requestsOf(got.Clearings), got.CutOnEntry, got.Over, c.compactions, c.clearings, c.cut, c.over)
			}
		})
	}
}

func textOf(entries []compact.Entry) string {
	var all strings.Builder
	for _, e := range entries {
		all.WriteString(e.Text + "\n")
	}
	return all.String()
}

func TestALaterCompactionBuildsOnTheStrategysOwnEarlierOne(t *testing.T) {
	in := History(User("Rename the tide table."), reads(12, 10_000), summarised("THE REAL SUMMARY"), reads(12, 10_000), Answer("done"))
	source := sourceOf(t, in, 100_000)
	second := figuresOf(t, source, "opencode").Compactions[1]
	opened, err := Open(source, planOf(t, "opencode"), second.Request-1)
	if err != nil {
		t.Fatal(err)
	}
	before := textOf(opened.Stages[0].Entries)
	if !strings.Contains(before, "Stand-in summary") || strings.Contains(before, "THE REAL SUMMARY") {
		t.Errorf("the second compaction must start from the first one's summary, and not from the recorded one:\n%.600s", before)
	}
	if !strings.Contains(opened.Summary.Text, "Rename the tide table") {
		t.Errorf("the task did not come through two summaries:\n%s", opened.Summary.Text)
	}
}

func TestAFileThatOpensWithASummaryStartsEveryStrategyFromIt(t *testing.T) {
	in := History(summarised(text(500)), User(" go"), Answer("done"))
	for _, plan := range []string{"none", "recorded", "codex"} {
		if got := figuresOf(t, sourceOf(t, in, 0), plan); got.Peak != 501 || len(got.Compactions) > 0 {
			t.Errorf("%s: a peak of %d and %d compactions", plan, got.Peak, len(got.Compactions))
		}
	}
}

func TestTheRecordedBaselineFollowsARecordedClearing(t *testing.T) {
	cleared := func(t *transcript.Transcript) {
		entries := []transcript.Entry{{Item: t.Items[2], Text: clip.Cleared}}
		t.Compactions = append(t.Compactions, transcript.Compaction{From: len(t.Items), To: len(t.Items), Partial: true, Entries: entries})
	}
	got := figuresOf(t, sourceOf(t, History(User("go"), reads(2, 1000), cleared, Answer("done")), 0), "recorded")
	if requestsOf(got.Clearings) != "3" || len(got.Compactions) > 0 || got.Clearings[0].Before-got.Clearings[0].After != 999-7 {
		t.Errorf("got the clearings %+v and the compactions %+v", got.Clearings, got.Compactions)
	}
}

func TestAClearingOpensAsItsOwnStepsAlone(t *testing.T) {
	turn := Together(User("go"), reads(4, 10_000), Answer("done"))
	source := sourceOf(t, History(slices.Repeat([]Part{turn}, 5)...), 1_000_000)
	for _, plan := range []string{"opencode prune=on", "claude-code clear_early=900k"} {
		run := figuresOf(t, source, plan)
		if len(run.Clearings) == 0 {
			t.Fatalf("%s never clears", plan)
		}
		checkOpens(t, source, plan, run, run.Clearings[0], "five turns")
	}
}

func TestAnArrivingResultIsCutOnce(t *testing.T) {
	in := History(User("go"), reads(6, 50_000), Answer("done"))
	source := sourceOf(t, in, 50_000)
	opened, err := Open(source, planOf(t, "codex"), figuresOf(t, source, "codex").Compactions[0].Request-1)
	if err != nil {
		t.Fatal(err)
	}
	if cut := opened.Trace.Steps[1]; !cut.Skipped {
		t.Errorf("the compaction cut again: %s", cut.Note)
	}
}

func TestInjectingOnceSendsARepeatAgainOnlyAfterACompaction(t *testing.T) {
	const rules = "<system-reminder>\nAlways run the linter before you commit, " +
		"and never push to the main branch of this repository without a review.\n</system-reminder>"
	reminder := Add(transcript.Item{Kind: transcript.Injected, Label: "reminder", Text: rules})
	in := History(slices.Repeat([]Part{reminder, User("go"), reads(1, 10_000), Answer("done")}, 12)...)
	source := sourceOf(t, in, 100_000)
	for plan, want := range map[string]int{"codex": 3, "codex inject_once=on": 1} {
		opened, err := Open(source, planOf(t, plan), len(in.Requests)-1)
		if err != nil {
			t.Fatal(err)
		}
		if copies := strings.Count(textOf(opened.Stages[0].Entries), rules); copies != want {
			t.Errorf("%s: %d copies since the compaction, want %d", plan, copies, want)
		}
	}
}

func TestLossIsARangeOnlyWhereASummariserHadTheText(t *testing.T) {
	const code = "package tide\n\nfunc Height() int {\n\treturn 3\n}\n\nfunc Depth() int {\n\treturn 4\n}\n"
	in := History(User("Fix the tides."), Answer("Yes."), User("Never touch the vendor folder."),
		reading("tide.go", code), reads(9, 10_000), reading("tide.go", code), Answer("done"))
	source := sourceOf(t, in, 100_000)
	for plan, want := range map[string]struct {
		directives view.Range
		again      int
	}{
		"none":                   {},
		"codex":                  {again: 1},
		"masking keep_results=1": {again: 1},
		"opencode":               {view.Range{Most: 1}, 1},
		"sliding-window":         {view.Range{Least: 1, Most: 1}, 1},
	} {
		if got := figuresOf(t, source, plan); got.DirectivesLost != want.directives || got.NeededAgain != want.again {
			t.Errorf("%s: %s directives lost and %d needed again, want %+v", plan, got.DirectivesLost, got.NeededAgain, want)
		}
	}
}

func TestANameIsJudgedByTheContextAtTheCallThatUsesIt(t *testing.T) {
	using := func(input string) Part { return WithInput(input, Round("bash", 0)) }
	past := Together(User("Fix the tides."), reading("a", text(200)+"\nfunc springTide() {}"), reads(9, 10_000))
	in := History(past, using("grep springTide neverSeen"), using("grep springTide"), Answer("done"))
	source := sourceOf(t, in, 100_000)
	for plan, want := range map[string]view.Names{
		"none":                   {Kept: 2},
		"codex":                  {Summarised: 1, Kept: 1}, // the first call brings it back
		"opencode":               {Summarised: 1, Kept: 1},
		"masking keep_results=1": {Gone: 1, Kept: 1},
		"sliding-window":         {Gone: 1, Kept: 1},
		"carryover":              {Gone: 1, Kept: 1}, // though it loses none of its own facts
	} {
		if got := figuresOf(t, source, plan).Names; got != want {
			t.Errorf("%s: got %+v, want %+v", plan, got, want)
		}
	}
}

func TestOnlyASummaryThatIsRealIsScoredForNames(t *testing.T) {
	const rule = "Never touch springTide."
	use := WithInput("grep springTide", Round("bash", 0))
	for summary, want := range map[string]view.Names{rule: {Kept: 1}, "Nothing.": {Gone: 1}} {
		in := History(User(rule), reads(1, 100), summarised(summary), use, Answer("done"))
		if got := figuresOf(t, sourceOf(t, in, 0), "recorded").Names; got != want {
			t.Errorf("after the summary %q: got %+v, want %+v", summary, got, want)
		}
	}
	// The stand-in quotes the rule, and is summarised again.
	source := sourceOf(t, History(User(rule), reads(20, 10_000), use, Answer("done")), 100_000)
	for _, plan := range []string{"claude-code preset=2.0.76", "opencode", "memory-transfer"} {
		if got := figuresOf(t, source, plan); got.Names != (view.Names{Summarised: 1}) || len(got.Compactions) < 2 {
			t.Errorf("%s: got %+v after %d compactions", plan, got.Names, len(got.Compactions))
		}
	}
}

func TestALoopIsReported(t *testing.T) {
	in := History(Add(transcript.Item{Kind: transcript.System, Text: text(9500)}), User("go"), reads(8, 100))
	if got := figuresOf(t, sourceOf(t, in, 10_000), "codex"); !strings.Contains(strings.Join(got.Warnings, " "), "very next request") {
		t.Errorf("%d compactions, and the warnings %q", len(got.Compactions), got.Warnings)
	}
}

// everyPlan is each strategy's presets, and each strategy injecting once.
func everyPlan() []string {
	var plans []string
	for _, s := range strategy.All {
		for _, preset := range s.Presets {
			plans = append(plans, s.ID+" preset="+preset.ID)
		}
		plans = append(plans, s.ID+" inject_once=on")
	}
	return append(plans, "opencode prune=on")
}

func TestEveryPlanReplaysEverySample(t *testing.T) {
	for _, path := range SamplePaths(t) {
		checkEveryPlan(t, path)
	}
}

func checkEveryPlan(t *testing.T, path string) {
	in := MustRead(t, path)
	source := sourceOf(t, in, 0)
	source.Audit = nil
	none := figuresOf(t, source, "none")
	for i, size := range figuresOf(t, source, "recorded").Sizes {
		if recorded := in.Requests[i].Usage.Prompt; recorded > 0 && size != recorded {
			t.Fatalf("%s: the recorded baseline has %d at request %d, and the file %d", path, size, i+1, recorded)
		}
	}
	source.Cut.Window, source.Cut.MaxOutput = none.Peak*2/3+20_000, 4000
	for _, plan := range everyPlan() {
		run := figuresOf(t, source, plan)
		if len(run.Sizes) > 0 && (slices.Min(run.Sizes) < 0 || run.Cached > run.Sent || run.Cost <= 0) {
			t.Errorf("%s under %s: sizes from %d, %d cached of %d, cost %v", path, plan, slices.Min(run.Sizes), run.Cached, run.Sent, run.Cost)
		}
		for _, drops := range [][]view.Drop{run.Compactions, run.Clearings} {
			if len(drops) > 0 {
				checkOpens(t, source, plan, run, drops[len(drops)-1], path)
			}
		}
	}
}

// checkOpens holds a traced drop to the replay's figures, and its running size to a fresh measure.
func checkOpens(t *testing.T, source Source, plan string, run view.Replay, drop view.Drop, path string) {
	t.Helper()
	opened, err := Open(source, planOf(t, plan), drop.Request-1)
	if err != nil {
		t.Fatalf("%s under %s: %v", path, plan, err)
	}
	compacts := slices.ContainsFunc(run.Compactions, func(c view.Drop) bool { return c.Request == drop.Request })
	trace := opened.Trace
	differs := trace.Before != drop.Before || trace.After != drop.After || trace.Summary != drop.Summary
	if compacts == trace.Routine || slices.Contains(run.Compactions, drop) == compacts && differs {
		t.Errorf("%s under %s: %+v opens as %d → %d, summary %q, routine %v",
			path, plan, drop, trace.Before, trace.After, trace.Summary, trace.Routine)
	}
	last := opened.Stages[len(opened.Stages)-1]
	if fresh := opened.Input.Estimator.Measure(compact.Plain(last.Entries)); fresh.Split != last.Size.Split {
		t.Errorf("%s under %s: the running size is %v, and a fresh one %v", path, plan, last.Size.Split, fresh.Split)
	}
	for _, step := range opened.Trace.Steps {
		if !strings.HasSuffix(step.Note, ".") || strings.Contains(step.Note, "line 0") {
			t.Errorf("%s under %s: step %s says %q", path, plan, step.ID, clip.Head(step.Note, 200))
		}
	}
}

package compact

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

var nonsense = regexp.MustCompile(`%!|\b0 (item|result|long result|output|round|turn|message|attachment|block)s|[ (]-\d|\b1 [a-z]+s (is|are)\b`)

// checkAccounts holds a run to what every run owes, at each of its stages.
func checkAccounts(t *testing.T, input Input, result *Result) {
	t.Helper()
	for i, stage := range result.Stages {
		times := map[int]int{}
		for _, e := range slices.Concat(stage.Entries, stage.Gone) {
			times[e.Item.ID]++
		}
		for _, e := range input.Start {
			if times[e.Item.ID] != 1 {
				t.Fatalf("stage %d holds item %d (line %d) %d times", i, e.Item.ID, e.Item.Line, times[e.Item.ID])
			}
		}
		if len(times) != len(stage.Entries)+len(stage.Gone) {
			t.Fatalf("stage %d gives two made items one id", i)
		}
		if slices.ContainsFunc(stage.Entries, func(e Entry) bool { return !e.Fate.Remains() }) || slices.ContainsFunc(stage.Gone, func(e Entry) bool { return e.Fate.Remains() }) {
			t.Fatalf("stage %d holds an item on the wrong side of its fate", i)
		}
		if faults := transcript.Validate(Plain(stage.Entries)); len(faults) > len(transcript.Validate(input.Start)) {
			t.Fatalf("stage %d holds %s", i, faults[0].Problem)
		}
	}
	for i, step := range result.Trace.Steps {
		if step.Before != result.Stages[i].Size.Total() || step.After != result.Stages[i+1].Size.Total() || step.Skipped && step.Before != step.After {
			t.Errorf("step %s goes from %d to %d, unlike its stages", step.ID, step.Before, step.After)
		}
		if step.Brief == "" || !strings.HasSuffix(step.Note, ".") || nonsense.MatchString(step.Note) {
			t.Errorf("step %s says %q: %q", step.ID, step.Brief, step.Note)
		}
	}
}

func mustRead(tb testing.TB, path string) *transcript.Transcript {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	t, err := read.Transcript(view.Input{Data: data})
	if err != nil {
		tb.Fatalf("%s: %v", path, err)
	}
	return t
}

func everyPlan(tb testing.TB) []Plan {
	plans := []Plan{planOf(tb, "opencode", "prune=on prune_protect=1000 prune_minimum=0 overflow=on")}
	for _, s := range Strategies {
		for _, preset := range s.Presets {
			plans = append(plans, planOf(tb, s.ID, "preset="+preset.ID))
		}
	}
	return plans
}

// sweep runs every plan at the start, middle and end, after each compaction and
// on an unanswered call, in a roomy window and a tight one.
func sweep(t *testing.T, in *transcript.Transcript) {
	points := []transcript.Point{in.End(), in.Requests[0].Sent, in.Requests[len(in.Requests)/2].Sent}
	for i, c := range in.Compactions {
		points = append(points, transcript.Point{Items: c.To, Compactions: i + 1})
	}
	if call := slices.IndexFunc(in.Items, func(item *transcript.Item) bool { return item.Kind == transcript.Call }); call >= 0 {
		points = append(points, transcript.Point{Items: call + 1, Compactions: in.Requests[in.Items[call].Request].Sent.Compactions})
	}
	scale := scaleOf(t, in)
	for _, point := range points {
		for _, window := range []int{200_000, 36_000} {
			input := inputAt(in, scale, point, view.Cut{Window: window})
			for _, plan := range everyPlan(t) {
				checkAccounts(t, input, mustRun(t, input, plan))
			}
		}
	}
}

func TestEveryPlanAccountsForEveryItemOfRealTranscripts(t *testing.T) {
	for _, path := range slices.Concat(sharedtest.Glob(t, "corpus/c*/*.jsonl"), sharedtest.Glob(t, "corpus/opencode/*.json"), recordings(t)) {
		t.Run(filepath.Base(path), func(t *testing.T) { sweep(t, mustRead(t, path)) })
	}
}

func samplePaths(tb testing.TB) []string {
	paths, err := filepath.Glob("../../../samples/*.json*")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("found no samples (%v)", err)
	}
	return paths
}

func TestRunsAreRepeatableAndLeaveTheirInputAlone(t *testing.T) {
	for _, path := range samplePaths(t) {
		in := mustRead(t, path)
		sweep(t, in)
		input := inputAt(in, scaleOf(t, in), in.End(), view.Cut{Window: 60_000})
		for _, plan := range everyPlan(t) {
			first, second := mustRun(t, input, plan), mustRun(t, input, plan)
			if !reflect.DeepEqual(first.Trace, second.Trace) || !reflect.DeepEqual(first.Stages, second.Stages) {
				t.Errorf("%s: two runs of %s %s differ", path, plan.ID, plan.Preset)
			}
		}
		if fresh := mustRead(t, path); !reflect.DeepEqual(in, fresh) || !reflect.DeepEqual(input.Start, fresh.Context(fresh.End())) {
			t.Errorf("%s: a run changed its input", path)
		}
	}
}

func TestEveryParameterRunsAtBothEndsOfItsRange(t *testing.T) {
	in := history(injected(transcript.Rules, "rules"), injected(transcript.Skill, "skill"), oneMessage(user("one"), image("a.png")), round("bash a", 4000),
		failing(round("bash b", 4000)), answer("a"), turn("two", 500), user("three"), round("grep c", 4000), usage(170_000))
	input := inputAt(in, scaleOf(t, in), in.End(), view.Cut{})
	for _, s := range Strategies {
		for _, p := range s.Parameters {
			for _, value := range []float64{p.Min, p.Max} {
				setting := fmt.Sprintf("%s=%s", p.Key, p.Text(value))
				t.Run(s.ID+" "+setting, func(t *testing.T) { checkAccounts(t, input, mustRun(t, input, planOf(t, s.ID, setting))) })
			}
		}
	}
}

func TestAStepMayNotPartACallFromItsResult(t *testing.T) {
	in := history(user("go"), round("read a", 4))
	careless := &Strategy{ID: "careless", Trigger: func(*Context) Decision { return Decision{} }, Steps: []Step{
		{ID: "chop", Run: func(c *Context) Outcome { return Outcome{Rebuild: itemsOf(c.Entries[:2])} }},
	}}
	_, err := Run(inputAt(in, scaleOf(t, in), in.End(), view.Cut{}), Plan{Strategy: careless})
	if want := `careless, step "chop": left a call without its result (line 2)`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAResultOverTheWindowIsFlagged(t *testing.T) {
	check(t, "claude-code", []rule{{name: "an oversized tail", in: history(user("go"), round("read a", 8000)), window: 1000, says: "does not fit the window of 1,000"}})
}

func TestAWrongChoiceNamesTheAlternatives(t *testing.T) {
	for want, choice := range map[string]view.Choice{
		"choose one of claude-code, codex, opencode": {Strategy: "aider"},
		"choose one of local, remote":                {Strategy: "codex", Preset: "2.1.358"},
		"keep_user_tokens":                           {Strategy: "codex", Set: map[string]string{"keep": "1"}},
		"from 1 to 95":                               {Strategy: "codex", Set: map[string]string{"trigger_percent": "96"}},
	} {
		if _, err := NewPlan(choice); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", choice, err, want)
		}
	}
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
		var plans []Plan
		for _, id := range c.strategies {
			plans = append(plans, planOf(t, id, ""))
		}
		in := answeredAt(c.used)
		if got := FiringWindow(inputAt(in, scaleOf(t, in), in.End(), view.Cut{}), plans); got != c.want {
			t.Errorf("%v at %d: got %d, want %d", c.strategies, c.used, got, c.want)
		}
	}
}

package strategy_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy"
	"carryover/core/internal/strategy/steps"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
	"carryover/core/view"
)

func TestEveryRowOfTheTableIsComplete(t *testing.T) {
	taken := map[string]bool{view.RecordedBaseline: true, view.NoneBaseline: true}
	for _, s := range strategy.All {
		switch {
		case s.ID == "" || taken[s.ID] || s.ID != strings.ToLower(s.ID) || strings.ContainsAny(s.ID, "/ "):
			t.Errorf("%q: a strategy needs an id of its own, in lower case and with no slash or space", s.ID)
		case s.Name == "" || s.About == "" || s.Trigger == nil || len(s.Presets) == 0:
			t.Errorf("%s: a strategy needs a name, a description, a trigger and a preset", s.ID)
		case len(s.Steps) == 0 || s.Steps[0].ID != steps.Notice.ID:
			t.Errorf("%s: the first step must be the notice", s.ID)
		}
		taken[s.ID] = true
	}
}

func everyPlan(tb testing.TB) []compact.Plan {
	plans := []compact.Plan{PlanOf(tb, "opencode", "prune=on prune_protect=1000 prune_minimum=0 overflow=on")}
	for _, s := range strategy.All {
		for _, preset := range s.Presets {
			plans = append(plans, PlanOf(tb, s.ID, "preset="+preset.ID))
		}
	}
	return plans
}

// runEverywhere runs every plan at the start, middle and end, after each compaction and
// on an unanswered call, in a roomy window and a tight one.
func runEverywhere(t *testing.T, in *transcript.Transcript) {
	points := []transcript.Point{in.End(), in.Requests[0].Sent, in.Requests[len(in.Requests)/2].Sent}
	for i, c := range in.Compactions {
		points = append(points, transcript.Point{Items: c.To, Compactions: i + 1})
	}
	if call := slices.IndexFunc(in.Items, func(item *transcript.Item) bool { return item.Kind == transcript.Call }); call >= 0 {
		points = append(points, transcript.Point{Items: call + 1, Compactions: in.Requests[in.Items[call].Request].Sent.Compactions})
	}
	scale := ScaleOf(t, in)
	for _, point := range points {
		for _, window := range []int{200_000, 36_000} {
			input := InputAt(in, scale, point, view.Cut{Window: window})
			for _, plan := range everyPlan(t) {
				CheckAccounts(t, input, MustRun(t, input, plan))
			}
		}
	}
}

func TestRunsAreRepeatableAndLeaveTheirInputAlone(t *testing.T) {
	for _, path := range SamplePaths(t) {
		in := MustRead(t, path)
		runEverywhere(t, in)
		input := InputOf(t, in, view.Cut{Window: 60_000})
		for _, plan := range everyPlan(t) {
			first, second := MustRun(t, input, plan), MustRun(t, input, plan)
			if !reflect.DeepEqual(first.Trace, second.Trace) || !reflect.DeepEqual(first.Stages, second.Stages) {
				t.Errorf("%s: two runs of %s %s differ", path, plan.ID, plan.Preset)
			}
		}
		if fresh := MustRead(t, path); !reflect.DeepEqual(in, fresh) || !reflect.DeepEqual(input.Start, fresh.Context(fresh.End())) {
			t.Errorf("%s: a run changed its input", path)
		}
	}
}

func TestEveryParameterRunsAtBothEndsOfItsRange(t *testing.T) {
	in := History(Injected(transcript.Rules, "rules"), Injected(transcript.Skill, "skill"),
		OneMessage(User("one"), Image("a.png")), Round("bash a", 4000),
		Failing(Round("bash b", 4000)), Answer("a"), Turn("two", 500), User("three"), Round("grep c", 4000), Usage(170_000))
	input := InputOf(t, in, view.Cut{})
	for _, s := range strategy.All {
		for _, p := range s.Parameters {
			for _, value := range []float64{p.Min, p.Max} {
				setting := fmt.Sprintf("%s=%s", p.Key, p.Text(value))
				t.Run(s.ID+" "+setting, func(t *testing.T) { CheckAccounts(t, input, MustRun(t, input, PlanOf(t, s.ID, setting))) })
			}
		}
	}
}

func TestAWrongChoiceNamesTheAlternatives(t *testing.T) {
	for want, choice := range map[string]view.Choice{
		"choose one of claude-code, codex, opencode": {Strategy: "aider"},
		"choose one of local, remote":                {Strategy: "codex", Preset: "2.1.358"},
		"keep_user_tokens":                           {Strategy: "codex", Set: map[string]string{"keep": "1"}},
		"from 1 to 95":                               {Strategy: "codex", Set: map[string]string{"trigger_percent": "96"}},
	} {
		if _, err := strategy.NewPlan(choice); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", choice, err, want)
		}
	}
}

// Each sample has a task, a rule, a correction and a changed file that must reach whoever resumes.
func TestTheSamplesCanBeResumedFromEachAgentsStandIn(t *testing.T) {
	needed := map[string][]string{
		"claude-code.jsonl": {
			"thrown back to the login page", "Never change the name or format of the gh_session cookie",
			"no grace period", "internal/session/manager.go",
		},
		"codex.jsonl": {
			"writing duplicate rows", "Never write to data/warehouse.db", "they have to stay",
			"tillroll/load.py", "Write the runbook entry",
		},
		"overflow.json":        {"off by a cent", "Never change the amounts of invoices", "ledgerly/money.py"},
		"memory-transfer.json": {"Never log a webhook's body", "Don't add a queue", "sort_keys", "parcels/store.py"},
		"opencode.json": {
			"date-picker test failures", "never pin TZ", "no new dependencies",
			"src/picker/days.ts", "Document the timeZone prop",
		},
	}
	for _, path := range SamplePaths(t) {
		in := MustRead(t, path)
		input := InputOf(t, in, view.Cut{Window: 1_000_000})
		for _, id := range []string{"claude-code", "codex", "opencode", "oh-my-opencode", "memory-transfer"} {
			result := MustRun(t, input, PlanOf(t, id, ""))
			// A plan that is in the tail is never shown to the summariser.
			_, _, text := Describe(compact.Stage{Entries: compact.Where(LastStage(result).Entries, func(e compact.Entry) bool {
				return e.Fate == view.Added || e.Item.Tool != nil && e.Item.Tool.Class == transcript.PlanTool
			})})
			if result.Trace.Summary != view.StandIn {
				t.Errorf("%s under %s: the summary is labelled %q", path, id, result.Trace.Summary)
			}
			for _, fact := range append(needed[filepath.Base(path)], "Stand-in summary") {
				if !strings.Contains(text, fact) {
					t.Errorf("%s under %s: the summary lacks %q", path, id, fact)
				}
			}
		}
	}
}

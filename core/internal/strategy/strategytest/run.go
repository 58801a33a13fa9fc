package strategytest

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/internal/facts"
	"carryover/core/internal/repeats"
	"carryover/core/internal/strategy"
	"carryover/core/internal/tokens"
	"carryover/core/internal/tokens/bpe"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

var sharedCounter *bpe.Counter

// ScaleOf counts a transcript. Tests that use it cannot run in parallel, as they share a counter.
func ScaleOf(tb testing.TB, t *transcript.Transcript) *tokens.Scale {
	if sharedCounter == nil {
		sharedCounter = bpetest.Counter(tb, bpe.O200kBase)
	}
	return tokens.NewScale(t, sharedCounter, func(float64) {})
}

// InputAt is a transcript at a point. The window is 200,000 and the output limit 32,000, unless the cut has others.
func InputAt(t *transcript.Transcript, scale *tokens.Scale, point transcript.Point, cut view.Cut) compact.Input {
	const name = "session.jsonl"
	cut.Window, cut.MaxOutput = cmp.Or(cut.Window, 200_000), cmp.Or(cut.MaxOutput, 32_000)
	context := t.Context(point)
	return compact.Input{
		Facts: facts.Lazy(t),
		Name:  name, Transcript: t, Point: point, Start: context, Estimator: scale.At(point, context), Cut: cut,
		Repeats: sync.OnceValue(func() *repeats.Review { return repeats.Find(t) }), Markdown: write.Handover(name, t),
	}
}

// InputOf is InputAt the transcript's end.
func InputOf(tb testing.TB, t *transcript.Transcript, cut view.Cut) compact.Input {
	return InputAt(t, ScaleOf(tb, t), t.End(), cut)
}

// ChoiceOf reads a choice such as "codex preset=remote keep_user_tokens=10".
func ChoiceOf(words string) view.Choice {
	fields := strings.Fields(words)
	choice := view.Choice{Strategy: fields[0], Set: map[string]string{}}
	for _, setting := range fields[1:] {
		if key, value, _ := strings.Cut(setting, "="); key == "preset" {
			choice.Preset = value
		} else {
			choice.Set[key] = value
		}
	}
	return choice
}

// MustPlan makes the plan of a valid choice.
func MustPlan(tb testing.TB, choice view.Choice) compact.Plan {
	tb.Helper()
	plan, err := strategy.NewPlan(choice)
	if err != nil {
		tb.Fatal(err)
	}
	return plan
}

// PlanOf is the plan of a strategy, with settings as ChoiceOf reads them.
func PlanOf(tb testing.TB, id, settings string) compact.Plan {
	tb.Helper()
	return MustPlan(tb, ChoiceOf(id+" "+settings))
}

// MustRun runs a plan that must not fail.
func MustRun(tb testing.TB, input compact.Input, plan compact.Plan) *compact.Result {
	tb.Helper()
	result, err := compact.Run(input, plan)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

// LastStage is the context after the last step.
func LastStage(r *compact.Result) compact.Stage { return r.Stages[len(r.Stages)-1] }

// StageAfter is the stage that the step with the given id left.
func StageAfter(r *compact.Result, id string) compact.Stage {
	return r.Stages[1+slices.IndexFunc(r.Trace.Steps, func(step view.Step) bool { return step.ID == id })]
}

// FactOf is the value of a step's fact, or empty.
func FactOf(r *compact.Result, name string) string {
	for _, step := range r.Trace.Steps {
		for _, fact := range step.Facts {
			if fact.Name == name {
				return fact.Value
			}
		}
	}
	return ""
}

// EntriesOf is the context at the transcript's end, as a first step would find it.
func EntriesOf(tb testing.TB, t *transcript.Transcript) []compact.Entry {
	noSteps := &compact.Strategy{Trigger: func(*compact.Context) compact.Decision { return compact.Decision{} }}
	return MustRun(tb, InputOf(tb, t, view.Cut{}), compact.Plan{Strategy: noSteps}).Stages[0].Entries
}

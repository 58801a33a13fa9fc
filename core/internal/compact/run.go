package compact

import (
	"cmp"
	"fmt"
	"slices"

	"carryover/core/internal/provider"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Result is a finished run.
type Result struct {
	Trace   view.Trace
	Stages  []Stage  // before the first step, then after each
	Summary *Summary // nil if the run made none
	Input   Input
}

// start is the context of a plan before its first step.
func start(input Input, plan Plan) *runner {
	stage := Stage{Entries: make([]Entry, len(input.Start)), Size: input.Estimator.Measure(nil)}
	r := &runner{Context: &Context{Input: input, Plan: plan, Stage: stage}}
	for i, e := range input.Start {
		r.Entries[i] = Entry{Entry: e, Fate: view.Kept}
	}
	r.weighOrder()
	r.Decision = plan.Trigger(r.Context)
	return r
}

// Run applies a plan's steps. It fails if one of them parts a call from its result.
func Run(input Input, plan Plan) (*Result, error) { return start(input, plan).trace(plan.Steps) }

func (r *runner) trace(steps []Step) (*Result, error) {
	plan, window := r.Plan, r.Cut.Window
	result := &Result{Input: r.Input, Stages: []Stage{r.snapshot()}, Trace: view.Trace{
		Strategy: plan.ID, Name: plan.Name, Preset: plan.Preset, Parameters: plan.Values, Cut: r.Cut,
		Trigger: r.Decision.Trigger, Before: r.Size.Total(), Warnings: []string{},
	}}
	trace := &result.Trace
	r.notePlaces()

	for i, step := range steps {
		outcome, stage := r.run(step, i == 0), result.Stages[i]
		if outcome.Err != nil {
			return nil, outcome.Err
		}
		trace.Handover = cmp.Or(outcome.Handover, trace.Handover)
		record := view.Step{
			ID: step.ID, Job: step.Job, Title: step.Title, Skipped: outcome.Skipped,
			Brief: outcome.Brief, Note: outcome.Note, Facts: outcome.Facts, Before: r.Size.Total(),
		}
		if len(outcome.Changes) > 0 || outcome.Rebuild != nil {
			if err := r.apply(outcome, i+1); err != nil {
				return nil, fmt.Errorf("%s, step %q: %w", plan.ID, step.ID, err)
			}
			record.Changes, stage = changesOf(stage, r.Stage, i+1), r.snapshot()
		}
		record.After = r.Size.Total()
		trace.Steps, result.Stages = append(trace.Steps, record), append(result.Stages, stage)
		if outcome.Warning != "" {
			trace.Warnings = append(trace.Warnings, outcome.Warning)
		}
		if s := outcome.Summary; s != nil {
			result.Summary, trace.Summary, trace.Template = s, s.Author, s.Template.ID
			trace.Warnings = append(trace.Warnings, s.Warnings...)
		}
	}
	if result.Summary != nil && r.Past == nil && r.Cut.At == 0 {
		if cause := provider.StuckAt(r.Transcript, r.Point).Cause; cause.IsLocal() {
			trace.Warnings = append(trace.Warnings, fmt.Sprintf("The session is stuck on %s, which needs no summary: "+
				"the strategy %s mends only that, and keeps all the rest.", cause, view.RepairStrategy))
		}
	}
	if trace.After = r.Size.Total(); trace.After > window {
		trace.Warnings = append(trace.Warnings, fmt.Sprintf("The result, about %s tokens, does not fit the window of %s.",
			view.Number(trace.After), view.Number(window)))
	}
	return result, nil
}

func changesOf(last, next Stage, step int) []view.Change {
	before := make(map[*transcript.Item]int, len(last.Entries))
	for _, e := range last.Entries {
		before[e.Item] = e.Tokens
	}
	var changes []view.Change
	for _, entries := range [][]Entry{next.Entries, next.Gone} {
		for _, e := range entries {
			if e.Step == step {
				changes = append(changes, view.Change{
					Item: e.Item.ID, Line: e.Item.Line, Fate: e.Fate, Reason: e.Reason,
					Before: before[e.Item], After: e.Tokens,
				})
			}
		}
	}
	return changes
}

// FiringWindow is the largest window, up to the input's own, in which every plan
// compacts unasked, rounded down to two or three digits. It is 0 if there is none.
func FiringWindow(input Input, plans []Plan) int {
	window := input.Cut.Window
	for _, plan := range plans {
		c := start(input, plan).Context
		low, high := 0, window
		for low < high {
			if c.Cut.Window = (low + high + 1) / 2; plan.Trigger(c).Fires {
				low = c.Cut.Window
			} else {
				high = c.Cut.Window - 1
			}
		}
		window = low
	}
	unit := 1
	for window/unit >= 1000 || window/unit >= 100 && unit < 1000 {
		unit *= 10
	}
	return window / unit * unit
}

// run keeps track of the steps that have acted since the first.
func (r *runner) run(step Step, first bool) Outcome {
	if first {
		r.done = r.done[:0]
	}
	outcome := step.Run(r.Context)
	if !outcome.Skipped {
		r.done = append(r.done, step)
	}
	return outcome
}

// snapshot copies the stage, which the runner goes on to change.
func (s Stage) snapshot() Stage {
	s.Entries, s.Gone, s.Size.Each = slices.Clone(s.Entries), slices.Clone(s.Gone), slices.Clone(s.Size.Each)
	return s
}

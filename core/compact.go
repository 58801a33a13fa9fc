package core

import (
	"slices"

	"carryover/core/internal/audit"
	"carryover/core/internal/compact"
	"carryover/core/internal/secret"
	"carryover/core/internal/strategy"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Result is one strategy's run at one cut.
type Result struct {
	session *Session
	point   transcript.Point
	run     *compact.Result
	judged  *audit.Compaction // see judge
}

// Compact runs a strategy. Under its trigger, it runs a manual compaction.
func (s *Session) Compact(cut view.Cut, choice view.Choice) (*Result, error) {
	defer s.counter.lock()()
	plan, err := strategy.NewPlan(choice)
	if err != nil {
		return nil, err
	}
	input, err := s.inputAt(cut)
	if err != nil {
		return nil, err
	}
	run, err := s.runAt(input, plan)
	if err != nil {
		return nil, err
	}
	return &Result{session: s, point: run.Input.Point, run: run}, nil
}

// FiringWindow is the largest round window, up to the cut's, in which all the
// choices compact unasked. It is 0 if there is none.
func (s *Session) FiringWindow(cut view.Cut, choices []view.Choice) (int, error) {
	defer s.counter.lock()()
	input, err := s.inputAt(cut)
	if err != nil {
		return 0, err
	}
	plans := make([]compact.Plan, len(choices))
	for i, choice := range choices {
		if plans[i], err = strategy.NewPlan(choice); err != nil {
			return 0, err
		}
	}
	return compact.FiringWindow(input, plans), nil
}

// Trace is the record of the run.
func (r *Result) Trace() view.Trace { return r.run.Trace }

// Export writes the state after the last step, in a format of the Catalog.
func (r *Result) Export(options view.Export) (view.File, error) {
	defer r.session.counter.lock()()
	s := r.session
	file, err := write.Export(write.State{
		Name: s.name, Source: s.transcript, Past: s.transcript.Items[:r.point.Items], Secrets: s.secrets(), Trace: r.run.Trace, Calibration: s.calibration(),
		Entries: compact.Plain(r.run.Stages[len(r.run.Stages)-1].Entries),
	}, options)
	file.Warnings = slices.Concat(r.run.Trace.Warnings, file.Warnings)
	return file, err
}

func findSecrets(t *transcript.Transcript) []secret.Secret {
	found := secret.Find(t.Title)
	for _, item := range t.Items {
		found = append(found, secret.Find(item.Original())...)
	}
	return found
}

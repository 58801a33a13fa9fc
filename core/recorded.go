package core

import (
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/view"
)

// Recorded is one of Overview.Compactions, counted from 0, as the run of a strategy with one step.
// Of the cut, only the limits apply.
func (s *Session) Recorded(cut view.Cut, compaction int) (*Result, error) {
	defer s.counter.lock()()
	return s.recordedRun(cut, compaction)
}

func (s *Session) recordedRun(cut view.Cut, compaction int) (*Result, error) {
	c, err := s.recorded(compaction)
	if err != nil {
		return nil, err
	}
	at, err := s.inputAt(view.Cut{At: s.compaction(compaction).At, Window: cut.Window, MaxOutput: cut.MaxOutput})
	if err != nil {
		return nil, err
	}
	run := compact.Recorded(s.input(at.Cut, c.Point), s.input(at.Cut, c.End), c.Author())
	return &Result{session: s, run: run, recorded: &compaction}, nil
}

// LatestLoss picks the one of Overview.Compactions to tell of first: the latest with a summary that lost
// something, or else the latest with a summary. It looks back over a few, and is false if none has a summary.
func (s *Session) LatestLoss() (compaction int, found bool) {
	defer s.counter.lock()()
	looked := 0
	for i, c := range slices.Backward(s.transcript.Compactions) {
		if c.Partial || looked == mostRecorded {
			continue
		}
		if tally, _ := s.audit().Recorded(i).Score(); tally.Lost > 0 {
			return i, true
		}
		if looked++; !found {
			compaction, found = i, true
		}
	}
	return compaction, found
}

// RecordedCuts lists the requests at which a strategy can use the summary that the agent really wrote.
func (s *Session) RecordedCuts() []int {
	defer s.counter.lock()()
	var cuts []int
	for i, c := range s.transcript.Compactions {
		if c.Partial {
			continue
		}
		request := s.compaction(i).At
		if input, err := s.inputAt(view.Cut{At: request}); err == nil && input.RecordedSummary() != "" {
			cuts = append(cuts, request)
		}
	}
	return slices.Compact(cuts)
}

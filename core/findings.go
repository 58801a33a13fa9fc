package core

import (
	"carryover/core/internal/findings"
	"carryover/core/internal/provider"
	"carryover/core/view"
)

// Findings checks the whole transcript, against a window: its own for 0. They
// include its Repeats, and the most harmful is first. No finding holds a credential.
func (s *Session) Findings(window int) ([]view.Finding, error) {
	s = s.outgoing()
	defer s.counter.lock()()
	input, err := s.inputAt(view.Cut{Window: window})
	if err != nil {
		return nil, err
	}
	return findings.Run(s.transcript, s.scale, input.Cut.Window, s.secrets.masker(), s.review(view.DefaultTurns).Blocks), nil
}

// Stuck is the first of the Findings if the provider refuses the session's history, and otherwise nil.
func (s *Session) Stuck() *view.Finding {
	if provider.StuckAt(s.transcript, s.transcript.End()).Cause == "" { // so that opening a file does not wait for masking
		return nil
	}
	s = s.outgoing()
	defer s.counter.lock()()
	return new(findings.Stuck(s.transcript, s.scale, s.window))
}

// Checks lists what Findings looks for.
func Checks() []view.Check {
	checks := make([]view.Check, len(findings.Checks))
	for i, check := range findings.Checks {
		checks[i] = view.Check{Name: check.Name, About: check.Doc, NeedsUsage: check.NeedsUsage}
	}
	return checks
}

package core

import (
	"cmp"
	"fmt"
	"sync"

	"carryover/core/internal/findings"
	"carryover/core/internal/repeats"
	"carryover/core/transcript"
	"carryover/core/view"
)

func reviewOf(t *transcript.Transcript) func() *repeats.Review {
	return sync.OnceValue(func() *repeats.Review { return repeats.Find(t) })
}

// Repeats reviews the text that is injected again and again, and projects its
// cost over so many turns: view.DefaultTurns for 0.
func (s *Session) Repeats(turns int) (view.Repeats, error) {
	s = s.outgoing()
	defer s.counter.lock()()
	if turns < 0 || turns > view.MaxTurns {
		return view.Repeats{}, fmt.Errorf("the number of turns must be from 1 to %s", view.Number(view.MaxTurns))
	}
	review, size := s.review(cmp.Or(turns, view.DefaultTurns)), findings.SessionSize(s.transcript, s.scale)
	for i, block := range review.Blocks {
		review.Blocks[i].Priority = findings.WastePriority(block.Total, size)
	}
	c := s.scale.Calibration()
	review.About = "Plain " + c.Encoding + " counts of what each turn adds to the context. Every later request then carries it too."
	if c.Calibrated && c.Ratio > 1.05 {
		review.About += fmt.Sprintf(" This session's provider counts about %.2f times as many.", c.Ratio)
	}
	return review, nil
}

func (s *Session) review(turns int) view.Repeats {
	place := func(item *transcript.Item) view.Position { return findings.AtItem(s.transcript, item) }
	return s.repeats().Report(turns, repeats.Sizer{Count: s.counter.bpe.Count, Place: place})
}

// RepeatsReport is the review as a Markdown file, with credentials masked.
func (s *Session) RepeatsReport(turns int) (view.File, error) {
	review, err := s.Repeats(turns)
	if err != nil {
		return view.File{}, err
	}
	report := withMaskingNote(repeats.Markdown(s.outgoing().name, review))
	return view.File{Name: "duplication-review.md", Type: "text/markdown", Data: []byte(report)}, nil
}

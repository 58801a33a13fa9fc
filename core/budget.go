package core

import (
	"fmt"
	"slices"

	"carryover/core/internal/compact"
	"carryover/core/transcript"
	"carryover/core/view"
)

const largestItems = 8

// Budget says how the window is used at a cut.
func (s *Session) Budget(cut view.Cut) (view.Budget, error) {
	defer s.counter.lock()()
	input, err := s.inputAt(cut)
	if err != nil {
		return view.Budget{}, err
	}
	size := input.Estimator.Measure(input.Start)
	b := view.Budget{
		Cut: input.Cut, WindowSource: "set by you",
		Used: size.Total(), Free: input.Cut.Window - size.Total(),
		Recorded: input.Estimator.Exact, Margin: input.Estimator.Margin(size.Total()), Basis: s.basis(input),
	}
	if cut.Window == 0 {
		b.WindowSource = s.windowSource
	}
	for i, kind := range view.Bands {
		band := view.Band{Kind: kind, Tokens: size.Split[i]}
		if kind == view.Overhead {
			band.About = fmt.Sprintf("In no file: %s of system prompt and tool definitions, %s of hidden reasoning, %s recorded but not explained.",
				view.Number(size.Fixed), view.Number(size.Hidden), view.Number(size.Unexplained))
		}
		if band.Tokens > 0 {
			b.Bands = append(b.Bands, band)
		}
	}

	order := make([]int, len(input.Start))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return size.Each[j] - size.Each[i] })
	for _, i := range order[:min(len(order), largestItems)] {
		b.Largest = append(b.Largest, s.Row(Entry{Item: input.Start[i].Item, Text: input.Start[i].Text, Tokens: size.Each[i]}))
	}
	return b, nil
}

// basis says in a few words where the total comes from.
func (s *Session) basis(input compact.Input) string {
	switch anchor := input.Estimator.Anchor; {
	case input.Estimator.Exact:
		return "recorded by the provider"
	case anchor != transcript.NoRequest:
		recorded := s.transcript.Requests[anchor].Usage.Prompt
		return fmt.Sprintf("estimated from the %s recorded at request %s", view.Number(recorded), view.Number(anchor+1))
	case s.scale.Calibration().Calibrated:
		return "estimated; no usage is recorded since the last compaction"
	}
	return "plain counts; the file records no usage"
}

// Timeline is the budget at each request, then at the end.
func (s *Session) Timeline() []view.Split {
	defer s.counter.lock()()
	end := s.transcript.End()
	context := s.transcript.Context(end)
	return append(slices.Clip(s.scale.Timeline()), s.scale.At(end, context).Measure(context).Split)
}

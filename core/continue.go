package core

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"carryover/core/internal/notes"
	"carryover/core/internal/strategy/repair"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Continue writes a session to go on in. It repairs a stuck one, compacts one that is over half full, and keeps any other whole.
func (s *Session) Continue(c view.Continuation) (view.Continued, error) {
	if c.MaskSecrets {
		s = s.Masked()
	}
	origin := notes.Origin(c.Origin, len(s.transcript.Items), c.Recall)
	strategy, done := s.remedy(c)
	choice, reserved := view.Choice{Strategy: strategy}, s.counter.Count(origin.Text)
	if c.Budget > 0 {
		choice.Set = map[string]string{view.BudgetKey: strconv.Itoa(max(1, c.Budget-reserved))}
	}
	result, err := s.Compact(view.Cut{}, choice)
	if small, is := errors.AsType[*view.BudgetError](err); is {
		small.Budget, small.Least = c.Budget, small.Least+reserved
	}
	if err != nil {
		return view.Continued{}, err
	}
	if trace := result.Trace(); strategy == view.OwnStrategy {
		done += fmt.Sprintf(" from about %s tokens to %s, with the agent's own prompt and tools.",
			view.Number(trace.Before), view.Number(trace.After))
		if cut := len(trace.Handover.LeftOut); cut > 0 {
			done += " Of your messages, the budget cuts or leaves out " + view.Number(cut) + "."
		}
	}

	defer s.counter.lock()()
	state := result.exportable()
	state.Source = new(*state.Source)
	state.Source.Directory = cmp.Or(c.Directory, state.Source.Directory)
	state.Entries = slices.DeleteFunc(state.Entries, func(e transcript.Entry) bool { return notes.IsOrigin(e.Item) })
	if strategy == view.RepairStrategy {
		// The new file lacks what earlier compactions took, so its own hook could not bring it back.
		if earlier := s.audit().EarlierNotes(); earlier != "" {
			state.Entries = write.WithNote(state.Entries, &transcript.Item{Kind: transcript.Summary, Text: earlier})
		}
	}
	if c.Origin != "" {
		state.Entries = write.WithNote(state.Entries, origin)
	}
	file, err := write.Export(state, c.Export)
	file.Warnings = slices.DeleteFunc(file.Warnings, func(warning string) bool { return warning == repair.NotStuck })
	return view.Continued{File: file, Done: done}, err
}

// remedy chooses the strategy for a continuation, and says why.
func (s *Session) remedy(c view.Continuation) (strategy, done string) {
	const usualWindow = 200_000 // nothing tells which model another agent will use
	t, stuck, size := s.transcript, s.Stuck(), s.Digest().Fullness
	moves := view.MasksByDefault(c.Format, t.Agent) // as only a session for its own agent does not
	if moves {
		size.Window = min(size.Window, usualWindow)
	}
	encrypted := slices.ContainsFunc(t.Context(t.End()), func(e transcript.Entry) bool { return e.Item.Kind == transcript.Opaque })
	switch full := size.Percent() > 50; {
	case c.Budget > 0:
		return view.OwnStrategy, "Compacted"
	case stuck != nil && stuck.Strategy != view.OwnStrategy && (!moves || !full && !encrypted):
		return view.RepairStrategy, "It was stuck, and is repaired."
	case stuck != nil:
		return view.OwnStrategy, "It was stuck, and is compacted"
	case full:
		return view.OwnStrategy, fmt.Sprintf("It took %d%% of a window of %s, and is compacted", size.Percent(), view.Number(size.Window))
	case encrypted:
		return view.OwnStrategy, "Its summary is encrypted, so it is compacted afresh"
	}
	return view.RepairStrategy, "It is neither stuck nor over half full, and is carried over whole."
}

// Origin is what a session that Continue wrote records of the one before it, or empty.
func (s *Session) Origin() string {
	name, _ := notes.OriginOf(s.transcript.Items)
	return name
}

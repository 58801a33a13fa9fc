package replay

import (
	"fmt"
	"slices"

	"carryover/core/internal/text/clip"
	"carryover/core/view"
)

// Figures sums a replay up.
func (r *Result) Figures(source Source, pricing *Pricing) view.Replay {
	bill := pricing.Bill(r)
	f := view.Replay{
		Cost: bill.In(pricing.Unit), Unit: pricing.Unit, InputUnits: bill.In(view.InputTokens), Cached: bill.Cached, Names: r.Names,
		Compactions: []view.Drop{}, Clearings: []view.Drop{}, Sizes: make([]int, len(r.Requests)), Warnings: r.warnings(),
	}
	for i, sent := range r.Requests {
		f.Sizes[i], f.Peak, f.Sent = sent.Prompt, max(f.Peak, sent.Prompt), f.Sent+sent.Prompt
		if sent.Prompt > source.Cut.Window {
			f.Over++
		}
	}
	for _, e := range r.Events {
		line := source.Transcript.Requests[e.Request].Line
		drop := view.Drop{Request: e.Request + 1, Line: line, Before: e.Before, After: e.After, Summary: e.Summary}
		switch e.Cause {
		case Arrival:
			f.CutOnEntry += len(e.Changed)
		case Clearing:
			f.Clearings = append(f.Clearings, drop)
		case Trigger:
			f.Compactions = append(f.Compactions, drop)
		}
		f.Summariser += e.Summariser.Input + e.Summariser.Output
	}
	for _, damage := range r.Damage {
		f.NeededAgain, f.NeededAgainTokens = f.NeededAgain+damage.Needed, f.NeededAgainTokens+damage.NeededTokens
		for _, gone := range damage.Gone {
			loss := view.Range{Most: 1}
			if gone.Verdict.Lost() {
				loss.Least = 1
			}
			if f.FactsLost = f.FactsLost.Plus(loss); gone.IsInstruction() {
				f.DirectivesLost = f.DirectivesLost.Plus(loss)
			}
		}
	}
	return f
}

// warnings gives the first of each kind that the steps raised, and tells of a loop.
func (r *Result) warnings() []string {
	const opening = 30 // characters that tell one kind of warning from another
	warnings, kinds := []string{}, []string{}
	last, loops := -1, 0
	for _, e := range r.Events {
		for _, warning := range e.Warnings {
			if kind := clip.Head(warning, opening); !slices.Contains(kinds, kind) {
				kinds, warnings = append(kinds, kind), append(warnings, fmt.Sprintf("Before request %s: %s", view.Number(e.Request+1), warning))
			}
		}
		if e.Summary != "" {
			if last >= 0 && e.Request == last+1 {
				loops++
			}
			last = e.Request
		}
	}
	if loops >= 3 {
		warnings = append(warnings, fmt.Sprintf("It summarised again at the very next request %s: "+
			"what it keeps is over its own trigger. A real agent would give up.", view.Plural(loops, "time")))
	}
	return warnings
}

package ui

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
)

// steps lists the strategy's steps; a click goes to one.
func (p part) steps() app.UI {
	current := p.pointedStep()
	steps := each(p.shown.Trace.Steps, func(i int, step view.Step) markup {
		state, glyph := "done", "✓"
		switch {
		case i+1 > p.shown.Stage.Step:
			state, glyph = "ahead", "·"
		case step.Skipped:
			state, glyph = "skipped", "–"
		}
		change := ""
		if n := step.After - step.Before; n != 0 {
			change = signed(n) + short(max(n, -n))
		}
		return tag("li", attrs{"class", state + when(i+1 == current, " now")}, pick(i+1, attrs{"title", step.Note, "aria-current", when(i+1 == current, "step")},
			cell("glyph", glyph), cell("title", step.Title), tag("span", attrs{"class", "brief"}, cell("", "· "+step.Brief)), cell("figure", change),
		))
	})
	return picks("steps", tag("ol", nil, steps...), p.d.goToStep).Class("steps")
}

func (p part) pointedStep() int {
	step := p.shown.Stage.Step
	for !p.d.stepped && step > 1 && p.shown.Trace.Steps[step-1].Skipped {
		step--
	}
	return step
}

// note is the current step's account of itself.
func (p part) note() app.UI {
	step := p.shown.Trace.Steps[p.pointedStep()-1]
	facts := each(step.Facts, func(_ int, fact view.Fact) markup {
		return tag("span", nil, escaped(fact.Name+" "), tag("b", nil, escaped(fact.Value)))
	})
	record := tag("p", attrs{"class", "record", "title", "As the agent would log it, by its own count, which can leave out the overhead", "hidden", when(len(facts) == 0, "hidden")},
		append([]markup{cell("", "Its own log:")}, facts...)...)
	return tag("div", attrs{"class", "note"}, tag("p", nil, escaped(step.Note)), record).ui()
}

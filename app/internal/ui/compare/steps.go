package compare

import (
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// steps lists the steps that did something; a click goes to one. The others fold into a count.
func (p column) steps() app.UI {
	const toggle = 0
	all, pointed := &p.s.Steps, p.s.Steps.Pointed(p.shown)
	var lines []el.Markup
	skipped := 0
	for i, step := range p.shown.Trace.Steps {
		if step.Skipped {
			skipped++
		}
		if !step.Skipped || all.SkippedShown || i+1 == pointed {
			lines = append(lines, p.step(i+1, step, i+1 == pointed))
		}
	}
	// A short screen lists only the current step, and so has more to unfold.
	label := el.Cell("tall", view.Plural(skipped, "skipped step")) + el.Cell("short", "All steps")
	if all.SkippedShown {
		label = el.Cell("", "Fewer steps")
	}
	if len(p.shown.Trace.Steps) > 1 {
		lines = append(lines, el.Tag("li", el.Attrs{"class", "toggle" + el.When(skipped == 0, " short")},
			el.Pick(toggle, el.Attrs{"aria-expanded", strconv.FormatBool(all.SkippedShown)}, label)))
	}
	return el.Picks("steps", el.Tag("ol", nil, lines...), func(step int) {
		if step == toggle {
			all.ToggleSkipped()
		} else {
			all.GoTo(step)
		}
	}).Class("steps", el.When(all.SkippedShown, "unfolded"))
}

func (p column) step(number int, step view.Step, now bool) el.Markup {
	class := "done"
	switch {
	case number > p.shown.Stage.Step:
		class = "ahead"
	case step.Skipped:
		class = "skipped"
	}
	change := ""
	if n := step.After - step.Before; n != 0 {
		change = el.Sign(n) + el.Short(max(n, -n))
	}
	brief := el.Tag("span", el.Attrs{"class", "brief"}, el.Cell("", "· "+el.When(step.Skipped, "skipped: ")+step.Brief))
	button := el.Pick(number, el.Attrs{"title", step.Note, "aria-current", el.When(now, "step")},
		el.Cell("glyph", view.Number(number)), el.Cell("title", step.Title), brief, el.Cell("figure", change),
	)
	return el.Tag("li", el.Attrs{"class", class + el.When(now, " now")}, button)
}

// note is the current step in a sentence, with what the agent would log one click away.
func (p column) note() app.UI {
	const about = "As the agent would log it, by its own count, which can leave out the overhead"
	step := p.shown.Trace.Steps[p.s.Steps.Pointed(p.shown)-1]
	entries := el.Each(step.Facts, func(_ int, fact view.Fact) el.Markup {
		return el.Tag("span", nil, el.Escaped(fact.Name+" "), el.Tag("b", nil, el.Escaped(fact.Value)))
	})
	log := el.Tag("details", el.Attrs{"hidden", el.When(len(entries) == 0, "hidden")},
		el.Tag("summary", el.Attrs{"title", about}, "Its own log"), el.Tag("p", el.Attrs{"class", "record"}, entries...))
	return el.Tag("div", el.Attrs{"class", "note", "tabindex", "0"}, el.Tag("p", nil, el.Escaped(step.Note)), log).UI()
}

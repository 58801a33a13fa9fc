package compare

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// steps lists the strategy's steps; a click goes to one.
func (p column) steps() app.UI {
	pointed := p.s.Steps.Pointed(p.shown)
	steps := el.Each(p.shown.Trace.Steps, func(i int, step view.Step) el.Markup {
		class, glyph, now := "done", "✓", i+1 == pointed
		switch {
		case i+1 > p.shown.Stage.Step:
			class, glyph = "ahead", "·"
		case step.Skipped:
			class, glyph = "skipped", "–"
		}
		change := ""
		if n := step.After - step.Before; n != 0 {
			change = el.Sign(n) + el.Short(max(n, -n))
		}
		brief := el.Tag("span", el.Attrs{"class", "brief"}, el.Cell("", "· "+step.Brief))
		button := el.Pick(i+1, el.Attrs{"title", step.Note, "aria-current", el.When(now, "step")},
			el.Cell("glyph", glyph), el.Cell("title", step.Title), brief, el.Cell("figure", change),
		)
		return el.Tag("li", el.Attrs{"class", class + el.When(now, " now")}, button)
	})
	return el.Picks("steps", el.Tag("ol", nil, steps...), p.s.Steps.GoTo).Class("steps")
}

// note is the current step's account of itself.
func (p column) note() app.UI {
	const about = "As the agent would log it, by its own count, which can leave out the overhead"
	step := p.shown.Trace.Steps[p.s.Steps.Pointed(p.shown)-1]
	entries := []el.Markup{el.Cell("", "Its own log:")}
	for _, fact := range step.Facts {
		entries = append(entries, el.Tag("span", nil, el.Escaped(fact.Name+" "), el.Tag("b", nil, el.Escaped(fact.Value))))
	}
	record := el.Tag("p", el.Attrs{"class", "record", "title", about, "hidden", el.When(len(step.Facts) == 0, "hidden")}, entries...)
	return el.Tag("div", el.Attrs{"class", "note"}, el.Tag("p", nil, el.Escaped(step.Note)), record).UI()
}

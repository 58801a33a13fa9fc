package replay

import (
	"cmp"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state/replay"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

func figureTable(label, first string, measures []view.Measure, rows []app.UI) app.HTMLDiv {
	head := []app.UI{app.Th().Scope("col").Text(first)}
	for _, m := range measures {
		head = append(head, app.Th().Scope("col").Title(m.About).Text(m.Title))
	}
	return el.Group("figures", label).TabIndex(0).Body(app.Table().Body(app.THead().Body(app.Tr().Body(head...)), app.TBody().Body(rows...)))
}

func figures(run view.Replay, measures []view.Measure) []app.UI {
	return el.Each(measures, func(_ int, m view.Measure) app.UI {
		text := m.Of(run)
		return app.Td().Class(el.When(text == "0", "zero"), el.When(m.Warns && text != "0", "failed")).ColSpan(1).Text(text)
	})
}

func (v *screen) table(r *replay.Results) app.UI {
	measures := view.Measures(view.Dollars)
	if at := slices.IndexFunc(r.Lines, func(l replay.Line) bool { return l.Run != nil }); at >= 0 {
		measures = view.Measures(r.Lines[at].Run.Unit)
	}
	rows := el.Each(r.Lines, func(i int, l replay.Line) app.UI {
		cells := []app.UI{app.Th().Scope("row").Body(v.lineButton(i, l).Disabled(r.OfFolder))}
		if l.Run != nil {
			cells = append(cells, figures(*l.Run, measures)...)
		} else {
			text := cmp.Or(l.Failure, el.When(r.Failure == "", "Replaying…"))
			cells = append(cells, app.Td().Class("waiting", el.When(l.Failure != "", "failed")).ColSpan(len(measures)).Text(text))
		}
		return app.Tr().Class(el.When(l.IsReference(), "baseline")).DataSet("replayed", l.Strategy.ID).Body(cells...)
	})
	return figureTable("Figures", "Strategy", measures, rows)
}

func (v *screen) lineButton(i int, l replay.Line) app.HTMLButton {
	preset := l.Choice.Preset
	if l.Run != nil {
		preset = l.Run.Preset
	}
	return el.Button("name", l.Name, func() { v.ToggleFocus(l.Name) }).
		Aria("pressed", v.Focus == l.Name).Title("Pick out this line, and list what it lost").
		Body(lineSample(lineClass(i, l)), app.Text(l.Name), el.Span("preset", preset+el.When(len(l.Choice.Set) > 0, ", edited")))
}

// details holds the warnings, and what the picked line lost.
func (v *screen) details(r *replay.Results) app.UI {
	var warnings, lost []string
	focus := ""
	for _, l := range r.Lines {
		if l.Run == nil {
			continue
		}
		for _, warning := range l.Run.Warnings {
			warnings = append(warnings, l.Name+": "+warning)
		}
		if l.Name == v.Focus && !r.OfFolder {
			focus, lost = l.Name, l.Run.Quotes
		}
	}
	heading := cmp.Or(el.When(len(lost) == 0, "No loss was found"), "What is lost") + " under " + focus
	return app.Div().Class("details").Hidden(focus == "" && len(warnings) == 0).Body(
		el.Group("lost", heading).TabIndex(0).Hidden(focus == "").Body(app.H3().Text(heading), el.List(lost)),
		el.Group("cautions", "Warnings").TabIndex(0).Hidden(len(warnings) == 0).Body(el.List(warnings)),
	)
}

// evidence is the sizes over a session's requests, or the spread between a folder's sessions.
func (v *screen) evidence(r *replay.Results) app.UI {
	if r.OfFolder {
		return el.Part("spread", func() app.UI { return spread(r) })
	}
	return el.Part("sizes", func() app.UI { return v.chart(r.Lines) })
}

func spread(r *replay.Results) app.UI {
	c := r.Comparison
	var rows []app.UI
	for _, l := range r.Lines {
		if own := l.Standing.Spread(); !l.IsReference() {
			cells := el.Each(own[:], func(_ int, text string) app.UI { return app.Td().Text(text) })
			rows = append(rows, app.Tr().Body(append([]app.UI{app.Th().Scope("row").Body(el.Span("name", l.Name))}, cells...)...))
		}
	}
	titles := el.Each(view.SpreadTitles[:], func(_ int, title string) view.Measure { return view.Measure{Title: title} })
	return app.Div().Class("spread").Hidden(c.Advice.Compacting == 0).Body(
		app.H2().Text("Spread over the "+view.Plural(c.Advice.Compacting, "session")+" in which strategies compact"),
		figureTable("Spread", "Strategy", titles, rows),
		app.Details().Body(
			app.Summary().Text("Each session"),
			el.List(el.Each(c.Files, func(_ int, file view.FileComparison) string { return file.File + ": " + file.Sentence })),
		),
	)
}

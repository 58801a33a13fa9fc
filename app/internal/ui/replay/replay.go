// Package replay is the Replay view: the whole transcript under each column's strategy, its cost and its loss.
package replay

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/state/replay"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// screen is what the view is drawn from.
type screen struct {
	*replay.State
	s     *state.App
	paths paths
}

// View adds the view to a page.
func View(s *state.App) el.View {
	v := &screen{State: replay.New(s), s: s}
	return el.View{Name: state.ReplayView, Draw: func() []app.UI { return []app.UI{el.Part("replay", v.draw)} }}
}

func (v *screen) draw() app.UI {
	r := v.Results()
	return app.Section().Class("replay").Aria("label", "Replay").Aria("busy", !r.Complete()).Body(
		app.Div().Body(
			app.Header().Body(app.H2().Text("Context size at each request"), el.About(view.HeldFixed), v.pricesMenu(), v.reportControls(r)),
			v.idleHint(r.Lines),
			v.chart(r.Lines),
			v.table(r),
			v.details(r),
		),
		v.sweep(r.Sweep),
	)
}

// idleHint offers a smaller window where the session never fills its own.
func (v *screen) idleHint(lines []replay.Line) app.UI {
	peak, idle, b := 0, true, v.s.Screen.Budget
	for _, l := range lines {
		run := l.Run()
		if idle = idle && run != nil && (l.Column == nil || len(run.Compactions) == 0); idle {
			peak = max(peak, run.Peak)
		}
	}
	// Triggers leave room for a reply, which must not be all of the window.
	window := (peak*2/3 + b.MaxOutput) / 1000 * 1000
	return app.P().Class("hint").Hidden(!idle || peak == 0).Body(
		app.Text("No strategy compacts: the session peaks at "+el.Short(peak)+" of "+el.Short(b.Window)+". "),
		el.Button("link", strconv.Itoa(window), func() { v.s.Cut.SetWindow(window) }).
			Hidden(window >= b.Window || peak < 1000).Text("Replay it in a window of "+el.Short(window)),
	)
}

func (v *screen) table(r *replay.Results) app.UI {
	unit := view.Dollars
	if r.Basis != nil {
		unit = r.Basis.Unit
	}
	measures := view.Measures(unit)
	head := []app.UI{app.Th().Scope("col").Text("Strategy")}
	for _, m := range measures {
		head = append(head, app.Th().Scope("col").Title(m.About).Text(m.Title))
	}
	rows := el.Each(r.Lines, func(i int, l replay.Line) app.UI {
		cells := append([]app.UI{app.Th().Scope("row").Body(v.lineButton(i, l))}, figures(l, measures)...)
		return app.Tr().Class(el.When(l.Column == nil, "baseline")).DataSet("replayed", l.Strategy).Body(cells...)
	})
	return el.Group("figures", "Figures").TabIndex(0).Body(
		app.Table().Body(app.THead().Body(app.Tr().Body(head...)), app.TBody().Body(rows...)),
	)
}

func (v *screen) lineButton(i int, l replay.Line) app.UI {
	preset := ""
	if l.Column != nil {
		preset = l.Column.Choice.Preset + el.When(len(l.Column.Choice.Set) > 0, ", edited")
	}
	return el.Button("name", l.Name, func() { v.ToggleFocus(l.Name) }).
		Aria("pressed", v.Focus == l.Name).Title("Pick out this line, and list what it lost").
		Body(lineSample(lineClass(i, l)), app.Text(l.Name), el.Span("preset", preset))
}

func figures(l replay.Line, measures []view.Measure) []app.UI {
	switch {
	case l.Answer == nil:
		return []app.UI{app.Td().Class("waiting").ColSpan(len(measures)).Text("Replaying…")}
	case l.Answer.Error != "":
		return []app.UI{app.Td().Class("waiting failed").ColSpan(len(measures)).Text(state.Sentence(l.Answer.Error))}
	}
	return el.Each(measures, func(_ int, m view.Measure) app.UI {
		text := m.Of(*l.Run())
		return app.Td().Class(el.When(text == "0", "zero"), el.When(m.Warns && text != "0", "failed")).ColSpan(1).Text(text)
	})
}

// details holds the warnings, how far to trust the figures, and what the picked line lost.
func (v *screen) details(r *replay.Results) app.UI {
	var warnings, lost []string
	focus := ""
	for _, l := range r.Lines {
		run := l.Run()
		if run == nil {
			continue
		}
		for _, warning := range run.Warnings {
			warnings = append(warnings, l.Name+": "+warning)
		}
		if l.Name == v.Focus {
			focus, lost = l.Name, run.Quotes
		}
	}
	notes := []string{"Sizes and costs are estimates. The top of a range also counts what was left " +
		"to a stand-in, or to a summary that is encrypted or in another language."}
	if r.Basis != nil {
		if r.Basis.Check != nil {
			notes = append(notes, r.Basis.Check.Describe(r.Basis.Unit))
		}
		notes = append(notes, r.Basis.Notes...)
	}
	heading := cmp.Or(el.When(len(lost) == 0, "Nothing"), "What") + " is lost under " + focus
	return app.Div().Class("details").Body(
		app.Div().Class("lost").Hidden(focus == "").Body(app.H3().Text(heading), el.List(lost)),
		app.Div().Class("cautions").Hidden(len(warnings) == 0).Body(el.List(warnings)),
		el.About(strings.Join(notes, " ")),
	)
}

func (v *screen) reportControls(r *replay.Results) app.UI {
	return app.Div().Class("report").Body(
		app.Label().Title("Without this, the report holds no transcript text. Credentials are always masked.").Body(
			app.Input().Type("checkbox").Checked(v.Quote).
				OnChange(func(ctx app.Context, _ app.Event) { v.SetQuote(ctx.JSSrc().Get("checked").Bool()) }),
			app.Text("Quote what was lost"),
		),
		app.Div().Class("joined").Body(
			el.Button("button primary", "report", v.DownloadReport).Disabled(!r.Complete()).Text("Download report"),
			el.Button("button", "copy report", v.CopyReport).
				Disabled(!r.Complete()).Aria("label", "Copy report").Text(el.CopyLabel("Copy", v.Copied == replay.CopyReport)),
		),
	)
}

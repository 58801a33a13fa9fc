// Package replay is the Replay view: which strategy to run, by its cost and its loss over the whole transcript.
package replay

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/state/replay"
	"carryover/app/internal/ui/budget"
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
	advice := r.Comparison.Advice
	undecided := advice.Sentence != "" && advice.Compacting == 0 || r.Failure != ""
	return app.Section().Class("replay").Aria("label", "Replay").Aria("busy", !r.Complete()).Body(
		app.Div().Class("decision", el.When(undecided, "alone")).Body(
			v.advice(r),
			app.Div().Hidden(undecided).Body(plot("Cost against loss, a point for each strategy", strategyPoints(r))),
			v.controls(r),
		),
		app.Div().Body(v.table(r), v.details(r), v.evidence(r)),
		v.sweep(r),
		notes(r.Comparison),
	)
}

func (v *screen) advice(r *replay.Results) app.UI {
	advice, skipped := r.Comparison.Advice, r.Comparison.Skipped
	return el.Group("advice", "Advice").Body(
		app.H2().Aria("live", "polite").Class(el.When(advice.Sentence == "", "about")).
			Text(cmp.Or(advice.Sentence, r.Failure, waiting(r.Progress))),
		el.List(advice.Reasons),
		el.Button("button primary", strconv.Itoa(advice.Window), func() { v.s.Cut.SetWindow(advice.Window) }).
			Hidden(advice.Window == 0).Text("Replay it in a window of "+view.Number(advice.Window)),
		el.About(view.HeldFixed).Hidden(advice.Compacting == 0),
		app.Details().Class("skipped").Hidden(len(skipped) == 0).Body(
			app.Summary().Text("Skipped "+view.Plural(len(skipped), "file")),
			el.List(el.Each(skipped, func(_ int, s view.Skipped) string { return s.File + ": " + s.Why })),
		),
	)
}

func waiting(p replay.Progress) string {
	if p.Total == 0 {
		return "Replaying…"
	}
	return fmt.Sprintf("Replaying session %s of %s…", view.Number(p.Done+1), view.Number(p.Total))
}

func strategyPoints(r *replay.Results) (points []point) {
	for i, l := range r.Lines {
		// Without compaction a long session costs several times as much, which would flatten the rest.
		if len(r.Comparison.Files) > 0 && l.Run != nil && (l.Strategy.ID != view.NoneBaseline || l.Run.Over == 0) {
			marks := cmp.Or(l.Standing.Marks(), el.When(l.IsReference(), "reference"))
			points = append(points, point{l.Run, l.Name, marks, lineClass(i, l), l.Standing.Cheapest || l.Standing.Safest})
		}
	}
	return points
}

func (v *screen) controls(r *replay.Results) app.UI {
	sessions, unready := v.Folder.Count(), !r.Complete() || len(r.Comparison.Files) == 0
	scope := func(label string, folder bool) app.UI {
		return el.Button("button", label, func() { v.Folder.Show(folder) }).Aria("pressed", r.OfFolder == folder).Text(label)
	}
	return app.Div().Class("replay-controls").Body(
		el.Group("joined", "Sessions to replay").Hidden(sessions == 0).Body(
			scope("This session", false), scope("All "+view.Plural(sessions, "session"), true),
		),
		budget.Window(v.s),
		el.Span("about", "Each session has its own.").Hidden(!r.OfFolder || v.s.Cut.Window != 0),
		v.pricesMenu(),
		app.Div().Class("report").Body(
			app.Label().Hidden(r.OfFolder).Title("Without this, the report holds no transcript text. Credentials are always masked.").Body(
				app.Input().Type("checkbox").Checked(v.Quote).
					OnChange(func(ctx app.Context, _ app.Event) { v.SetQuote(ctx.JSSrc().Get("checked").Bool()) }),
				app.Text("Quote what was lost"),
			),
			app.Div().Class("joined").Body(
				el.Button("button", "report", v.DownloadReport).Disabled(unready).Text("Download report"),
				el.Button("button", "copy report", v.CopyReport).
					Disabled(unready).Aria("label", "Copy report").Text(el.CopyLabel("Copy", v.Copied == replay.CopyReport)),
			),
		),
	)
}

// notes say how far to trust the figures.
func notes(c view.Comparison) app.UI {
	lines := []string{view.AboutFigures}
	for _, file := range c.Files {
		lines = append(lines, el.Each(file.Remarks(), func(_ int, remark string) string {
			return el.When(len(c.Files) > 1, file.File+": ") + remark
		})...)
	}
	return app.Details().Class("trust").Body(app.Summary().Body(app.H2().Text("How far to trust this")), el.List(lines))
}

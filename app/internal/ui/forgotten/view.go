package forgotten

import (
	"strconv"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/detail"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// View adds the view to a page.
func View(s *state.App) el.View {
	return el.View{Name: state.ForgottenView, Draw: func() []app.UI {
		shown := facts(s)
		if chosen := s.Forgotten.Chosen(); !s.Forgotten.ShowsTable() {
			shown = el.Part("compaction "+strconv.Itoa(*chosen), func() app.UI { return compaction(s) })
		}
		return []app.UI{el.Part("forgotten toolbar", func() app.UI { return toolbar(s) }), shown, detail.Draw(s)}
	}}
}

func toolbar(s *state.App) app.UI {
	f, count := &s.Forgotten, len(s.Transcript.Overview.Compactions)
	if count == 0 {
		return app.Div().Class("halves").Body(app.H2().Text("This session has not been compacted. Here is what each strategy would forget."))
	}
	tab := func(name string, table bool) app.UI {
		return el.Button("button", name, func() { f.ShowTable(table) }).Aria("pressed", f.ShowsTable() == table).Text(name)
	}
	chosen := *f.Chosen()
	step := func(label, icon string, to int) app.UI {
		to = min(max(to, 0), count-1)
		return el.Button("button", label+strconv.Itoa(to), func() { f.Show(to) }).
			Aria("label", label).Title(label).Aria("disabled", to == chosen).Body(el.Icon(icon))
	}
	return app.Div().Class("halves").Body(
		el.Group("joined", "Part of the view").Body(tab("What was lost", false), tab("Under each strategy", true)),
		app.Div().Class("which").DataSet("repeats", "true").Hidden(count == 1 || f.ShowsTable()).Body(
			step("Earlier compaction", el.PreviousIcon, chosen-1),
			app.Span().Text(s.Transcript.Overview.Ordinal(chosen)),
			step("Later compaction", el.NextIcon, chosen+1),
		),
		el.Button("link", strconv.Itoa(chosen), func() { s.Columns.CompareAt(chosen) }).Hidden(f.ShowsTable()).Text("Compare at that point"),
	)
}

// compaction sets what a recorded compaction lost beside what it wrote.
func compaction(s *state.App) app.UI {
	r := s.Forgotten.Recorded()
	section := app.Section().Class("forgotten", "beside").Aria("label", "What was lost").Aria("busy", r == nil)
	if r == nil {
		return section.Body(el.About("Finding the facts…"))
	}
	sizes := "≈ " + el.Rounded(r.Before) + " → " + el.Rounded(r.After) + " tokens"
	return section.Body(
		el.Group("losses", "Losses").TabIndex(0).Body(
			app.Header().Body(
				el.About(el.Dotted("The "+el.CompactionName(r.Compaction), when(r.Time), sizes)),
				app.H2().Text(r.Headline),
				app.P().Class("score").Hidden(r.Tally.Total() == 0).Body(tallyBar(r.Tally), el.Span("about", r.Tally.Score())),
				reminder(&s.Forgotten, r),
			),
			losses(s, r),
		),
		app.Aside().Aria("label", "The real summary").TabIndex(0).Body(app.H3().Class("overline").Text("The real summary"), summary(r)),
	)
}

// when writes a time as the browser does, which knows the user's zone and language.
func when(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	options := map[string]any{"dateStyle": "medium", "timeStyle": "short"}
	return app.Window().Get("Date").New(float64(t.UnixMilli())).Call("toLocaleString", app.Undefined(), options).String()
}

func summary(r *protocol.Recorded) app.UI {
	switch {
	case r.SummaryHTML != "":
		return app.Raw("<div>" + r.SummaryHTML + "</div>")
	case r.Author == view.Encrypted:
		return el.About("It is encrypted: only the provider can read it.")
	case r.Partial:
		return el.About("There is none: only old results were cleared.")
	}
	return el.About("The file holds none.")
}

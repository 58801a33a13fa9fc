// Package findings is the Findings view: what is broken or wasteful, the most harmful first.
package findings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/state/findings"
	"carryover/app/internal/ui/detail"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// screen is what the view is drawn from.
type screen struct {
	*findings.State
	s *state.App
}

// View adds the view to a page.
func View(s *state.App) el.View {
	v := screen{findings.New(s), s}
	return el.View{Name: findings.View, Draw: func() []app.UI { return []app.UI{el.Part("findings", v.draw), detail.Draw(s)} }}
}

func (v screen) draw() app.UI {
	found := v.Review.Answer
	if found == nil {
		return app.Div().Class("findings").Aria("busy", true).Body(app.P().Class("waiting").Role("status").Text("Checking the transcript…"))
	}
	b := v.s.Screen.Budget
	return app.Div().Class("findings").Aria("busy", v.Review.Busy()).Body(app.Section().Aria("label", "Checks").Body(
		app.Header().Body(
			app.H2().Text(view.FindingsHeadline(found.Findings)),
			el.About("The whole transcript was checked, for a window of "+view.Number(b.Window)+" tokens ("+b.WindowSource+")."),
		),
		app.Div().Class("entries").Hidden(len(found.Findings) == 0).Body(el.Each(found.Findings, v.finding)...),
		v.repeats(found.Repeats),
		v.passed(found),
	))
}

func (v screen) passed(found *protocol.Reviewed) app.UI {
	passed := slices.DeleteFunc(slices.Clone(found.Checks), func(c view.Check) bool {
		return slices.ContainsFunc(found.Findings, func(f view.Finding) bool { return f.Check == c.Name })
	})
	return app.Details().Class("passed").Open(len(found.Findings) == 0).Body(
		app.Summary().Text("Looked for, and not found"),
		app.Ul().Body(el.Each(passed, func(_ int, c view.Check) app.UI {
			blind := c.NeedsUsage && !v.s.Transcript.Overview.Calibration.Calibrated
			return app.Li().Class(el.When(blind, "blind")).Text(el.When(blind, "Not checked, as the file has no usage. ") + c.About)
		})...),
	)
}

func (v screen) finding(rank int, f view.Finding) app.UI {
	links := el.Each(f.Positions, func(_ int, at view.Position) app.UI { return v.link(f, at) })
	more := el.When(f.Count > len(f.Positions), "and "+view.Number(f.Count-len(f.Positions))+" more")
	remedy := "Continue in a new session…"
	if f.Strategy == view.RepairStrategy {
		remedy = "Repair it…"
	}
	return app.Article().DataSet("check", f.Check).Body(
		el.Span("priority "+string(f.Priority), string(f.Priority)),
		app.H3().Text(f.Title),
		app.Span().Class("figure").Hidden(f.Harm != view.Waste).Body(app.B().Text("≈ "+view.Number(f.Tokens)), app.Text(" tokens")),
		app.Div().Class("account").Body(
			app.P().Text(f.Explanation),
			quoted(f.Quote),
			app.P().Class("positions").Body(append(links, el.Span("about", more))...),
			fix(f.Fix),
			el.Button("button remedy"+el.When(rank == 0, " primary"), f.Strategy, func() { v.s.Nav.ShowRemedy(f.Strategy) }).
				Hidden(f.Strategy == "").Text(remedy),
		),
	)
}

// fix sets what stands between backticks as code.
func fix(text string) app.UI {
	parts := el.Each(strings.Split(text, "`"), func(i int, part string) app.UI {
		if i%2 == 1 {
			return app.Code().Text(part)
		}
		return app.Text(part)
	})
	return app.P().Class("fix").Body(append([]app.UI{app.B().Text("Fix ")}, parts...)...)
}

// link opens a position's message under the list.
func (v screen) link(f view.Finding, at view.Position) app.UI {
	item, mark, found := findings.Message(f, at)
	if !found {
		return app.Span().Text(at.Label)
	}
	isOpen := v.s.Selection.Shown() && v.s.Selection.Has(protocol.FromTranscript, item)
	return el.Button("link", strconv.Itoa(item)+" "+mark, func() { v.Open(f, at) }).Aria("current", isOpen).Text(at.Label)
}

// Package findings is the Findings view: the checks and the duplication review.
package findings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/state/findings"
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
	return el.View{Name: findings.View, Draw: func() []app.UI { return []app.UI{el.Part("findings", v.draw)} }}
}

func (v screen) draw() app.UI {
	found := v.Review.Answer
	if found == nil {
		return app.Div().Class("findings").Aria("busy", true).Body(app.P().Class("waiting").Role("status").Text("Checking the transcript…"))
	}
	return app.Div().Class("findings", el.When(len(found.Findings) == 0, "clean")).Aria("busy", v.Review.Busy()).
		Body(v.checks(found), v.repeats(found.Repeats))
}

func (v screen) checks(found *protocol.Reviewed) app.UI {
	passed := slices.DeleteFunc(slices.Clone(found.Checks), func(c view.Check) bool {
		return slices.ContainsFunc(found.Findings, func(f view.Finding) bool { return f.Check == c.Name })
	})
	about := view.Plural(len(found.Findings), "finding") + " in the whole transcript, for a window of " + el.Short(v.s.Screen.Budget.Window)
	return app.Section().Class("checks").Aria("label", "Checks").Body(
		app.Header().Body(app.H2().Text("Checks"), el.Span("about", about)),
		el.Group("entries", "Findings").TabIndex(0).Body(
			app.Div().Body(el.Each(found.Findings, v.finding)...),
			app.Details().Class("passed").Open(len(found.Findings) == 0).Hidden(len(passed) == 0).Body(
				app.Summary().Text("Looked for, and not found"),
				app.Ul().Body(el.Each(passed, func(_ int, c view.Check) app.UI {
					blind := c.NeedsUsage && !v.s.Transcript.Overview.Calibration.Calibrated
					return app.Li().Class(el.When(blind, "blind")).Text(el.When(blind, "Not checked, as the file has no usage. ") + c.About)
				})...),
			),
		),
	)
}

func (v screen) finding(_ int, f view.Finding) app.UI {
	tokens := app.Span().Class("figure").Title("Tokens at stake, estimated").Hidden(f.Tokens == 0).
		Body(app.B().Text("≈ "+view.Number(f.Tokens)), app.Text(" tokens"))
	links := el.Each(f.Positions, func(_ int, at view.Position) app.UI { return v.positionLink(at) })
	more := el.When(f.Count > len(f.Positions), "and "+view.Number(f.Count-len(f.Positions))+" more")
	return app.Article().DataSet("check", f.Check).Body(
		entryHeader(f.Priority, f.Title, tokens),
		app.P().Text(f.Explanation),
		fix(f.Fix),
		el.Button("button remedy", f.Strategy, func() { v.s.Nav.ShowRemedy(f.Strategy) }).Hidden(f.Strategy == "").Text(remedyLabel(f)),
		app.P().Class("positions").Body(append(links, el.Span("about", more))...),
	)
}

func entryHeader(priority view.Priority, title string, figures app.UI) app.UI {
	return app.Header().Body(el.Span("priority "+string(priority), string(priority)), app.H3().Text(title), figures)
}

func remedyLabel(f view.Finding) string {
	if f.Strategy == view.RepairStrategy {
		return "Show the repair"
	}
	return "Show the state"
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

// positionLink opens an item, or a request, in Compare.
func (v screen) positionLink(at view.Position) app.UI {
	scope := strconv.Itoa(at.At)
	if at.Item != nil {
		scope += " " + strconv.Itoa(*at.Item)
	}
	return el.Button("link", scope, func() { v.s.Selection.SelectSource(*at.Item, "") }).Title("Open in Compare").Text(at.Label)
}

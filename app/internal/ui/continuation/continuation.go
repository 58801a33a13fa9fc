// Package continuation is the Continue view: the state as the next agent will read it, and the controls that shape and save it.
package continuation

import (
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/detail"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/saved"
	"carryover/core/view"
)

// View adds the view to a page.
func View(s *state.App) el.View {
	return el.View{Name: state.ContinueView, Draw: func() []app.UI {
		return []app.UI{el.Part("continue", func() app.UI { return draw(s) }), detail.Draw(s)}
	}}
}

func draw(s *state.App) app.UI {
	c := &s.Continue
	shown := c.Query.Answer
	section := app.Section().Class("continue").Aria("label", "Continue").Aria("busy", shown == nil || c.Query.Busy())
	if shown == nil {
		return section.Body(el.About("Writing the state…"))
	}
	return section.Body(controls(s, shown), messages(s, shown))
}

func controls(s *state.App, shown *protocol.Continued) app.UI {
	c, target, trace := &s.Continue, s.Continue.Target(), &shown.Trace
	what := "The whole session, repaired."
	room := ", which leaves " + el.Rounded(trace.Cut.Window-trace.After) + " of " + view.Number(trace.Cut.Window) + " free"
	if trace.Handover != nil {
		what = "A fresh start in " + view.Number(trace.Handover.Tokens) + " tokens."
	} else if c.Strategies()[0] != view.RepairStrategy { // the provider's limit may be under the window
		what, room = "A repair may not be enough here.", ""
	}
	if trace.After > trace.Cut.Window {
		room = ", which does not fit the window of " + view.Number(trace.Cut.Window)
	}
	found := strings.Join(shown.File.Secrets, ", ")
	return app.Div().Class("controls").Body(
		app.Div().Body(
			app.H2().Text(what),
			el.About("As the agent counts it, with all that it adds, it starts at ≈ "+el.Rounded(trace.After)+room+"."),
		),
		strategies(c),
		app.Div().Class("field").Body(app.Text("For"), saved.FormatMenu(s, "", "target", target, c.SetFormat), el.Span("about", target.About)),
		saved.Provider("continue", target, &c.Form),
		app.Div().Class("field").Hidden(trace.Handover == nil).Body(app.Text("Budget"), saved.BudgetSlider(trace, c.Budget, c.SetBudget)),
		el.Mistake(el.When(shown.Refusal != "", state.Sentence(shown.Refusal)+" This shows that.")),
		app.Label().Class("mask").Hidden(found == "").Body(
			app.Input().Type("checkbox").Checked(c.Masks()).OnChange(func(app.Context, app.Event) { c.ToggleMask() }),
			app.Text("Mask credentials: "+found),
		),
		app.Div().Class("actions").Body(
			el.Button("button primary", "save", c.Save).Text("Save"),
			el.Button("button", "copy", c.Copy).Hidden(shown.File.Type == "application/zip").Text(el.CopyLabel("Copy", c.Copied != "")),
			el.Span("about", "Your own file is not changed."),
		),
		saved.Draw(c.Saved, el.When(c.Changed(), "You have changed the state since. Save again to get the one that is shown.")),
		app.Div().Class("caveats").Hidden(c.Saved != nil && !c.Changed()).Body(el.List(shown.File.Warnings)),
		marks(s, shown),
	)
}

var strategyWords = map[string][2]string{
	view.RepairStrategy: {"Repair", "Keep the whole conversation, and mend only what the provider refuses."},
	view.OwnStrategy:    {"Start afresh", "A briefing, your own words and the latest turns, within a budget."},
}

func strategies(c *state.Continue) app.UI {
	all := c.Strategies()
	return el.Group("strategies", "What to save").Hidden(len(all) == 1).Body(el.Each(all, func(_ int, id string) app.UI {
		name, about, barred := strategyWords[id][0], strategyWords[id][1], id == view.RepairStrategy && !c.CanRepair()
		if barred {
			about = "A repair would keep what you dropped. Undo your drops to use it."
		}
		return el.Button("option", id, func() { c.SetStrategy(id) }).Aria("pressed", id == c.Strategy()).Disabled(barred).
			Body(app.Strong().Text(name), el.Span("about", about))
	})...)
}

// marks lists the pins and drops, and the user's messages that might want a pin.
func marks(s *state.App, shown *protocol.Continued) app.UI {
	pins, h := &s.Pins, shown.Trace.Handover
	if h == nil {
		return app.Div().Hidden(true)
	}
	row := func(_ int, m protocol.Message) app.UI {
		return app.Li().Body(
			el.Button("preview", m.Pinnable.Anchor, func() { s.Selection.SelectSource(m.Item, "") }).Title("Read it").Text(m.Preview),
			detail.Pins(pins, m.Pinnable),
		)
	}
	leftOut := slices.DeleteFunc(slices.Clone(shown.LeftOut), func(m protocol.Message) bool { return pins.Of(*m.Pinnable) != "" })
	unmatched := el.When(pins.Unmatched() > 0, "As the file is now read, no item matches "+view.Number(pins.Unmatched())+" of these.")
	return app.Div().Class("marks").Body(
		el.Group("", "Pins and drops").Body(
			app.Header().Body(
				app.H3().Text("Pins and drops"),
				el.Button("link", "clear", pins.Clear).Hidden(len(pins.All) == 0).Text("Clear all "+view.Number(len(pins.All))),
			),
			el.About("Pin keeps a message whole, and Drop keeps it out. Both work on any item in Compare too.").Hidden(len(pins.All) > 0),
			app.Ul().Body(el.Each(shown.Marked, row)...),
			app.P().Class("caution").Hidden(unmatched == "").Text(unmatched),
		),
		app.Details().Hidden(len(leftOut) == 0).Body(
			app.Summary().Text(view.Plural(len(h.LeftOut), "message")+" of yours cut or left out"),
			el.About("These are the latest "+view.Number(protocol.MostLeftOut)+".").Hidden(len(h.LeftOut) <= protocol.MostLeftOut),
			app.Ul().Body(el.Each(leftOut, row)...),
		),
	)
}

package ui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// findings is the checks and the duplication review. They are worked out when it is first shown.
type findings struct {
	app.Compo
	Shared
}

// reviewState is the Findings view's controls, and the worker's last answer to them.
type reviewState struct {
	turns int
	wrong mistake // in the number of turns

	of     *protocol.Opened // the transcript that was asked about
	asked  protocol.Review
	asking bool
	answer *protocol.Reviewed
}

func (v *findings) OnMount(app.Context)  { v.Desk.askReview() }
func (v *findings) OnUpdate(app.Context) { v.Desk.askReview() }

func (d *desk) askReview() {
	r, wanted := &d.review, protocol.Review{Window: d.cut.Window, Turns: d.review.turns}
	if d.opened == nil || d.held() || r.asking || r.of == d.opened && r.asked == wanted {
		return
	}
	if r.of != d.opened {
		r.answer = nil
	}
	r.of, r.asked, r.asking = d.opened, wanted, true
	d.ask(coreWorker, protocol.Request{Review: &wanted}, app.Null(), func(a answer) {
		if r.asking, r.answer = false, cmp.Or(a.Review, r.answer); a.Error != "" {
			d.problem = sentence(a.Error)
		}
	})
}

func (v *findings) Render() app.UI {
	d := v.Desk
	found := d.review.answer
	if d.screen == nil || found == nil || d.review.of != d.opened {
		return app.Div().Class("findings").Aria("busy", true).Body(app.P().Class("waiting").Role("status").Text("Checking the transcript…"))
	}
	return app.Div().Class("findings", when(len(found.Findings) == 0, "clean")).Aria("busy", d.review.asking).Body(d.checks(found), d.repeats(found.Repeats))
}

func (d *desk) checks(found *protocol.Reviewed) app.UI {
	passed := slices.DeleteFunc(slices.Clone(found.Checks), func(c view.Check) bool {
		return slices.ContainsFunc(found.Findings, func(f view.Finding) bool { return f.Check == c.Name })
	})
	return app.Section().Class("checks").Aria("label", "Checks").Body(
		app.Header().Body(
			app.H2().Text("Checks"),
			span("about", view.Plural(len(found.Findings), "finding")+" in the whole transcript, for a window of "+short(d.screen.Budget.Window)),
		),
		app.Div().Class("entries").TabIndex(0).Role("group").Aria("label", "Findings").Body(
			app.Div().Body(each(found.Findings, func(_ int, f view.Finding) app.UI {
				return app.Article().DataSet("check", f.Check).Body(
					entryHeader(f.Priority, f.Title, app.Span().Class("figure").Title("Tokens at stake, estimated").Body(app.B().Text("≈ "+view.Number(f.Tokens)), app.Text(" tokens"))),
					app.P().Text(f.Explanation),
					fix(f.Fix),
					app.P().Class("positions").Body(append(each(f.Positions, func(_ int, at view.Position) app.UI { return d.positionLink(at) }),
						span("about", when(f.Count > len(f.Positions), "and "+view.Number(f.Count-len(f.Positions))+" more")))...),
				)
			})...),
			app.Details().Class("passed").Open(len(found.Findings) == 0).Hidden(len(passed) == 0).Body(
				app.Summary().Text("Looked for, and not found"),
				app.Ul().Body(each(passed, func(_ int, c view.Check) app.UI {
					blind := c.NeedsUsage && !d.opened.Overview.Calibration.Calibrated
					return app.Li().Class(when(blind, "blind")).Text(when(blind, "Not checked, as the file has no usage. ") + c.About)
				})...),
			),
		),
	)
}

func entryHeader(priority view.Priority, title string, figures app.UI) app.UI {
	return app.Header().Body(span("priority "+string(priority), string(priority)), app.H3().Text(title), figures)
}

func fix(text string) app.UI { return app.P().Class("fix").Body(app.B().Text("Fix "), app.Text(text)) }

// positionLink opens an item, or a request, in Compare.
func (d *desk) positionLink(at view.Position) app.UI {
	item := -1
	if at.Item != nil {
		item = *at.Item
	}
	return button("link", fmt.Sprint(at.At, " ", item), func() {
		d.view, d.cut.At, d.selection, d.find, d.step = compareView, at.At, nil, "", lastStep
		for _, c := range d.columns {
			c.Rows.Fate, c.rewind = "", item < 0
		}
		if item >= 0 {
			d.selectItem(d.tab, item)
		} else {
			d.refresh()
		}
	}).Title("Open in Compare").Text(at.Label)
}

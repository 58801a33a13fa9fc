package ui

import (
	"cmp"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// mostRepeats keeps the list quick to draw. The download has every block.
const mostRepeats = 50

// repeats is the duplication review.
func (d *desk) repeats(review view.Repeats) app.UI {
	none := len(review.Blocks) == 0
	shown := review.Blocks[:min(len(review.Blocks), mostRepeats)]
	return app.Section().Class("repeats").Aria("label", "Duplication review").Body(
		app.Header().Body(
			app.H2().Text("Duplication review"),
			span("about", "Text sent again and again"),
			button("button", "saving", d.showSaving).Hidden(none).Title("Switch on inject_once in every column, and go to that step").Text("Show the saving"),
			button("button", "review", d.downloadReview).Hidden(none).Text("Download review"),
		),
		app.Div().Class("sums").Hidden(none).Body(
			app.P().Body(app.Strong().Text(view.Number(review.TokensPerTurn)), app.Text("tokens per turn")),
			app.P().Body(app.Strong().Text(view.Number(review.Total)), app.Text("so far, in "+view.Plural(review.Turns, "turn"))),
			app.P().Body(app.Strong().Text(view.Number(review.Projected)), d.turnsField()),
			app.P().Class("mistake").Role("alert").Hidden(d.review.wrong.problem == "").Text(d.review.wrong.problem),
		),
		app.Div().Class("entries").TabIndex(0).Role("group").Aria("label", "Repeats").Body(
			app.Div().Body(each(shown, func(_ int, block view.Repeat) app.UI { return d.repeat(block, review) })...),
			app.P().Class("footnote").Hidden(none).Text(when(len(shown) < len(review.Blocks), "The download lists all "+view.Plural(len(review.Blocks), "block")+". ")+review.About),
			app.P().Class("footnote").Hidden(!none).Text("Nothing is sent again and again in "+view.Plural(review.Turns, "turn")+
				": no repeated block, no copy of the system prompt, no re-sent history and no static metadata."),
		),
	)
}

func (d *desk) repeat(block view.Repeat, review view.Repeats) app.UI {
	const fewLines, fewBytes = 3, 240
	text := app.Pre().Text(block.Text)
	var quoted app.UI = app.Div().Class("quoted").Body(text)
	if strings.Count(block.Text, "\n") >= fewLines || len(block.Text) > fewBytes {
		quoted = app.Details().Class("quoted").Body(app.Summary().Aria("label", "The whole text").Body(app.Code().Text(block.Text[:min(len(block.Text), 4*fewBytes)])), text)
	}
	return app.Article().DataSet("repeat", block.Kind).Body(
		entryHeader(block.Priority, block.Title, app.Span().Class("figure").Body(
			app.B().Text(view.Number(block.TokensPerTurn)), app.Text(" per turn · "+view.Number(block.Total)+" so far · "+view.Number(block.Projected)+" projected"),
		)),
		app.Div().Class("share").Body(app.I().Style("width", percent(block.TokensPerTurn, review.TokensPerTurn))),
		quoted,
		app.P().Body(app.Text("Duplicates "+block.Duplicates+". In "+view.Plural(block.Copies, "message")+", as at "), d.positionLink(block.Position), app.Text(".")),
		fix(block.Fix),
	)
}

func (d *desk) turnsField() app.UI {
	r := &d.review
	shown := cmp.Or(r.wrong.text, view.Number(cmp.Or(r.turns, view.DefaultTurns)))
	return app.Label().Body(app.Text("over "), app.Input().Type("text").Aria("label", "Turns to project over").Aria("invalid", r.wrong.text != "").Value(shown).
		OnChange(func(ctx app.Context, _ app.Event) {
			text := cmp.Or(strings.TrimSpace(valueOf(ctx)), view.Number(view.DefaultTurns))
			turns, err := view.Parameter{Key: "The number of turns", Min: 1, Max: view.MaxTurns}.Parse(text)
			d.later(func() {
				if r.wrong = (mistake{}); err != nil {
					r.wrong = mistake{text, sentence(err.Error())}
				} else {
					r.turns = int(turns)
				}
			})
		}), app.Text(" turns"))
}

// showSaving goes to the step after Notice, which is where inject_once puts its own.
func (d *desk) showSaving() {
	for _, c := range d.columns {
		c.Choice.Set["inject_once"] = "true"
		c.Rows.Fate, c.Rows.RevealTouched = "", true
	}
	d.view, d.selection, d.step = compareView, nil, 2
	d.refresh()
}

func (d *desk) downloadReview() {
	d.ask(coreWorker, protocol.Request{Review: &protocol.Review{Turns: d.review.turns, Download: true}}, app.Null(), func(a answer) {
		if a.Error != "" {
			d.problem = sentence(a.Error)
			return
		}
		bridge().Call("save", a.bytes, a.Export.Name, a.Export.Type)
	})
}

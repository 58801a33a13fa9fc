package findings

import (
	"cmp"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// mostRepeats keeps the list quick to draw. The download has every block.
const mostRepeats = 50

// repeats is the duplication review.
func (v screen) repeats(review view.Repeats) app.UI {
	none, turns := len(review.Blocks) == 0, view.Plural(review.Turns, "turn")
	shown := review.Blocks[:min(len(review.Blocks), mostRepeats)]
	more := el.When(len(shown) < len(review.Blocks), "The download lists all "+view.Plural(len(review.Blocks), "block")+". ")
	return app.Section().Class("repeats").Aria("label", "Duplication review").Body(
		app.Header().Body(
			app.H2().Text("Duplication review"),
			el.Span("about", "Text sent again and again"),
			el.Button("button", "saving", v.s.Nav.ShowSaving).
				Hidden(none).Title("Switch on inject_once in every column, and go to that step").Text("Show the saving"),
			el.Button("button", "review", v.Download).Hidden(none).Text("Download review"),
		),
		app.Div().Class("sums").Hidden(none).Body(
			app.P().Body(app.Strong().Text(view.Number(review.TokensPerTurn)), app.Text("tokens per turn")),
			app.P().Body(app.Strong().Text(view.Number(review.Total)), app.Text("so far, in "+turns)),
			app.P().Body(app.Strong().Text(view.Number(review.Projected)), v.turnsField()),
			el.Mistake(v.Mistake.Problem),
		),
		el.Group("entries", "Repeats").TabIndex(0).Body(
			app.Div().Body(el.Each(shown, func(_ int, block view.Repeat) app.UI { return v.repeat(block, review.TokensPerTurn) })...),
			app.P().Class("footnote").Hidden(none).Text(more+review.About),
			app.P().Class("footnote").Hidden(!none).Text("Nothing is sent again and again in "+turns+
				": no repeated block, no copy of the system prompt, no re-sent history and no static metadata."),
		),
	)
}

func (v screen) repeat(block view.Repeat, allPerTurn int) app.UI {
	figures := app.Span().Class("figure").Body(
		app.B().Text(view.Number(block.TokensPerTurn)),
		app.Text(" per turn · "+view.Number(block.Total)+" so far · "+view.Number(block.Projected)+" projected"),
	)
	where := "Duplicates " + block.Duplicates + ". In " + view.Plural(block.Copies, "message") + ", as at "
	return app.Article().DataSet("repeat", block.Kind).Body(
		entryHeader(block.Priority, block.Title, figures),
		app.Div().Class("share").Body(app.I().Style("width", el.Percent(block.TokensPerTurn, allPerTurn))),
		quoted(block.Text),
		app.P().Body(app.Text(where), v.positionLink(block.Position), app.Text(".")),
		fix(block.Fix),
	)
}

// quoted folds a long text.
func quoted(text string) app.UI {
	const fewLines, fewBytes = 3, 240
	if strings.Count(text, "\n") < fewLines && len(text) <= fewBytes {
		return app.Div().Class("quoted").Body(app.Pre().Text(text))
	}
	start := app.Code().Text(text[:min(len(text), 4*fewBytes)])
	return app.Details().Class("quoted").Body(app.Summary().Aria("label", "The whole text").Body(start), app.Pre().Text(text))
}

func (v screen) turnsField() app.UI {
	shown := cmp.Or(v.Mistake.Text, view.Number(cmp.Or(v.Turns, view.DefaultTurns)))
	input := app.Input().Type("text").Aria("label", "Turns to project over").Aria("invalid", v.Mistake.Text != "").Value(shown).
		OnChange(func(ctx app.Context, _ app.Event) { v.SetTurns(el.ValueOf(ctx)) })
	return app.Label().Body(app.Text("over "), input, app.Text(" turns"))
}

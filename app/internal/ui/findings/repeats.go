package findings

import (
	"cmp"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// repeats adds up the text that is sent again and again.
func (v screen) repeats(review view.Repeats) app.UI {
	return app.Section().Class("repeats").Aria("label", "Duplication review").Hidden(len(review.Blocks) == 0).Body(
		app.H3().Text("All the repeated text"),
		app.Div().Class("sums").Body(
			app.P().Body(app.Strong().Text(view.Number(review.TokensPerTurn)), app.Text("tokens a turn")),
			app.P().Body(app.Strong().Text(view.Number(review.Total)), app.Text("so far, in "+view.Plural(review.Turns, "turn"))),
			app.P().Body(app.Strong().Text(view.Number(review.Projected)), v.turnsField()),
			app.Div().Class("actions").Body(
				el.Button("button", "saving", v.s.Nav.ShowSaving).Title("Compare the strategies without the repeated text").Text("Show the saving"),
				el.Button("button", "review", v.Download).Text("Download review"),
			),
		),
		el.Mistake(v.Mistake.Problem),
		el.About(review.About),
	)
}

// quoted folds a long text.
func quoted(text string) app.UI {
	const fewLines, fewBytes = 3, 240
	if strings.Count(text, "\n") < fewLines && len(text) <= fewBytes {
		return app.Div().Class("quoted").Hidden(text == "").Body(app.Pre().Text(text))
	}
	start := app.Code().Text(strings.ToValidUTF8(text[:min(len(text), 4*fewBytes)], ""))
	return app.Details().Class("quoted").Body(app.Summary().Body(start), app.Pre().Text(text))
}

func (v screen) turnsField() app.UI {
	shown := cmp.Or(v.Mistake.Text, view.Number(cmp.Or(v.Turns, view.DefaultTurns)))
	input := app.Input().Type("text").Aria("label", "Turns to project over").Aria("invalid", v.Mistake.Text != "").Value(shown).
		OnChange(func(ctx app.Context, _ app.Event) { v.SetTurns(el.ValueOf(ctx)) })
	return app.Label().Body(app.Text("over "), input, app.Text(" turns"))
}

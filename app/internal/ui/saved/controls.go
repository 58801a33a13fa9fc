package saved

import (
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// FormatMenu offers the formats of an export.
func FormatMenu(s *state.App, class, scope string, chosen view.Format, choose func(id string)) app.UI {
	formats := s.Transcript.Catalog.Formats
	options := el.Each(formats, func(i int, format view.Format) el.Markup {
		return el.Option(i, format == chosen, el.Tag("strong", nil, el.Escaped(format.Name)), el.Cell("about", format.About))
	})
	picks := el.Picks(scope, el.Div(options), func(i int) { choose(formats[i].ID) })
	return el.Menu(class, "Format: "+chosen.Name, el.Face(chosen.Name), picks)
}

// Provider is the field for Codex's model_provider. It is hidden unless the format needs it.
func Provider(scope string, format view.Format, form *state.Form) app.UI {
	const about = "The model_provider in your config.toml. Codex resumes only a session that names it."
	return app.Label().Class("provider").Title(about).Hidden(!format.NeedsProvider).Body(
		app.Text("Provider"),
		app.Input().Type("text").Placeholder("default").Value(form.Provider).
			OnChange(func(ctx app.Context, _ app.Event) { form.SetProvider(el.ValueOf(ctx)) }, app.EventScope(scope)),
	)
}

var budgetStops = []int{
	500, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12_000, 16_000, 20_000, 24_000, 32_000, 48_000, 64_000, 100_000, 150_000, 200_000,
}

// BudgetSlider bounds the state of a run that has a budget. Asked is 0 for the default.
func BudgetSlider(trace *view.Trace, asked int, set func(tokens int)) app.UI {
	h := trace.Handover
	if h == nil {
		return app.Label().Hidden(true)
	}
	if asked == 0 {
		asked = h.Budget
	}
	last, _ := slices.BinarySearch(budgetStops, trace.Cut.Window/2)
	last = min(last, len(budgetStops)-1)
	at, _ := slices.BinarySearch(budgetStops[:last], asked)
	move := func(stop int) { set(budgetStops[stop]) }
	about := "The most that the state may take. It takes " + view.Number(h.Tokens) + " tokens, as Markdown"
	return app.Label().Class("allowance").Title(about).Body(
		&el.Slider{Label: "Budget", ValueText: view.Number(asked) + " tokens", Max: last, Value: at, OnMove: move},
		app.Span().Text(el.Short(asked)),
	)
}

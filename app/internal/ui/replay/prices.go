package replay

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

var priceLabels = [len(view.PriceKeys)]string{"Input", "Cache read", "Cache write", "Output", "Cache minutes"}

func (v *screen) pricesMenu() app.UI {
	if len(v.ShownPrices) == 0 {
		return el.Menu("prices", "Prices", app.Text("Prices"))
	}
	price := v.ShownPrices[0]
	about := ", in dollars for a million tokens: " + price.Source + "." + price.Surcharge.String()
	if price.Unit != view.Dollars {
		about = ", in multiples of one input token: " + price.Source + ". Enter an input price, for a million tokens, to get dollars."
	}
	panel := []app.UI{el.About(cmp.Or(price.Model, "An unnamed model") + about)}
	for i, key := range view.PriceKeys {
		shown := strconv.FormatFloat(*price.Figures()[i], 'g', 6, 64)
		panel = append(panel, app.Div().Class("field").Body(
			app.Label().For("price-"+key).Text(priceLabels[i]),
			app.Input().ID("price-"+key).Type("text").Attr("inputmode", "decimal").Value(shown).OnChange(func(ctx app.Context, _ app.Event) {
				v.SetPrice(key, el.ValueOf(ctx))
				ctx.JSSrc().Set("value", shown) // until the answer replaces it
			}, app.EventScope(key, shown)),
		))
	}
	panel = append(panel,
		el.Mistake(v.PriceProblem),
		app.Div().Body(el.Each(v.ShownPrices[1:], func(_ int, other view.Price) app.UI { return el.About(other.String()) })...),
		el.Button("option", "prices", v.ResetPrices).Hidden(len(v.Prices) == 0).Text("Back to the list prices"),
	)
	assumed := slices.ContainsFunc(v.ShownPrices, func(p view.Price) bool { return p.Unit != view.Dollars })
	label := "Prices" + cmp.Or(el.When(len(v.Prices) > 0, ", edited"), el.When(assumed, ", assumed"))
	return el.Menu("prices", label, app.Text(label), panel...)
}

package replay

import (
	"carryover/core/internal/models"
	"carryover/core/transcript"
	"carryover/core/view"
)

// billing is what a transcript's usage shows of how its cache was billed.
type billing struct {
	long       bool // most writes went to the one-hour cache
	freeWrites bool // it reports usage and never a write, as gateways do
}

func billingOf(t *transcript.Transcript) billing {
	sent, written, long := 0, 0, 0
	for _, request := range t.Requests {
		u := request.Usage
		sent, written, long = sent+u.Prompt, written+u.CacheWrite, long+u.LongCacheWrite
	}
	return billing{long: 2*long > written, freeWrites: sent > 0 && written == 0}
}

func listPrice(name string, b billing) view.Price {
	model, cache := models.Find(name), models.CacheOf(name, b.long)
	price := view.Price{Model: name, Unit: view.InputTokens, Input: 1, CacheRead: 0.1, Output: 5}
	switch listed := model.Price; {
	case model.Window == 0:
		price.Source = "an unknown model, so no price is known and these are usual ratios"
	case listed.Input == 0:
		price.Source = "no price is known for this model, so these are usual ratios"
	default:
		price.Unit, price.Input, price.CacheRead, price.Output = view.Dollars, listed.Input, listed.CacheRead, listed.Output
		price.Surcharge, price.Source = view.Surcharge(model.Surcharge), "list prices of "+models.Date()
	}
	if cache.Assumed {
		price.Source += "; the cache’s life is assumed"
	}
	price.CacheWrite, price.CacheMinutes = price.Input*cache.Write, cache.Minutes
	if b.freeWrites {
		price.CacheWrite = price.Input
	}
	return price
}

// edited gives a price the user's figures. An input price is in dollars, and brings an unknown model's ratios along.
func edited(price view.Price, figures map[int]float64) view.Price {
	if input, set := figures[0]; set && price.Unit == view.InputTokens {
		price.Unit = view.Dollars
		price.CacheRead, price.CacheWrite, price.Output = input*price.CacheRead, input*price.CacheWrite, input*price.Output
	}
	for at, figure := range figures {
		*price.Figures()[at] = figure
	}
	if len(figures) > 0 {
		price.Source = "set by you"
	}
	if _, set := figures[0]; set { // the surcharge belongs to the list
		price.Surcharge = view.Surcharge{}
	}
	return price
}

package replay

import (
	"slices"
	"strings"

	"carryover/core/transcript"
	"carryover/core/view"
)

// provider is how a maker's prompt cache is billed, in multiples of the input price.
type provider struct {
	source          string
	write, minutes  float64
	longWrite, long float64 // of the longer cache, where there is one
}

var (
	anthropic = provider{"Anthropic’s list prices, as of October 2026", 1.25, 5, 2, 60}
	// Its cache goes after 5 to 10 idle minutes. From GPT-5.6 on it stays for at least 30, and writing costs more.
	openAI    = provider{source: "OpenAI’s list prices, as of November 2026", write: 1, minutes: 10}
	openAINew = provider{source: openAI.source, write: 1.25, minutes: 30}
)

// listPrices are dollars for a million tokens, at the standard speed and for a short context.
var listPrices = []struct {
	provider
	models              string
	input, read, output float64
}{
	{anthropic, "fable-5-1 mythos-5-1", 10, 0.25, 50},
	{anthropic, "fable-5 mythos-5", 10, 1, 50},
	{anthropic, "opus-5-5", 4, 0.2, 20},
	{anthropic, "opus-5 opus-4-8 opus-4-7 opus-4-6 opus-4-5", 5, 0.5, 25},
	{anthropic, "opus-4-1 opus-4", 15, 1.5, 75},
	{anthropic, "sonnet-5-5", 2, 0.1, 10},
	{anthropic, "sonnet-5", 2, 0.2, 10},
	{anthropic, "sonnet-4-6 sonnet-4-5 sonnet-4 3-7-sonnet 3-5-sonnet", 3, 0.3, 15},
	{anthropic, "haiku-4-5", 1, 0.1, 5},
	{anthropic, "3-5-haiku", 0.8, 0.08, 4},
	{openAINew, "gpt-6-astra", 10, 1, 50},
	{openAINew, "gpt-6-1-sol", 2, 0.1, 10},
	{openAINew, "gpt-6-1-terra", 1, 0.05, 5},
	{openAINew, "gpt-6-luna", 0.1, 0.01, 0.5},
	{openAINew, "gpt-5-6-sol", 4, 0.4, 20},
	{openAI, "gpt-5-5", 5, 0.5, 30},
	{openAI, "gpt-5-4", 2.5, 0.25, 15},
	{openAI, "gpt-5-4-mini", 0.75, 0.075, 4.5},
	{openAI, "gpt-5 gpt-5-codex", 1.25, 0.125, 10},
	{openAI, "gpt-5-mini", 0.25, 0.025, 2},
	{openAI, "gpt-5-nano", 0.05, 0.005, 0.4},
	{openAI, "gpt-4-1 o3", 2, 0.5, 8},
	{openAI, "gpt-4o-mini", 0.15, 0.075, 0.6},
}

// listedName reduces "us.anthropic.claude-opus-4-5-20251101-v1:0" to "opus-4-5". The
// rest must match exactly: a model that merely starts like a listed one has another price.
func listedName(model string) string {
	name := strings.ToLower(model[strings.LastIndexByte(model, '/')+1:])
	if _, after, found := strings.Cut(name, "claude-"); found {
		name = after
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-.@[]: ", r) })
	if end := slices.IndexFunc(words, func(word string) bool {
		return len(word) >= 4 && strings.HasPrefix(word, "20") || word == "latest" || word == "1m" || word == "v1"
	}); end >= 0 {
		words = words[:end]
	}
	return strings.Join(words, "-")
}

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

func listPrice(model string, b billing) view.Price {
	price := view.Price{
		Model: model, Unit: view.InputTokens, Input: 1, CacheRead: 0.1, Output: 5,
		Source: "no price is known for this model, so these are usual ratios",
	}
	maker, name := openAI, listedName(model)
	if strings.Contains(strings.ToLower(model), "claude") {
		maker = anthropic
	}
	for _, listed := range listPrices {
		if slices.Contains(strings.Fields(listed.models), name) {
			maker = listed.provider
			price = view.Price{
				Model: model, Unit: view.Dollars, Input: listed.input, CacheRead: listed.read, Output: listed.output,
				Source: maker.source,
			}
		}
	}
	price.CacheWrite, price.CacheMinutes = price.Input*maker.write, maker.minutes
	if b.long && maker.long > 0 {
		price.CacheWrite, price.CacheMinutes = price.Input*maker.longWrite, maker.long
	} else if b.freeWrites {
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
	return price
}

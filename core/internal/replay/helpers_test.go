package replay

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/audit"
	"carryover/core/internal/compact"
	"carryover/core/internal/handover"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// text measures so many tokens.
func text(tokens int) string { return Filler(4 * tokens) }

// reading is a request that reads a file, with a call of one token.
func reading(path, content string) Part {
	return WithInput(text(1), Edited(Round("read "+path, 0), func(result *transcript.Item) { result.Text = content }))
}

// reads are requests that each add so many tokens: one for the call, and the rest for its result.
func reads(count, tokens int) Part {
	return func(t *transcript.Transcript) {
		for range count {
			reading(fmt.Sprintf("f%d.go", len(t.Items)), text(tokens-1))(t)
		}
	}
}

// summarised records that the agent replaced everything by a summary.
func summarised(summary string) Part { return Compacted("none of it", OldSummary(summary)) }

func sourceOf(tb testing.TB, t *transcript.Transcript, window int) Source {
	scale := ScaleOf(tb, t)
	own, _ := tokens.Window(t)
	estimator := scale.Running()
	size := func(item *transcript.Item) int {
		return estimator.Weigh(transcript.Entry{Item: item, Text: item.Text}, false).Shown
	}
	input := InputAt(t, scale, t.End(), view.Cut{Window: cmp.Or(window, own), MaxOutput: t.MaxOutput})
	input.Cache = &handover.Cache{}
	return Source{Input: input, Scale: scale, Audit: audit.NewIndex(t, input.Facts, size)}
}

// planOf reads a choice as ChoiceOf does. It may be a baseline.
func planOf(tb testing.TB, words string) compact.Plan {
	tb.Helper()
	plan, err := NewPlan(ChoiceOf(words))
	if err != nil {
		tb.Fatal(err)
	}
	return plan
}

func mustReplay(tb testing.TB, source Source, words string) *Result {
	tb.Helper()
	result, err := Run(source, planOf(tb, words))
	if err != nil {
		tb.Fatalf("%s: %v", words, err)
	}
	return result
}

func pricingOf(tb testing.TB, t *transcript.Transcript, prices map[string]string) *Pricing {
	tb.Helper()
	pricing, err := NewPricing(t, prices)
	if err != nil {
		tb.Fatal(err)
	}
	return pricing
}

func figuresOf(tb testing.TB, source Source, words string) view.Replay {
	tb.Helper()
	return mustReplay(tb, source, words).Figures(source, pricingOf(tb, source.Transcript, nil))
}

func requestsOf(drops []view.Drop) string {
	var requests []int
	for _, drop := range drops {
		requests = append(requests, drop.Request)
	}
	return strings.Trim(fmt.Sprint(requests), "[]")
}

package replay

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
	"carryover/core/view"
)

// roundPrices make a bill easy to read: a written token costs 1, a read one 0.01, and a reply nothing.
var roundPrices = map[string]string{
	"input": "1000000", "cache_write": "1000000", "cache_read": "10000", "output": "0", "cache_minutes": "5",
}

func TestCostFollowsThePromptCache(t *testing.T) {
	start := After(0, Model("m"), User(text(1000)), reads(2, 1000)) // requests of 1,000 and 2,000, then 3,000
	steady := History(start, After(0, Answer("done")))
	paused := func(minutes time.Duration) *transcript.Transcript {
		return History(start, After(minutes*time.Minute, User(""), Answer("done")))
	}
	switched := History(start, After(0, Model("other"), Answer("done")))
	evicted := History(start, After(0, Answer("done")))
	for i, read := range []int{0, 1000, 100} {
		evicted.Requests[i].Usage = transcript.Usage{Prompt: 1000 * (i + 1), CacheRead: read}
	}
	for _, c := range []struct {
		name, plan string
		in         *transcript.Transcript
		want       float64
	}{
		{"the unchanged prefix is read", "none", steady, 1000 + (10 + 1000) + (20 + 1000)},
		{"a short pause changes nothing", "none", paused(4), 1000 + (10 + 1000) + (20 + 1000)},
		{"an idle gap expires it", "none", paused(6), 1000 + (10 + 1000) + 3000},
		{"so does another model", "none", switched, 1000 + (10 + 1000) + 3000},
		{"a recorded miss is one under every strategy", "codex", evicted, 1000 + (10 + 1000) + (1 + 2900)},
		// The first result becomes a placeholder of 7 tokens.
		{"all that follows an edit is written again", "masking preset=continuous keep_results=1",
			steady, 1000 + (10 + 1000) + (10.01 + 7 + 1000)},
	} {
		t.Run(c.name, func(t *testing.T) {
			bill := pricingOf(t, c.in, roundPrices).Bill(mustReplay(t, sourceOf(t, c.in, 0), c.plan))
			if got := bill.In(view.Dollars); math.Abs(got-c.want) > 1e-6 {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestASummaryRequestIsBilledAndReadsTheCacheOnlyIfItSharesThePrefix(t *testing.T) {
	in := History(User("go"), reads(9, 10_000), Answer("done"))
	source, pricing := sourceOf(t, in, 100_000), pricingOf(t, in, roundPrices)
	for plan, want := range map[string]float64{"codex preset=local": 90_100, "codex preset=remote": 800 + 10_100} {
		run := mustReplay(t, source, plan)
		with := pricing.Bill(run).In(view.Dollars)
		run.Events = nil
		if got := with - pricing.Bill(run).In(view.Dollars); math.Abs(got-want) > 20 {
			t.Errorf("%s: the summary cost %v, want about %v", plan, got, want)
		}
	}
}

func TestTheCacheModelIsCheckedAgainstTheRecordedUsage(t *testing.T) {
	in := History(User(text(1000)), reads(2, 1000), Answer("done"))
	check := func() *view.CostCheck {
		return pricingOf(t, in, roundPrices).Check(mustReplay(t, sourceOf(t, in, 0), "recorded"))
	}
	if got := check(); got != nil {
		t.Errorf("with no usage: %+v", got)
	}
	for i, read := range []int{0, 900, 100} { // the last is a miss
		in.Requests[i].Usage = transcript.Usage{Prompt: 1000 * (i + 1), CacheRead: read}
	}
	got := check()
	bills := fmt.Sprintf("%.0f %.0f %.0f", got.Recorded, got.Modelled, got.WithoutMisses)
	if want := "5010 4911 3030"; bills != want || got.Misses != 1 {
		t.Errorf("got %s with %d misses, want %s with one", bills, got.Misses, want)
	}
}

func TestPricesAreLookedUpByTheModelsExactName(t *testing.T) {
	for model, want := range map[string]float64{
		"claude-opus-4-5-20251101": 5, "claude-opus-4-20250514": 15, "claude-opus-4.6": 5,
		"us.anthropic.claude-sonnet-4-5-20250929-v1:0": 3, "claude-sonnet-4-6[1m]": 3,
		"openai/GPT-5.4": 2.5, "gpt-5-2025-08-07": 1.25, "gpt-5.4-mini": 0.75,
		"claude-opus-5-6": 4, "gpt-6.3-astra": 8, "gpt-5.1-codex": 1.25, "gpt-oss-20b": 0, "claude-opus-5-7": 0,
		"gpt-5.9": 0, "llama": 0, "": 0,
	} {
		price := listPrice(model, billing{})
		if want == 0 && (price.Unit != view.InputTokens || price.Input != 1) || want > 0 && (price.Unit != view.Dollars || price.Input != want) {
			t.Errorf("%q: got %v %s, want %v", model, price.Input, price.Unit, want)
		}
	}
}

func TestALongPromptPaysTheSurcharge(t *testing.T) {
	for _, c := range []struct {
		model  string
		prompt int
		want   string
	}{
		{"gpt-5.5", 272_000, "1.390"}, {"gpt-5.5", 300_000, "3.045"}, // $5 and $30, then $10 and $45
		{"claude-haiku-5-5", 201_000, "0.103"}, {"claude-opus-5-6", 300_000, "1.220"},
	} {
		var bill Bill
		bill.add(listPrice(c.model, billing{}), transcript.Usage{Prompt: c.prompt, Output: 1000})
		if got := fmt.Sprintf("%.3f", bill.In(view.Dollars)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestTheUsageSaysHowTheCacheWasBilled(t *testing.T) {
	for _, c := range []struct {
		usage          transcript.Usage
		write, minutes float64
	}{
		{transcript.Usage{CacheRead: 9, CacheWrite: 5}, 6.25, 5},
		{transcript.Usage{CacheRead: 9, CacheWrite: 5, LongCacheWrite: 5}, 10, 60},
		{transcript.Usage{Prompt: 20, CacheRead: 9}, 5, 5},
	} {
		in := History(Model("claude-opus-4-6"), User("go"), Answer("done"))
		in.Requests[0].Usage = c.usage
		if got := pricingOf(t, in, nil).Prices[0]; got.CacheWrite != c.write || got.CacheMinutes != c.minutes {
			t.Errorf("%+v: writes at %v for %v minutes", c.usage, got.CacheWrite, got.CacheMinutes)
		}
	}
}

func TestAnUnknownModelGetsDollarsOnlyFromTheUser(t *testing.T) {
	in := History(Model("claude-opus-4-6"), User("go"), Answer("done"), Model("homemade"), User("go"), Answer("done"))
	if unit := pricingOf(t, in, map[string]string{"output": "4"}).Unit; unit != view.InputTokens {
		t.Errorf("one model of two is unknown, and the unit is %s", unit)
	}
	pricing := pricingOf(t, in, map[string]string{"Input": " $2"})
	if got := pricing.Prices[1]; pricing.Unit != view.Dollars || got.Input != 2 || got.CacheRead != 0.2 || got.Output != 10 {
		t.Errorf("got %+v", got)
	}
	for key, value := range map[string]string{"input": "0", "output": "NaN", "cache_read": "0,5", "cache_write": "-1", "outptu": "1"} {
		if _, err := NewPricing(in, map[string]string{key: value}); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("%s=%s: %v", key, value, err)
		}
	}
}

func TestAgentSettings(t *testing.T) {
	for _, c := range []struct{ plan, key, want string }{
		{"claude-code trigger_percent=70", "trigger_percent", "export CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=70"},
		{"claude-code window_cap=50k", "window_cap", ""}, // it accepts no less than 100,000
		{"codex trigger_percent=50", "trigger_percent", "model_auto_compact_token_limit = 136000"},
		{"codex trigger_percent=95", "trigger_percent", ""}, // it cannot be raised
		{"codex", "output_limit", "tool_output_token_limit = 10000"},
		{"codex", "window", "model_context_window = 272000"},
		{"opencode prune=on", "prune", `{"compaction": {"prune": true}}`},
		{"opencode", "tail_turns", ""}, // unset
		{"opencode", "keep_tokens", ""},
		{"opencode version_2=on", "keep_tokens", `{"compaction": {"keep": {"tokens": 15000}}}`},
		{"opencode version_2=on prune=on", "prune", ""},
		{"opencode version_2=on tail_turns=1", "tail_turns", ""},
		{"oh-my-opencode", "preemptive_compaction_threshold", `{"experimental": {"preemptive_compaction_threshold": 0.85}}`},
		{"oh-my-opencode", "aggressive_truncation", `{"[opencode]": {"experimental": {"aggressive_truncation": false}}}`},
		{"oh-my-opencode", "prune", `{"compaction": {"prune": false}}`},
		{"masking", "keep_results", ""},
	} {
		if got := AgentSetting(planOf(t, c.plan), c.key, 272_000); got[strings.LastIndexByte(got, '\n')+1:] != c.want {
			t.Errorf("%s: got %q, want %q", c.plan, got, c.want)
		}
	}
}

package view

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// CostCheck holds the cache model against the provider's own figures, over the
// requests that have them. All costs are in the unit of the prices.
type CostCheck struct {
	Modelled float64 `json:"modelled"`
	Recorded float64 `json:"recorded"`
	// Misses counts the requests that missed the cache for no reason that the
	// file shows. The model takes them from the record; WithoutMisses does not.
	Misses        int     `json:"misses"`
	WithoutMisses float64 `json:"modelled_without_misses"`
}

// The units of cost.
const (
	Dollars     = "USD"
	InputTokens = "input tokens"
)

// Price is what a model charges: dollars for a million tokens or, where the
// model is unknown, multiples of one input token.
type Price struct {
	Model        string  `json:"model"`
	Unit         string  `json:"unit"`
	Input        float64 `json:"input"`
	CacheRead    float64 `json:"cache_read"`
	CacheWrite   float64 `json:"cache_write"`
	Output       float64 `json:"output"`
	CacheMinutes float64 `json:"cache_minutes"` // of idleness, after which the cache is gone
	Source       string  `json:"source"`        // with its date

	Surcharge Surcharge `json:"surcharge,omitzero"`
}

// Surcharge multiplies the prices of a whole request whose prompt is above so many tokens.
type Surcharge struct {
	Above  int     `json:"above"`
	Input  float64 `json:"input"` // cached or not
	Output float64 `json:"output"`
}

// String words it as a sentence to append, or is empty if there is none.
func (s Surcharge) String() string {
	if s.Above == 0 {
		return ""
	}
	return fmt.Sprintf(" A prompt of over %s tokens costs %g times as much, and its output %g times.", Number(s.Above), s.Input, s.Output)
}

// PriceKeys name the figures of a Price that can be set.
var PriceKeys = [...]string{"input", "cache_read", "cache_write", "output", "cache_minutes"}

// Figures points at the figures, in the order of PriceKeys.
func (p *Price) Figures() [len(PriceKeys)]*float64 {
	return [...]*float64{&p.Input, &p.CacheRead, &p.CacheWrite, &p.Output, &p.CacheMinutes}
}

// ParsePrices checks a user's prices. It returns them by their place in PriceKeys.
func ParsePrices(set map[string]string) (map[int]float64, error) {
	const most = 1e6
	figures := map[int]float64{}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		at := slices.Index(PriceKeys[:], strings.ToLower(strings.TrimSpace(key)))
		if at < 0 {
			return nil, fmt.Errorf("unknown price %q: choose one of %s", key, strings.Join(PriceKeys[:], ", "))
		}
		value, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(set[key]), "$"), 64)
		if inRange := value >= 0 && value <= most; err != nil || !inRange || at == 0 && value == 0 {
			return nil, fmt.Errorf("%s must be a number such as 0.5 or 15, up to a million, and for input above 0, not %q", PriceKeys[at], set[key])
		}
		figures[at] = value
	}
	return figures, nil
}

const inCentsFrom = 0.1

// Money writes a cost: "$3.12", or "412,000" input tokens.
func Money(cost float64, unit string) string {
	switch {
	case unit != Dollars:
		return Number(int(cost + 0.5))
	case cost < inCentsFrom:
		return "$" + strconv.FormatFloat(cost, 'f', 4, 64)
	}
	return "$" + strconv.FormatFloat(cost, 'f', 2, 64)
}

// String writes the price in a line.
func (p Price) String() string {
	sign, per := "", " × one input token"
	if p.Unit == Dollars {
		sign, per = "$", " for a million tokens"
	}
	figure := func(f float64) string { return strconv.FormatFloat(f, 'g', 6, 64) }
	return cmp.Or(p.Model, "An unnamed model") + ": input " + sign + figure(p.Input) +
		", cache read " + sign + figure(p.CacheRead) + ", cache write " + sign + figure(p.CacheWrite) +
		", output " + sign + figure(p.Output) + per + "; the cache lasts " + figure(p.CacheMinutes) + " idle minutes (" + p.Source + ")." +
		p.Surcharge.String()
}

// Describe gives the check in a sentence.
func (c CostCheck) Describe(unit string) string {
	against := func(cost float64) string {
		sign := "+"
		if cost < c.Recorded {
			sign = "−"
		}
		return Money(cost, unit) + " (" + sign + strconv.FormatFloat(100*math.Abs(cost/c.Recorded-1), 'f', 1, 64) + "%)"
	}
	text := "By the provider’s own usage figures, the recorded requests cost " + Money(c.Recorded, unit) +
		" without their summaries. The cache model gives " + against(c.Modelled)
	if c.Misses > 0 {
		text += ". At " + Plural(c.Misses, "request") + " the cache missed for no reason that the file shows, " +
			"and is taken to miss under every strategy; without that the model gives " + against(c.WithoutMisses)
	}
	return text + "."
}

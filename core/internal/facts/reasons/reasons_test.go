package reasons_test

import (
	"testing"

	"carryover/core/internal/facts/reasons"
)

func TestIsPassing(t *testing.T) {
	for sentence, want := range map[string]bool{
		"Let me check the gauge.":                       true,
		"Now I will add the test.":                      true,
		"The almanac might be cached too early.":        true,
		"I'll pass the gauge as a parameter instead.":   false,
		"The parser rounds down (maybe since 2019).":    false,
		"Now the chart shows heights in metres, again.": false,
	} {
		if reasons.IsPassing(sentence) != want {
			t.Errorf("%q: want %v", sentence, want)
		}
	}
}

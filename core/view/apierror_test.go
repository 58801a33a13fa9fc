package view_test

import (
	"testing"

	"carryover/core/view"
)

func TestAnErrorsTitleSaysWhereItIs(t *testing.T) {
	for want, e := range map[string]view.APIError{
		"API error at line 4":                  {Lines: []int{4}},
		"Failed compaction at lines 4, 6":      {Lines: []int{4, 6}, Compaction: true},
		"API error, 4 times from line 4 to 10": {Lines: []int{4, 6, 8, 10}},
		"API error before the fork":            {Lines: []int{0, 0}},
	} {
		if got := e.Title(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

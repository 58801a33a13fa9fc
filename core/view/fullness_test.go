package view_test

import (
	"testing"

	"carryover/core/view"
)

func TestNearlyFullIsFromEightyPercent(t *testing.T) {
	for used, want := range map[int]int{0: 0, 159_999: 79, 160_000: 80, 250_000: 125} {
		f := view.Fullness{Used: used, Window: 200_000}
		if f.Percent() != want || f.NearlyFull() != (want >= 80) {
			t.Errorf("%d tokens are %d%%, and nearly full is %t", used, f.Percent(), f.NearlyFull())
		}
	}
}

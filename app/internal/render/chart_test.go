package render

import (
	"slices"
	"testing"

	"carryover/core/view"
)

func TestACoarseTimelineKeepsThePeakAndTheEnd(t *testing.T) {
	timeline := make([]view.Split, 501)
	for i := range timeline {
		timeline[i][0] = 100 + i%7
	}
	timeline[333][0] = 9000
	coarse := thin(timeline, 50)
	if len(coarse) > 51 || !slices.Contains(coarse, moment{334, timeline[333]}) || coarse[len(coarse)-1] != (moment{501, timeline[500]}) {
		t.Errorf("501 moments became %v", coarse)
	}
	if all := thin(timeline, 10_000); len(all) != 501 {
		t.Errorf("with room for all, 501 moments became %d", len(all))
	}
}

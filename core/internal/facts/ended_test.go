package facts

import (
	"strings"
	"testing"

	"carryover/core/internal/facts/factstest"
	"carryover/core/view"
)

func TestFactsAreListedByWhenTheyEnded(t *testing.T) {
	plan := func(first, second string) factstest.Part {
		return factstest.Todo(`{"todos":[{"content":"Port","status":"`+first+`"},{"content":"Ship","status":"`+second+`"}]}`, "")
	}
	history := factstest.History(plan("pending", "pending"), plan("pending", "completed"), plan("completed", "completed"))
	index := NewIndex(history.Items, "")
	for span, want := range map[[2]int]string{{0, 6}: "Ship Port", {0, 4}: "Ship", {4, 6}: "Port", {0, 2}: "", {6, 0}: ""} {
		var got []string
		for _, f := range index.Ended(span[0], span[1]) {
			if f.Kind == view.PlanFact {
				got = append(got, f.Text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("items %v ended %q, want %q", span, got, want)
		}
	}
}

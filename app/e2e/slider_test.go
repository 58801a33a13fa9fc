//go:build !js

package e2e_test

import (
	"fmt"
	"strings"
	"testing"
)

// redraws is enough to meet a fault that depends on the order of attributes, which go-app sets at random.
const redraws = 30

func (p *page) position(slider locator) string {
	p.Helper()
	return on[string](p, slider, `e => e.value + " of " + e.max`)
}

func TestTheTimelinesHandleStartsAtTheEnd(t *testing.T) {
	p := visit(t)
	for i := range redraws {
		requests := 120 + i // past 100, a range input's default maximum
		turns := strings.Repeat(`{"role":"user","content":"Go on."},{"role":"assistant","content":"Done."},`, requests)
		p.open(fileWith(t, fmt.Sprintf("chat-%d.json", i), "["+turns+`{"role":"user","content":"Thanks."}]`))
		if got, want := p.position(timeline), fmt.Sprintf("%d of %[1]d", requests+1); got != want {
			t.Errorf("opening %d: the handle is at %s, want %s", i+1, got, want)
		}
	}
}

func TestTheBudgetSliderFollowsAGrowingWindow(t *testing.T) {
	p := visit(t)
	p.open(fileWith(t, "chat.json", chat))
	p.addOwn()
	p.setWindow("200k")
	want := p.position(budgetSlider)
	for range redraws {
		p.setWindow("4k")
		if got := p.position(budgetSlider); got == want {
			t.Fatalf("a small window leaves the slider at %s", got)
		}
		p.setWindow("200k")
		if got := p.position(budgetSlider); got != want {
			t.Errorf("the slider is at %s, want %s", got, want)
		}
	}
}

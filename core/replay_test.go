package core_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/view"
)

func TestAReplayNamesAFallThatNoCompactionExplains(t *testing.T) {
	var lines []string
	for i, prompt := range []int{90_000, 91_000, 50_000} {
		lines = append(lines, fmt.Sprintf(`{"type":"user","uuid":"u%d","parentUuid":"a%d","sessionId":"s","message":{"role":"user","content":"Go on."}}
{"type":"assistant","uuid":"a%d","parentUuid":"u%[1]d","sessionId":"s","message":{"id":"m%[1]d","role":"assistant","content":"Done.","usage":{"input_tokens":%[4]d,"output_tokens":2}}}`, i, i-1, i, prompt))
	}
	for requests, want := range map[int]bool{2: false, 3: true} {
		basis, err := open(t, []byte(strings.Join(lines[:requests], "\n"))).ReplayBasis(view.Cut{}, nil)
		if got := strings.Contains(strings.Join(basis.Notes, " "), "At request 3 the recorded size falls by 41,000"); err != nil || got != want {
			t.Errorf("%d requests give %q (%v)", requests, basis.Notes, err)
		}
	}
}

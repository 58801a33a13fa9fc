package pattern_test

import (
	"testing"

	"carryover/core/internal/text/pattern"
)

func TestAPatternIsCompiledOnlyForATextWithAHint(t *testing.T) {
	broken := pattern.New(`(`, "tide")
	if broken.In("ebb") || broken.Find("ebb") != "" || broken.All("ebb", -1) != nil || broken.Replace("ebb", "") != "ebb" {
		t.Error("a text without the hint matched")
	}
	for expression, want := range map[string]string{`tide \d`: "tide 4", `tide (\d)`: "4", `tide x`: ""} {
		if got := pattern.New(expression, "tide").Find("high tide 4"); got != want {
			t.Errorf("%s found %q, want %q", expression, got, want)
		}
	}
}

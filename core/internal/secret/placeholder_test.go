package secret_test

import (
	"strings"
	"testing"

	"carryover/core/internal/secret"
)

func TestEachSecretHasItsOwnPlaceholderAndComesBack(t *testing.T) {
	one, other := "ghp_"+random, "ghp_x"+random
	text := one + " " + other + " " + one + " postgres://app:postgres@db MASKED-2"
	masked, restore := secret.NewMasker(secret.Find(text)).WithPlaceholders(text)
	if want := "[MASKED-1] [MASKED-3] [MASKED-1] postgres://app:[MASKED-4]@db MASKED-2"; masked != want {
		t.Fatalf("got %q, want %q", masked, want)
	}
	for answer, want := range map[string]string{
		masked:                    text,
		`\[MASKED-3\], MASKED-1.`: other + ", " + one + ".",
		"[MASKED-11]":             "[MASKED-11]",
	} {
		if got := restore(answer); got != want {
			t.Errorf("%q became %q, want %q", answer, got, want)
		}
	}
}

func TestWhatACutLeavesOfASecretIsMasked(t *testing.T) {
	whole := "first ghp_" + random + " then npm_Q7" + random + "9w end"
	cut := whole[:20] + "…cut…" + whole[len(whole)-14:]
	masked, _ := secret.NewMasker(secret.Fragments(secret.Find(whole), whole, cut)).WithPlaceholders(cut)
	if masked != "first [MASKED-1]…cut…[MASKED-2] end" || strings.Contains(masked, random[:4]) {
		t.Errorf("%q became %q", cut, masked)
	}
}

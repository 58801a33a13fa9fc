package secret_test

import (
	"strings"
	"testing"

	"carryover/core/internal/secret"
)

func TestEachSecretHasItsOwnPlaceholderAndComesBack(t *testing.T) {
	one, other := "ghp_"+random, "ghp_x"+random
	text := one + " " + other + " " + one + " postgres://app:postgres@db MASKED-2"
	veiled, restore := secret.NewScreen(secret.Find(text)).Veil(text)
	if want := "[MASKED-1] [MASKED-3] [MASKED-1] postgres://app:[MASKED-4]@db MASKED-2"; veiled != want {
		t.Fatalf("got %q, want %q", veiled, want)
	}
	for answer, want := range map[string]string{
		veiled:                    text,
		`\[MASKED-3\], MASKED-1.`: other + ", " + one + ".",
		"[MASKED-11]":             "[MASKED-11]",
	} {
		if got := restore(answer); got != want {
			t.Errorf("%q became %q, want %q", answer, got, want)
		}
	}
}

func TestWhatACutLeavesOfASecretIsVeiled(t *testing.T) {
	whole := "first ghp_" + random + " then npm_Q7" + random + "9w end"
	cut := whole[:20] + "…cut…" + whole[len(whole)-14:]
	veiled, _ := secret.NewScreen(secret.Severed(secret.Find(whole), whole, cut)).Veil(cut)
	if veiled != "first [MASKED-1]…cut…[MASKED-2] end" || strings.Contains(veiled, random[:4]) {
		t.Errorf("%q became %q", cut, veiled)
	}
}

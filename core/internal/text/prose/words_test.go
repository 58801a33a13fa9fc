package prose

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestTheShortCutForPlainWordsChangesNothing(t *testing.T) {
	pieces := []string{"a", "Tide", "7", " ", " ", "\n", "\t", ".", ",", ":", "'", "’", "_", "-", "?", ";", "/", `"`, "É", "潮", "カ"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		var built strings.Builder
		for range random.IntN(12) {
			built.WriteString(pieces[random.IntN(len(pieces))])
		}
		text := built.String()
		if got, want := Words(text), appendWords(nil, strings.ToLower(strings.ReplaceAll(text, "’", "'"))); !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, want %q", text, got, want)
		}
	}
}

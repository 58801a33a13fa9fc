package prose

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var namePattern = regexp.MustCompile(`[A-Za-z_][\w-]*\.[a-z]{1,4}\b|[A-Za-z]+(?:[a-z][A-Z]|_[A-Za-z])\w+`)

func TestNamesEqualsItsPattern(t *testing.T) {
	pieces := []string{"a", "bc", "tide", "X", "YZ", "_", "-", ".", ".go", "7", " ", "/", "é"}
	random := rand.New(rand.NewPCG(1, 2))
	found := 0
	for range 30_000 {
		var text strings.Builder
		for range random.IntN(16) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		want := slices.DeleteFunc(namePattern.FindAllString(text.String(), -1), func(name string) bool { return len(name) < 6 })
		if got := slices.Collect(Names(text.String())); !slices.Equal(got, want) {
			t.Fatalf("%q: got %q, want %q", text.String(), got, want)
		}
		found += len(want)
	}
	if found < 1000 {
		t.Errorf("only %d names were compared", found)
	}
}

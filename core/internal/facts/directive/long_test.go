package directive_test

import (
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts/directive"
)

func TestOnlyTheEndsOfAHugePromptAreSearched(t *testing.T) {
	pasted := strings.Repeat("The tide came in.\n", 20_000)
	prompt := "Never edit the schema.\n\n" + pasted + "\nNever read this.\n\n" + pasted + "\nNever push to main."
	var got []string
	for _, span := range directive.Find(prompt) {
		got = append(got, span.In(prompt))
	}
	if want := []string{"Never edit the schema.", "Never push to main."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

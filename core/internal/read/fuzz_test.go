package read_test

import (
	"maps"
	"slices"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/view"
)

func FuzzJSON(f *testing.F)  { fuzzReaders(f, conversations) }
func FuzzProse(f *testing.F) { fuzzReaders(f, proseConversations) }

// fuzzReaders takes whatever opens through a strategy and an export, which the dial chooses.
func fuzzReaders(f *testing.F, seeds map[string]string) {
	counter, err := core.NewCounter(core.O200kBase, bpetest.Packed(f, core.O200kBase))
	if err != nil {
		f.Fatal(err)
	}
	catalog := core.Catalog()
	for i, id := range slices.Sorted(maps.Keys(seeds)) {
		f.Add(seeds[id], uint16(9*i))
	}
	f.Fuzz(func(t *testing.T, text string, dial uint16) {
		session, err := core.Open(view.Input{Data: []byte(text)}, counter, nil)
		if err != nil {
			return
		}
		rest := int(dial)
		turn := func(choices int) (chosen int) {
			chosen, rest = rest%choices, rest/choices
			return chosen
		}
		coretest.Check(t, counter, session, coretest.Case{
			Choice: view.Choice{Strategy: catalog.Strategies[turn(len(catalog.Strategies))].ID},
			Format: catalog.Formats[turn(len(catalog.Formats))].ID,
			Cut:    view.Cut{Window: 20 * turn(4), At: turn(len(session.Requests()) + 1)},
		})
		_, findings := session.Findings(0)
		_, repeats := session.Repeats(300)
		if findings != nil || repeats != nil {
			t.Error(findings, repeats)
		}
	})
}

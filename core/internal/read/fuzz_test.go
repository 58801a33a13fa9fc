package read_test

import (
	"maps"
	"slices"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/internal/read"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/view"

	rt "carryover/core/internal/read/readtest"
)

func FuzzJSON(f *testing.F)  { fuzzReaders(f, rt.Conversations) }
func FuzzProse(f *testing.F) { fuzzReaders(f, rt.ProseConversations) }

// fuzzReaders takes whatever opens through a strategy and an export, which the number picks.
func fuzzReaders(f *testing.F, seeds map[string]string) {
	counter, err := core.NewCounter(core.O200kBase, bpetest.Packed(f, core.O200kBase))
	if err != nil {
		f.Fatal(err)
	}
	catalog := core.Catalog()
	for i, id := range slices.Sorted(maps.Keys(seeds)) {
		f.Add(seeds[id], uint16(9*i))
	}
	f.Fuzz(func(t *testing.T, text string, number uint16) {
		session, err := core.Open(view.Input{Data: []byte(text)}, counter, nil)
		if err != nil {
			return
		}
		rest := int(number)
		pick := func(choices int) (chosen int) {
			chosen, rest = rest%choices, rest/choices
			return chosen
		}
		coretest.Check(t, counter, session, coretest.Case{
			Choice: view.Choice{Strategy: catalog.Strategies[pick(len(catalog.Strategies))].ID},
			Format: catalog.Formats[pick(len(catalog.Formats))].ID,
			Cut:    view.Cut{Window: 20 * pick(4), At: pick(len(session.Requests()) + 1)},
		})
		_, findings := session.Findings(0)
		_, repeats := session.Repeats(300)
		if findings != nil || repeats != nil {
			t.Error(findings, repeats)
		}
	})
}

func FuzzAnyInputIsRefusedOrHangsTogether(f *testing.F) {
	for _, seeds := range []map[string]string{rt.Conversations, rt.ProseConversations} {
		for id, text := range seeds {
			f.Add(text, "")
			f.Add(text, id)
		}
	}
	f.Fuzz(func(t *testing.T, text, from string) {
		got, err := read.Transcript(view.Input{Format: from, Data: []byte(text)})
		if err != nil {
			return
		}
		for _, item := range got.Items {
			if item.Line < 1 || item.Request >= len(got.Requests) {
				t.Errorf("%s: a %s item at line %d, of request %d", got.Format, item.Kind, item.Line, item.Request)
			}
		}
		if len(got.Context(got.End())) == 0 && len(got.Compactions) == 0 {
			t.Errorf("%s: an empty context", got.Format)
		}
	})
}

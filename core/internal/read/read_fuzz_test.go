package read_test

import (
	"testing"

	"carryover/core/internal/read"
	"carryover/core/view"
)

func FuzzAnyInputIsRefusedOrHangsTogether(f *testing.F) {
	for _, seeds := range []map[string]string{conversations, proseConversations} {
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

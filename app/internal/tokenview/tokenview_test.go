//go:build !js

package tokenview_test

import (
	"html"
	"regexp"
	"testing"

	"carryover/app/internal/protocol"
	"carryover/app/internal/tokenview"
	"carryover/core/vocabulary"
)

func TestTheTokensSpellTheTextAndAgreeWithTheCounter(t *testing.T) {
	const text = "Hello <b>world</b> 🧑‍🚀 日本語 <|endoftext|>"
	splitter := tokenview.New(func(encoding string) []byte {
		packed, err := vocabulary.Packed(encoding)
		if err != nil {
			t.Fatal(err)
		}
		return packed
	})
	for _, encoding := range vocabulary.Encodings {
		tokens, err := splitter.Split(protocol.Split{Encoding: encoding, Text: text})
		if err != nil {
			t.Fatal(err)
		}
		counter, err := vocabulary.Counter(encoding)
		if err != nil {
			t.Fatal(err)
		}
		spelled := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(tokens.HTML, ""))
		if spelled != text || tokens.Count != counter.Count(text) {
			t.Errorf("%s: %d tokens spell %q; want %d", encoding, tokens.Count, spelled, counter.Count(text))
		}
	}
}

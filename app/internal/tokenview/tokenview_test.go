//go:build !js

package tokenview_test

import (
	"fmt"
	"html"
	"regexp"
	"testing"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"

	"carryover/app/internal/protocol"
	"carryover/app/internal/tokenview"
	"carryover/core/vocabulary"
)

func TestTheTokensAreTiktokensOwnAndSpellTheText(t *testing.T) {
	const text = "Hello <b>world</b> 🧑‍🚀 日本語 <|endoftext|> I'LL say it's camelCaseHTTP x12345 e\u0301 a/b;\n/c  \r\n\n\t d   "
	splitter := tokenview.New(func(encoding string) []byte {
		packed, err := vocabulary.Packed(encoding)
		if err != nil {
			t.Fatal(err)
		}
		return packed
	})
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	for _, encoding := range vocabulary.Encodings {
		tokens, err := splitter.Split(protocol.Split{Encoding: encoding, Text: text})
		if err != nil {
			t.Fatal(err)
		}
		reference, err := tiktoken.GetEncoding(encoding)
		if err != nil {
			t.Fatal(err)
		}
		var ids []string
		for _, title := range regexp.MustCompile(`title="([^"]*)"`).FindAllStringSubmatch(tokens.HTML, -1) {
			ids = append(ids, title[1])
		}
		want := reference.EncodeOrdinary(text)
		spelled := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(tokens.HTML, ""))
		if spelled != text || tokens.Count != len(want) || fmt.Sprint(ids) != fmt.Sprint(want) {
			t.Errorf("%s: the tokens %v spell %q; want %v", encoding, ids, spelled, want)
		}
	}
}

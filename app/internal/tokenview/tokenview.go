// Package tokenview shows a text token by token, as tiktoken-go encodes it.
package tokenview

import (
	"html"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pkoukk/tiktoken-go"

	"carryover/app/internal/protocol"
	"carryover/core/view"
	"carryover/core/vocabulary"
)

// loader gives tiktoken-go the site's own vocabularies, which it would otherwise download.
type loader func(encoding string) []byte

func (packed loader) LoadTiktokenBpe(url string) (map[string]int, error) {
	encoding := strings.TrimSuffix(path.Base(url), ".tiktoken")
	return vocabulary.Ranks(encoding, packed(encoding))
}

// UseVocabularies says where the packed vocabularies come from. Call it before Split.
func UseVocabularies(packed func(encoding string) []byte) { tiktoken.SetBpeLoader(loader(packed)) }

// Handle answers one encoded request, as worker.Handle does.
func Handle(request string, _ []byte, _ func(view.Progress)) (reply string, output []byte) {
	return protocol.AskSplit.Answer(request, Split), nil
}

var encoders = map[string]*tiktoken.Tiktoken{}

// Split renders each token as a span that names its id. Tokens that share one
// character share one span.
func Split(request protocol.Split) (protocol.Tokens, error) {
	encoder := encoders[request.Encoding]
	if encoder == nil {
		var err error
		if encoder, err = tiktoken.GetEncoding(request.Encoding); err != nil {
			return protocol.Tokens{}, err
		}
		encoders[request.Encoding] = encoder
	}
	tokens := encoder.EncodeOrdinary(request.Text)
	var out strings.Builder
	out.WriteString(`<pre class="tokens">`)
	text, ids := "", ""
	for i, token := range tokens {
		text, ids = text+encoder.Decode([]int{token}), ids+" "+strconv.Itoa(token)
		if utf8.ValidString(text) || i == len(tokens)-1 {
			out.WriteString(`<span title="` + ids[1:] + `">` + html.EscapeString(text) + `</span>`)
			text, ids = "", ""
		}
	}
	return protocol.Tokens{Count: len(tokens), HTML: out.String() + "</pre>"}, nil
}

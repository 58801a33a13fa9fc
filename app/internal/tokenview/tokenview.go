// Package tokenview shows a text token by token, as tiktoken-go encodes it.
package tokenview

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pkoukk/tiktoken-go"

	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
	"carryover/core/vocabulary"
)

// The parts of the expressions by which the encodings split a text.
const (
	opening     = `[^\r\n\p{L}\p{N}]?`
	upper       = `[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`
	lower       = `[\p{Ll}\p{Lm}\p{Lo}\p{M}]`
	contraction = `(?i:'s|'t|'re|'ve|'m|'ll|'d)`
	nonLetters  = `|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+`
	whiteSpace  = `|\s*[\r\n]+|\s+(?!\S)|\s+`
)

// expressions spare us tiktoken.GetEncoding, whose downloader would add TLS, and a megabyte, to the site.
var expressions = map[string]string{
	core.O200kBase: opening + upper + `*` + lower + `+` + contraction + `?|` + opening + upper + `+` + lower + `*` + contraction + `?` +
		nonLetters + `[\r\n/]*` + whiteSpace,
	core.CL100kBase: contraction + `|` + opening + `\p{L}+` + nonLetters + `[\r\n]*` + whiteSpace,
}

// Splitter loads each encoding when it is first asked for.
type Splitter struct {
	packed   func(encoding string) []byte
	encoders map[string]*tiktoken.Tiktoken
}

// New takes the source of the packed vocabularies.
func New(packed func(encoding string) []byte) *Splitter {
	return &Splitter{packed: packed, encoders: map[string]*tiktoken.Tiktoken{}}
}

// Handle answers one encoded request, as worker.Handle does.
func (s *Splitter) Handle(request string, _ []byte, _ func(view.Progress)) (reply string, output []byte) {
	return protocol.AskSplit.Answer(request, s.Split), nil
}

func (s *Splitter) encoder(encoding string) (*tiktoken.Tiktoken, error) {
	if s.encoders[encoding] == nil {
		ranks, err := vocabulary.Ranks(encoding, s.packed(encoding))
		if err != nil {
			return nil, err
		}
		bpe, err := tiktoken.NewCoreBPE(ranks, nil, expressions[encoding])
		if err != nil {
			return nil, err
		}
		s.encoders[encoding] = tiktoken.NewTiktoken(bpe, nil, nil)
	}
	return s.encoders[encoding], nil
}

// Split renders each token as a span that names its id. Tokens that share one
// character share one span.
func (s *Splitter) Split(request protocol.Split) (protocol.Tokens, error) {
	encoder, err := s.encoder(request.Encoding)
	if err != nil {
		return protocol.Tokens{}, err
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

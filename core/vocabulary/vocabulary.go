// Package vocabulary gives a Go program the vocabularies to count with. Counter
// and Packed link in about 5 MB of them; the browser fetches a packed one instead.
package vocabulary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pkoukk/tiktoken-go-loader/assets"

	"carryover/core"
	"carryover/core/internal/tokens/bpe"
)

// Encodings lists the encodings that have a vocabulary, the default first.
var Encodings = []string{core.O200kBase, core.CL100kBase}

func read(encoding string) ([]byte, error) {
	if !slices.Contains(Encodings, encoding) {
		return nil, fmt.Errorf("unknown encoding %q: use %s", encoding, strings.Join(Encodings, " or "))
	}
	return assets.Assets.ReadFile(encoding + ".tiktoken")
}

// Counter returns a new Counter for the encoding.
func Counter(encoding string) (*core.Counter, error) {
	file, err := read(encoding)
	if err != nil {
		return nil, err
	}
	return core.NewCounter(encoding, file)
}

// Packed returns the encoding's vocabulary in a small form that core.NewCounter loads quickly.
func Packed(encoding string) ([]byte, error) {
	file, err := read(encoding)
	if err != nil {
		return nil, err
	}
	return bpe.Pack(file)
}

// Ranks unpacks a vocabulary into a map from each token's bytes to its rank, as tiktoken-go loads one.
func Ranks(encoding string, packed []byte) (map[string]int, error) {
	counter, err := bpe.New(encoding, packed)
	if err != nil {
		return nil, err
	}
	return counter.Ranks(), nil
}

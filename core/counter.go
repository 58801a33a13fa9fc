package core

import (
	"sync"

	"carryover/core/internal/tokens/bpe"
)

// The encodings that a Counter can use.
const (
	O200kBase  = bpe.O200kBase
	CL100kBase = bpe.CL100kBase
)

// A Counter counts tokens under one encoding. Package vocabulary makes one.
type Counter struct {
	// mutex guards the counter's cache, and the caches of every Session that counts with it.
	mutex sync.Mutex
	bpe   *bpe.Counter
}

// NewCounter returns a Counter for the encoding, given its vocabulary as a
// .tiktoken file or as made by vocabulary.Packed.
func NewCounter(encoding string, vocabulary []byte) (*Counter, error) {
	counter, err := bpe.New(encoding, vocabulary)
	if err != nil {
		return nil, err
	}
	return &Counter{bpe: counter}, nil
}

// Count returns the number of tokens in text. Special tokens such as
// <|endoftext|> count as plain text.
func (c *Counter) Count(text string) int {
	defer c.lock()()
	return c.bpe.Count(text)
}

func (c *Counter) lock() (unlock func()) {
	c.mutex.Lock()
	return c.mutex.Unlock
}

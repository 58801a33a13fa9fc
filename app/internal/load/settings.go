//go:build !js

package load

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Settings is Text for a file that is written back, so it keeps the byte-order mark of UTF-8.
func (l *Loader) Settings(path string) (string, error) {
	data, err := l.read(path)
	if err == nil && !bytes.HasPrefix(data, []byte("\uFEFF")) {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return string(data), err
}

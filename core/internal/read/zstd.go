package read

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/klauspost/compress/zstd"

	"carryover/core/internal/read/parse"
	"carryover/core/view"
)

var errUnpackedTooLarge = fmt.Errorf("once unpacked, %w", view.ErrTooLarge)

// isZstd knows a frame's magic number, and that of the skippable frame with which pzstd starts.
func isZstd[Text string | []byte](data Text) bool {
	magic := string(data[:min(len(data), 4)])
	return magic == "\x28\xb5\x2f\xfd" || magic == "\x50\x2a\x4d\x18"
}

// unpackInput unpacks a transcript and its linked files, which together must stay within view.MaxInput.
func unpackInput(b *parse.Builder, input view.Input) (view.Input, error) {
	room := view.MaxInput - input.Size()
	unpack := func(data []byte) ([]byte, error) {
		if !isZstd(data) {
			return data, nil
		}
		unpacked, err := unpackZstd(bytes.NewReader(data), room+len(data))
		if err == nil {
			room -= len(unpacked) - len(data)
		}
		return unpacked, err
	}
	var err error
	if input.Data, err = unpack(input.Data); err != nil {
		return input, err
	}
	input.Linked = maps.Clone(input.Linked)
	for _, id := range slices.Sorted(maps.Keys(input.Linked)) {
		file := input.Linked[id]
		file.Data, err = unpack(file.Data)
		if input.Linked[id] = file; err != nil {
			b.Warn(1, "%s was left out: %v", file.Name, err)
			delete(input.Linked, id)
		}
	}
	return input, nil
}

// unpackZstd returns what it could unpack even with an error.
func unpackZstd(packed io.Reader, limit int) (data []byte, err error) {
	decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(view.MaxInput))
	if err == nil {
		defer decoder.Close()
		data, err = io.ReadAll(io.LimitReader(decoder, int64(limit)+1))
	}
	switch {
	case len(data) > limit || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return data, errUnpackedTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return data, errors.New("found a zstd file that is cut short. Copy the whole of it again")
	case err != nil:
		return data, fmt.Errorf("found a zstd file that is damaged (%w). Copy it again", err)
	}
	return data, nil
}

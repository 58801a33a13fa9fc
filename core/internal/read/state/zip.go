package state

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"carryover/core/internal/stored"
	"carryover/core/view"
)

// IsZip reports whether data starts as a zip does.
func IsZip(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// Unzip returns the state.json of a zip that Carryover wrote.
func Unzip(data []byte) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the input is not a whole zip (%w). Save or copy it again", err)
	}
	states := slices.DeleteFunc(archive.File, func(file *zip.File) bool { return path.Base(file.Name) != stored.ZipState })
	switch {
	case len(states) == 0:
		return nil, errors.New("found a zip without a state.json, so not one that Carryover wrote. Unpack it, and open the transcript inside")
	case len(states) > 1:
		return nil, fmt.Errorf("found a zip with %d states. Unpack it, and open one state.json at a time", len(states))
	case states[0].UncompressedSize64 > view.MaxInput: // archive/zip stops at the stated size
		return nil, fmt.Errorf("once unpacked, %w", view.ErrTooLarge)
	}
	file, err := states[0].Open()
	if err == nil {
		data, err = io.ReadAll(file)
	}
	if err != nil {
		return nil, fmt.Errorf("the zip's state.json is damaged: %w", err)
	}
	return data, nil
}

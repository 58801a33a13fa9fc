//go:build !js

package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	encodings "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"carryover/core"
	"carryover/core/view"
	"carryover/core/vocabulary"
)

// read returns the content of a file, or of standard input for "-".
func (t *terminal) read(path string) ([]byte, error) {
	const mostAtOnce = 1 << 20 // of a pipe
	source, pieceSize := t.in, mostAtOnce
	if path == "-" {
		if t.drained {
			return nil, errors.New(`standard input can be read only once, and "-" is given twice`)
		}
		t.drained = true
	} else {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		switch info, err := file.Stat(); {
		case err == nil && info.IsDir():
			return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("this is a folder. Name a file in it, or drop it on the page to search its sessions")}
		case err == nil && info.Size() > view.MaxInput:
			return nil, view.ErrTooLarge
		case err == nil:
			pieceSize = max(pieceSize, int(info.Size())+1) // so that a file needs no joining
		}
		source = file
	}
	var pieces [][]byte // joined only once the whole is known to be within the limit
	for size := 0; ; pieceSize = mostAtOnce {
		piece := make([]byte, pieceSize)
		n, err := io.ReadFull(source, piece)
		switch pieces, size = append(pieces, piece[:n]), size+n; {
		case size > view.MaxInput:
			return nil, view.ErrTooLarge
		case err == nil:
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return nil, err
		case len(pieces) == 1 && n > mostAtOnce/2:
			return pieces[0], nil
		default:
			return slices.Concat(pieces...), nil
		}
	}
}

// inFile says which of several files an error is of, unless it does already.
func inFile(path string, err error) error {
	if _, named := errors.AsType[*fs.PathError](err); named {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

func (t *terminal) readText(path string) (string, error) {
	data, err := t.read(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(encodings.BOMOverride(transform.Nop), data)
	return string(text), err
}

func (t *terminal) open(path string) (*core.Session, error) {
	input, err := t.input(path)
	if err != nil {
		return nil, err
	}
	return t.openLinked(input, path)
}

// counter is loaded once, for however many transcripts.
func (t *terminal) counter() (counter *core.Counter, err error) {
	if t.loaded == nil {
		t.loaded, err = vocabulary.Counter(core.O200kBase)
	}
	return t.loaded, err
}

func (t *terminal) input(path string) (view.Input, error) {
	data, err := t.read(path)
	name := filepath.Base(path)
	if path == "-" {
		name = "the original transcript"
	}
	return view.Input{Name: name, Format: t.from, Data: data, Linked: map[string]view.Linked{}}, err
}

// warnOfReading reports what the reader skipped, and what the format lacks.
func (t *terminal) warnOfReading(overview view.Overview) {
	t.warn(overview.Warnings...)
	if overview.Lacks != "" {
		t.warn(overview.Lacks)
	}
}

func (t *terminal) warn(warnings ...string) {
	for _, warning := range warnings {
		t.note("warning: " + warning)
	}
}

// note writes to standard error, whose own failure has nowhere to be reported.
func (t *terminal) note(text string) {
	_, _ = fmt.Fprintln(t.log, printable(text))
}

func (t *terminal) print(text string) error {
	_, err := io.WriteString(t.out, printable(text))
	return err
}

func printJSON[T any](t *terminal, value T) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return t.print(printableJSON(text.String()))
}

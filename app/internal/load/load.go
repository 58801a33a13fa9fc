//go:build !js

// Package load finds the agents' sessions, reads transcripts from disk or standard input, and finds the files that they link to.
package load

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"carryover/core"
	"carryover/core/view"
	"carryover/core/vocabulary"
)

// Loader reads the files of one command. The path "-" means standard input, and a session's id may stand for its path.
type Loader struct {
	Stdin  io.Reader
	Format string                   // that every transcript is read as; empty to tell from the content
	With   []string                 // more files and folders in which to look for linked files
	Warn   func(warnings ...string) // is told of linked files that are missing or left out
	// Progress is told how far a transcript has been read. It may be nil.
	Progress func(view.Progress)

	stdinRead bool
	counter   *core.Counter // loaded once, for however many transcripts
}

// Open reads a transcript with its linked files.
func (l *Loader) Open(path string) (*core.Session, error) {
	session, _, err := l.open(path)
	return session, err
}

// Input is a transcript with its linked files, once it is known to open.
func (l *Loader) Input(path string) (view.Input, error) {
	_, input, err := l.open(path)
	return input, err
}

// Unopened is a transcript with only the files that it inherits from, which its first line names.
func (l *Loader) Unopened(path string) (view.Input, error) {
	input, err := l.alone(path)
	if err != nil {
		return input, err
	}
	return input, l.link(input, path, func() []view.Link { return lackingOrigins(input) })
}

func (l *Loader) open(path string) (session *core.Session, _ view.Input, failure error) {
	input, err := l.alone(path)
	if err == nil && l.counter == nil {
		l.counter, err = vocabulary.Counter(core.O200kBase)
	}
	if err != nil {
		return nil, input, err
	}
	err = l.link(input, path, func() []view.Link {
		session = nil // or one that lacked a file would stay in memory beside the next
		if session, failure = core.Open(input, l.counter, l.Progress); failure != nil {
			return lackingOrigins(input) // a fork with no turn of its own does not even open without its origin
		}
		return slices.DeleteFunc(session.Overview().Links, func(link view.Link) bool { return !isLacking(link) })
	})
	return session, input, cmp.Or(err, failure)
}

// alone reads a transcript without its linked files.
func (l *Loader) alone(path string) (input view.Input, err error) {
	path = Resolve(path)
	input = view.Input{Name: filepath.Base(path), Format: l.Format, NoCopy: true, Linked: map[string]view.Linked{}}
	if path == "-" {
		input.Name = "the original transcript"
	}
	if isOpencodeID(path) {
		input.Data, err = transfer("", "export", path)
	} else {
		input.Data, err = l.read(path)
	}
	return input, err
}

// Count gives the tokens of a text. A transcript must have been opened.
func (l *Loader) Count(text string) int { return l.counter.Count(text) }

// Text reads a text file, in the encoding that its byte order mark names.
func (l *Loader) Text(path string) (string, error) {
	data, err := l.read(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

var errFolder = errors.New("this is a folder. Name a file in it, or drop it on the page to search its sessions")

func (l *Loader) read(path string) ([]byte, error) {
	if path == "-" {
		if l.stdinRead {
			return nil, errors.New(`standard input can be read only once, and "-" is given twice`)
		}
		l.stdinRead = true
		return readAll(l.Stdin, 0)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return readAll(file, 0)
	case info.IsDir():
		return nil, &fs.PathError{Op: "read", Path: path, Err: errFolder}
	case info.Size() > view.MaxInput:
		return nil, view.ErrTooLarge
	default:
		return readAll(file, int(info.Size()))
	}
}

// readAll reads in pieces, and joins them only once the whole is known to be within the limit.
// A source of the expected size is one piece, and is not copied.
func readAll(source io.Reader, expected int) ([]byte, error) {
	const usualPiece = 1 << 20
	var pieces [][]byte
	size := 0
	for pieceSize := max(usualPiece, expected+1); ; pieceSize = usualPiece {
		piece := make([]byte, pieceSize)
		n, err := io.ReadFull(source, piece)
		pieces, size = append(pieces, piece[:n]), size+n
		switch {
		case size > view.MaxInput:
			return nil, view.ErrTooLarge
		case err == nil:
		case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return nil, err
		case len(pieces) == 1 && n > usualPiece/2:
			return pieces[0], nil
		default:
			return slices.Concat(pieces...), nil
		}
	}
}

//go:build !js

package setup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"
)

// Content is that of a file, which may not exist.
type Content struct {
	Text   string
	Exists bool
}

// Change is what setup does to one file.
type Change struct {
	Path          string
	Before, After Content

	target string // the file that Path is, or links to
	mode   fs.FileMode
}

func read(path string) (Change, error) {
	c := Change{Path: path, target: path, mode: 0o600}
	info, err := os.Stat(path)
	if _, unlinked := os.Lstat(path); errors.Is(unlinked, fs.ErrNotExist) {
		return c, nil
	} else if err != nil {
		return c, err
	} else if !info.Mode().IsRegular() {
		return c, errors.New("it is not a plain file")
	}
	if c.target, err = filepath.EvalSymlinks(path); err != nil {
		return c, err
	}
	data, err := os.ReadFile(c.target)
	c.Before, c.mode = Content{string(data), true}, info.Mode().Perm()
	return c, err
}

// Diff shows the change. It has little context, since settings hold credentials.
func (c Change) Diff() string {
	name := func(content Content) string {
		if content.Exists {
			return c.Path
		}
		return os.DevNull
	}
	diff, _ := udiff.ToUnified(name(c.Before), name(c.After), c.Before.Text, udiff.Lines(c.Before.Text, c.After.Text), 1) // the edits fit
	return diff
}

// Apply writes each file beside its place, and moves them in only once all are written.
func Apply(changes []Change) error {
	staged := make([]string, len(changes))
	defer func() {
		for _, path := range staged {
			_ = os.Remove(path) // most have been moved
		}
	}()
	for i, c := range changes {
		var err error
		if staged[i], err = c.stage(); err != nil {
			return fmt.Errorf("%s: %w. Nothing was changed", c.Path, err)
		}
	}
	for i, c := range changes {
		if !c.After.Exists && c.target == c.Path {
			if err := os.Remove(c.Path); err != nil {
				return err
			}
		} else if err := os.Rename(staged[i], c.target); err != nil {
			return err
		}
	}
	return nil
}

func (c Change) stage() (string, error) {
	if c.mode&0o200 == 0 {
		return "", errors.New("it is read-only")
	}
	if err := os.MkdirAll(filepath.Dir(c.target), 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(c.target), ".carryover-")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(c.After.Text)
	return file.Name(), cmp.Or(err, file.Chmod(c.mode), file.Sync(), file.Close())
}

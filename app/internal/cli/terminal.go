//go:build !js

package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"carryover/app/internal/load"
	"carryover/core/view"
)

// terminal is where a command reads, prints its result, and warns.
type terminal struct {
	files    files
	out, log io.Writer
	screen   bool   // out is a terminal, not a pipe or a file
	program  string // how an agent runs Carryover
	commit   string
	progress progress
}

func newTerminal(in io.Reader, out, log io.Writer) *terminal {
	t := &terminal{screen: isScreen(out), program: program(), progress: progress{screen: io.Discard}}
	if isScreen(log) {
		t.progress.screen = log
	}
	t.out, t.log = afterProgress{&t.progress, out}, afterProgress{&t.progress, log}
	t.files.Loader = load.Loader{Stdin: in, Warn: t.warn, Progress: t.progress.report}
	return t
}

// warnOfReading reports what the reader skipped, and what the format lacks.
func (t *terminal) warnOfReading(overview view.Overview) {
	t.warn(overview.Warnings...)
	if overview.Lacks != "" {
		t.warn(overview.Lacks)
	}
	t.progress.report(working)
}

func (t *terminal) warn(warnings ...string) {
	for _, warning := range warnings {
		t.note("warning: " + warning)
	}
}

// note writes to standard error, whose own failure has nowhere to be reported.
func (t *terminal) note(text string) {
	_, _ = fmt.Fprintln(t.log, view.Printable(t.files.maskMessage(text)))
}

func (t *terminal) print(text string) error {
	text = t.files.mask(text)
	_, err := io.WriteString(t.out, view.Printable(text))
	t.noteSecrets(t.files.kinds(text), !t.files.KeepSecrets)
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

// printableJSON escapes what encoding/json leaves as it is, which changes no value.
func printableJSON(text string) string {
	var out strings.Builder
	for _, r := range text {
		if view.IsControl(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isScreen is true of a terminal, and harmlessly of /dev/null.
func isScreen(out io.Writer) bool {
	file, isFile := out.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// printFile writes a file's content to standard output: exactly, unless that is a terminal.
func (t *terminal) printFile(data []byte) error {
	if !t.screen {
		_, err := t.out.Write(data)
		return err
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	shown := view.Printable(text)
	_, err := io.WriteString(t.out, shown)
	if shown != text {
		t.warn("Control characters are shown as �. Redirect the output to a file to keep them.")
	}
	return err
}

// printSaved prints a strategy file or a config file, with its warnings.
func (t *terminal) printSaved(file view.File, err error) error {
	if err != nil {
		return err
	}
	t.warn(file.Warnings...)
	return t.printFile(file.Data)
}

// inFile says which of several files an error is of, unless it does already.
func inFile(path string, err error) error {
	if _, named := errors.AsType[*fs.PathError](err); named {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

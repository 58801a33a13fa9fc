//go:build !js

package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
)

// acts reports whether a terminal would obey a character instead of showing it.
func acts(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r)
}

// printable keeps a transcript's escape sequences from acting on the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if acts(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// printableJSON escapes what encoding/json leaves as it is, which changes no value.
func printableJSON(text string) string {
	var out strings.Builder
	for _, r := range text {
		if acts(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isScreen is true of a terminal, and harmlessly of /dev/null.
func isScreen(file *os.File) bool {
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
	shown := printable(text)
	_, err := io.WriteString(t.out, shown)
	if shown != text {
		t.warn("Control characters are shown as �. Redirect the output to a file to keep them.")
	}
	return err
}

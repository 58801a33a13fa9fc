package view

import (
	"strings"
	"unicode"
)

// IsControl reports whether a terminal would obey a character instead of showing it.
func IsControl(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// Printable keeps a transcript's escape sequences from acting on a terminal. It also replaces what is not UTF-8.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

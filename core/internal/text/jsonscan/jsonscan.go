// Package jsonscan finds its way through JSON that may be very large, torn, cut short or nested without end.
package jsonscan

import (
	"iter"
	"slices"
	"strings"
)

// marks yields each bracket outside a string with its offset, and on request each comma and colon.
// If a string never closes, its opening quote is the last mark.
func marks(text string, separators bool) iter.Seq2[int, byte] {
	return func(yield func(int, byte) bool) {
		for i := 0; i < len(text); i++ {
			c := text[i]
			if c == '"' {
				if end := closingQuote(text, i); end >= 0 {
					i = end
					continue
				}
			} else if c != '{' && c != '[' && c != '}' && c != ']' && (!separators || c != ',' && c != ':') {
				continue
			}
			if !yield(i, c) || c == '"' {
				return
			}
		}
	}
}

// DeeperThan reports whether text has more than so many brackets open at once.
func DeeperThan(text string, most int) bool {
	if len(text) <= most {
		return false
	}
	depth := 0
	for at, mark := range marks(text, false) {
		if len(text)-at <= most-depth { // too little is left
			break
		}
		switch mark {
		case '{', '[':
			if depth++; depth > most {
				return true
			}
		case '}', ']':
			depth--
		}
	}
	return false
}

// LastObjectStart is the offset of the brace that text's last byte closes, or -1.
// It reads backwards, because what precedes that object may end inside a string.
func LastObjectStart(text string) int {
	if !strings.HasSuffix(text, "}") {
		return -1
	}
	depth, quoted := 0, false
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c == '"' && !isEscaped(text, i):
			quoted = !quoted
		case quoted:
		case c == '}':
			depth++
		case c == '{':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// Close makes the start of a JSON value into a whole one.
func Close(text string) string {
	var closers []byte // of each open container
	cut := 0           // the last place between two values
	afterColon := false
	end := ""
	for at, mark := range marks(text, true) {
		switch mark {
		case '"':
			if afterColon { // a value is worth keeping, and a key is not
				cut, end = cutOutsideEscape(text, at), `"`
			}
		case '{', '[':
			closers = append(closers, closer(mark))
			cut = at + 1
		case '}', ']':
			if len(closers) <= 1 {
				return text
			}
			closers, cut = closers[:len(closers)-1], at+1
		case ',':
			cut = at
		}
		afterColon = mark == ':'
	}
	slices.Reverse(closers)
	return text[:cut] + end + string(closers)
}

// cutOutsideEscape is where the unclosed string that opens at the given quote can end, near the end of text.
func cutOutsideEscape(text string, quote int) int {
	start := strings.TrimRight(text[:max(quote+1, len(text)-unitSize)], `\`)
	if at := strings.LastIndex(start, `\u`); at > quote && at > len(start)-unitSize {
		start = strings.TrimRight(start[:at], `\`)
	}
	return len(start)
}

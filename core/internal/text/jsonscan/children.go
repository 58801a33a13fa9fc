package jsonscan

import "strings"

// FirstValue is the object or array that opens text, or all of text if that never closes.
func FirstValue(text string) string { return text[:containerEnd(text, 0)] }

func containerEnd(text string, at int) int {
	for depth := 0; at < len(text); at++ {
		const curly = '{' - '[' // makes a square bracket the other kind
		switch c := text[at]; {
		case c == '"':
			if at = closingQuote(text, at); at < 0 {
				return len(text)
			}
		case c|curly == '{':
			depth++
		case c|curly == '}':
			if depth--; depth == 0 {
				return at + 1
			}
		case c == ' ' && at+wordSize < len(text):
			at += first(wordOf(text[at+1:]) ^ ' '*ones) // the rest of an indent
		}
	}
	return len(text)
}

var separators = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ',': true, ':': true}

// Child finds the next value of a list, or key or value of an object, from an offset inside it. After the last, it is empty.
func Child(text string, from int) (start, end int) {
	for start = from; start < len(text) && separators[text[start]]; {
		start++
	}
	switch {
	case has(text, start, '{') || has(text, start, '['):
		return start, containerEnd(text, start)
	case has(text, start, '"'):
		if end = closingQuote(text, start); end < 0 {
			return start, len(text)
		}
		return start, end + 1
	}
	for end = start; end < len(text) && !separators[text[end]] && text[end] != '}' && text[end] != ']'; {
		end++
	}
	return start, end
}

// Compact drops the white space between values. Where there is none, it copies nothing.
func Compact(text string) string {
	var out strings.Builder
	done := 0
	for at := 0; at < len(text); at++ {
		if spaces[text[at]] {
			out.Grow(len(text) - done)
			out.WriteString(text[done:at])
			done = skipSpace(text, at)
			at = done - 1
		} else if text[at] == '"' {
			if at = closingQuote(text, at); at < 0 {
				break
			}
		}
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

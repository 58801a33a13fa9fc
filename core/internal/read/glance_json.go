package read

import (
	"slices"
	"strings"
)

// closeJSON makes the start of a JSON value into a whole one.
func closeJSON(text string) string {
	var open []byte     // what closes each container
	cut, depth := 0, 0  // the last place between two values
	afterColon := false // so a string here is a value, not a key
	closed := func(start string, depth int) string {
		slices.Reverse(open[:depth])
		return start + string(open[:depth])
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '"':
			length := stringLength(text[i:])
			if length < 0 && afterColon {
				// The cut may fall inside an escape, which is at most six bytes long.
				start := strings.TrimRight(text[:max(i+1, len(text)-6)], `\`)
				if at := strings.LastIndex(start, `\u`); at > i && at > len(start)-6 {
					start = strings.TrimRight(start[:at], `\`)
				}
				return closed(start+`"`, len(open))
			}
			if length < 0 {
				return closed(text[:cut], depth)
			}
			i += length - 1
		case ':':
			afterColon = true
		case '{', '[':
			open = append(open, c+2) // in ASCII, a closing bracket is two after its opening one
			cut, depth, afterColon = i+1, len(open), false
		case '}', ']':
			if len(open) <= 1 {
				return text
			}
			open = open[:len(open)-1]
			cut, depth, afterColon = i+1, len(open), false
		case ',':
			cut, depth, afterColon = i, len(open), false
		}
	}
	return closed(text[:cut], depth)
}

// stringLength is the length of the JSON string that opens text, or -1 if it never closes.
func stringLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return -1
}

package jsonscan

import "strings"

// Valid reports whether text is one JSON value, with at most so many brackets open at once.
func Valid(text string, depth int) bool {
	end := validEnd(text, skipSpace(text, 0), depth)
	return end >= 0 && skipSpace(text, end) == len(text)
}

// validEnd is the offset after the value that starts at the given offset, or -1 if there is none.
func validEnd(text string, at, depth int) int {
	if at == len(text) {
		return -1
	}
	opening := text[at]
	switch {
	case opening == '"':
		return validStringEnd(text, at)
	case opening != '{' && opening != '[':
		return validLiteralEnd(text, at)
	case depth == 0:
		return -1
	}
	if at = skipSpace(text, at+1); has(text, at, closer(opening)) {
		return at + 1
	}
	for {
		if opening == '{' {
			if !has(text, at, '"') {
				return -1
			}
			if at = validStringEnd(text, at); at < 0 {
				return -1
			}
			if at = skipSpace(text, at); !has(text, at, ':') {
				return -1
			}
			at = skipSpace(text, at+1)
		}
		if at = validEnd(text, at, depth-1); at < 0 {
			return -1
		}
		switch at = skipSpace(text, at); {
		case has(text, at, ','):
			at = skipSpace(text, at+1)
		case has(text, at, closer(opening)):
			return at + 1
		default:
			return -1
		}
	}
}

func validLiteralEnd(text string, at int) int {
	for _, word := range [...]string{"null", "false", "true"} {
		if text[at] == word[0] && strings.HasPrefix(text[at:], word) {
			return at + len(word)
		}
	}
	if text[at] == '-' {
		at++
	}
	if has(text, at, '0') {
		at++
	} else {
		at = digitsEnd(text, at)
	}
	if has(text, at, '.') {
		at = digitsEnd(text, at+1)
	}
	if has(text, at, 'e') || has(text, at, 'E') {
		if at++; has(text, at, '+') || has(text, at, '-') {
			at++
		}
		at = digitsEnd(text, at)
	}
	return at
}

// digitsEnd is -1 unless there is at least one.
func digitsEnd(text string, from int) int {
	at := from
	for at < len(text) && text[at]-'0' <= 9 {
		at++
	}
	if at == from {
		return -1
	}
	return at
}

func has(text string, at int, c byte) bool { return uint(at) < uint(len(text)) && text[at] == c }

// closer relies on ASCII, where a closing bracket is two after its opening one.
func closer(opening byte) byte { return opening + 2 }

var spaces = [256]bool{' ': true, '\t': true, '\r': true, '\n': true}

func skipSpace(text string, at int) int {
	for at < len(text) && spaces[text[at]] {
		at++
	}
	return at
}

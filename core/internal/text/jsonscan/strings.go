package jsonscan

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// Strings are nearly all of a transcript, and are read a word of eight bytes at a time:
// in Go's WebAssembly every jump goes through a table, so a loop over bytes is slow.
const (
	wordSize = 8
	ones     = 0x0101010101010101
	highBits = 0x80 * ones
)

// wordOf reads the start of a text. The compiler makes one load of this.
func wordOf(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// below marks the bytes of a word that are less than c. Only the first mark is sure.
func below(word uint64, c byte) uint64 { return (word - uint64(c)*ones) &^ word & highBits }

func equal(word uint64, c byte) uint64 { return below(word^uint64(c)*ones, 1) }

func first(marks uint64) int { return bits.TrailingZeros64(marks) >> 3 }

// closingQuote is the offset of the quote that closes the one at the given offset, or -1.
func closingQuote(text string, at int) int {
	for at++; at+2*wordSize <= len(text); {
		two := text[at : at+2*wordSize]
		a, b := equal(wordOf(two), '"'), equal(wordOf(two[wordSize:]), '"')
		if a|b == 0 {
			at += 2 * wordSize
			continue
		}
		n := first(a) // which is wordSize if there is none
		if at += n + n>>3*first(b); text[at-1] != '\\' || !isEscaped(text, at) {
			return at
		}
		at++
	}
	for ; at < len(text); at++ {
		if text[at] == '"' && !isEscaped(text, at) {
			return at
		}
	}
	return -1
}

func isEscaped(text string, at int) bool {
	start := at
	for start > 0 && text[start-1] == '\\' {
		start--
	}
	return (at-start)%2 == 1
}

// escaped gives the byte that follows a backslash its meaning, or 0.
var escaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// validStringEnd is the offset after the string that opens at the given offset, or -1 if it is damaged.
func validStringEnd(text string, at int) int {
	for at++; at < len(text); {
		if at+2*wordSize <= len(text) {
			two := text[at : at+2*wordSize]
			a, b := wordOf(two), wordOf(two[wordSize:])
			a, b = equal(a, '"')|equal(a, '\\')|below(a, ' '), equal(b, '"')|equal(b, '\\')|below(b, ' ')
			if a|b == 0 {
				at += 2 * wordSize
				continue
			}
			n := first(a)
			at += n + n>>3*first(b)
		}
		switch c := text[at]; {
		case c == '"':
			return at + 1
		case c == '\\' && at+1 < len(text) && (escaped[text[at+1]] != 0 || unitAt(text, at) >= 0):
			at += 2
		case c == '\\' || c < ' ':
			return -1
		default:
			at++
		}
	}
	return -1
}

const unitSize = len(`\u0000`)

// unitAt reads the escape of a UTF-16 unit, or gives -1.
func unitAt(text string, at int) rune {
	if at+unitSize > len(text) || text[at] != '\\' || text[at+1] != 'u' {
		return -1
	}
	unit, err := strconv.ParseUint(text[at+2:at+unitSize], 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}

// Unquote gives the text of a string, as far as that is undamaged. Without an escape, it copies nothing.
func Unquote(quoted string) string {
	text := quoted[1:]
	if last := len(text) - 1; has(text, last, '"') && !isEscaped(text, last) {
		text = text[:last]
	}
	at := strings.IndexByte(text, '\\')
	if at < 0 {
		return text
	}
	out := make([]byte, len(text))
	n := copy(out, text[:at])
	for at < len(text) {
		if at+wordSize <= len(text) { // out is never ahead of text
			word := wordOf(text[at:])
			binary.LittleEndian.PutUint64(out[n:], word)
			plain := first(equal(word, '\\'))
			if at, n = at+plain, n+plain; plain == wordSize {
				continue
			}
		}
		if text[at] != '\\' {
			out[n], at, n = text[at], at+1, n+1
			continue
		}
		if at+1 < len(text) && escaped[text[at+1]] != 0 {
			out[n], at, n = escaped[text[at+1]], at+2, n+1
			continue
		}
		r := unitAt(text, at)
		if at += unitSize; r < 0 {
			break
		}
		if utf16.IsSurrogate(r) {
			if r = utf16.DecodeRune(r, unitAt(text, at)); r != utf8.RuneError {
				at += unitSize
			}
		}
		n += utf8.EncodeRune(out[n:], r)
	}
	return unsafe.String(unsafe.SliceData(out), n)
}

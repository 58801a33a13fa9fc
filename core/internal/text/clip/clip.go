// Package clip measures and cuts text the way the agents do: Codex in UTF-8
// bytes, Claude Code and opencode in UTF-16 units.
package clip

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// Cleared replaces an old result, in Claude Code and opencode alike.
const Cleared = "[Old tool result content cleared]"

// Truncated ends a result that opencode has cut.
const Truncated = "\n[truncated]"

// Unrecorded answers a call that did run, where the file holds no results.
const Unrecorded = "[This result was not recorded]"

// Units is the length of text in JavaScript.
func Units(text string) int {
	n := 0
	for text != "" {
		plain := asciiLength(text)
		for n, text = n+plain, text[plain:]; text != "" && text[0] >= utf8.RuneSelf; text = text[1:] {
			if text[0] >= 0xF0 {
				n += 2
			} else if utf8.RuneStart(text[0]) {
				n++
			}
		}
	}
	return n
}

// asciiLength is how many bytes of ASCII text starts with. It reads eight at a time.
func asciiLength(text string) int {
	const highBits = 0x8080808080808080
	n, bytes := 0, unsafe.Slice(unsafe.StringData(text), len(text))
	for len(bytes)-n >= 8 && binary.LittleEndian.Uint64(bytes[n:])&highBits == 0 {
		n += 8
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// Head is the first units of text. It stops short of splitting a surrogate pair.
func Head(text string, units int) string {
	if len(text) <= units {
		return text
	}
	plain := asciiLength(text[:max(0, units)])
	units -= plain
	for i, r := range text[plain:] {
		if units -= utf16.RuneLen(r); units < 0 {
			return text[:plain+i]
		}
	}
	return text
}

// Tail is the last units of text. It stops short of splitting a surrogate pair.
func Tail(text string, units int) string {
	if len(text) <= units {
		return text
	}
	if units > 0 && asciiLength(text[len(text)-units:]) == units {
		return text[len(text)-units:]
	}
	for i := len(text); i > 0; {
		r, size := utf8.DecodeLastRuneInString(text[:i])
		if units -= utf16.RuneLen(r); units < 0 {
			return text[i:]
		}
		i -= size
	}
	return text
}

// TailBytes is the last bytes of text. It stops short of splitting a character.
func TailBytes(text string, bytes int) string {
	start := max(0, len(text)-bytes)
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}

// Checkpoint is opencode 2's cut of a result in the tail that it keeps. It counts code points.
func Checkpoint(text string) string {
	const most = 1250
	n := 0
	for at := range text {
		if n++; n > most {
			return text[:at] + Truncated
		}
	}
	return text
}

// CodexTokens is Codex's estimate for so many bytes.
func CodexTokens(bytes int) int { return (bytes + 3) / 4 }

// MiddleTokens is Codex's cut under a token policy.
func MiddleTokens(text string, tokens int) string {
	budget := 4 * tokens
	if len(text) <= budget {
		return text
	}
	head, _, tail := splitMiddle(text, budget)
	return fmt.Sprintf("%s…%d tokens truncated…%s", head, CodexTokens(len(text)-budget), tail)
}

// MiddleBytes is Codex's cut under a byte policy.
func MiddleBytes(text string, budget int) string {
	if len(text) <= budget {
		return text
	}
	head, middle, tail := splitMiddle(text, budget)
	return fmt.Sprintf("%s…%d chars truncated…%s", head, utf8.RuneCountInString(middle), tail)
}

func splitMiddle(text string, budget int) (head, middle, tail string) {
	from, to := budget/2, len(text)-len(TailBytes(text, budget-budget/2))
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	return text[:from], text[from:to], text[to:]
}

// Line puts the start of text on one line of at most units, and an ellipsis.
func Line(text string, units int) string {
	text = strings.TrimSpace(text)
	start := Head(text, 4*units)
	line := start
	if !isOneLine(start) {
		line = strings.Join(strings.Fields(start), " ")
	}
	if short := Head(line, units); len(short) < len(line) || len(start) < len(text) {
		return strings.TrimSpace(short) + "…"
	}
	return line
}

// isOneLine reports whether text is ASCII words with single spaces between them.
func isOneLine(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c >= utf8.RuneSelf || c == ' ' && (i+1 == len(text) || text[i+1] == ' ') {
			return false
		}
	}
	return true
}

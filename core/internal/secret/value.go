package secret

import (
	"strings"
	"unicode/utf8"
)

// A text may be JSON, or JSON inside JSON, so a quote or a line's end can stand behind any number of backslashes.

const longestName, longestValue, longestKey = 64, 256, 16384

// value is a string or a bare word.
type value struct {
	text   string
	quoted bool
	rest   string // all that follows text
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isUpper(c byte) bool  { return c >= 'A' && c <= 'Z' }
func isLetter(c byte) bool { return isUpper(c &^ 32) }

func wordLength(text string) int {
	n := 0
	for n < len(text) && wordBytes[text[n]] {
		n++
	}
	return n
}

// cutEscape reads one of the letters or marks, behind its backslashes.
func cutEscape(text, among string, least int) (escape, rest string) {
	const most = 16
	n := 0
	for n < len(text) && n < most && text[n] == '\\' {
		n++
	}
	if n < least || n == len(text) || strings.IndexByte(among, text[n]) < 0 {
		return "", text
	}
	return text[:n+1], text[n+1:]
}

func cutQuote(text string) (quote, rest string) { return cutEscape(text, "\"'`", 0) }

func skipBlanks(text string) string {
	for range longestName {
		if text != "" && (text[0] == ' ' || text[0] == '\t') {
			text = text[1:]
		} else if tab, rest := cutEscape(text, "t", 1); tab != "" {
			text = rest
		} else {
			break
		}
	}
	return text
}

// nextLine passes a line's end, and the number or the diff's mark that a tool puts ahead of the next line.
func nextLine(text string) (rest string, found bool) {
	_, text = cutEscape(strings.TrimPrefix(skipBlanks(text), "\r"), "r", 1)
	if rest, found = strings.CutPrefix(text, "\n"); !found {
		escape, after := cutEscape(text, "n", 1)
		if rest = after; escape == "" {
			return text, false
		}
	}
	rest = skipBlanks(rest)
	digits := 0
	for digits < min(len(rest), 8) && isDigit(rest[digits]) {
		digits++
	}
	for _, margin := range []string{"→", "\t", `\t`, "| ", ": "} {
		if after, has := strings.CutPrefix(rest[digits:], margin); has && digits > 0 {
			return skipBlanks(after), true
		}
	}
	if rest != "" && (rest[0] == '+' || rest[0] == '-') {
		rest = rest[1:]
	}
	return skipBlanks(rest), true
}

// endsLine is also true ahead of a comment, and at the end of the string that holds the line.
func endsLine(text string) bool {
	if quote, _ := cutQuote(text); quote != "" {
		return true
	}
	_, found := nextLine(text)
	text = skipBlanks(text)
	return found || text == "" || text[0] == '#'
}

// readValue reads a string, or else a bare word up to a blank or a quote.
func readValue(text string) value {
	quote, rest := cutQuote(text)
	if inner, isTriple := strings.CutPrefix(rest, quote); isTriple && quote != "" && strings.HasPrefix(inner, quote) {
		rest = inner[len(quote):]
	}
	if len(text) > 1 && strings.IndexByte("bruN@", text[0]) >= 0 { // a string's prefix
		if prefixed, after := cutQuote(text[1:]); prefixed != "" && closingQuote(after, prefixed) > 0 {
			quote, rest = prefixed, after
		}
	}
	if quote != "" {
		if n := closingQuote(rest, quote); n >= 0 {
			return value{text: rest[:n], quoted: true, rest: rest[n:]}
		}
	}
	const firstWide = 0xE2 // from here on stand the punctuation and the scripts that need no blank around a word
	n := keyLength(rest)
	for n < min(len(rest), longestValue) && rest[n] > ' ' && rest[n] < firstWide && !endsWord(rest[n:]) {
		n++
	}
	for n > 0 && n < len(rest) && !utf8.RuneStart(rest[n]) {
		n--
	}
	return value{text: rest[:n], rest: rest[n:]}
}

// endsWord is true of a quote, an escape, and the start of a tag or a type's arguments.
func endsWord(text string) bool {
	near := text[:min(len(text), longestName)]
	switch text[0] {
	case '<':
		return strings.Contains(near, ">") || strings.HasPrefix(near, "</")
	case '\\':
		next := strings.TrimLeft(near, `\`)
		return next == "" || !wordBytes[next[0]] || strings.IndexByte("nrtux0", next[0]) >= 0
	}
	return text[0] == '"' || text[0] == '\'' || text[0] == '`'
}

// readWords reads bare words with the blanks between them, up to any mark that code or a sentence would have.
func readWords(text string) value {
	n := 0
	for n < min(len(text), longestName) && (wordBytes[text[n]] || strings.IndexByte(" !@$%^", text[n]) >= 0) {
		n++
	}
	n = len(strings.TrimRight(text[:n], " "))
	return value{text: text[:n], rest: text[n:]}
}

// keyLength is that of the encoded data at the start of text. Only such a value can be long.
func keyLength(text string) int {
	n := 0
	for n < min(len(text), longestKey) && (wordBytes[text[n]] || text[n] == '+' || text[n] == '/' || text[n] == '.' || text[n] == '%') {
		n++
	}
	for end := n + 2; n < min(len(text), end) && text[n] == '='; {
		n++
	}
	return n
}

// closingQuote is -1 if the string does not end on its line.
func closingQuote(text, quote string) int {
	start, depth := keyLength(text), len(quote)-1
	for i, backslashes := start, 0; i < min(len(text), start+longestValue); i++ {
		switch c := text[i]; {
		case c == '\\':
			backslashes++
			continue
		case c == '\n' || c == 'n' && backslashes > 0:
			return -1
		case c == quote[depth] && backslashes%(2*depth+2) == depth:
			return i - depth
		}
		backslashes = 0
	}
	return -1
}

// first is a value cut to a length.
func (v value) first(n int, whole string) value {
	v.rest, v.text = whole[len(whole)-len(v.rest)-len(v.text)+n:], v.text[:n]
	return v
}

// readField is readValue without the punctuation that ends a bare word in a list, a query or a sentence.
func readField(text string) value {
	v := readValue(text)
	if v.quoted {
		return v
	}
	n, open := len(v.text), 0
	for i := 0; i < n; i++ {
		switch c, next := v.text[i], v.text[i+1:]; c {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			if open--; open < 0 && (next == "" || !wordBytes[next[0]]) {
				n = i
			}
		case ';', '&', ',', '|':
			if after := next[wordLength(next):]; next == "" || next[0] == c || c == ';' && after == "" && strings.HasPrefix(v.rest, " ") ||
				strings.HasPrefix(after, "=") || strings.HasPrefix(after, ":") || strings.HasPrefix(next, "amp;") {
				n = i
			}
		}
	}
	return v.first(len(strings.TrimSuffix(strings.TrimRight(v.text[:n], ".,:;"), "**")), text)
}

// closed is what follows a value and its closing quote.
func (v value) closed() string {
	if !v.quoted {
		return v.rest
	}
	_, rest := cutQuote(v.rest)
	return rest
}

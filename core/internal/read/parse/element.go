package parse

import "strings"

// CutElement splits text that opens with an element, such as <task>, into what that holds and what follows it.
// Agents do not escape what they wrap, so it ends at the first end tag that no plain text follows, or else at the last.
func CutElement(text string) (inside, rest string, ok bool) {
	tag := OpeningTag(text)
	_, body, opened := strings.Cut(text, ">")
	if tag == "" || !opened {
		return "", text, false
	}
	rest = text
	for end, from := "</"+tag+">", 0; ; {
		at := strings.Index(body[from:], end)
		if at < 0 {
			return inside, rest, ok
		}
		from += at + len(end)
		inside, rest, ok = body[:from-len(end)], strings.TrimLeft(body[from:], " \t\r\n"), true
		if rest == "" || rest[0] == '<' {
			return inside, rest, true
		}
	}
}

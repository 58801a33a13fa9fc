package pasted

import (
	"regexp"
	"strings"
	"unicode"

	"carryover/core/transcript"
)

// label is a role name at the start of a line.
type label struct {
	speaker
	name  string // as written
	shape string // the marks around it, such as "##" or "**:"
	rest  string // the line's remaining text
	line  Line

	ordinary   bool // the name itself is vague, whatever its shape
	named      bool // it is a speaker's own name, and no known one
	spaced     bool // a blank line stands above it
	introduced bool // the text above it ends in a colon
}

// longestLabel is room for a name, a time and a model.
const longestLabel = 160

// parseLabel reads a known role name.
func parseLabel(line string) (label, bool) {
	l, ok := parseName(line)
	return l, ok && l.role != ""
}

// parseName reads any name in forms such as "User: hi", "**Assistant**", "## 👤 You (10:32)", "[user]" and "ChatGPT said:".
func parseName(line string) (l label, ok bool) {
	if marker := listMarker(line); marker != "" && listMarker(line[len(marker):]) == "" {
		l, ok = parseName(line[len(marker):])
		ok = ok && !l.vague && l.role != transcript.System
		l.shape, l.vague = "-"+l.shape, true // a reply can hold such a list too
		return l, ok
	}
	line = withoutTrailingTime(line)
	head := withoutCounter(line[:min(len(line), longestLabel)])
	at := strings.IndexFunc(head, unicode.IsLetter)
	if at < 0 {
		return l, false
	}
	opening, after := marksOf(head[:at]), head[at:]
	ends := ":：*]>|(#=—·"
	if strings.Contains(opening, "_") {
		ends += "_"
	}
	end := strings.IndexAny(after, ends)
	if end < 0 {
		end = len(after)
	}
	for _, mark := range []string{" -", " @"} { // without the space, they are part of a name or an address
		if at := strings.Index(after[:end], mark); at >= 0 {
			end = at
		}
	}
	if l.speaker, l.name, ok = speakerOf(after[:end]); !ok || !isOpening(opening, head[:at]) {
		return l, false
	}
	tail := line[len(head)-len(after)+end:]
	closing, rest, ok := cutClosing(opening, tail)
	l.shape, l.rest, l.ordinary = opening+closing, rest, l.vague
	if strings.HasPrefix(line, " ") || strings.HasPrefix(line, "\t") {
		l.shape, l.vague = " "+l.shape, true
	}
	l.vague = l.vague || l.shape == ""
	return l, ok
}

// listMarker is the "- " or "12. " that starts a line, if one does.
func listMarker(line string) string {
	marker, _, _ := strings.Cut(line[:min(len(line), 6)], " ")
	if mark := strings.TrimLeft(marker, "0123456789"); len(marker) < len(line) && line[len(marker)] == ' ' &&
		(marker == "-" || marker == "*" || mark != marker && (mark == "." || mark == ")")) {
		return marker + " "
	}
	return ""
}

// leadingTime is a time with letters in it, such as "[2026-01-02T10:32:00Z]", "[Jan 2, 10:32 pm]" or "10:32 UTC".
var leadingTime = regexp.MustCompile(`^[#*_ ]*(\[[\w ,./+-]{0,20}\d:\d\d[\w :.+-]{0,20}\]` +
	`|[\d/., -]*T?\d+:\d\d[\d:.+-]*(Z| ?[AaPp][Mm]| UTC)?\b)`)

// trailingTime is what a messenger puts after a name, as in "Jane  10:32 AM", "Jane [10:32]:" or "Jane — Today at 10:32".
var trailingTime = regexp.MustCompile(`^([*_]*\pL[^:\d(]{0,40}?)[\s\x{a0},—–·-]+\[?(?:(?:Today|Yesterday) at |[\d/.-]{6,10},? )?` +
	`\d\d?:\d\d(?::\d\d)?(?:[ \x{202f}]?[AaPp][Mm])?\]?(?::( |$)|$)`)

// withoutTrailingTime puts a colon in its place.
func withoutTrailingTime(line string) string {
	head := line[:min(len(line), longestLabel)]
	if at := strings.IndexByte(head, ':'); at < 1 || head[at-1] < '0' || head[at-1] > '9' {
		return line
	}
	if match := trailingTime.FindStringSubmatch(head); match != nil {
		return match[1] + ": " + line[len(match[0]):]
	}
	return line
}

// withoutCounter blanks the words that can stand ahead of a name: "Message 12 - ", ChatML's token and a time's letters.
func withoutCounter(head string) string {
	at := strings.IndexFunc(head, unicode.IsLetter)
	if at < 0 {
		return head
	}
	if strings.ContainsAny(head[:at], "[0123456789") {
		if stamp := leadingTime.FindString(head); len(stamp) > at {
			return strings.Map(func(r rune) rune {
				if unicode.IsLetter(r) {
					return '0'
				}
				return r
			}, stamp) + head[len(stamp):]
		}
	}
	for _, word := range []string{"im_start", "Message ", "Turn "} {
		if strings.HasPrefix(head[at:], word) {
			blank := len(strings.TrimSpace(word))
			return head[:at] + strings.Repeat("0", blank) + head[at+blank:]
		}
	}
	return head
}

// marksOf keeps the punctuation that is the same for every speaker, so not a time or an emoji.
func marksOf(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("#*_[]<>|=", r) {
			return r
		}
		return -1
	}, text)
}

// isOpening refuses what starts a list item, a table row, a comment, a string or an indented block.
func isOpening(marks, text string) bool {
	trimmed := strings.TrimLeft(text, " ")
	switch {
	case len(text)-len(trimmed) > 3 || strings.ContainsAny(text, "\t\"'`{(+$;\\@•"):
		return false
	case strings.Contains(text, "</") || strings.Contains(text, "//"):
		return false
	case strings.HasPrefix(trimmed, "- ") || strings.HasPrefix(trimmed, "* ") || strings.HasPrefix(trimmed, "|"):
		return false
	case trimmed != "" && (trimmed[0] == '.' || trimmed[0] == '/' || unicode.IsDigit(rune(trimmed[0])) && !strings.Contains(trimmed, ":")):
		return false
	}
	return marks != "_" || !strings.Contains(text, " ")
}

// cutClosing reads what follows a name. Text may share its line only after a colon or a closing mark.
func cutClosing(opening, tail string) (closing, rest string, ok bool) {
	for range longestLabel {
		tail = strings.TrimLeft(tail, " ")
		switch mark := tail[:min(1, len(tail))]; {
		case tail == "":
			return closing, "", true
		case strings.HasPrefix(tail, "："):
			closing, tail = closing+":", tail[len("："):]
			return cutEmphasis(opening, closing, tail)
		case mark == ":":
			return cutEmphasis(opening, closing+":", tail[1:])
		case mark == "(" && !strings.HasSuffix(closing, "]") && strings.Contains(tail[:min(len(tail), longestLabel)], ")"):
			tail = tail[strings.IndexByte(tail, ')')+1:]
		case strings.ContainsAny(mark, "*_#=|") && strings.Contains(opening, mark), mark == "]" && strings.Contains(opening, "["), mark == ">":
			closing, tail = closing+mark, tail[1:]
		case closing == "" && opening != "" && strings.IndexAny(tail, "-—·@|") == 0 &&
			strings.ContainsAny(tail, "0123456789") && len(tail) < longestLabel,
			strings.Trim(tail, "-") == "": // a time or a model in a heading, or a rule
			return closing, "", true
		default:
			return closing, tail, strings.HasSuffix(closing, ">") || strings.HasSuffix(closing, "]") && mark != "("
		}
	}
	return "", "", false
}

// cutEmphasis takes the marks that close after the colon, as in "**User:** hi".
func cutEmphasis(opening, closing, tail string) (shape, rest string, ok bool) {
	for tail != "" && strings.ContainsAny(tail[:1], "*_") && strings.Count(closing, tail[:1]) < strings.Count(opening, tail[:1]) {
		closing, tail = closing+tail[:1], tail[1:]
	}
	isCode := tail != "" && strings.ContainsAny(tail[:1], `:=\`)
	return closing, strings.TrimLeft(tail, " \t"), !isCode
}

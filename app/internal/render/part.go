package render

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Part is as much of a text as a page shows at once.
type Part struct {
	HTML          string
	Number, Count int // from 1
	NextMatch     int // the next other part with a match, going round; 0 for none
}

// PartOf shows one part of a text as it is, with the first matches of find marked.
// Number 0 is the part with the first match, or else the first.
func PartOf(text, find string, number int) Part {
	starts, pattern := partStarts(text), literal(find)
	withMatch := func(from int) int {
		if pattern == nil {
			return 0
		}
		match := pattern.FindStringIndex(text[from:])
		if match == nil {
			return 0
		}
		part, _ := slices.BinarySearch(starts, from+match[0]+1)
		return part
	}
	first := withMatch(0)
	if number == 0 {
		number = first
	}
	p := Part{Number: min(max(1, number), len(starts)-1), Count: len(starts) - 1}
	from, to := starts[p.Number-1], starts[p.Number]
	if first == 0 {
		p.HTML = pre(html.EscapeString(text[from:to]))
		return p
	}
	if p.NextMatch = withMatch(to); p.NextMatch == 0 && first != p.Number {
		p.NextMatch = first
	}
	p.HTML = pre(marked(text, from, to, pattern, utf8.UTFMax*len(find)))
	return p
}

// partStarts ends with the text's length. A part ends with a line where one is near, and never inside a character.
func partStarts(text string) []int {
	const near = mostShown / 4
	starts := []int{0}
	for from := 0; IsLong(text[from:]); {
		to := from + mostShown
		if at := strings.LastIndexByte(text[to-near:to], '\n'); at >= 0 {
			to += at + 1 - near
		}
		for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[to]); back++ {
			to--
		}
		starts, from = append(starts, to), to
	}
	return append(starts, len(text))
}

func literal(find string) *regexp.Regexp {
	if find = strings.ToValidUTF8(find, ""); find == "" {
		return nil
	}
	return regexp.MustCompile("(?i)" + regexp.QuoteMeta(find))
}

// marked escapes text[from:to]. It looks so many bytes beyond each end, for a match that lies across it.
func marked(text string, from, to int, pattern *regexp.Regexp, beyond int) string {
	const mostMarks = 500
	var out strings.Builder
	offset := max(0, from-beyond)
	for _, match := range pattern.FindAllStringIndex(text[offset:min(len(text), to+beyond)], mostMarks) {
		if start, end := max(from, offset+match[0]), min(to, offset+match[1]); start < end {
			out.WriteString(html.EscapeString(text[from:start]) + "<mark>" + html.EscapeString(text[start:end]) + "</mark>")
			from = end
		}
	}
	return out.String() + html.EscapeString(text[from:to])
}

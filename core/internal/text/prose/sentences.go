package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/sentences"

	"carryover/core/internal/text/markdown"
)

// Span is the bytes from Start to End of some text.
type Span struct{ Start, End int }

// In returns the span's text.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Trim leaves out the white space at each end of the span.
func (s Span) Trim(text string) Span {
	s.Start = s.End - len(strings.TrimLeftFunc(s.In(text), unicode.IsSpace))
	s.End = s.Start + len(strings.TrimRightFunc(s.In(text), unicode.IsSpace))
	return s
}

// Sentences splits the prose of a Markdown text, leaving out code, tables and markup.
func Sentences(text string) []string {
	var found []string
	var paragraph []string
	flush := func() {
		joined := Unmarked(strings.TrimLeft(Plain(strings.Join(paragraph, " ")), "> "))
		for _, s := range Split(joined, Span{0, len(joined)}) {
			found = append(found, s.In(joined))
		}
		paragraph = paragraph[:0]
	}
	fenced := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if n := len(paragraph); n > 0 && !Wraps(paragraph[n-1], line) {
			flush()
		}
		if markdown.IsFence(line) {
			fenced = fenced != (strings.Count(line, line[:3]) == 1 || strings.Trim(line, line[:1]) == "")
		} else if !fenced && line != "" && line[0] != '|' {
			paragraph = append(paragraph, line)
		}
	}
	flush()
	return found
}

// Wraps reports whether a line only goes on from the one above, which was broken at some width.
func Wraps(above, line string) bool {
	const narrowest = 50
	first, _ := utf8.DecodeRuneInString(line)
	return unicode.IsLower(first) && utf8.RuneCountInString(above) > narrowest
}

// Split finds the sentences of a paragraph of text, by Unicode's rules (UAX #29). A line break ends none.
func Split(text string, paragraph Span) []Span {
	if whole := paragraph.Trim(text); whole.Start == whole.End {
		return nil
	} else if !strings.ContainsFunc(text[whole.Start:whole.End-1], mayEnd) {
		return []Span{whole} // most lines, which are spared the copy
	}
	var found []Span
	for each := sentences.FromBytes(tailored(paragraph.In(text))); each.Next(); {
		if s := (Span{paragraph.Start + each.Start(), paragraph.Start + each.End()}).Trim(text); s.Start < s.End {
			found = append(found, s)
		}
	}
	return found
}

func mayEnd(r rune) bool { return r == '.' || r == '!' || r == '?' || r > unicode.MaxASCII }

// tailored is a paragraph, byte for byte, in which the marks that end no sentence are letters and the full stops that do are "!".
// Unicode's rules would end one in "a?b" or in code, and none before a small letter, which is how many people type.
func tailored(paragraph string) []byte {
	text := []byte(strings.ReplaceAll(paragraph, "．", "。"))
	const shortestThai = 36 // bytes; a shorter run is a word of a list
	for i, ended := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '\n', '\r':
			text[i] = ' '
		case ' ':
			if i-ended >= shortestThai && isThaiBreak(paragraph[:i], paragraph[i+1:]) {
				text[i], ended = '\n', i
			}
		case '`':
			for length := strings.IndexByte(paragraph[i+1:], '`') + 1; length > 0; length-- {
				i++
				text[i] = 'x'
			}
		case '.', '!', '?':
			const near = 200 // bytes, in which the word before it starts
			if text[i] = 'x'; endsSentence(paragraph[max(0, i-near):i], paragraph[i], paragraph[i+1:]) {
				text[i] = '!'
				for ; i+1 < len(text) && (text[i+1] == '*' || text[i+1] == '_'); i++ {
					text[i+1] = ')' // emphasis closes as a bracket does
				}
			}
		}
	}
	return text
}

// isThaiBreak tells the space with which Thai and Lao end a sentence or a clause, as they have no full stop.
func isThaiBreak(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return unicode.In(last, unicode.Thai, unicode.Lao) && unicode.In(next, unicode.Thai, unicode.Lao) && unicode.IsLetter(next) && next != 'ๆ'
}

func endsSentence(before string, mark byte, after string) bool {
	rest := strings.TrimLeft(after, `*_"')]”’»`)
	next, _ := utf8.DecodeRuneInString(rest)
	if !unicode.IsSpace(next) {
		last, _ := utf8.DecodeLastRuneInString(before)
		return IsUnspaced(last) && IsUnspaced(next)
	}
	next, _ = utf8.DecodeRuneInString(strings.TrimLeftFunc(rest, unicode.IsSpace))
	word := strings.TrimLeft(before[strings.LastIndexAny(before, " \t\n")+1:], "(*")
	switch {
	case strings.ContainsAny(after[:len(after)-len(rest)], `"'”’»)`), strings.HasSuffix(word, "."), word == "etc":
		return !unicode.IsLower(next) // a quotation, an aside or an ellipsis may lie within a sentence
	case mark != '.':
		return true
	case word == "":
		return unicode.IsUpper(next) // or it is a folder
	case len(word) == len(before) && strings.Trim(word, "0123456789") == "":
		return false // a list's number
	}
	return !isAbbreviation(before[:len(before)-len(word)], word, after)
}

// isAbbreviation knows "e.g.", "z. B." and "т.е." by their form: two letters, each with a stop.
func isAbbreviation(before, word, after string) bool {
	isLetter := func(s string) bool {
		r, size := utf8.DecodeRuneInString(s)
		return size == len(s) && (unicode.IsLower(r) || unicode.IsUpper(r))
	}
	if first, second, dotted := strings.Cut(word, "."); dotted {
		return isLetter(first) && isLetter(second)
	}
	if isLetter(word) {
		next, _, _ := strings.Cut(after[1:], ".")
		previous, dotted := strings.CutSuffix(before, ". ")
		return isLetter(next) || dotted && isLetter(previous[strings.LastIndexAny(previous, " (")+1:])
	}
	return slices.Contains([]string{"vs", "cf", "eg", "ie", "incl", "approx", "Mr", "Mrs", "Ms", "Dr"}, word)
}

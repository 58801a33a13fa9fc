package folder

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// DateLayout is how a list shows a date, and so how it is searched for.
const DateLayout = "2006-01-02 15:04"

// Search is words, all of which a file must have. Letter case, accents and width do not count.
type Search struct{ words [][]byte }

// NewSearch splits a text into words.
func NewSearch(text string) Search { return Search{bytes.Fields(appendFolded(nil, text))} }

// Typed is what the user typed in a session.
type Typed struct{ text, folded []byte }

// Add appends whole characters.
func (t *Typed) Add(text string) {
	t.text, t.folded = append(t.text, text...), appendFolded(t.folded, text)
}

// Len is its length in bytes.
func (t *Typed) Len() int { return len(t.text) }

func (s Search) matches(f *File) bool {
	if len(s.words) == 0 {
		return true
	}
	about := appendFolded(nil, strings.Join([]string{f.Title, f.Directory, f.Path, f.Agent, f.ID, f.Date().Local().Format(DateLayout)}, "\n"))
	return !slices.ContainsFunc(s.words, func(word []byte) bool {
		return !bytes.Contains(about, word) && !bytes.Contains(f.Typed.folded, word)
	})
}

// Span is a stretch of text.
type Span struct {
	Text  string
	Found bool // it is one of the words
}

// Mark splits a text at the words.
func (s Search) Mark(text string) (spans []Span) {
	if len(s.words) == 0 {
		return []Span{{Text: text}}
	}
	folded := appendFolded(nil, text)
	found := make([]bool, len(folded))
	for _, word := range s.words {
		for at := range folded {
			if bytes.HasPrefix(folded[at:], word) {
				for i := range word {
					found[at+i] = true
				}
			}
		}
	}
	var one []byte
	at, start, inWord := 0, 0, false
	for i, r := range text {
		one = appendFoldedRune(one[:0], r)
		if len(one) > 0 && slices.Contains(found[at:at+len(one)], true) != inWord { // an accent stays with its letter
			if i > start {
				spans = append(spans, Span{text[start:i], inWord})
			}
			start, inWord = i, !inWord
		}
		at += len(one)
	}
	return append(spans, Span{text[start:], inWord})
}

// Excerpt is the typed text around the words: where they stand together, or else around each. It is nil if it has none of them.
func (s Search) Excerpt(t *Typed) []Span {
	const before, between, after = 16, 24, 120 // characters
	wanted := s.words
	if phrase := bytes.Join(s.words, []byte(" ")); len(s.words) > 1 && bytes.Contains(t.folded, phrase) {
		wanted = [][]byte{phrase}
	}
	var places [][2]int
	for _, word := range wanted {
		if at := bytes.Index(t.folded, word); at >= 0 {
			from := unfoldedLength(t.text, at)
			places = append(places, [2]int{from, from + unfoldedLength(t.text[from:], len(word))})
		}
	}
	if len(places) == 0 {
		return nil
	}
	slices.SortFunc(places, func(a, b [2]int) int { return a[0] - b[0] })
	var excerpt []byte
	done := 0
	for i, place := range places {
		from, to := t.back(place[0], before), t.on(place[1], between)
		if i == len(places)-1 {
			to = t.on(place[1], after)
		}
		if from > done && (i > 0 || t.text[from-1] != '\n') {
			excerpt = append(excerpt, " … "...)
		}
		from, to = max(from, done), max(to, done)
		excerpt, done = append(excerpt, t.text[from:to]...), to
	}
	if done < len(t.text) && t.text[done] != '\n' {
		excerpt = append(excerpt, " …"...)
	}
	return s.Mark(strings.Join(strings.Fields(string(excerpt)), " "))
}

// back goes back so many characters within a line, then on to the start of a word if there is one.
func (t *Typed) back(from, characters int) int {
	at := from
	for ; at > 0 && t.text[at-1] != '\n'; characters-- {
		if characters == 0 {
			return at + 1 + bytes.IndexByte(t.text[at:from], ' ')
		}
		_, size := utf8.DecodeLastRune(t.text[:at])
		at -= size
	}
	return at
}

// on is back's opposite.
func (t *Typed) on(from, characters int) int {
	at := from
	for ; at < len(t.text) && t.text[at] != '\n'; characters-- {
		if characters == 0 {
			if space := bytes.LastIndexByte(t.text[from:at], ' '); space >= 0 {
				return from + space
			}
			break
		}
		_, size := utf8.DecodeRune(t.text[at:])
		at += size
	}
	return at
}

// unfoldedLength is how much of a text it takes to give so many folded bytes.
func unfoldedLength(text []byte, folded int) (length int) {
	var one []byte
	for folded > 0 {
		r, size := utf8.DecodeRune(text[length:])
		one = appendFoldedRune(one[:0], r)
		length, folded = length+size, folded-len(one)
	}
	return length
}

// appendFolded folds each character by itself, so that a place in the result leads back to one in the text.
func appendFolded(to []byte, text string) []byte {
	to = slices.Grow(to, len(text))
	for _, r := range text {
		to = appendFoldedRune(to, r)
	}
	return to
}

func appendFoldedRune(to []byte, r rune) []byte {
	switch {
	case 'A' <= r && r <= 'Z':
		return append(to, byte(r-'A'+'a'))
	case r < utf8.RuneSelf:
		return append(to, byte(r))
	}
	for _, r := range norm.NFKD.String(string(r)) {
		switch r = unicode.ToLower(unicode.ToUpper(r)); { // by way of its capital, ς is σ and ı is i
		case r == 'ß':
			to = append(to, "ss"...)
		case r == '’':
			to = append(to, '\'')
		case r < '\u0300' || r > '\u036f': // the accents of Latin, Greek and Cyrillic
			to = utf8.AppendRune(to, r)
		}
	}
	return to
}

package audit

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/core/internal/text/prose"
)

type hash uint64

const (
	hashStart  = 14695981039346656037
	hashFactor = 1099511628211
)

// hashOf ignores the joints of a name, so that baseCommit is base_commit.
func hashOf(word string) hash {
	h := hash(hashStart)
	for i := range len(word) {
		if word[i] != '_' {
			h = (h ^ hash(word[i])) * hashFactor
		}
	}
	return h
}

// word is one word of a text. A name such as tide_table or tide-table is one.
type word struct {
	*lexeme
	role role
}

// lexeme is what a word is wherever it stands.
type lexeme struct {
	whole, stem hash
	parts       []hash // the stems of the words that a name is made of
}

// lexicon holds each word once, as a transcript has millions. A nil one holds none.
type lexicon map[string]word

func (l lexicon) word(text string) word {
	w, known := l[text]
	if !known {
		if w = newWord(text); l != nil {
			l[strings.Clone(text)] = w
		}
	}
	return w
}

func (w word) is(r role) bool { return w.role&r != 0 }

// sentence is a sentence or a line of a text.
type sentence struct {
	prose.Span
	words   []word
	section int  // counts the headings above it
	open    bool // it may forbid even the words that it does not negate
}

// split reads a text, line by line.
func split(source string) []sentence { return splitWith(source, lexicon(nil).splitLine) }

func (l lexicon) splitLine(line string) (found []sentence) {
	for _, span := range prose.Split(line, prose.Span{End: len(line)}) {
		for span.Start < span.End {
			piece := firstPiece(line, span)
			if s := l.sentence(line, piece); len(s.words) > 0 {
				found = append(found, s)
			}
			span.Start = piece.End
		}
	}
	return found
}

func splitWith(source string, read func(line string) []sentence) []sentence {
	var found []sentence
	start, section, under := 0, 0, false // under a heading that negates its list
	for line := range strings.Lines(source) {
		first := len(found)
		for _, s := range read(line) {
			s.Start, s.End = start+s.Start, start+s.End
			found = append(found, s)
		}
		if start += len(line); first == len(found) {
			continue
		}
		if isHeading(line) {
			section, under = section+1, found[len(found)-1].has(negator|limiting)
		}
		for i := range found[first:] {
			s := &found[first+i]
			s.section, s.open = section, s.open || under
		}
	}
	return found
}

// firstPiece ends a very long sentence at a space, as its words are no longer near each other.
func firstPiece(source string, span prose.Span) prose.Span {
	const longest = 600
	if from := span.Start + longest; from < span.End {
		if space := strings.IndexByte(source[from:span.End], ' '); space >= 0 {
			span.End = from + space
		}
	}
	return span
}

func isHeading(line string) bool {
	return line[0] == '#' || line[0] != ' ' && strings.HasSuffix(strings.TrimRight(line, "* \r\n"), ":")
}

func (s sentence) has(r role) bool {
	for _, w := range s.words {
		if w.is(r) {
			return true
		}
	}
	return false
}

func (s sentence) hasStem(stem hash) bool {
	return slices.ContainsFunc(s.words, func(w word) bool { return w.stem == stem || slices.Contains(w.parts, stem) })
}

func (l lexicon) sentence(source string, span prose.Span) sentence {
	s, negators := sentence{Span: span}, 0
	for clause := range strings.SplitSeq(jointed(span.In(source)), "\n") {
		var scope role
		words := prose.Words(clause)
		s.words = slices.Grow(s.words, len(words))
		for i, each := range words {
			w := l.word(each)
			switch {
			case w.is(contrast) || i == 0 && each == "not":
				scope = negated
			case w.is(negator):
				scope, s.open = negated, true
			case w.is(limiting):
				s.open = true
			case w.is(resumes):
				scope = 0
			}
			if w.is(negator | contrast) {
				if negators++; negators > 1 { // "never commit without the tests" asks for the tests
					scope = 0
				}
			}
			w.role |= scope
			s.words = append(s.words, w)
		}
	}
	return s
}

func newWord(each string) word {
	const stemLetters = 5
	w := word{lexeme: &lexeme{whole: hashOf(each)}}
	w.role = roles[w.whole]
	switch {
	case w.is(common):
		w.stem = w.whole
	case '0' <= each[0] && each[0] <= '9':
		w.stem, w.role = w.whole, number
	case strings.ContainsAny(each, "_."):
		w.stem, w.role = w.whole, w.role|name
		for part := range strings.FieldsFuncSeq(each, func(r rune) bool { return r == '_' || r == '.' }) {
			if roles[hashOf(part)]&common == 0 {
				w.parts = append(w.parts, hashOf(prose.Stem(part, stemLetters)))
			}
		}
		if len(w.parts) == 1 && w.parts[0] == w.stem {
			w.parts = nil
		}
	default:
		w.stem = hashOf(prose.Stem(each, stemLetters))
	}
	return w
}

// jointed marks what lower-case words would hide. Each clause gets a line, and an underscore goes at each joint of a name and
// after an acronym.
func jointed(sentence string) string {
	out := make([]byte, 0, len(sentence)+len(sentence)/8)
	at := func(i int) rune {
		if i < 0 || i >= len(sentence) || sentence[i] >= utf8.RuneSelf {
			return ' '
		}
		return rune(sentence[i])
	}
	for i := range len(sentence) {
		before, r, after := at(i-1), at(i), at(i+1)
		switch {
		case r == '-' && isLetter(before) && isLetter(after):
			out = append(out, '_')
		case r == '(' || r == ')' || after == ' ' && strings.ContainsRune(",;:-", r):
			out = append(out, '\n')
		case unicode.IsUpper(r) && unicode.IsLower(before):
			out = append(out, '_', sentence[i])
		case unicode.IsUpper(r) && unicode.IsUpper(before) && !isLetter(after) && (after == ' ' || !isLetter(at(i+2))):
			out = append(out, sentence[i], '_')
		default:
			out = append(out, sentence[i])
		}
	}
	return string(out)
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

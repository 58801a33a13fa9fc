package repeats

import (
	"strings"

	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/prose"
)

// role is the part that a line plays in the layout of a message.
type role uint8

const (
	content role = iota
	heading      // names what follows
	opening      // a tag, fence or bracket
	closing
)

// line is a line of text or, where one holds several, a tag or a field of it.
// So minified JSON reads as indented JSON does.
type line struct {
	from, to  int // in the item's text
	text      string
	role      role
	afterGap  bool // a blank line precedes it
	listed    bool // it starts with a bullet or a number
	tagged    bool // it is the text of an element, such as <message from="a">
	name      string
	key       hash
	tally     *tally
	sentences []sentence
}

// sentence is the least that can be found to repeat.
type sentence struct {
	from, to     int
	key, shape   hash
	words        int // beyond a field's name
	tally, alike *tally
	mark
}

// mark makes a sentence part of a block. The model already has it if the
// context holds its source, or if the last text sent in its slot had this value.
type mark struct {
	block       *block
	slot, value hash
	source      *message
}

// bullet tells a line that is quoted or listed from the same line as it was first written.
func (l *line) bullet() byte {
	switch {
	case l.text[0] == '>':
		return '>'
	case l.listed:
		return '-'
	case l.tagged:
		return '<'
	}
	return 0
}

func (l *line) isMarked() bool { return l.sentences[0].block != nil }

func (l *line) markAs(m mark) {
	for i := range l.sentences {
		l.sentences[i].mark = m
	}
}

// isProse tells words that someone wrote from a time, an id or a name in a field.
func (l *line) isProse() bool {
	words := 0
	for _, s := range l.sentences {
		words += s.words
	}
	return l.role == content && (words > 1 || words == 1 && l.name == "")
}

type splitter struct {
	text        string
	lines       []*line
	gap, fenced bool
	letters     []byte
	closed      map[string]bool // the names of the closing tags
}

// split divides text, starting at from.
func split(text string, from int) []*line {
	s := splitter{text: text, closed: map[string]bool{}}
	for rest := range strings.SplitSeq(text[from:], "</") {
		s.closed[rest[:identifier(rest)]] = true
	}
	for row := range strings.Lines(text[from:]) {
		switch trimmed := strings.TrimSpace(row); {
		case trimmed == "":
			s.gap = true
		case markdown.IsFence(trimmed) && !strings.Contains(trimmed, " "):
			if s.fenced = !s.fenced; s.fenced {
				s.add(from, from+len(row), opening)
			} else {
				s.add(from, from+len(row), closing)
			}
		default:
			s.splitAtTags(from, from+len(row))
		}
		from += len(row)
	}
	return s.lines
}

func (s *splitter) splitAtTags(from, to int) {
	for at := from; at < to; at++ {
		if s.text[at] != '<' {
			continue
		}
		tag, name := tagAt(s.text[at:to])
		if tag == "" || !s.closed[name] && !strings.Contains(tag, "=") { // <name> also introduces a speaker
			continue
		}
		s.splitAtFields(from, at)
		from = at + len(tag)
		const shortValue = 40
		value, _, closed := strings.Cut(s.text[from:min(to, from+shortValue+len(tag)+1)], "</"+name+">")
		switch {
		case tag[1] == '/':
			s.add(at, from, closing)
		case closed && len(tag) == len(name)+2 && value != "" && strings.Count(value, " ") < 2 && !strings.Contains(value, "<"):
			from += len(value) + len(tag) + 1
			field := s.add(at, from, content)
			field.name, field.sentences[0].words = name, countWords(value)
		case strings.HasSuffix(tag, "/>") || !s.closed[name]:
			s.splitAtFields(at, from)
		default:
			s.add(at, from, opening)
		}
		at = from - 1
	}
	s.splitAtFields(from, to)
}

// tagAt returns the XML tag that text starts with, if any, and its name.
func tagAt(text string) (tag, name string) {
	const longest = 300
	end := strings.IndexAny(text[1:min(len(text), longest)], "<>") + 1
	if end < 2 || text[end] != '>' {
		return "", ""
	}
	name, attributes, _ := strings.Cut(strings.Trim(text[1:end], "/"), " ")
	if name == "" || !isLetter(name[0]) || identifier(name) < len(name) || attributes != "" && !strings.Contains(attributes, "=") {
		return "", ""
	}
	return text[:end+1], name
}

func identifier(text string) int {
	n := 0
	for n < len(text) && (isLetter(text[n]) || n > 0 && (isDigit(text[n]) || text[n] == '_' || text[n] == '-' || text[n] == '.')) {
		n++
	}
	return n
}

// fieldAt reads a key such as `"id":`, `Sent at: ` or `id=`, of at most so many words.
func fieldAt(text string, words int) (name string, length int) {
	const longest = 48
	text = text[:min(len(text), longest)]
	key := strings.TrimLeft(text, `"'*`)
	n := identifier(key)
	for ; words > 1 && n > 0 && n < len(key) && key[n] == ' ' && identifier(key[n+1:]) > 0; words-- {
		n += 1 + identifier(key[n+1:])
	}
	rest := strings.TrimLeft(key[n:], `"'*`)
	isQuoted := len(rest) < len(key[n:])
	if n == 0 || rest == "" || rest[0] != '=' && (rest[0] != ':' || !isQuoted && len(rest) > 1 && !strings.ContainsAny(rest[1:2], " *\t")) {
		return "", 0
	}
	return key[:n], len(text) - len(rest) + 1
}

func (s *splitter) splitAtFields(from, to int) {
	row := strings.TrimSpace(s.text[from:to])
	if name, _ := fieldAt(row[bulletLength(row):], 3); row == "" || name == "" && !strings.ContainsAny(row[:1], "{}[]<(") {
		s.add(from, to, content)
		return
	}
	quoted, isJSON := false, strings.ContainsAny(row[:1], `{}]"`) || strings.Contains(row, `{"`) || row == "["
	for at := from; at < to; at++ {
		switch c := s.text[at]; {
		case c == '\\':
			at++
		case c == '"':
			quoted = !quoted
		case quoted:
		case isJSON && (c == '{' || c == '['):
			s.add(from, at+1, opening)
			from = at + 1
		case isJSON && (c == '}' || c == ']'):
			s.add(from, at, content)
			if from = at; at+1 < to && s.text[at+1] == ',' {
				at++
			}
			s.add(from, at+1, closing)
			from = at + 1
		case c == ',' || c == ';' || c == '|' || c == ' ':
			next := strings.TrimPrefix(s.text[at+1:to], " ")
			words := 1
			if c == '|' {
				words = 3
			}
			if name, length := fieldAt(next, words); name != "" && (c != ' ' || next[length-1] == '=') || isJSON && c == ',' {
				s.add(from, at+1, content)
				from = at + 1
			}
		}
	}
	s.add(from, to, content)
}

// bulletLength is the length of the list marker that text starts with, if any.
func bulletLength(text string) int {
	marker, _, found := strings.Cut(text[:min(len(text), 6)], " ")
	if !found {
		return 0
	}
	number := strings.TrimRight(marker, ".)")
	isNumber := number != marker && number != "" && strings.Trim(number, "0123456789") == ""
	if isNumber || marker == "-" || marker == "*" || marker == "•" || marker == "+" {
		return len(marker) + 1
	}
	return 0
}

// add makes a line of the text from one offset to another, unless it is blank.
func (s *splitter) add(from, to int, r role) *line {
	text := strings.TrimSpace(s.text[from:to])
	if text == "" {
		return nil
	}
	from += strings.Index(s.text[from:to], text)
	bullet := bulletLength(text)
	l := &line{from: from, to: from + len(text), text: text, role: r, afterGap: s.gap, listed: bullet > 0}
	if n := len(s.lines); n > 0 {
		before := s.lines[n-1]
		l.tagged = before.role == opening && before.text[0] == '<' && (before.to == from || strings.Contains(before.text, "="))
	}
	s.lines, s.gap = append(s.lines, l), false
	label := bullet
	if r == content {
		if l.role = roleOf(text); l.role == content {
			body := strings.TrimLeft(text[bullet:], "[(")
			name, length := fieldAt(body, 3)
			l.name, label = name, len(text)-len(body)+length
		}
	}
	l.key, _ = s.keys(text[bullet:])
	ends := []prose.Span{{End: len(text)}}
	if l.role == content && label < len(text) {
		ends = prose.Split(text, prose.Span{Start: label, End: len(text)})
	}
	start := 0
	for _, span := range ends {
		if start > 0 {
			start = span.Start
		}
		end := span.End
		next := sentence{from: from + start, to: from + end, words: countWords(text[max(start, label):end])}
		next.key, next.shape = s.keys(text[max(start, bullet):end])
		l.sentences, start = append(l.sentences, next), end
	}
	return l
}

func (s *splitter) keys(text string) (key, shape hash) {
	if s.letters = appendLetters(s.letters[:0], text); len(s.letters) > 0 {
		text = string(s.letters)
	}
	return hashOf(text), shapeOf(text)
}

func roleOf(text string) role {
	const longest, mostWords = 64, 5 // more than that says something itself
	bare := strings.Trim(text, "[]=-*_# ")
	switch {
	case len(text) > longest:
		return content
	case bare != text && (strings.HasPrefix(bare, "/") || len(bare) > 3 && strings.EqualFold(bare[:4], "end ")):
		return closing
	case strings.HasPrefix(text, "# "), strings.HasPrefix(text, "##"):
		return heading
	case bare == "", strings.HasSuffix(bare, ":") && !strings.Contains(bare, ": "):
		return heading
	case isBanner(text) && !strings.ContainsAny(bare, ":=.]") && countWords(bare) <= mostWords:
		return heading
	}
	return content
}

// isBanner reports whether a line stands between marks, as in "[Context]" or "== Rules ==".
func isBanner(text string) bool {
	return strings.ContainsAny(text[:1], "[=-*") && strings.ContainsAny(text[len(text)-1:], "]=-*") && bulletLength(text) == 0
}

package repeats

import "strings"

// quotable remembers the conversation, to recognise it under another prefix, on
// one line, or cut short.
type quotable struct {
	whole    map[hash]*message
	openings map[string][]passage // by their first letters, the latest last
}

// passage is the letters of a message from some point to its end.
type passage struct {
	letters string
	source  *message
}

const (
	openingLetters = 12
	// mostPassages bounds the work on one line. What is cut short is recent.
	mostPassages = 48
)

// quotation is what a line repeats.
type quotation struct {
	source   *message // nil if it repeats nothing
	key      hash
	letters  int
	labelled bool // with a speaker, a time or a bullet
	// follows is set for the later lines of a message that is quoted whole.
	follows bool
}

// starts lists where a line's own words may start: at once, or after a label.
func starts(text string) []int {
	const longestLabel, most = 96, 6
	found := []int{bulletLength(text)}
	for at := found[0] + 1; at < min(len(text)-1, longestLabel) && len(found) < most; at++ {
		c, next := text[at], text[at+1]
		switch {
		case c == ':' && !isDigit(next) && next != '/', c == ']', c == '>', c == '=', c == '\t',
			next == ' ' && (c == ')' || c == '|' || c == '-' && text[at-1] == ' '),
			strings.HasSuffix(text[:at+1], "：") || strings.HasSuffix(text[:at+1], "—") || strings.HasSuffix(text[:at+1], `said "`):
			found = append(found, at+1)
		}
	}
	return found
}

// withoutTrailer takes off what a harness puts after a message: the mark of a
// cut, a note in brackets or a closing tag.
func withoutTrailer(text string) string {
	const longest = 40
	floor := max(0, len(text)-longest)
	end := len(text)
	for _, trailer := range []string{"…", "...", `\u2026`, " [", " (", "</"} {
		if at := strings.LastIndex(text[floor:], trailer); at >= 0 {
			end = min(end, floor+at)
		}
	}
	return text[:end]
}

// find returns the most of a line that was said before.
func (s *quotable) find(l *line) quotation {
	short := withoutTrailer(l.text)
	for _, start := range starts(l.text) {
		for _, text := range []string{l.text, short} {
			letters := lettersOf(text[min(start, len(text)):])
			if source := s.sourceOf(letters); source != nil {
				labelled := start > 0 || l.name != "" || l.tagged || l.text[0] == '>'
				return quotation{source: source, key: hashOf(letters), letters: len(letters), labelled: labelled}
			}
			if short == l.text {
				break
			}
		}
	}
	return quotation{}
}

func (s *quotable) sourceOf(letters string) *message {
	if source := s.whole[hashOf(letters)]; source != nil || len(letters) < openingLetters {
		return source
	}
	passages := s.openings[letters[:openingLetters]]
	for i := len(passages) - 1; i >= max(0, len(passages)-mostPassages); i-- {
		if strings.HasPrefix(passages[i].letters, letters) {
			return passages[i].source
		}
	}
	return nil
}

// add remembers a message. A line that quotes another message stands for that one.
func (s *quotable) add(m *message, quoted []quotation) {
	type stretch struct{ from, to int }
	var letters []byte
	var stretches []stretch
	for i, l := range m.lines {
		if quoted != nil && quoted[i].source != nil {
			s.whole[quoted[i].key] = quoted[i].source
			continue
		}
		first, last := len(stretches), 0
		for _, start := range starts(l.text) {
			letters, last = appendLetters(letters, l.text[last:start]), start
			stretches = append(stretches, stretch{from: len(letters)})
		}
		letters = appendLetters(letters, l.text[last:])
		for j := range stretches[first:] {
			stretches[first+j].to = len(letters)
		}
	}
	all := string(letters)
	for _, at := range stretches {
		key := hashOf(all[at.from:at.to])
		// What the model only echoes is still the user's.
		if earlier := s.whole[key]; at.from < at.to && (earlier == nil || earlier.isReply() && m.isReply()) {
			s.whole[key] = m
		}
		if rest := all[at.from:]; len(rest) >= openingLetters {
			s.openings[rest[:openingLetters]] = append(s.openings[rest[:openingLetters]], passage{rest, m})
		}
	}
}

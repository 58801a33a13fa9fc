package shell

import "strings"

// word is one word of a command, as it was written and without its quotes.
type word struct{ raw, value string }

// scanner cuts a line into commands.
type scanner struct {
	rest     string
	heredocs []string // the delimiters of those that start on the next line
}

// mostWords bounds the arguments that are kept of one command.
const mostWords = 200

// command reads up to an operator, which it gives as then.
func (s *scanner) command() (words []word, outputs []string, then string) {
	for s.skipBlanks(); s.rest != ""; s.skipBlanks() {
		switch {
		case s.rest[0] > '2' && !isSpecial(s.rest[0]) && len(words) < mostWords:
			words = append(words, s.word())
		case s.rest[0] == '#':
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.rest = s.rest[len(comment):]
		case s.take("\n"):
			s.skipHeredocs()
			return words, outputs, ";"
		case s.take("<<<"):
			s.word()
		case s.take("<<-") || s.take("<<"):
			s.heredocs = append(s.heredocs, s.word().value)
		case s.take("<"):
			s.word()
		case strings.HasPrefix(strings.TrimLeft(s.rest[:min(len(s.rest), 3)], "012&*"), ">"):
			s.rest = strings.TrimLeft(strings.TrimLeft(s.rest, "012&*"), ">|")
			if toStream, file := s.take("&"), s.word(); !toStream {
				outputs = append(outputs, file.value)
			}
		case s.take("&&"):
			return words, outputs, "&&"
		case s.take("||"):
			return words, outputs, "||"
		case s.take("|&"):
			return words, outputs, "|"
		case strings.IndexByte("|&;()", s.rest[0]) >= 0:
			then, s.rest = s.rest[:1], s.rest[1:]
			return words, outputs, then
		default:
			if w := s.word(); len(words) < mostWords {
				words = append(words, w)
			}
		}
	}
	return words, outputs, ""
}

// isSpecial reports whether the shell may read a byte as more than a part of a word.
func isSpecial(c byte) bool {
	return c <= '*' || c == ';' || c == '<' || c == '>' || c == '\\' || c == '|'
}

func (s *scanner) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) skipBlanks() {
	for more := true; more; more = s.take("\\\n") || s.take("\\\r\n") || s.take("`\n") {
		for s.rest != "" && (s.rest[0] == ' ' || s.rest[0] == '\t' || s.rest[0] == '\r') {
			s.rest = s.rest[1:]
		}
	}
}

func (s *scanner) skipHeredocs() {
	for len(s.heredocs) > 0 && s.rest != "" {
		var line string
		if line, s.rest, _ = strings.Cut(s.rest, "\n"); strings.TrimSpace(line) == s.heredocs[0] {
			s.heredocs = s.heredocs[1:]
		}
	}
}

// word keeps a backslash that escapes nothing special, as it is Windows' separator.
func (s *scanner) word() word {
	s.skipBlanks()
	start, end := s.rest, 0
	for end < len(start) && !isSpecial(start[end]) {
		end++
	}
	if s.rest = start[end:]; s.rest == "" || s.rest[0] == ' ' { // most have no quotes, and need no copy
		return word{start[:end], start[:end]}
	}
	var value strings.Builder
	value.WriteString(start[:end])
	var quote byte
	for s.rest != "" && (quote != 0 || strings.IndexByte(" \t\r\n|&;()<>", s.rest[0]) < 0) {
		switch c := s.rest[0]; {
		case c == quote:
			quote, s.rest = 0, s.rest[1:]
		case quote == 0 && (c == '\'' || c == '"'):
			quote, s.rest = c, s.rest[1:]
		case quote != '\'' && strings.HasPrefix(s.rest, "$("):
			value.WriteString(s.substitution())
		case quote != '\'' && c == '\\' && len(s.rest) > 1 && (s.rest[1] == '"' || quote == 0 && strings.IndexByte(" ';()|&\n", s.rest[1]) >= 0):
			value.WriteByte(s.rest[1])
			s.rest = s.rest[2:]
		default:
			value.WriteByte(c)
			s.rest = s.rest[1:]
		}
	}
	return word{start[:len(start)-len(s.rest)], value.String()}
}

// substitution passes over $(…). It gives the text of a here-document inside, which is how a commit's message is passed.
func (s *scanner) substitution() string {
	start, text := s.rest, ""
	if s.take("$(cat <<") {
		s.take("-")
		var opening string
		opening, s.rest, _ = strings.Cut(s.rest, "\n")
		end := "\n" + strings.Trim(opening, " \r'\"")
		text, s.rest, _ = strings.Cut(s.rest, end)
		_, s.rest, _ = strings.Cut(s.rest, ")")
		return text
	}
	for depth := 0; s.rest != ""; {
		c := s.rest[0]
		if s.rest = s.rest[1:]; c == '(' {
			depth++
		} else if c == ')' {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return start[:len(start)-len(s.rest)]
}

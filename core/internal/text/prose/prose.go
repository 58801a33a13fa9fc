// Package prose takes apart what people and agents write, with no model.
package prose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// CodexRequest follows the list of open files that Codex's editor extension puts ahead of a prompt.
const CodexRequest = "\n## My request for Codex:"

// Typed is a prompt as its author typed it, without Claude Code's command markup or Codex's list of open files.
func Typed(text string) string {
	inside := func(tag string) string {
		_, rest, _ := strings.Cut(text, "<"+tag+">")
		content, _, _ := strings.Cut(rest, "</"+tag+">")
		return content
	}
	switch text = strings.TrimSpace(text); {
	case strings.HasPrefix(text, "<command-") && inside("command-name") != "":
		return strings.TrimSpace("/" + strings.TrimPrefix(inside("command-name"), "/") + " " + inside("command-args"))
	case strings.HasPrefix(text, "<bash-input>"):
		return "!" + inside("bash-input")
	case strings.HasPrefix(text, "# "):
		if _, request, found := strings.Cut(text, CodexRequest); found {
			return strings.TrimSpace(request)
		}
	}
	return text
}

var link = regexp.MustCompile(`\[([^\[\]\n]+)\]\(\s*[^h()\s][^()\n]*[./][^()\n]*\)`)

// Plain drops bold marks, and the targets of links to files, which repeat their labels.
func Plain(text string) string {
	if strings.Contains(text, "](") {
		text = link.ReplaceAllString(text, "$1")
	}
	return strings.ReplaceAll(text, "**", "")
}

// StartsWithAny reports whether text starts with one of the cues.
func StartsWithAny(text string, cues ...string) bool {
	for _, cue := range cues {
		if n := len(cue); n == 0 || n <= len(text) && text[n-1] == cue[n-1] && text[:n] == cue { // one byte rules out most
			return true
		}
	}
	return false
}

// ContainsAny reports whether text holds one of the cues.
func ContainsAny(text string, cues ...string) bool {
	const few, opening = 3, 3
	if len(cues) <= few || slices.ContainsFunc(cues, func(cue string) bool { return len(cue) < opening }) {
		return slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(text, cue) })
	}
	// One pass, not one for each cue: most start with a space, at which strings.Contains is at its slowest.
	hash := func(s string) byte { return s[0]*49 + s[1]*7 + s[2] }
	var opens [256]bool
	for _, cue := range cues {
		opens[hash(cue)] = true
	}
	for ; len(text) >= opening; text = text[1:] {
		if !opens[hash(text)] {
			continue
		}
		for _, cue := range cues {
			if cue[1] == text[1] && cue[2] == text[2] && strings.HasPrefix(text, cue) {
				return true
			}
		}
	}
	return false
}

// Spaced prepares a sentence for cues: in lower case, with a space at each end.
func Spaced(sentence string) string {
	return folded(" " + sentence + " ")
}

// folded is a text in lower case, with straight apostrophes.
func folded(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for {
		at := 0
		for at < len(text) && text[at]-'A' > 'Z'-'A' && text[at] < utf8.RuneSelf { // most bytes need no change
			at++
		}
		if out.WriteString(text[:at]); at == len(text) {
			return out.String()
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if text = text[at+size:]; r == '’' {
			r = '\''
		}
		out.WriteRune(unicode.ToLower(r))
	}
}

// questionMarks are those of every script that has its own.
const questionMarks = "?？؟\u037e"

// HasQuestion reports whether a text has a question mark anywhere.
func HasQuestion(text string) bool { return strings.ContainsAny(text, questionMarks) }

// IsQuestion goes by a sentence's last mark.
func IsQuestion(sentence string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(sentence, `*_)!. `))
	return strings.ContainsRune(questionMarks, last)
}

// IsPastTense goes by the ending of a verb in lower case.
func IsPastTense(verb string) bool {
	return strings.HasSuffix(verb, "ed") && !strings.HasSuffix(verb, "eed") && verb != "embed"
}

// CodeSpans returns the names that a sentence puts between backticks.
func CodeSpans(sentence string) []string {
	var names []string
	parts := strings.Split(sentence, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		if name := parts[i]; len(name) >= 5 && len(name) <= 60 && !strings.Contains(name, " ") && strings.ContainsFunc(name, unicode.IsLetter) {
			names = append(names, name)
		}
	}
	return names
}

var listMarker = regexp.MustCompile(`^[#\s]*(?:(?:[-*]|\d+\.)\s+)?`)

// Unmarked is a line without its heading or list marker, so that it can stand without its neighbours.
func Unmarked(line string) string {
	if line == "" || line[0] > '9' { // spares the regexp most lines
		return line
	}
	return line[len(listMarker.FindString(line[:min(len(line), 40)])):]
}

package read

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/jsonscan"
)

// splitDocuments finds the JSON values in text, whatever stands around them.
func splitDocuments(text string) ([]parse.Record, error) {
	var documents []parse.Record
	line, counted := 1, 0
	for at := documentStart(text, 0); at >= 0; {
		line += strings.Count(text[counted:at], "\n")
		counted = at
		value := jsonscan.FirstValue(text[at:])
		if !parse.ValidJSON(value) {
			return nil, cmp.Or(parse.CheckDepth(line, value), syntaxError(text, at))
		}
		documents = append(documents, parse.Record{Line: line, Result: gjson.Parse(value)})
		at = documentStart(text, at+len(value))
	}
	if len(documents) == 0 {
		return nil, errors.New("found no JSON")
	}
	return documents, nil
}

// gutter is what a mail, a web page or `cat -n` puts at the start of each line.
var gutter = regexp.MustCompile(`^(?:[> \x{a0}]*\d+\t)?[> \t\x{a0}]*`)

// withoutGutter blanks it. No JSON string spans lines, so no value changes.
func withoutGutter(text string) string {
	head := text[:min(len(text), 1000)]
	if !strings.HasPrefix(head, ">") && !strings.HasPrefix(strings.TrimLeft(head, " "), "1\t") && !strings.Contains(head, "\u00a0") {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		marks := gutter.FindString(line)
		out.WriteString(strings.Repeat(" ", utf8.RuneCountInString(marks)))
		out.WriteString(line[len(marks):])
	}
	return out.String()
}

// documentStart is the offset of the next bracket that opens JSON rather than,
// say, a shell prompt or a placeholder in a title; or -1.
func documentStart(text string, from int) int {
	for {
		i := strings.IndexAny(text[from:], "{[")
		if i < 0 {
			return -1
		}
		at := from + i
		from = at + 1
		next := strings.TrimLeft(text[from:], " \t\r\n")
		first := at == 0 || text[at-1] == '\n'
		opensText := at < 80 && strings.TrimSpace(text[:at]) == ""
		switch {
		case isDoubledBracket(text[at:]):
			from++
		case opensText && (text[at] == '{' || next == "" || strings.ContainsRune(`]["'`, rune(next[0])) || parse.ValidJSON(text)):
			return at
		case next == "":
		case text[at] == '{' && first && (next[0] == '\'' || strings.HasPrefix(next, `\"`)): // as Python or a log prints it
			return at
		case text[at] == '{' && (next[0] == '"' || first && next[0] == '}'):
			return at
		case text[at] == '[' && (next[0] == '{' || first && (next[0] == ']' || next[0] == '"')):
			return at
		}
	}
}

// isDoubledBracket spots a note's link or a template's field, such as [[Monday]] or {{title}}.
func isDoubledBracket(text string) bool {
	if len(text) < 3 || text[1] != text[0] {
		return false
	}
	r, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[2:], " "))
	return unicode.IsLetter(r)
}

func syntaxError(text string, start int) error {
	var syntax *json.SyntaxError
	err := json.NewDecoder(strings.NewReader(text[start:])).Decode(new(json.RawMessage))
	if errors.As(err, &syntax) {
		before := text[:start+int(syntax.Offset)-1]
		if r, size := utf8.DecodeRuneInString(text[len(before):]); size > 1 { // the decoder names only its first byte
			err = fmt.Errorf("invalid character %#U", r)
		}
		return fmt.Errorf("found broken JSON at line %d, column %d: %w. %s",
			lineAt(text, len(before)), 1+utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]), err, parse.Accepted)
	}
	advice := "Save or copy the whole of it again."
	if strings.Contains(text[start:min(len(text), start+2000)], `"ses_`) {
		advice = "opencode can cut a piped export short: redirect it to a file, with `opencode export SESSION > session.json`, " +
			"or `opencode session export` in version 2."
	}
	return fmt.Errorf("found JSON that is cut short: it ends unfinished at line %d. %s",
		1+strings.Count(strings.TrimSpace(text), "\n"), advice)
}

func describeJSON(value gjson.Result) string {
	what := "a JSON object"
	if value.IsArray() {
		what, value = "a JSON array of objects", value.Get("0")
		if !value.IsObject() {
			return "a JSON array with no messages"
		}
	}
	var keys []string
	value.ForEach(func(key, _ gjson.Result) bool {
		keys = append(keys, fmt.Sprintf("%q", clip.Line(key.Str, 30)))
		return len(keys) < 6
	})
	if len(keys) == 0 {
		return what + " with no keys"
	}
	return what + " with the keys " + strings.Join(keys, ", ")
}

// spansLines reports whether one of the first JSON values is pretty-printed,
// so that a short one that fits on its line does not make the text JSON Lines.
func spansLines(text string) bool {
	const looked = 4
	end := 0
	for range looked {
		at := documentStart(text, end)
		if at < 0 {
			break
		}
		value := jsonscan.FirstValue(text[at:])
		if end = at + len(value); strings.Contains(value, "\n") {
			return parse.ValidJSON(value)
		}
	}
	return false
}

// isMostlyJSON tells JSON under a title from a text that quotes some. It need not be valid.
func isMostlyJSON(text string) bool {
	start := documentStart(text, 0)
	if start < 0 {
		return false
	}
	inside, end, linesAround := 0, 0, 0
	for at := start; at >= 0; at = documentStart(text, end) {
		linesAround += pasted.CountTextLines(text[end:at])
		rest := text[at:]
		if linesAround > pasted.MostLinesAbove && !startsLine(text, at) { // as in a program, where it may never close
			rest, _, _ = strings.Cut(rest[:min(len(rest), 1000)], "\n")
		}
		end = at + len(jsonscan.FirstValue(rest))
		inside += end - at
	}
	linesAround += pasted.CountTextLines(text[end:])
	return 2*inside > len(strings.TrimSpace(text)) || startsLine(text, start) && linesAround <= pasted.MostLinesAbove+pasted.MostLinesBelow
}

func startsLine(text string, at int) bool {
	before := strings.TrimRight(text[:at], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

package directive

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/pattern"
	"carryover/core/internal/text/prose"
)

// form is what a line of a prompt is, as far as its shape tells.
type form int

const (
	own      form = iota // the author's words
	document             // of a pasted report or plan
	quoted               // fenced, quoted, in a table or in the harness's markup
	output               // code, or what a program printed
	command              // a shell's prompt, which its output follows
)

// line is one that is not blank, without the space around it.
type line struct {
	prose.Span
	form      form
	paragraph int
	indented  bool
}

// linesOf sorts the lines of the part of a prompt that its author gave.
func linesOf(prompt string) []line {
	const scanned = 250_000 // bytes from each end; nobody types what lies between
	whole := given(prompt)
	var lines []line
	ahead := lookahead{misses: 20}
	paragraph, closing, at := 0, "", whole.Start
	for raw := range strings.Lines(whole.In(prompt)) {
		l := line{Span: prose.Span{Start: at, End: at + len(raw)}.Trim(prompt), paragraph: paragraph}
		l.indented = l.Start > at
		at += len(raw)
		text := l.In(prompt)
		if text == "" {
			paragraph++
			continue
		}
		enclosed := closing != ""
		if !enclosed {
			closing, enclosed = ahead.opens(text, prompt[l.End:whole.End])
		} else if closes(text, closing) {
			closing = ""
		}
		middle := l.Start > whole.Start+scanned && l.End < whole.End-scanned
		if l.form = quoted; !enclosed && !middle {
			l.form = formOf(text)
		}
		if n := len(lines); n > 0 && l.form == quoted && lines[n-1].form == quoted {
			lines[n-1].End = l.End
		} else {
			lines = append(lines, l)
		}
	}
	markOutput(prompt, lines)
	markDocument(prompt, lines)
	markReported(prompt, lines)
	return lines
}

// given is a prompt without the markup that its harness puts around it.
func given(prompt string) prose.Span {
	const request, opening, closing = prose.CodexRequest, "<command-args>", "</command-args>"
	switch start := strings.TrimSpace(prompt); {
	case strings.HasPrefix(start, "<bash-input>"):
		return prose.Span{}
	case strings.HasPrefix(start, "<command-"):
		if from, to := strings.Index(prompt, opening), strings.LastIndex(prompt, closing); from >= 0 && to > from {
			return prose.Span{Start: from + len(opening), End: to}
		}
		return prose.Span{}
	case strings.HasPrefix(start, "# ") && strings.Contains(prompt, request):
		return prose.Span{Start: strings.Index(prompt, request) + len(request), End: len(prompt)}
	case strings.HasPrefix(start, "/"):
		if name := start[:strings.IndexFunc(start+" ", unicode.IsSpace)]; !strings.ContainsAny(name[1:], "/.*") {
			return prose.Span{Start: strings.Index(prompt, name) + len(name), End: len(prompt)}
		}
	}
	return prose.Span{Start: len(prompt) - len(strings.TrimPrefix(prompt, "\ufeff")), End: len(prompt)}
}

// lookahead looks for the ends of elements. It gives up after some misses, as each reads the rest of the prompt.
type lookahead struct{ misses int }

// opens gives the mark that will close the fence or element that a line opens, and whether the line is itself within one.
func (a *lookahead) opens(text, rest string) (closing string, enclosed bool) {
	if fence, info := markdown.CutFence(text); fence != "" {
		if strings.Contains(info, fence) {
			return "", strings.HasSuffix(info, fence)
		}
		return fence, true
	}
	if _, language, found := strings.Cut(text, markdown.Backticks); found && !strings.ContainsAny(language, " `") {
		return markdown.Backticks, false // "look at this: ```"
	}
	switch name := elementOf(text); {
	case text == `"""`:
		closing = text
	case name != "" && !strings.Contains(text, "</"+name+">"):
		if closing = "</" + name + ">"; !strings.Contains(text, "=") && strings.Count(text, ">") == 1 && strings.HasSuffix(text, ">") {
			closing = "</" + text[1:] // Codex's "<permissions instructions>"
		}
	}
	if closing == "" || a.misses == 0 {
		return "", false
	}
	if !strings.Contains(rest, closing) {
		a.misses--
		return "", false
	}
	return closing, true
}

func closes(text, closing string) bool {
	if closing[0] == '<' {
		return strings.Contains(text, closing)
	}
	return strings.HasSuffix(text, closing) || strings.HasPrefix(text, closing+" ")
}

// elementOf names the element that a line starts, if it is a harness's or holds data. People also put their own words in tags.
func elementOf(text string) string {
	end := strings.IndexAny(text, " >")
	if text[0] != '<' || end < 2 || text[1] == '/' {
		return ""
	}
	name := text[1:end]
	if prose.ContainsAny(name, "user_query", "user_message", "rules", "constraints") && !strings.Contains(name, "system") {
		return ""
	}
	if text[end] == ' ' || strings.ContainsAny(name, "-_") ||
		prose.StartsWithAny(name, "log", "output", "error", "code", "doc", "file", "html", "email", "quote", "paste", "std", "result", "diff") {
		return name
	}
	return ""
}

// planFooter starts the line that Claude Code adds to a plan that it hands to a fresh context.
const planFooter = "If you need specific details from before"

func formOf(text string) form {
	first, _ := utf8.DecodeRuneInString(text)
	word, rest, _ := strings.Cut(text, " ")
	switch {
	case first == '>', first == '|', first == '<' && strings.HasSuffix(text, ">") && (elementOf(text) != "" || !strings.Contains(text, " ")),
		isQuotation(text), strings.HasPrefix(text, planFooter), strings.Trim(text, "-=_*") == "":
		return quoted
	case rest != "" && (slices.Contains([]string{"$", "%", "➜", "❯", "PS"}, word) && (word != "PS" || strings.Contains(rest, `:\`)) ||
		strings.Contains(word, "@") && strings.ContainsAny(word[len(word)-1:], "$#")):
		return command
	case '─' <= first && first <= '╿', '⠀' <= first && first <= '⣿', strings.ContainsRune("⏺⎿✓✗✕{}", first),
		prose.StartsWithAny(text, "//", "/*", "#!", "#include", "@@ ", "--- ", "+++ ", "=== ", "diff --git", `File "`, "Traceback (", "npm ERR"),
		word == "at" && strings.ContainsAny(text[len(text)-1:], ")0123456789") && strings.ContainsAny(rest, ":("),
		isNumberedChange(text), isLogged(word, rest), syslogged.In(text), isCode(text):
		return output
	}
	return own
}

// isNumberedChange knows a line of a diff as the agents show it: "+ 12 text".
func isNumberedChange(text string) bool {
	number, _, _ := strings.Cut(strings.TrimPrefix(text[1:], " "), " ")
	return text[0] == '+' && number != "" && number != "1" && strings.Trim(number, "0123456789") == ""
}

func isQuotation(text string) bool {
	return len(text) > 40 && masked(strings.TrimRight(text, ".")) == placeholder
}

var syslogged = pattern.New(`^\[?(?:[A-Z][a-z]{2},? +){1,2}\d\d? \d\d:\d\d:\d\d`, ":")

// isLogged knows a log's line by its first word: a time, a level, an error's name, or a place in a file.
func isLogged(word, rest string) bool {
	digits := 0
	for _, c := range []byte(word) {
		if '0' <= c && c <= '9' {
			digits++
		}
	}
	bare, label := strings.Trim(word, "[]:"), strings.HasSuffix(word, ":")
	switch {
	case digits >= 6 && len(bare) >= 8 && bare[0] <= '9' && (strings.Count(word, ":") >= 2 || rest != "" && strings.Index(rest, ":") == 2):
		return true
	case digits > 0 && label && strings.Count(word, ":") >= 2, digits > 0 && rest == "" && word[0] == '/' && strings.Contains(word, ":"):
		return true
	case slices.Contains([]string{"ERROR", "WARN", "INFO", "DEBUG", "TRACE", "FATAL", "FAIL", "FAILED", "PASS"}, bare):
		return true
	}
	return label && (prose.ContainsAny(word, "Error:", "Exception:") ||
		prose.StartsWithAny(word, "error", "warning:", "panic:", "fatal:", "hint:", "remote:"))
}

// isCode knows code and columns by having more marks than words.
func isCode(text string) bool {
	if strings.Count(text, "\t") >= 2 || strings.Contains(text, "        ") || strings.HasSuffix(text, "{") {
		return true
	}
	if !strings.ContainsAny(text, "=(){}[]/\\:;<>") {
		return false
	}
	fields, plain, opening := 0, 0, 0
	for field := range strings.FieldsSeq(masked(text[markerLength(text):])) {
		if fields++; isPlain(field) {
			if plain++; plain == fields {
				opening++
			}
		}
	}
	statement := prose.ContainsAny(text, " = ", " := ", " => ", " += ") || strings.HasSuffix(text, ");") || strings.HasSuffix(text, "):")
	statement = statement && markerLength(text) == 0 && !strings.Contains(text, "`")
	return statement && opening < 3 && plain <= 3 || fields >= 4 && 4*plain < fields && opening < 2
}

// isPlain reports whether what stands between two spaces is a word of some language.
func isPlain(field string) bool {
	word := strings.Trim(field, `.,:;!?()*_"'`)
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' && r != '-' }) ||
		strings.ContainsFunc(word, isForeignLetter)
}

func isForeignLetter(r rune) bool {
	return r > unicode.MaxASCII && (unicode.IsLetter(r) || unicode.Is(unicode.Mn, r))
}

// markOutput takes for output the lines that read like prose but lie within some, or hang from it.
func markOutput(prompt string, lines []line) {
	last, shell := -1, false // the paragraph's latest line of output, and whether it has a command
	for i, l := range lines {
		if last >= 0 && lines[last].paragraph != l.paragraph {
			last, shell = -1, false
		}
		text, above := l.In(prompt), lines[max(0, i-1)]
		switch {
		case l.form >= output:
			alone := last == i-2 && !above.indented && !shell
			for last >= 0 && last < i-1 {
				last++
				if !alone || !isRequest(lines[last].In(prompt)) {
					lines[last].form = max(lines[last].form, output)
				}
			}
			last, shell = i, shell || l.form == command
		case l.form != own || i == 0:
		case text[0] == '+' && prompt[above.Start] == '-' && above.paragraph == l.paragraph:
			lines[i-1].form, lines[i].form, last = output, output, i
		case last != i-1:
		// A prompt's last line may be the question about what the command printed.
		case l.indented, shell && i < len(lines)-1, above.form == command, text[0] == '+', text[0] == '-' && isDiff(prompt, above),
			above.In(prompt) == text, i+1 < len(lines) && lines[i+1].In(prompt) == text:
			lines[i].form, last = output, i
		}
	}
}

// isRequest knows a line that someone typed between two pastes, by its two orders: "fix it but leave the count alone".
func isRequest(text string) bool {
	w := wordsOf(text)
	return len(w.clauses) > 1 && w.opens(tasks) && w.isEnglish(false) && (w.anyOpens(manners) || w.anyOpens(bans))
}

// markReported takes the paragraph after "The vendor wrote:" or "Why does it print this?" for a quotation.
func markReported(prompt string, lines []line) {
	for i := 1; i < len(lines); i++ {
		lead := lines[i-1].In(prompt)
		if lines[i-1].form != own || !introduces(lead) && !strings.HasSuffix(lead, "?") {
			continue
		}
		said := prose.Spaced(strings.TrimRight(lead, ":*?"))
		wrote := introduces(lead) && reports.open(said[strings.LastIndex(said[:len(said)-1], " "):]) && !strings.Contains(said, " i ")
		if !wrote && !slices.ContainsFunc(printouts, func(cue string) bool { return strings.HasSuffix(said, cue) }) {
			continue
		}
		for paragraph := lines[i].paragraph; lines[i].form == own && lines[i].paragraph == paragraph; i++ {
			if lines[i].form = quoted; i == len(lines)-1 {
				return
			}
		}
	}
}

func isDiff(prompt string, above line) bool {
	return above.indented || prose.StartsWithAny(above.In(prompt), "@@", "+", "-")
}

// markDocument finds a report or a plan: a long text under headings, which a line that ends in a colon hands over.
// One that nothing introduces is taken for the author's own.
func markDocument(prompt string, lines []line) {
	const shortest, fewestHeadings = 600, 2
	heading := func(l line) bool { return l.form == own && isHeading(l.In(prompt)) }
	first := slices.IndexFunc(lines, heading)
	from := slices.IndexFunc(lines[:max(0, first)], func(l line) bool { return l.form == own && introduces(l.In(prompt)) }) + 1
	if from == 0 || first-from > 2 || namesRules(lines[from-1].In(prompt)) {
		return
	}
	to := len(lines)
	if l, above := lines[to-1], lines[max(0, to-2)]; l.paragraph != above.paragraph && !heading(above) && markerLength(l.In(prompt)) == 0 {
		to-- // the author's last word
	}
	headings := 0
	for _, l := range lines[from:to] {
		if heading(l) {
			headings++
		}
	}
	if headings < fewestHeadings || lines[to-1].End-lines[from].Start < shortest {
		return
	}
	for i := from; i < to; i++ {
		lines[i].form = max(lines[i].form, document)
	}
}

func introduces(text string) bool {
	text = strings.TrimRight(text, "*")
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

func isHeading(text string) bool {
	return text[0] == '#' && markerLength(text) > 0 ||
		len(text) < 60 && strings.HasPrefix(text, "**") && strings.Index(text[2:], "**") == len(strings.TrimSuffix(text, ":"))-4 && len(text) > 4
}

// markerLength measures a line's heading mark, bullet or number, with the space after it.
func markerLength(text string) int {
	marker, rest, found := strings.Cut(text, " ")
	isNumber := len(marker) <= 4 && strings.Trim(marker, "0123456789.)") == "" && strings.ContainsAny(marker, ".)")
	if found && (isNumber || strings.Trim(marker, "#-*+•・") == "") {
		return len(text) - len(strings.TrimLeft(rest, " "))
	}
	return 0
}

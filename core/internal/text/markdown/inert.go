package markdown

import "strings"

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// Newlines puts a newline wherever some program would end a line.
func Newlines(text string) string { return lineEnds.Replace(text) }

// Inert escapes the start of each line that would be a heading, or open a block that hides the headings after it.
// It is for text that cannot be fenced. Any other line stays as it is.
func Inert(text string) string {
	lines := strings.Split(Newlines(text), "\n")
	for i, line := range lines {
		if at := blockMark(line); at >= 0 {
			lines[i] = line[:at] + `\` + line[at:]
		}
	}
	return strings.Join(lines, "\n")
}

// blockMark finds a heading's mark or underline, a fence or HTML, under any quote and list markers. It is -1 if there is none.
func blockMark(line string) int {
	const blanks = " \t\v\f"
	if rule := strings.Trim(line, blanks+">"); rule != "" && (strings.Trim(rule, "-") == "" || strings.Trim(rule, "=") == "") {
		return strings.IndexAny(line, "-=")
	}
	rest := strings.TrimLeft(line, blanks+">-+*.)0123456789")
	title := strings.TrimLeft(rest, "#")
	isHeading := title != rest && (title == "" || strings.Contains(blanks, title[:1]))
	if isHeading || IsFence(rest) || strings.HasPrefix(rest, "<") {
		return len(line) - len(rest)
	}
	return -1
}

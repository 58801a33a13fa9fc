package directive

import (
	"strings"
	"unicode"

	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/prose"
)

// sentence is a place in a prompt.
type oldSentence struct {
	start, end   int
	paragraph    int
	listedAsRule bool // under a heading such as "Rules:"
}

// sentences splits prompt[from:to], leaving out code, tables, quotations and logs.
func sentences(prompt string, from, to int) []oldSentence {
	const (
		scanned   = 32 << 10 // bytes from each end; what lies between was pasted
		narrowest = 50       // of a line that was wrapped to a width
	)
	var blocks []oldSentence
	paragraph, previous, fenced, rules := 0, 0, false, false
	at := from
	for raw := range strings.Lines(prompt[from:to]) {
		end := at + len(strings.TrimRightFunc(raw, unicode.IsSpace))
		line, wrapped := strings.TrimSpace(raw), previous > narrowest
		at, previous = at+len(raw), 0
		switch {
		case markdown.IsFence(line):
			fenced = fenced != (strings.Count(line, line[:3]) == 1)
		case line == "":
			paragraph++
		case fenced || end-len(line) > from+scanned && end < to-scanned || oldPasted(line):
		case wrapped && 'a' <= line[0] && line[0] <= 'z':
			blocks[len(blocks)-1].end, previous = end, len(line)
		default:
			body := oldUnlisted(line)
			heading := line[0] == '#' && body != line
			if heading || strings.HasSuffix(strings.TrimRight(line, "*"), ":") && len(line) < 40 && body == line {
				rules = wordsOf(body).has(ruleHeadings...)
			}
			if !heading || len(strings.Fields(body)) > 6 { // a short one only names what follows
				blocks, previous = append(blocks, oldSentence{end - len(body), end, paragraph, rules}), len(line)
			}
		}
	}
	var found []oldSentence
	for _, block := range blocks {
		found = split(found, prompt, block)
	}
	return found
}

// split adds the sentences of one block.
func split(found []oldSentence, prompt string, block oldSentence) []oldSentence {
	const longest = 1000
	add := func(end int) {
		text := strings.TrimSpace(prompt[block.start:end])
		if text != "" && len(text) <= longest {
			start := block.start + strings.Index(prompt[block.start:end], text)
			found = append(found, oldSentence{start, start + len(text), block.paragraph, block.listedAsRule})
		}
		block.start = end
	}
	for i := block.start + 2; i < block.end-1; i++ {
		switch c := prompt[i]; {
		case (c == '.' || c == '!' || c == '?') && prompt[i+1] <= ' ' && prompt[i-1] != '.' && prompt[i-2] != '.': // not "e.g. "
			add(i + 1)
		case strings.HasPrefix(prompt[i:block.end], "。"):
			add(i + len("。"))
		}
	}
	add(block.end)
	return found
}

// oldUnlisted is a line without its heading mark, bullet or number.
func oldUnlisted(line string) string {
	marker, rest, found := strings.Cut(line, " ")
	isNumber := len(marker) <= 4 && strings.Trim(marker, "0123456789.)") == "" && strings.ContainsAny(marker, ".)")
	if found && (isNumber || strings.Trim(marker, "#-*•") == "") {
		return strings.TrimSpace(rest)
	}
	return line
}

// oldFooter starts the line that Claude Code adds to a plan that it hands to a fresh context.
const oldFooter = "If you need specific details from before"

var (
	oldOpenings = []string{"|", ">", "+", "$ ", "➜", "<", "//", "@@", "--- ", "===", "at ", "{", "[20", oldFooter}
	oldLabels   = []string{"Error:", "error:", "error[", "ERROR", "WARN", "warning:", "Warning:", "panic:", "fatal:", "Exception"}
)

// oldPasted reports whether a line is a program's output, code, or someone else's words.
func oldPasted(line string) bool {
	if prose.StartsWithAny(line, oldOpenings...) && !strings.HasPrefix(line, "at least") {
		return true
	}
	first, _, _ := strings.Cut(line, " ")
	located := strings.Count(first, ":") >= 2 && strings.HasSuffix(first, ":") // file.go:12:
	return located || prose.ContainsAny(first, oldLabels...) || strings.HasSuffix(line, "{") || strings.HasSuffix(line, ");")
}

func namesRules(text string) bool { return len(text) < 100 && wordsOf(text).has(ruleHeadings...) }
func opensWithOrder(text string) bool {
	return prose.StartsWithAny(text, "never ", "always ", "don't ", "do not ")
}

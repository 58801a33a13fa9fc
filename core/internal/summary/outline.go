package summary

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"carryover/core/internal/text/prose"
	"carryover/core/view"
)

// parseBlocks parses Markdown down to its blocks. Their text is read as it was written.
func parseBlocks(source []byte) ast.Node {
	// goldmark takes quadratic time over nested lists, so absurd nesting becomes plain text.
	const deepest = 200
	for line := range bytes.Lines(source) {
		if len(line)-len(bytes.TrimLeft(line, "-+*>.) \t0123456789")) > deepest {
			line[0] = '\\'
		}
	}
	blocks := parser.DefaultBlockParsers()
	if view.MarkdownTooDeep(string(source)) { // so its lists and quotes are read as paragraphs
		blocks = []util.PrioritizedValue{
			util.Prioritized(parser.NewATXHeadingParser(), 1),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 2),
			util.Prioritized(parser.NewParagraphParser(), 3),
		}
	}
	return parser.NewParser(parser.WithBlockParsers(blocks...)).Parse(text.NewReader(source))
}

// headingsOf lists the Markdown headings of a text.
func headingsOf(markdown string) []string {
	var headings []string
	source := []byte(markdown)
	for node := parseBlocks(source).FirstChild(); node != nil; node = node.NextSibling() {
		if heading, is := node.(*ast.Heading); is && heading.Lines().Len() > 0 {
			headings = append(headings, strings.Repeat("#", heading.Level)+" "+strings.TrimSpace(string(heading.Lines().Value(source))))
		}
	}
	return headings
}

// headingKey is a heading without its marks, its number, its case or a remark in brackets.
func headingKey(line string) string {
	line, _, _ = strings.Cut(strings.Join(strings.Fields(line), " "), " (")
	return keyWords.Replace(strings.ToLower(strings.Trim(line, "#*_:.)0123456789 \t")))
}

var keyWords = strings.NewReplacer(" and ", " ", " & ", " ", " / ", " ", "/", " ")

// outline is a summary, taken apart.
type outline struct {
	headings map[string]bool // by key
	sections []Section
	blocks   []block
}

// block is a paragraph or a list item on one line, or a piece of code.
type block struct {
	slot   slot // that continues its section
	text   string
	number int      // that the text opens with, or 0
	code   *snippet // in place of text
}

// outlineOf reads a summary. Besides Markdown's headings it takes a known one
// that is a line of its own, in bold or numbered, as Claude Code's models write them.
func outlineOf(summary string, template *Template) outline {
	r := outliner{source: []byte(asMarkdown(summary)), slot: background, level: anyTitle, known: map[string]bool{}}
	r.headings, r.sections = map[string]bool{}, []Section{{slot: background}}
	for _, s := range template.sections {
		r.known[headingKey(s.heading)] = true
	}
	r.walk(parseBlocks(r.source), 0)
	r.closeSection(len(r.source))
	return r.outline
}

type outliner struct {
	outline
	source []byte
	known  map[string]bool // headings of the user's own
	slot   slot
	level  int // of the section's heading
	body   int // where the section's text starts
	first  int // the section's first block
	depth  int // in lists, of that block
}

func (r *outliner) walk(parent ast.Node, depth int) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.ListItem:
			r.walk(node, depth+1)
		case *ast.List, *ast.Blockquote:
			r.walk(node, depth)
		case *ast.FencedCodeBlock:
			code := &snippet{language: string(node.Language(r.source)), body: string(node.Lines().Value(r.source))}
			r.blocks = append(r.blocks, block{slot: r.slot, code: code})
		default:
			r.read(node, depth)
		}
	}
}

var opensWithNumber = regexp.MustCompile(`^\s*(?:[-*] +|#+ +)?\**(?:[A-Z]{1,2}-?|#)?(\d{1,6})(?:[.):]\**|\*\*[.:]?) +`)

func (r *outliner) read(node ast.Node, depth int) {
	heading, _ := node.(*ast.Heading)
	wrapped := false // the line continues a list item
	for i := range node.Lines().Len() {
		at := node.Lines().At(i)
		start := at.Start
		for start > 0 && r.source[start-1] != '\n' {
			start--
		}
		whole, line := strings.TrimRight(string(r.source[start:at.Stop]), " \t\r\n"), strings.TrimSpace(string(at.Value(r.source)))
		if rest, opened := r.openSection(whole, start, heading); opened {
			whole, line, wrapped = rest, rest, false
		}
		if isFraming(line) {
			continue
		}
		b := block{slot: r.slot, text: line}
		if r.slot == attempts {
			b.number, b.text = numbered(whole, line)
		}
		if len(r.blocks) == r.first {
			r.depth = depth
		}
		if last := r.lastText(); last != nil && (wrapped || r.belongsTo(last, b, depth)) {
			last.text += " " + line
		} else {
			r.blocks = append(r.blocks, b)
		}
		wrapped = depth > 0 && len(whole) > len(line) && (r.depth == depth || i == 0)
	}
}

// numbered splits off the number that a whole line opens with. Without one, it returns the line's text.
func numbered(whole, text string) (int, string) {
	m := opensWithNumber.FindStringSubmatch(whole)
	if m == nil {
		return 0, text
	}
	number, _ := strconv.Atoi(m[1]) // it is only digits
	return number, whole[len(m[0]):]
}

func (r *outliner) lastText() *block {
	for i := len(r.blocks) - 1; i >= r.first && i >= len(r.blocks)-4; i-- {
		if last := &r.blocks[i]; last.code == nil {
			const longest = 4000 // so that joining stays linear
			if len(last.text) > longest {
				break
			}
			return last
		}
	}
	return nil
}

// belongsTo reports whether a block only explains the failure or the file before it.
func (r *outliner) belongsTo(last *block, b block, depth int) bool {
	switch r.slot {
	case attempts:
		return last.number > 0 && (b.number == 0 || depth > max(1, r.depth))
	case failures, changed:
		// A fence at the margin ends a list, so what follows one has lost its depth.
		afterCode := r.blocks[len(r.blocks)-1].code != nil && !strings.HasPrefix(b.text, "**") && !strings.HasPrefix(b.text, "`")
		return r.depth > 0 && depth > r.depth || r.depth > 1 && afterCode
	default:
		return false
	}
}

// The levels of titles that are no Markdown headings. Only another numbered title ends a numbered section.
const numberedTitle, boldTitle, plainTitle, anyTitle = 0, 7, 8, 9

// titleOf reads a line as a title, and returns what follows that on the line.
func titleOf(line string, heading *ast.Heading) (title, rest string, level int) {
	const longest = 60
	title, level = line, anyTitle+1
	if before, after, found := strings.Cut(line, ":"); found && heading == nil && strings.Contains(before, "**") {
		title, rest = before, strings.TrimLeft(after, "* ")
	}
	switch {
	case heading != nil:
		level = heading.Level
	case prose.StartsWithAny(line, "  ", "- ", "* "):
		return "", "", level
	case rest != "" || len(line) > longest || opensWithNumber.MatchString(line):
	case strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimSuffix(line, ":"), "**"):
		level = boldTitle
	case strings.HasSuffix(line, ":"):
		level = plainTitle
	}
	return title, rest, level
}

// openSection starts a section if the line, at start, is its heading. It returns what is left of the line as text.
func (r *outliner) openSection(line string, start int, heading *ast.Heading) (rest string, opened bool) {
	title, rest, level := titleOf(line, heading)
	key := headingKey(title)
	into, known := headingSlots[key]
	if r.known[key] && !known {
		into, known = background, true
	}
	if known && opensWithNumber.MatchString(line) {
		level = numberedTitle
	}
	if key == "" || isFraming(line) || level > r.level && (!known || r.level == numberedTitle && heading == nil && !r.known[key]) {
		return "", false
	}
	r.closeSection(start)
	if key == headingKey(ClaudeCode.sections[0].heading) && r.slot == background && !r.headings[key] {
		r.sections, r.blocks = nil, nil // they are the model's notes
	}
	r.body = start + len(line) - len(rest)
	if !known {
		if into = guessSlot(key); into == background {
			rest, level = strings.TrimLeft(line, "# "), anyTitle
		}
	}
	r.headings[key], r.slot, r.first, r.level = true, into, len(r.blocks), min(level, anyTitle)
	name := strings.TrimRight(strings.TrimLeft(title, "#*_.)0123456789 \t"), "#*_: \t")
	r.sections = append(r.sections, Section{Heading: name, Scope: scopes[into], slot: into})
	return rest, true
}

func (r *outliner) closeSection(end int) {
	lines := strings.Split(string(r.source[r.body:max(r.body, end)]), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return line != "" && isFraming(strings.TrimPrefix(line, "- ")) })
	r.sections[len(r.sections)-1].Text = dedented(strings.Join(lines, "\n"))
}

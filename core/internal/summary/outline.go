package summary

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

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
	r := outliner{source: []byte(summary), slot: background, known: map[string]bool{}, outline: outline{headings: map[string]bool{}}}
	for _, s := range template.sections {
		r.known[headingKey(s.heading)] = true
	}
	r.walk(parseBlocks(r.source), 0)
	return r.outline
}

type outliner struct {
	outline
	source []byte
	known  map[string]bool // headings of the user's own
	slot   slot
	level  int // of the section's heading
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
		if rest, opened := r.openSection(whole, heading); opened {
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

// openSection starts a section if the line is its heading, and returns what follows that on the line.
func (r *outliner) openSection(line string, heading *ast.Heading) (rest string, opened bool) {
	title := line
	if heading == nil {
		if strings.HasPrefix(line, "  ") || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
			return "", false
		}
		if before, after, found := strings.Cut(line, ":"); found && strings.Contains(before, "**") {
			title, rest = before, strings.TrimLeft(after, "* ")
		}
	}
	key := headingKey(title)
	into, known := headingSlots[key]
	if r.known[key] && !known {
		into, known = background, true
	}
	if !known && (heading == nil || heading.Level > r.level) {
		return "", false
	}
	if r.headings[key], r.slot, r.first = true, into, len(r.blocks); !known {
		r.slot, rest = background, strings.TrimLeft(line, "# ")
	}
	if heading != nil {
		r.level = heading.Level
	}
	return rest, true
}

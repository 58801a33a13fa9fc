package render

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown knows only what is styled. Links, images, tags and entities are words like any other.
var markdown = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewListParser(), 1),
		util.Prioritized(parser.NewListItemParser(), 2),
		util.Prioritized(parser.NewATXHeadingParser(), 3),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 4),
		util.Prioritized(parser.NewBlockquoteParser(), 5),
		util.Prioritized(parser.NewParagraphParser(), 6),
	),
	parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewEmphasisParser(), 2)),
	parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 1)),
)

type style uint8

const (
	code style = 1 << iota
	emphasis
	strong
	syntax // a mark of Markdown's, which is shown faintly
)

// The kinds of line, which are classes in the style sheet.
const heading, fenced, tableRow = "heading", "fenced", "tabular"

// document is a text, and how to show it.
type document struct {
	text    string
	styles  []style        // of each byte
	lines   map[int]string // kinds, by where the line starts
	margins map[int]int    // the bytes of indentation and bullets, likewise
}

func parse(source string) *document {
	d := &document{text: source, styles: make([]style, len(source)), lines: map[int]string{}, margins: map[int]int{}}
	d.visit(markdown.Parse(text.NewReader([]byte(source))))
	return d
}

// visit styles a node and all in it. For inline text, it returns the bytes that it covers.
func (d *document) visit(node ast.Node) (from, to int) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		start, end := d.visit(child)
		if to = end; child == node.FirstChild() {
			from = start
		}
	}
	switch n := node.(type) {
	case *ast.Text:
		return n.Segment.Start, n.Segment.Stop
	case *ast.CodeSpan:
		return d.codeSpan(n.Pos(), to)
	case *ast.Emphasis:
		return d.emphasis(from, to, n.Level)
	case *ast.Heading:
		d.heading(n.Pos())
	case *ast.FencedCodeBlock:
		d.fence(n)
	case *tables.Table:
		d.table(n)
	case *ast.Paragraph, *ast.TextBlock:
		for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
			start, _ := d.lineAt(line.Start)
			d.margins[start] = line.Start - start
		}
	}
	return from, to
}

func (d *document) add(s style, from, to int) {
	for i := max(0, from); i < min(to, len(d.styles)); i++ {
		d.styles[i] |= s
	}
}

// lineAt is the line that holds a byte, with its end.
func (d *document) lineAt(at int) (from, to int) {
	at = min(max(0, at), len(d.text))
	from, to = strings.LastIndexByte(d.text[:at], '\n')+1, len(d.text)
	if end := strings.IndexByte(d.text[at:], '\n'); end >= 0 {
		to = at + end + 1
	}
	return from, to
}

// run is how often a mark stands at a place.
func (d *document) run(at int, mark string) int {
	rest := d.text[min(max(0, at), len(d.text)):]
	return len(rest) - len(strings.TrimLeft(rest, mark))
}

func (d *document) codeSpan(from, endOfText int) (int, int) {
	ticks := d.run(from, "`")
	closing := endOfText + max(0, strings.IndexByte(d.text[endOfText:], '`'))
	d.add(code, from, closing+ticks)
	d.add(syntax, from, from+ticks)
	d.add(syntax, closing, closing+ticks)
	return from, closing + ticks
}

// emphasis leaves alone underscores, and asterisks that touch a word or a path: __init__.py, a*b*c, src/**/*.go.
func (d *document) emphasis(start, end, level int) (from, to int) {
	from, to = max(0, start-level), min(len(d.text), end+level)
	marks := strings.Repeat("*", level)
	opens := strings.HasPrefix(d.text[from:], marks) && (from == 0 || strings.IndexByte(" \t\n*([\"'|", d.text[from-1]) >= 0)
	closes := strings.HasSuffix(d.text[:to], marks) && (to == len(d.text) || strings.IndexByte(" \t\r\n*)]\"'|.,:;!?", d.text[to]) >= 0)
	if opens && closes {
		d.add(emphasis<<(level-1), start, end)
		d.add(syntax, from, start)
		d.add(syntax, end, to)
	}
	return from, to
}

func (d *document) heading(at int) {
	from, _ := d.lineAt(at)
	d.lines[from] = heading
	d.add(syntax, at, at+d.run(at, "#"))
}

func (d *document) fence(n *ast.FencedCodeBlock) {
	from, to := d.lineAt(n.Pos())
	d.lines[from] = fenced
	d.add(syntax, from, to)
	for range n.Lines().Len() {
		from, to = d.lineAt(to)
		d.lines[from] = fenced
	}
	from, to = d.lineAt(to)
	if closing := strings.Trim(d.text[from:to], " \t\r\n>"); len(closing) >= 3 && strings.Trim(closing, "`~") == "" {
		d.lines[from] = fenced
		d.add(syntax, from, to)
	}
}

func (d *document) table(n *tables.Table) {
	const head, rule = 0, 1
	from, to := d.lineAt(n.Pos())
	for row := range n.ChildCount() + 1 {
		d.lines[from] = tableRow
		for at := from; at < to; at++ {
			if row == rule || d.text[at] == '|' {
				d.styles[at] |= syntax
			} else if row == head {
				d.styles[at] |= strong
			}
		}
		from, to = d.lineAt(to)
	}
}

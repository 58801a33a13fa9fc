package read

import (
	"bytes"
	"iter"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// fence is a fenced code block: its body is text[from:to], and its closing line ends at end.
type fence struct {
	from, to, end int
	closed        bool
}

// findFences leaves out the rest of Markdown, whose nesting can cost more than linear time.
func findFences(source string) []fence {
	if !strings.Contains(source, "```") && !strings.Contains(source, "~~~") {
		return nil
	}
	fences := &fenceParser{BlockParser: parser.NewFencedCodeBlockParser()}
	parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewCodeBlockParser(), 1), util.Prioritized(fences, 2), util.Prioritized(parser.NewParagraphParser(), 3),
	)).Parse(text.NewReader([]byte(source)))
	return fences.found
}

// fenceParser is goldmark's, and notes where each block lies. It also lets one
// open after a role name or a list's marker, as in "User: ```go".
type fenceParser struct {
	parser.BlockParser
	found []fence
}

func (*fenceParser) Trigger() []byte { return nil }

func (p *fenceParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if at := max(bytes.Index(line, []byte("```")), bytes.Index(line, []byte("~~~"))); at > pc.BlockOffset() && opensFence(string(line), at) {
		defer pc.SetBlockOffset(pc.BlockOffset())
		pc.SetBlockOffset(at)
	}
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		p.found = append(p.found, fence{from: segment.Stop, to: segment.Stop, end: segment.Stop})
	}
	return node, state
}

// opensFence reports whether the marks at the offset follow a list's marker, or end a turn's first line.
func opensFence(line string, at int) bool {
	_, labelled := parseLabel(line[:at])
	return labelled && len(strings.Fields(line[at:])) == 1 && (strings.HasSuffix(strings.TrimRight(line[:at], " *"), ":") || len(strings.Trim(line[at:], "`~ \n.")) > 1) ||
		at <= 3 && strings.Trim(line[:at], "-*+.) 0123456789") == ""
}

func (p *fenceParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	_, segment := reader.PeekLine()
	state, f := p.BlockParser.Continue(node, reader, pc), &p.found[len(p.found)-1]
	if f.end, f.closed = segment.Stop, state&parser.Continue == 0; !f.closed {
		f.to = segment.Stop
	}
	return state
}

// fencedLines yields each line that is not blank, and the fence whose body or closing line it is.
func (p *prose) fencedLines() iter.Seq2[textLine, *fence] {
	return func(yield func(textLine, *fence) bool) {
		fences := p.fences()
		for l := range p.lines() {
			for len(fences) > 0 && fences[0].end <= l.start {
				fences = fences[1:]
			}
			var within *fence
			if len(fences) > 0 && fences[0].from <= l.start {
				within = &fences[0]
			}
			if !yield(l, within) {
				return
			}
		}
	}
}

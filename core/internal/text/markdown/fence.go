package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The shortest code fence of each kind.
const (
	Backticks = "```"
	Tildes    = "~~~"
)

// IsFence reports whether a line starts with a fence of either kind. The caller trims what indentation it allows.
func IsFence(line string) bool {
	return strings.HasPrefix(line, Backticks) || strings.HasPrefix(line, Tildes)
}

// CutFence splits a line that starts with a fence into all its marks and what follows them, such as a language.
// The fence is empty for any other line.
func CutFence(line string) (fence, info string) {
	if !IsFence(line) {
		return "", line
	}
	info = strings.TrimLeft(line, line[:1])
	return line[:len(line)-len(info)], info
}

// FenceFor lengthens a fence, such as Backticks or Tildes, until nothing in body can close it.
func FenceFor(body, fence string) string {
	return strings.Repeat(fence[:1], max(len(fence), longestRun(body, fence[0])+1))
}

func longestRun(text string, mark byte) int {
	longest, run := 0, 0
	for i := range len(text) {
		if run++; text[i] != mark {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}

// CodeBlock is where a fenced block lies: its body is source[From:To], and its closing line ends at End.
type CodeBlock struct {
	From, To, End int
	Closed        bool
}

// CodeBlocks finds the fenced blocks of source. It leaves out the rest of Markdown, whose nesting can cost more than linear time.
// A fence may also open in the middle of a line, as in "User: ```go", if opensAt says so of its offset.
func CodeBlocks(source string, opensAt func(line string, at int) bool) []CodeBlock {
	if !strings.Contains(source, Backticks) && !strings.Contains(source, Tildes) {
		return nil
	}
	fences := &fenceParser{BlockParser: parser.NewFencedCodeBlockParser(), opensAt: opensAt}
	parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewCodeBlockParser(), 1),
		util.Prioritized(fences, 2),
		util.Prioritized(parser.NewParagraphParser(), 3),
	)).Parse(text.NewReader([]byte(source)))
	return fences.found
}

// fenceParser is goldmark's, and notes where each block lies.
type fenceParser struct {
	parser.BlockParser
	opensAt func(line string, at int) bool
	found   []CodeBlock
}

func (*fenceParser) Trigger() []byte { return nil }

func (p *fenceParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	at := max(bytes.Index(line, []byte(Backticks)), bytes.Index(line, []byte(Tildes)))
	if at > pc.BlockOffset() && p.opensAt(string(line), at) {
		defer pc.SetBlockOffset(pc.BlockOffset())
		pc.SetBlockOffset(at)
	}
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		p.found = append(p.found, CodeBlock{From: segment.Stop, To: segment.Stop, End: segment.Stop})
	}
	return node, state
}

func (p *fenceParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	_, segment := reader.PeekLine()
	state := p.BlockParser.Continue(node, reader, pc)
	block := &p.found[len(p.found)-1]
	block.End, block.Closed = segment.Stop, state&parser.Continue == 0
	if !block.Closed {
		block.To = segment.Stop
	}
	return state
}

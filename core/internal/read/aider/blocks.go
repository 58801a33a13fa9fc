package aider

import (
	"slices"
	"strings"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/prose"
)

const (
	runHeading = "# aider chat started at "
	tokensMark = "> Tokens: "
)

type kind int

const (
	above kind = iota // of the first mark
	heading
	prompt
	output
	reply
)

// block is a run of lines of one kind, without their marks.
type block struct {
	kind  kind
	first pasted.Line
	end   int
	lines []string
}

func isPrompt(line string) bool { return line == "####" || strings.HasPrefix(line, "#### ") }

// afterReply is how the output that follows a reply can start.
var afterReply = []string{tokensMark, "> Applied edit to ", "> ^C", "> litellm.", "> The LLM did not conform"}

// splitter tells aider's marks from the headings and quotations of a reply, which it stores unescaped.
// Aider ends each of its own lines with two spaces, but an editor may have taken them off.
type splitter struct {
	*parse.Builder
	text    string
	lines   []pasted.Line
	spaced  bool // the two spaces are there, and on aider's lines only
	counted bool // a count of tokens ends each whole reply

	last       *block
	fenced     bool // within the reply
	unfinished bool // a piece of output of several lines, of which only the first is marked
}

func splitBlocks(b *parse.Builder, p *pasted.Prose) (blocks []*block) {
	s := splitter{Builder: b, text: p.Text, lines: slices.Collect(p.Lines()), last: &block{}}
	s.counted = strings.Contains(p.Text, "\n"+tokensMark)
	first := slices.IndexFunc(s.lines, func(l pasted.Line) bool { return isPrompt(l.Text) })
	s.spaced = first >= 0 && s.endsInSpaces(s.lines[first]) &&
		slices.ContainsFunc(s.lines, func(l pasted.Line) bool { return !s.endsInSpaces(l) })
	for i, l := range s.lines {
		gap := l.Number - s.lines[max(0, i-1)].Number - 1
		kind := s.kindOf(i, gap)
		if kind == above && i == pasted.MostLinesAbove {
			b.Warn(s.lines[0].Number, "skipped the text from here to aider's first line")
		}
		if kind != s.last.kind || kind == heading || kind == prompt && gap > 0 {
			s.last, s.fenced, gap = &block{kind: kind, first: l}, false, 0
			blocks = append(blocks, s.last)
		}
		text := l.Text
		switch kind {
		case prompt:
			text = strings.TrimPrefix(text[len("####"):], " ")
		case output:
			text = strings.TrimPrefix(strings.TrimPrefix(text, ">"), " ")
		case reply:
			s.fenced = s.fenced != markdown.IsFence(strings.TrimSpace(text))
		}
		s.unfinished = kind == output && s.spaced && !s.endsInSpaces(l) && !prose.StartsWithAny(l.Text, afterReply...)
		s.last.lines, s.last.end = append(append(s.last.lines, make([]string, max(0, gap))...), text), l.End
	}
	return blocks
}

func (s *splitter) endsInSpaces(l pasted.Line) bool {
	line, whole := strings.CutSuffix(s.text[l.Start:l.End], "\n")
	return strings.HasSuffix(line, "  ") || s.spaced && !whole // a paste can lose its last spaces
}

// kindOf is given the number of blank lines above the line.
func (s *splitter) kindOf(i, gap int) kind {
	l, last := s.lines[i], s.last.kind
	quoted, marked := strings.HasPrefix(l.Text, ">"), !s.spaced || s.endsInSpaces(l)
	switch {
	case strings.HasPrefix(l.Text, runHeading) && (!s.fenced || gap > 1):
		return heading
	case last == reply:
		return s.kindInReply(i, gap)
	case isPrompt(l.Text) && s.opensReply(i, gap):
		return reply
	case isPrompt(l.Text) && (marked || !s.unfinished):
		return prompt
	case last == above:
		return above
	case quoted && (marked || gap == 0 || last == heading || prose.StartsWithAny(l.Text, afterReply...)):
		return output
	case last == output && (gap == 0 || s.unfinished):
		return output
	}
	return reply
}

// opensReply reports a heading with which the reply to a prompt starts.
func (s *splitter) opensReply(i, gap int) bool {
	if s.last.kind == above || gap == 0 {
		return false
	}
	return s.spaced && !s.endsInSpaces(s.lines[i]) || s.last.kind == prompt && s.runsOn(i)
}

// runsOn reports unmarked text straight below a line, which aider never puts below a prompt.
func (s *splitter) runsOn(i int) bool {
	if i+1 == len(s.lines) {
		return false
	}
	next := s.lines[i+1]
	return next.Number == s.lines[i].Number+1 && !isPrompt(next.Text) && !strings.HasPrefix(next.Text, ">")
}

func (s *splitter) kindInReply(i, gap int) kind {
	l := s.lines[i]
	marked := s.spaced && s.endsInSpaces(l)
	switch {
	case prose.StartsWithAny(l.Text, afterReply...) && (gap > 0 || !s.fenced):
		return output
	case gap == 0:
	case l.Text == ">" || strings.HasPrefix(l.Text, ">") && marked && !s.fenced && !s.counted:
		return output
	case !isPrompt(l.Text) || s.runsOn(i) || s.spaced && !marked:
	case gap > 1 || marked && !s.fenced: // aider leaves two blank lines between a reply and a prompt
		return prompt
	case !s.fenced && !s.counted:
		s.WarnOnce(l.Number, `this "####" line was read as your prompt, but could be a heading in the reply above`)
		return prompt
	}
	return reply
}

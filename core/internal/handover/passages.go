package handover

import (
	"strings"

	"carryover/core/internal/text/markdown"
	"carryover/core/internal/text/prose"
)

// passage is the least of a text that is kept or left as one: a sentence, a line or a short block of code.
type passage struct {
	start, end int
	// parent is the passage without which it would be misread, such as its heading or its table's first row, or -1.
	parent  int
	form    form
	terms   []int32
	passing bool // a guess, or narration of the next move
}

type form int

const (
	sentence form = iota
	heading
	intro    // a line that ends in a colon, and says nothing without what follows
	code     // a short block, whole
	codeLine // of a long one
)

const mostOfAText = 32 << 10 // bytes

// splitPassages takes a Markdown text apart. Of a huge one it reads both ends.
func splitPassages(text string) []passage {
	const head, tail = mostOfAText * 3 / 4, mostOfAText / 4
	s := splitter{text: text, heading: -1, intro: -1, table: -1}
	for at := 0; at < len(text); {
		line, _, _ := strings.Cut(text[at:], "\n")
		switch end := at + len(line); {
		case at > head && at < len(text)-tail:
			s.heading, s.intro, s.items = -1, -1, nil
			s.fenced(line, at)
		case s.fenced(line, at):
		case end-at > head: // which no sentence is
			s.line(at, at+len(strings.ToValidUTF8(line[:tail], "")))
		default:
			s.line(at, end)
		}
		at += len(line) + 1
	}
	return s.found
}

type splitter struct {
	text                  string
	found                 []passage
	heading, intro, table int
	items                 []listItem // those that the next could be nested in

	fence      string
	blockStart int
}

type listItem struct{ indent, passage int }

func (s *splitter) add(start, end, parent int, f form) int {
	s.found = append(s.found, passage{start: start, end: end, parent: parent, form: f})
	return len(s.found) - 1
}

// fenced reports whether a line is part of a block of code, and adds the block at its end.
func (s *splitter) fenced(line string, at int) bool {
	const shortBlock, mostLines = 400, 200
	fence, info := markdown.CutFence(strings.TrimSpace(line))
	if s.fence == "" {
		if fence == "" || strings.Contains(info, fence) {
			return false
		}
		s.fence, s.blockStart = fence, at
		return true
	}
	end := at + len(line)
	if closes := strings.HasPrefix(fence, s.fence) && info == ""; !closes && end+1 < len(s.text) {
		return true
	}
	parent := max(s.heading, s.intro)
	if n := len(s.items); n > 0 {
		parent = s.items[n-1].passage
	}
	if s.fence = ""; end-s.blockStart <= shortBlock {
		s.add(s.blockStart, end, parent, code)
		return true
	}
	start, lines := s.blockStart, 0
	for line := range strings.Lines(s.text[s.blockStart:end]) {
		if body := strings.TrimSpace(line); body != "" && !markdown.IsFence(body) && len(line) <= shortBlock && lines < mostLines {
			s.add(start, start+len(strings.TrimRight(line, "\r\n")), parent, codeLine)
			lines++
		}
		start += len(line)
	}
	return true
}

func (s *splitter) line(start, end int) {
	const shortLine, longestTitle = 120, 80
	line := strings.TrimRight(s.text[start:end], " \t\r")
	body := strings.TrimLeft(line, " \t")
	end = start + len(line)
	if strings.Trim(body, "-|:=*_ ") == "" {
		return
	}
	isBold := strings.HasPrefix(body, "**") && strings.HasSuffix(strings.TrimSuffix(body, ":"), "**") && strings.Count(body, "**") == 2
	if len(body) <= longestTitle && (isBold || strings.HasPrefix(body, "#")) {
		s.heading, s.intro, s.table, s.items = s.add(start, end, -1, heading), -1, -1, nil
		return
	}
	parent := max(s.heading, s.intro)
	if strings.HasPrefix(body, "|") {
		if row := s.add(start, end, max(parent, s.table), sentence); s.table < 0 {
			s.table, s.found[row].form = row, intro
		}
		return
	}
	indent, isItem := len(line)-len(body), prose.Unmarked(body) != body
	for n := len(s.items); n > 0 && s.items[n-1].indent >= indent; n-- {
		s.items = s.items[:n-1]
	}
	if s.table = -1; len(s.items) > 0 {
		parent = s.items[len(s.items)-1].passage
	} else if !isItem {
		parent, s.intro = s.heading, -1
	}
	first := len(s.found)
	if len(line) <= shortLine {
		s.add(start, end, parent, sentence)
	} else {
		for _, span := range prose.Split(s.text, prose.Span{Start: start, End: end}) {
			if at := s.add(span.Start, span.End, parent, sentence); at == first && isItem {
				s.found[at].start, parent = start, at
			}
		}
	}
	if len(s.found) == first {
		return
	}
	if isItem {
		s.items = append(s.items, listItem{indent, first})
	}
	if last := len(s.found) - 1; strings.HasSuffix(strings.TrimRight(line, "*"), ":") && len(s.text)-end > 2 {
		if s.found[last].form = intro; !isItem {
			s.intro = last
		}
	}
}

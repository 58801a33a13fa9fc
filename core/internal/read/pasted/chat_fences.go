package pasted

import (
	"slices"
	"strings"

	"carryover/core/internal/text/markdown"
)

// fenceLine is a line that opens or closes a code block.
type fenceLine struct {
	Line
	at    int // of its marks in the text
	marks string
	opens bool // it names a language, follows other text, or is led up to in a later turn
	full  bool // text other than a role name stands straight below it
	later bool // a role name has come since the fence before
}

// unclosedFences finds the fences that their turn never closes. Markdown would end such a block
// at the end of the text, or at a fence of some later turn, and so hide the turns in between.
func unclosedFences(p *Prose) []fenceLine {
	if len(p.Fences()) == 0 {
		return nil
	}
	fences := fenceLines(p)
	open := leftOpen(fences, func(f fenceLine) bool { return f.opens })
	if slices.ContainsFunc(open, func(f fenceLine) bool { return !f.opens && !f.full }) { // that one closes, so an earlier one opens
		return leftOpen(fences, func(f fenceLine) bool { return f.opens || f.later && f.full })
	}
	return open
}

func leftOpen(fences []fenceLine, opens func(fenceLine) bool) (open []fenceLine) {
	for _, f := range fences {
		switch last := len(open) - 1; {
		case last >= 0 && !strings.HasPrefix(f.marks, open[last].marks): // it is part of the block
		case last < 0 || opens(f):
			open = append(open, f)
		default:
			open = open[:last]
		}
	}
	return open
}

func fenceLines(p *Prose) (fences []fenceLine) {
	var above Line
	spoke, introduces, ledUpTo, names := false, false, false, map[string]bool{}
	for l := range p.Lines() {
		name, ok := parseName(l.Text)
		if ok && len(fences) == 0 && name.shape != "" && !isField(name.name) {
			names[name.spelling()] = true
		}
		named := ok && (name.role != "" || names[name.spelling()]) || strings.HasPrefix(l.Text, promptMark)
		if n := len(fences); n > 0 && fences[n-1].Number == l.Number-1 {
			f := &fences[n-1]
			f.full, f.opens = !named, f.opens || !named && f.later && ledUpTo
		}
		spoke, ledUpTo = spoke || named, introduces || l.Number > above.Number+1
		above, introduces = l, strings.HasSuffix(l.Text, ":") && (!named || name.rest != "")
		raw := p.Text[l.Start:l.End]
		at := max(strings.Index(raw, markdown.Backticks), strings.Index(raw, markdown.Tildes))
		if at < 0 || !opensFence(raw, at) {
			continue
		}
		if marks, info := markdown.CutFence(strings.TrimSpace(raw[at:])); !strings.Contains(info, "`") {
			opens := info != "" || strings.TrimSpace(raw[:at]) != ""
			fences, spoke = append(fences, fenceLine{Line: l, at: l.Start + at, marks: marks, opens: opens, later: spoke}), false
		}
	}
	return fences
}

// withoutFences is p, with the same offsets, as if those fences were ordinary text.
func (p *Prose) withoutFences(fences []fenceLine) *Prose {
	if len(fences) == 0 {
		return p
	}
	text := []byte(p.Text)
	for _, f := range fences {
		copy(text[f.at:], slices.Repeat([]byte("x"), len(f.marks)))
	}
	blocks := markdown.CodeBlocks(string(text), opensFence)
	return &Prose{Text: p.Text, firstLine: p.firstLine, Fences: func() []markdown.CodeBlock { return blocks }}
}

// verbatimHTML are the blocks whose lines are no Markdown, by how they start and end.
var verbatimHTML = map[string]string{
	"<!--": "-->", "<pre": "</pre>", "<script": "</script>", "<style": "</style>", "<textarea": "</textarea>",
}

// htmlEnd is where such a block ends if one starts on the line, or else 0. One that is not closed before the next starts is no block.
func (p *Prose) htmlEnd(line Line) int {
	if !strings.HasPrefix(line.Text, "<") {
		return 0
	}
	for start, end := range verbatimHTML {
		if strings.HasPrefix(line.Text, start) {
			block, _, _ := strings.Cut(p.Text[line.Start+1:], start)
			if at := strings.Index(block, end); at >= 0 {
				return line.Start + 1 + at
			}
		}
	}
	return 0
}

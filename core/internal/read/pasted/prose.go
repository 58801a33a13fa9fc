// Package pasted finds the lines, fences and role names of an input that is not JSON, and reads copied chats and plain text.
package pasted

import (
	"iter"
	"strings"
	"sync"

	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
)

// The room around a transcript for a title, a shell command, its chatter and a code fence.
const (
	MostLinesAbove = 6
	MostLinesBelow = 2
)

// Prose is an input that is not JSON, with its lines ending in "\n".
type Prose struct {
	Text      string
	firstLine int
	hanging   bool // only its first line lacked the margin
	Fences    func() []markdown.CodeBlock
	chat      func() chatLayout
}

// Line is a line of prose, without its colours, or the spaces and the newline that end it.
type Line struct {
	Number     int
	Start, End int // end is where the next line starts
	Text       string
}

// withNewlines takes Unicode's separators for line ends only in a text that has next to no others, as a rich editor's copy may.
func withNewlines(text string) string {
	if text = strings.ReplaceAll(text, "\r\n", "\n"); strings.Count(strings.TrimSpace(text), "\n") > MostLinesBelow {
		return text
	}
	return strings.NewReplacer("\u2028", "\n", "\u2029", "\n").Replace(text)
}

// NewProse prepares text that starts on the given line of the input.
func NewProse(text string, firstLine int) *Prose {
	text, hanging := withoutHangingMargin(withoutMargin(withNewlines(text)))
	p := &Prose{Text: text, firstLine: firstLine, hanging: hanging}
	p.Fences = sync.OnceValue(func() []markdown.CodeBlock { return markdown.CodeBlocks(text, opensFence) })
	p.chat = sync.OnceValue(func() chatLayout { return findChatLayout(p) })
	return p
}

// withoutMargin removes the indentation or quoting that every line shares.
func withoutMargin(text string) string {
	margin, lines := "", 0
	for line := range strings.Lines(text) {
		if strings.Trim(line, " \t>\n") == "" {
			continue
		}
		if lines++; lines == 1 {
			margin = line[:len(line)-len(strings.TrimLeft(line, " \t>"))]
		}
		for !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
		if margin == "" {
			return text
		}
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if rest, found := strings.CutPrefix(line, margin); found {
			out.WriteString(rest)
		} else {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// withoutHangingMargin removes the indentation of a chat that was selected from its first word on.
func withoutHangingMargin(text string) (string, bool) {
	_, rest, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n")
	flush := withoutMargin(rest)
	if len(flush) == len(rest) || strings.HasPrefix(strings.TrimSpace(rest), ">") {
		return text, false
	}
	for line := range strings.Lines(flush) {
		if l, ok := parseLabel(strings.TrimRight(line, " \n")); ok && !l.vague && l.role == transcript.Assistant {
			return text[:len(text)-len(rest)] + flush, true
		}
	}
	return text, false
}

// Lines yields those that are not blank.
func (p *Prose) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		l := Line{Number: p.firstLine - 1}
		for text := range strings.Lines(p.Text) {
			l = Line{l.Number + 1, l.End, l.End + len(text), strings.TrimRight(withoutColours(text), " \t\r\n\u00a0")}
			if l.Text != "" && !yield(l) {
				return
			}
		}
	}
}

// withoutColours removes the codes that a capture of a terminal keeps.
func withoutColours(line string) string {
	if !strings.Contains(line, "\x1b[") {
		return line
	}
	pieces := strings.Split(line, "\x1b[")
	for i, piece := range pieces[1:] {
		pieces[i+1] = strings.TrimPrefix(strings.TrimLeft(piece, "0123456789;"), "m")
	}
	return strings.Join(pieces, "")
}

// Head is the lines in which a format's own heading must stand.
func (p *Prose) Head() []Line {
	var head []Line
	for l := range p.Lines() {
		if head = append(head, l); len(head) > 2*MostLinesAbove {
			break
		}
	}
	return head
}

// Unwrapped is what a code fence around the whole of it holds, and the line of that fence.
func (p *Prose) Unwrapped() (inner *Prose, fenceLine int) {
	head := p.Head()
	for _, l := range head[:min(len(head), MostLinesAbove+1)] {
		if !markdown.IsFence(strings.TrimLeft(l.Text, " ")) {
			continue
		}
		end := strings.LastIndex(p.Text, "\n"+strings.TrimSpace(l.Text)[:3])
		if end < l.End || CountTextLines(p.Text[end:]) > 1+MostLinesBelow {
			break
		}
		return NewProse(p.Text[l.End:end], l.Number+1), l.Number
	}
	return nil, 0
}

// CountTextLines counts those that are not blank.
func CountTextLines(text string) int {
	n := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			n++
		}
	}
	return n
}

// FencedLines yields each line that is not blank, and the fence whose body or closing line it is.
func (p *Prose) FencedLines() iter.Seq2[Line, *markdown.CodeBlock] {
	return func(yield func(Line, *markdown.CodeBlock) bool) {
		fences := p.Fences()
		for l := range p.Lines() {
			for len(fences) > 0 && fences[0].End <= l.Start {
				fences = fences[1:]
			}
			var within *markdown.CodeBlock
			if len(fences) > 0 && fences[0].From <= l.Start {
				within = &fences[0]
			}
			if !yield(l, within) {
				return
			}
		}
	}
}

// opensFence reports whether the marks at the offset follow a list's marker, or end a turn's first line, as in "User: ```go".
func opensFence(line string, at int) bool {
	before, fence := line[:at], line[at:]
	if at <= 3 && strings.Trim(before, "-*+.) 0123456789") == "" {
		return true
	}
	if _, labelled := parseLabel(before); !labelled || len(strings.Fields(fence)) != 1 {
		return false
	}
	namesLanguage := len(strings.Trim(fence, "`~ \n.")) > 1
	return namesLanguage || strings.HasSuffix(strings.TrimRight(before, " *"), ":")
}

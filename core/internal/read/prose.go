package read

import (
	"iter"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
)

// prose is an input that is not JSON, with its lines ending in "\n".
type prose struct {
	text      string
	firstLine int
	hanging   bool // only its first line lacked the margin
	fences    func() []markdown.CodeBlock
	chat      func() chatLayout
}

// textLine is a line of prose, without its colours, or the spaces and the newline that end it.
type textLine struct {
	number     int
	start, end int // end is where the next line starts
	text       string
}

// Text copied from a rich editor can end its lines with Unicode's separators.
var lineBreaks = strings.NewReplacer("\r\n", "\n", "\u2028", "\n", "\u2029", "\n")

func newProse(text string, firstLine int) *prose {
	text, hanging := withoutHangingMargin(withoutMargin(lineBreaks.Replace(text)))
	p := &prose{text: text, firstLine: firstLine, hanging: hanging}
	p.fences = sync.OnceValue(func() []markdown.CodeBlock { return markdown.CodeBlocks(text, opensFence) })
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

// lines yields those that are not blank.
func (p *prose) lines() iter.Seq[textLine] {
	return func(yield func(textLine) bool) {
		l := textLine{number: p.firstLine - 1}
		for text := range strings.Lines(p.text) {
			l = textLine{l.number + 1, l.end, l.end + len(text), strings.TrimRight(withoutColours(text), " \t\r\n\u00a0")}
			if l.text != "" && !yield(l) {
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

// head is the lines in which a format's own heading must stand.
func (p *prose) head() []textLine {
	var head []textLine
	for l := range p.lines() {
		if head = append(head, l); len(head) > 2*mostLinesAbove {
			break
		}
	}
	return head
}

// unwrapped is what a code fence around the whole of it holds, and the line of that fence.
func (p *prose) unwrapped() (inner *prose, fenceLine int) {
	head := p.head()
	for _, l := range head[:min(len(head), mostLinesAbove+1)] {
		if !markdown.IsFence(strings.TrimLeft(l.text, " ")) {
			continue
		}
		end := strings.LastIndex(p.text, "\n"+strings.TrimSpace(l.text)[:3])
		if end < l.end || countTextLines(p.text[end:]) > 1+mostLinesBelow {
			break
		}
		return newProse(p.text[l.end:end], l.number+1), l.number
	}
	return nil, 0
}

// trimBlock removes the blank lines and the rules that set a message apart.
func trimBlock(text string) string {
	isRule := func(line string) bool {
		line = strings.TrimSpace(line)
		return len(line) >= 3 && strings.Trim(line, "-=_*─━═ ") == ""
	}
	text = strings.TrimSpace(text)
	if first, rest, _ := strings.Cut(text, "\n"); isRule(first) {
		text = rest
	}
	if last := strings.LastIndexByte(text, '\n'); last >= 0 && isRule(text[last:]) {
		text = text[:last]
	}
	return strings.TrimSpace(text)
}

// passage stands for a stretch of prose where a JSON format has a record.
func passage(line int, source string) record { return record{line, gjson.Result{Raw: source}} }

func (b *builder) startPassage(line int, source string) {
	b.startMessage(passage(line, source), time.Time{})
}

package render

import (
	"html"
	"strconv"
	"strings"

	"carryover/core/view"
)

// Markdown styles a message, and keeps every character of it: what looks like
// a mark may be a path, a diff or a formula. A very long or intricate one is shown plain.
func Markdown(text string) string {
	if len(text) > mostMarkdown || isIntricate(text) {
		return Plain(text, "")
	}
	d := parse(text)
	var out strings.Builder
	from := 0
	for line := range strings.Lines(text) {
		d.writeLine(&out, from, from+len(line))
		from += len(line)
	}
	return `<div class="prose">` + out.String() + "</div>"
}

// isIntricate spots what goldmark would recurse into, or take quadratic time over.
func isIntricate(text string) bool {
	const mostMarks, mostCells = 4 * view.MaxDepth, 100_000
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		marks, columns := 0, 0
		for _, mark := range []string{"*", "_", "~", "[", "<", "`"} {
			marks += strings.Count(paragraph, mark)
		}
		for line := range strings.Lines(paragraph) {
			columns = max(columns, strings.Count(line, "|"))
		}
		if marks > mostMarks || columns*strings.Count(paragraph, "\n") > mostCells {
			return true
		}
	}
	return view.MarkdownTooDeep(text)
}

func (d *document) writeLine(out *strings.Builder, from, to int) {
	switch kind := d.lines[from]; {
	case kind == tableRow:
		out.WriteString(`<div class="` + tableRow + `">`)
		for cell, at := from, from+1; at <= to; at++ {
			if at == to || d.text[at] == '|' && d.text[at-1] != '\\' {
				out.WriteString("<span>" + d.styled(cell, at) + "</span>")
				cell = at
			}
		}
	case kind != "":
		out.WriteString(`<div class="` + kind + `">` + d.styled(from, to))
	case d.margins[from] > 0:
		// In a font of fixed width, the wrapped lines can hang under the first.
		const deepest = 24
		margin := min(d.margins[from], deepest)
		out.WriteString(`<div class="hanging" style="--margin: ` + strconv.Itoa(margin) + `">`)
		out.WriteString(`<span class="margin">` + html.EscapeString(d.text[from:from+margin]) + "</span>" + d.styled(from+margin, to))
	default:
		out.WriteString("<div>" + d.styled(from, to))
	}
	out.WriteString("</div>")
}

var elements = []struct {
	style       style
	open, close string
}{
	{code, "<code>", "</code>"},
	{emphasis, "<em>", "</em>"},
	{strong, "<strong>", "</strong>"},
	{syntax, `<span class="syntax">`, "</span>"},
}

// styled escapes text[from:to], in runs of one style.
func (d *document) styled(from, to int) string {
	var out strings.Builder
	for end := from; from < to; from = end {
		for end < to && d.styles[end] == d.styles[from] {
			end++
		}
		run := html.EscapeString(d.text[from:end])
		for _, e := range elements {
			if d.styles[from]&e.style != 0 {
				run = e.open + run + e.close
			}
		}
		out.WriteString(run)
	}
	return out.String()
}

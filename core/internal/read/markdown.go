package read

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"carryover/core/transcript"
)

const markdownTitle = "# Continuation state"

func spotMarkdownState(p *prose) int {
	head := p.head()
	for i, l := range head[:max(0, len(head)-1)] {
		if strings.EqualFold(l.text, markdownTitle) && strings.HasPrefix(head[i+1].text, "This is an earlier session") {
			return l.number
		}
	}
	return 0
}

// markdownReader reads Carryover's own Markdown, in which a heading says what the next fence holds.
type markdownReader struct {
	*builder
	expects func(body string) // takes the next fence
	callID  string
	owner   *transcript.Item // the result that the next attachments belong to
}

func readMarkdownState(b *builder, p *prose) error {
	b.Lacks = "A Markdown state holds no usage, thinking, attachments or originals of what was cut. The JSON state and the zip hold more."
	r, fences := markdownReader{builder: b}, p.fences()
	for l, within := range p.fencedLines() {
		at, opens := slices.BinarySearchFunc(fences, l.end, func(f fence, from int) int { return f.from - from })
		switch {
		case within != nil:
		case opens && r.expects != nil:
			f := fences[at]
			if !f.closed {
				b.warn(l.number, "this block is cut short")
			}
			b.at.Raw = p.text[l.start:f.end]
			r.expects(strings.TrimSuffix(p.text[f.from:f.to], "\n"))
			r.expects = nil
		case r.readHeading(l) || b.message == 0:
		case strings.HasPrefix(strings.TrimLeft(l.text, "` "), "[Attached "):
			kind, name, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(spanText(l.text), "[Attached "), "]"), ": ")
			b.attach(&transcript.Attachment{Type: kind, Name: name}, r.owner)
		default:
			b.warnOnce(l.number, "skipped text that is in no message's code fence")
		}
	}
	if b.message == 0 {
		return errors.New(`it has no heading such as "## User"`)
	}
	return nil
}

func (r *markdownReader) readHeading(l textLine) bool {
	heading, detail, _ := strings.Cut(l.text, ":")
	item := transcript.Item{}
	switch strings.ToLower(heading) {
	case "## user":
		item.Kind = transcript.User
	case "## assistant":
		item.Kind = transcript.Assistant
	case "## summary":
		item.Kind = transcript.Summary
	case "## system":
		item.Kind, item.Label = transcript.System, "system prompt"
	case "## context":
		item.Kind, item.Label = transcript.Injected, spanText(detail)
	case "### tool call":
		if r.at.line = l.number; len(r.Requests) == 0 {
			r.startReply("", transcript.Usage{})
		}
		r.callID = "call_" + strconv.Itoa(l.number)
		r.expects = func(input string) { r.call(r.callID, spanText(detail), input) }
		return true
	case "result", "result (failed)":
		r.at.line = l.number
		r.expects = func(text string) { r.owner = r.result(r.callID, text, len(heading) > len("result")) }
		return true
	default:
		return false
	}
	r.startPassage(l.number, l.text)
	if r.owner = nil; item.Kind == transcript.Assistant {
		r.startReply("", transcript.Usage{})
	}
	r.expects = func(text string) {
		item.Text = text
		r.add(item)
	}
	return true
}

func spanText(span string) string { return strings.Trim(span, "` ") }

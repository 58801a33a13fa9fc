package read

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"carryover/core/internal/stored"
	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
)

func spotMarkdownState(p *prose) int {
	head := p.head()
	for i, l := range head[:max(0, len(head)-1)] {
		if strings.EqualFold(l.text, stored.MarkdownTitle) && strings.HasPrefix(head[i+1].text, stored.MarkdownOpening) {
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
		at, opens := slices.BinarySearchFunc(fences, l.end, func(f markdown.CodeBlock, from int) int { return f.From - from })
		switch {
		case within != nil:
		case opens && r.expects != nil:
			f := fences[at]
			if !f.Closed {
				b.warn(l.number, "this block is cut short")
			}
			b.at.Raw = p.text[l.start:f.End]
			r.expects(strings.TrimSuffix(p.text[f.From:f.To], "\n"))
			r.expects = nil
		case r.readHeading(l) || b.message == 0:
		default:
			if a, ok := stored.ParseAttachment(l.text); ok {
				b.attach(&transcript.Attachment{Type: a.Type, Name: a.Name}, r.owner)
			} else {
				b.warnOnce(l.number, "skipped text that is in no message's code fence")
			}
		}
	}
	if b.message == 0 {
		return errors.New(`it has no heading such as "## User"`)
	}
	return nil
}

func (r *markdownReader) readHeading(l textLine) bool {
	heading, name := stored.ParseHeading(l.text)
	item := transcript.Item{}
	switch heading {
	case stored.UserHeading:
		item.Kind = transcript.User
	case stored.AssistantHeading:
		item.Kind = transcript.Assistant
	case stored.SummaryHeading:
		item.Kind = transcript.Summary
	case stored.SystemHeading:
		item.Kind, item.Label = transcript.System, "system prompt"
	case stored.ContextHeading:
		item.Kind, item.Label = transcript.Injected, name
	case stored.CallHeading:
		if r.at.line = l.number; len(r.Requests) == 0 {
			r.startReply("", transcript.Usage{})
		}
		r.callID = "call_" + strconv.Itoa(l.number)
		r.expects = func(input string) { r.call(r.callID, name, input) }
		return true
	case stored.ResultHeading, stored.FailureHeading:
		r.at.line = l.number
		r.expects = func(text string) { r.owner = r.result(r.callID, text, heading == stored.FailureHeading) }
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

package state

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/internal/stored"
	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
)

// DetectMarkdown gives the line of a Markdown state's title, or 0.
func DetectMarkdown(p *pasted.Prose) int {
	head := p.Head()
	for i, l := range head[:max(0, len(head)-1)] {
		if strings.EqualFold(l.Text, stored.MarkdownTitle) && strings.HasPrefix(head[i+1].Text, stored.MarkdownOpening) {
			return l.Number
		}
	}
	return 0
}

// markdownReader reads Carryover's own Markdown, in which a heading says what the next fence holds.
type markdownReader struct {
	*parse.Builder
	expects func(body string) // takes the next fence
	callID  string
	owner   *transcript.Item // the result that the next attachments belong to
}

// ReadMarkdown reads a Markdown state.
func ReadMarkdown(b *parse.Builder, p *pasted.Prose) error {
	b.Lacks = "A Markdown state holds no usage, thinking, attachments or originals of what was cut. The JSON state and the zip hold more."
	r, fences := markdownReader{Builder: b}, p.Fences()
	for l, within := range p.FencedLines() {
		at, opens := slices.BinarySearchFunc(fences, l.End, func(f markdown.CodeBlock, from int) int { return f.From - from })
		switch {
		case within != nil:
		case opens && r.expects != nil:
			f := fences[at]
			if !f.Closed {
				b.Warn(l.Number, "this block is cut short")
			}
			b.At.Raw = p.Text[l.Start:f.End]
			r.expects(strings.TrimSuffix(p.Text[f.From:f.To], "\n"))
			r.expects = nil
		case r.readHeading(l) || b.Message == 0:
		default:
			if a, ok := stored.ParseAttachment(l.Text); ok {
				b.Attach(&transcript.Attachment{Type: a.Type, Name: a.Name}, r.owner)
			} else {
				b.WarnOnce(l.Number, "skipped text that is in no message's code fence")
			}
		}
	}
	if b.Message == 0 {
		return errors.New(`it has no heading such as "## User"`)
	}
	return nil
}

func (r *markdownReader) readHeading(l pasted.Line) bool {
	heading, name := stored.ParseHeading(l.Text)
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
		if r.At.Line = l.Number; len(r.Requests) == 0 {
			r.StartReply("", transcript.Usage{})
		}
		r.callID = "call_" + strconv.Itoa(l.Number)
		r.expects = func(input string) { r.Call(r.callID, name, input) }
		return true
	case stored.ResultHeading, stored.FailureHeading:
		r.At.Line = l.Number
		r.expects = func(text string) { r.owner = r.Result(r.callID, text, heading == stored.FailureHeading) }
		return true
	default:
		return false
	}
	r.StartPassage(l.Number, l.Text)
	if r.owner = nil; item.Kind == transcript.Assistant {
		r.StartReply("", transcript.Usage{})
	}
	r.expects = func(text string) {
		item.Text = text
		r.Add(item)
	}
	return true
}

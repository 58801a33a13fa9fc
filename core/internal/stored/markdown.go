package stored

import (
	"cmp"
	"fmt"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/markdown"
)

// The first two lines of a Markdown state start with these.
const (
	MarkdownTitle   = "# Continuation state"
	MarkdownOpening = "This is an earlier session"
)

// Heading says what the next code fence of a Markdown state holds. It is read in any letter case.
type Heading string

// The headings. A colon and a name follow those of a context and of a call.
const (
	SystemHeading    Heading = "## System"
	ContextHeading   Heading = "## Context"
	UserHeading      Heading = "## User"
	AssistantHeading Heading = "## Assistant"
	SummaryHeading   Heading = "## Summary"
	CallHeading      Heading = "### Tool call"
	ResultHeading    Heading = "Result"
	FailureHeading   Heading = "Result (failed)"
)

var headings = byLowerCase(
	SystemHeading, ContextHeading, UserHeading, AssistantHeading, SummaryHeading, CallHeading, ResultHeading, FailureHeading,
)

func byLowerCase(all ...Heading) map[string]Heading {
	index := map[string]Heading{}
	for _, heading := range all {
		index[strings.ToLower(string(heading))] = heading
	}
	return index
}

// Markdown is the Markdown state.
type Markdown struct {
	Source   string // the transcript's file name
	How      string // it was compacted, such as "by Carryover"
	StandIn  bool   // no model wrote its summary
	Messages []Message
}

// Message is a message of a Markdown state.
type Message struct {
	Heading     Heading
	Label       string // of a context
	Text        string
	Attachments []Attachment // only their types and names are written
	Calls       []Call
}

// Call is a call with its result.
type Call struct {
	Tool, Input, Result string
	Failed              bool
	Attachments         []Attachment
}

// String is the text of the file.
func (m Markdown) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n\n%s, %s, compacted %s. ", MarkdownTitle, MarkdownOpening, markdown.Span(m.Source), clip.Line(m.How, 200))
	out.WriteString("Read it as your own history, and continue the work from its end.\n")
	if m.StandIn {
		out.WriteString("Its summary is a stand-in, extracted from the transcript without a model.\n")
	}
	for _, message := range m.Messages {
		message.write(&out)
	}
	return out.String()
}

func (m Message) write(out *strings.Builder) {
	if m.Heading == ContextHeading {
		fmt.Fprintf(out, "\n%s: %s\n", m.Heading, markdown.Span(m.Label))
	} else {
		fmt.Fprintf(out, "\n%s\n", m.Heading)
	}
	if m.Text != "" {
		out.WriteString(markdown.Block(m.Text))
	}
	writeAttachments(out, m.Attachments)
	for _, call := range m.Calls {
		outcome := ResultHeading
		if call.Failed {
			outcome = FailureHeading
		}
		fmt.Fprintf(out, "\n%s: %s\n%s", CallHeading, markdown.Span(call.Tool), markdown.Block(call.Input))
		fmt.Fprintf(out, "\n%s:\n%s", outcome, markdown.Block(call.Result))
		writeAttachments(out, call.Attachments)
	}
}

const attachmentOpening = "[Attached "

func writeAttachments(out *strings.Builder, attachments []Attachment) {
	for _, a := range attachments {
		fmt.Fprintf(out, "\n%s\n", markdown.Span(attachmentOpening+a.Type+": "+cmp.Or(a.Name, "file")+"]"))
	}
}

// ParseAttachment reads the line that names an attachment.
func ParseAttachment(line string) (Attachment, bool) {
	if !strings.HasPrefix(strings.TrimLeft(line, "` "), attachmentOpening) {
		return Attachment{}, false
	}
	label := strings.TrimSuffix(strings.TrimPrefix(unquoted(line), attachmentOpening), "]")
	kind, name, _ := strings.Cut(label, ": ")
	return Attachment{Type: kind, Name: name}, true
}

// ParseHeading reads a heading, and the name that follows it. The heading is empty for any other line.
func ParseHeading(line string) (heading Heading, name string) {
	start, name, _ := strings.Cut(line, ":")
	return headings[strings.ToLower(start)], unquoted(name)
}

func unquoted(span string) string { return strings.Trim(span, "` ") }

package read

import (
	"fmt"
	"strings"

	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Markdown is the text of a state's Markdown export.
func Markdown(state State) string {
	text, _ := writeMarkdown(&draft{State: state}) // it cannot fail
	return string(text)
}

func writeMarkdown(d *draft) ([]byte, error) {
	turns := d.toTurns(d.Entries)
	d.File.Resume.About = "Paste it into a new chat, or tell an agent to read the file."
	var out strings.Builder
	how := "the way " + d.Trace.Name + " would"
	if d.Trace.Handover != nil { // it imitates no agent
		how = "by Carryover"
	}
	fmt.Fprintf(&out, markdownTitle+"\n\nThis is an earlier session, %s, compacted %s. "+
		"Read it as your own history, and continue the work from its end.\n", markdown.Span(d.Name), how)
	if d.Trace.Summary == view.StandIn {
		out.WriteString("Its summary is a stand-in, extracted from the transcript without a model.\n")
	}

	var setup, media int
	attached := func(attachments []*transcript.Attachment) {
		for _, attachment := range attachments {
			media++
			fmt.Fprintf(&out, "\n%s\n", markdown.Span(attachment.Label()))
		}
	}
	for _, t := range turns {
		if t.item.Topic == transcript.Setup {
			setup++
			continue
		}
		fmt.Fprintf(&out, "\n## %s\n", markdownHeading(t))
		if t.text != "" {
			out.WriteString(markdown.Block(t.text))
		}
		attached(t.media)
		for _, x := range t.exchanges {
			outcome := "Result"
			if x.failed {
				outcome = "Result (failed)"
			}
			fmt.Fprintf(&out, "\n### Tool call: %s\n%s\n%s:\n%s", markdown.Span(x.tool.Name), markdown.Block(x.input), outcome, markdown.Block(x.result))
			attached(x.media)
		}
	}
	d.warnOf(setup, "block", "Leaves out %s of the agent's own setup; a new chat has its own.")
	d.warnOf(media, "attachment", "Only names %s; Markdown cannot carry the data.")
	return []byte(out.String()), nil
}

func markdownHeading(t *turn) string {
	switch t.item.Kind {
	case transcript.Summary, transcript.Opaque:
		return "Summary"
	case transcript.Injected:
		return "Context: " + markdown.Span(t.item.Label)
	default:
		return strings.ToUpper(t.role[:1]) + t.role[1:]
	}
}

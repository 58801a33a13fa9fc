package write

import (
	"carryover/core/internal/stored"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Handover returns the writer of Carryover's own state, of the source with that name, as Markdown.
func Handover(name string, source *transcript.Transcript) func([]transcript.Entry) string {
	return func(entries []transcript.Entry) string {
		d := draft{State: State{Name: name, Source: source, Trace: view.Trace{Handover: &view.Handover{}}, Entries: entries}}
		return d.markdown().String()
	}
}

func writeMarkdown(d *draft) ([]byte, error) {
	d.File.Resume.About = "Paste it into a new chat, or tell an agent to read the file."
	return []byte(d.markdown().String()), nil
}

func (d *draft) markdown() stored.Markdown {
	file := stored.Markdown{Source: d.Name, How: "the way " + d.Trace.Name + " would", StandIn: d.Trace.Summary == view.StandIn}
	if d.Trace.Handover != nil { // it imitates no agent
		file.How = "by Carryover"
	} else if d.Trace.Strategy == view.RecordedBaseline {
		file.How = "as the agent really did"
	}
	var setup, media int
	for _, t := range d.toTurns(d.Entries) {
		if t.item.Topic == transcript.Setup {
			setup++
			continue
		}
		message := stored.Message{Heading: markdownHeading(t), Label: t.item.Label, Text: t.text}
		message.Attachments = convert(t.media, storedAttachment)
		media += len(t.media)
		for _, x := range t.exchanges {
			message.Calls = append(message.Calls, stored.Call{
				Tool: x.tool.Name, Input: x.input, Result: x.result, Failed: x.failed, Attachments: convert(x.media, storedAttachment),
			})
			media += len(x.media)
		}
		if n := len(file.Messages); d.Trace.Handover != nil && n > 0 && isRemark(file.Messages[n-1]) && isRemark(message) {
			file.Messages[n-1].Text += "\n\n" + message.Text // a heading for each abridged remark would cost as much as its words
			continue
		}
		file.Messages = append(file.Messages, message)
	}
	d.warnOf(setup, "block", "Leaves out %s of the agent's own setup; a new chat has its own.")
	d.warnOf(media, "attachment", "Only names %s; Markdown cannot carry the data.")
	return file
}

func isRemark(m stored.Message) bool {
	return m.Heading == stored.AssistantHeading && len(m.Calls)+len(m.Attachments) == 0
}

func markdownHeading(t *turn) stored.Heading {
	switch {
	case t.item.Kind == transcript.Summary || t.item.Kind == transcript.Opaque:
		return stored.SummaryHeading
	case t.item.Kind == transcript.Injected:
		return stored.ContextHeading
	case t.role == "system":
		return stored.SystemHeading
	case t.role == "assistant":
		return stored.AssistantHeading
	}
	return stored.UserHeading
}

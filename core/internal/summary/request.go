package summary

import (
	"strings"

	"carryover/core/transcript"
	"carryover/core/view"
)

const conversationStart, conversationEnd = "<conversation>\n", "\n</conversation>"

// Request puts what a summariser is given into the template's prompt. The
// history is one labelled text, as opencode sends it, so that any model or chat box takes it.
func (t *Template) Request(seen []transcript.Entry) view.Prompt {
	var out strings.Builder
	out.WriteString("This is the conversation so far.\n\n" + conversationStart)
	var last *transcript.Item
	for _, e := range seen {
		line := labelled(e)
		if line == "" || t.merge != "" && e.Item.Kind == transcript.Summary {
			continue
		}
		if last != nil {
			out.WriteByte('\n')
			if !sameMessage(last, e.Item) {
				out.WriteByte('\n')
			}
		}
		out.WriteString(line)
		last = e.Item
	}
	out.WriteString(conversationEnd + "\n\n")
	if earlier := Previous(seen); earlier != "" && t.merge != "" {
		out.WriteString("This earlier summary covers what came before it.\n\n")
		out.WriteString("<prior-summary>\n" + earlier + "\n</prior-summary>\n\n" + t.merge + "\n\n")
	}
	out.WriteString(t.Prompt.User)
	return view.Prompt{System: t.Prompt.System, User: out.String()}
}

// Previous is the summary that a new one builds on, or empty.
func Previous(seen []transcript.Entry) string {
	text := ""
	for _, e := range seen {
		if e.Item.Kind == transcript.Summary {
			text = e.Text
		}
	}
	return Unframed(text)
}

func sameMessage(a, b *transcript.Item) bool {
	if a.Request != transcript.NoRequest {
		return a.Request == b.Request
	}
	return a.Message == b.Message
}

func labelled(e transcript.Entry) string {
	switch item := e.Item; {
	case item.Kind == transcript.Media:
		return item.Attachment.Label()
	case item.Kind == transcript.Opaque:
		return "[Earlier work is in an encrypted summary, which cannot be read]"
	case item.Kind == transcript.Call:
		return "[Assistant tool call]: " + item.Tool.Name + "(" + e.Text + ")"
	case item.Kind == transcript.Result && item.Failed:
		return "[Tool error]: " + e.Text
	case item.Kind == transcript.Result:
		return "[Tool result]: " + e.Text
	case strings.TrimSpace(e.Text) == "":
		return ""
	case item.IsPrompt():
		return "[User]: " + e.Text
	case item.Kind == transcript.Assistant:
		return "[Assistant]: " + e.Text
	case item.Kind == transcript.Thinking:
		return "[Assistant reasoning]: " + e.Text
	case item.Kind == transcript.Summary:
		return "[Earlier summary]: " + e.Text
	}
	return "[Added by the harness]: " + e.Text
}

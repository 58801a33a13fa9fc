package opencode

import (
	"strings"

	"carryover/core/internal/compact"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// estimate2 is version 2's size for an entry that is sent as it is. It rounds each part by itself.
func estimate2(e compact.Entry) int {
	const image, document = 1500, 2000
	switch item := e.Item; {
	case item.Kind == transcript.Media && e.Text == "" && item.Attachment.Type == "application/pdf":
		return document
	case item.Kind == transcript.Media && e.Text == "":
		return image
	case item.Kind == transcript.Call:
		return compact.Quarter(clip.Units(item.Tool.Name) + e.Length())
	case item.Kind == transcript.Result && isToolError(item):
		return compact.Quarter(errorLength(e.Text))
	case item.Kind == transcript.Result:
		// An exit status is a part of its own, and so is the notice of a cut, other than a command's.
		notice := "[showing lines "
		if item.Tool.Class == transcript.ShellTool {
			notice = "Exited with code "
		}
		if last := lastLines(e.Text, 1); last != e.Text && strings.HasPrefix(last, notice) {
			return compact.Quarter(e.Length()-clip.Units(last)-1) + compact.Quarter(clip.Units(last))
		}
	}
	return compact.Quarter(e.Length())
}

// errorLength is that of the JSON that a tool's error is sent in.
func errorLength(message string) int {
	return len(`{"error":{"type":"tool.execution","message":},"content":[]}`) + jsonLength(message)
}

// estimate is version 2's size for a request that holds so many of the entries since the checkpoint.
func (h history) estimate(c *compact.Context, entries int) int {
	tokens := h.system(c) + c.Value("tools_tokens") + compact.Quarter(h.checkpointLength(h.recentLength()))
	for _, e := range h.since[:entries] {
		tokens += estimate2(e)
	}
	return tokens
}

func (h history) system(c *compact.Context) int {
	tokens := c.Value("system_tokens")
	for _, e := range h.standing {
		tokens += estimate2(e)
	}
	return tokens
}

// checkpointLength is that of the last checkpoint's message, with a tail of some length.
func (h history) checkpointLength(recent int) int {
	const notice = 130
	if len(h.summary)+recent == 0 {
		return 0
	}
	length := len("<conversation-checkpoint>\n\n\n<summary>\n\n</summary>\n</conversation-checkpoint>") + notice
	for _, e := range h.summary {
		length += e.Length()
	}
	if recent > 0 {
		length += len("\n\n<recent-context>\n\n</recent-context>") + recent
	}
	return length
}

func (h history) recentLength() int {
	length := 0
	for _, m := range Messages(h.recent) {
		length += m.flatLength() + len("\n\n")
	}
	return max(0, length-len("\n\n"))
}

// flatLength is that of the message in a checkpoint's tail, where each entry starts a line.
func (m Message) flatLength() int {
	length := 0
	for _, e := range m.entries {
		if label := flatLabel(e); label != "" {
			length += clip.Units(label) + clip.Units(flatText(e))
		}
	}
	return max(0, length-len("\n"))
}

// flatLabel is what a checkpoint's tail puts around an entry's text, with its newline. It is empty for what the tail leaves out.
func flatLabel(e compact.Entry) string {
	switch item := e.Item; {
	case item.Kind == transcript.Thinking || item.Label == "system update":
		return ""
	case item.Kind == transcript.Media:
		return "\n"
	case item.Kind == transcript.Call:
		return "[Assistant tool call]: " + item.Tool.Name + "()\n"
	case item.Kind == transcript.Result && isToolError(item):
		return "[Tool error]: \n"
	case item.Kind == transcript.Result:
		return "[Tool result]: \n"
	case item.Kind == transcript.Assistant:
		return "[Assistant]: \n"
	case item.IsPrompt():
		return "[User]: \n"
	}
	return "[Synthetic context]: \n"
}

// flatText is what a checkpoint's tail holds of an entry. Cutting it again changes nothing.
func flatText(e compact.Entry) string {
	switch item := e.Item; {
	case item.Kind == transcript.Media && e.Text == "":
		return item.Attachment.Label()
	case item.Kind == transcript.Result && !isToolError(item), item.Label == "shell command":
		return clip.Checkpoint(e.Text)
	case item.Label == "attached file":
		name, _, _ := strings.Cut(e.Text, "\n")
		return name
	}
	return e.Text
}

package read

import (
	"errors"
	"fmt"
	"strings"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

const chatID = "chat"

// spotChat wants both sides to speak, or else a role name on the first line under any title.
func spotChat(p *prose) int {
	layout := p.chat()
	if len(layout.turns) == 0 {
		return 0
	}
	first := layout.turns[0]
	if layout.hasBothSides() || (first.role != transcript.System || len(layout.turns) > 1) && isTitle(p.text[:first.line.start]) && first.shape != "#" {
		return first.line.number
	}
	return 0
}

// isTitle tells a heading, a date or a shell line from something that was said.
func isTitle(text string) bool {
	if len(text) > 600 || countTextLines(text) > mostLinesAbove {
		return false
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") && (strings.HasSuffix(line, ".") || strings.HasSuffix(line, "?")) {
			return false
		}
	}
	return true
}

func readChat(b *builder, p *prose) error {
	layout := p.chat()
	if len(layout.turns) == 0 {
		return errors.New(`no line starts with a role name, such as "User:" or "## Assistant"`)
	}
	b.Lacks = "A copied chat holds only its visible words: no usage, hidden prompt or reasoning, so the real context was larger. " +
		"Any tool output counts as part of its message."
	b.readAboveChat(p, layout.turns[0])
	for i, turn := range layout.turns {
		end := len(p.text)
		if i+1 < len(layout.turns) {
			end = layout.turns[i+1].line.start
		}
		b.startPassage(turn.line.number, p.text[turn.line.start:end])
		text := turn.withoutEndTag(trimBlock(turn.rest + "\n" + p.text[turn.line.end:end]))
		switch turn.role {
		case transcript.System:
			b.add(transcript.Item{Kind: transcript.System, Label: "system prompt", Text: text})
		case transcript.Assistant:
			b.startReply("", transcript.Usage{})
			fallthrough
		default:
			b.add(transcript.Item{Kind: turn.role, Text: text})
		}
	}
	for _, l := range layout.doubtful {
		if l.line.number > layout.turns[0].line.number {
			b.warnOnce(l.line.number, fmt.Sprintf("%q is not written like this chat's other role names, so it started no turn", l.name))
		}
	}
	if p.hanging {
		b.warn(p.head()[0].number, "every line below this one is indented, and was read without that indentation")
	}
	if layout.unclosed > 0 {
		b.warn(layout.unclosed, "a code fence above is never closed, so no role name from here on started a turn")
	}
	return nil
}

// readAboveChat keeps whatever stands above the first role name, unless it is only a title.
func (b *builder) readAboveChat(p *prose, first label) {
	above := p.text[:first.line.start]
	text := trimBlock(above)
	b.startPassage(p.head()[0].number, above)
	switch {
	case text == "":
	case first.role == transcript.Assistant && (!isTitle(above) || !strings.HasPrefix(text, "#")):
		b.warn(b.at.line, "the text above the first reply has no role name, and was read as your prompt")
		b.add(transcript.Item{Kind: transcript.User, Text: text})
	case isTitle(above):
		b.Title = clip.Line(strings.TrimLeft(p.head()[0].text, "# "), 200)
	default:
		if lines := countTextLines(above); lines > mostLinesAbove {
			b.warn(first.line.number, "the chat starts here; the %d lines above have no role name, and count as injected context", lines)
		}
		b.inject("", "text above the chat", text)
	}
}

func (l label) withoutEndTag(text string) string {
	if !strings.Contains(l.shape, "<") {
		return text
	}
	for _, tag := range []string{"</" + l.name + ">", "<|im_end|>", "<|end|>"} {
		text = strings.TrimSuffix(text, tag)
	}
	return strings.TrimSpace(text)
}

package pasted

import (
	"strings"

	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// The marks at the left edge of Codex's terminal. It indents the rest of each message by two spaces.
const promptMark, replyMark, errorMark = "›", "•", "■"

// noticeMarks start what Codex shows between messages, such as a rule, its banner or an approval.
var noticeMarks = []string{"─", "╭", "⚠", "✔", "✗", "◦", "Token usage: ", "To continue this session"}

// terminalTurns finds the turns in a copy of Codex's terminal. What the agent does between two prompts is one reply.
func terminalTurns(p *Prose) (turns []label) {
	if !strings.Contains(p.Text, promptMark) {
		return nil
	}
	exchanges, last := 0, transcript.Kind("")
	for line, fence := range p.FencedLines() {
		mark, rest, _ := strings.Cut(strings.Replace(line.Text, "\u00a0", " ", 1), " ")
		l := label{shape: mark, rest: rest, line: line}
		switch {
		case fence != nil:
			continue
		case mark == promptMark:
			l.role = transcript.User
		case mark == replyMark:
			if l.role = transcript.Assistant; last == transcript.User {
				exchanges++
			}
		case mark == errorMark || last != "" && prose.StartsWithAny(line.Text, noticeMarks...):
			l.role, l.rest = transcript.Injected, line.Text
		default:
			continue
		}
		if l.role != transcript.Injected {
			last = l.role
		}
		if n := len(turns); n == 0 || l.role != transcript.Assistant || turns[n-1].role != l.role {
			turns = append(turns, l)
		}
	}
	if exchanges == 0 {
		return nil
	}
	if above := p.Text[:turns[0].line.Start]; exchanges == 1 && !isTitle(above) && !strings.Contains(above, "OpenAI Codex") {
		return nil
	}
	return turns
}

// terminalText takes the marks and the margin off a turn.
func terminalText(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		rest, marked := strings.CutPrefix(line, replyMark+" ")
		if !marked {
			rest = strings.TrimPrefix(line, "  ")
		}
		out.WriteString(rest)
	}
	return out.String()
}

// isInputBox reports the box at the foot of the screen, whose text is a hint or was never sent. A line of status stands below it.
func isInputBox(text string) bool {
	at := strings.LastIndexByte(text, '\n')
	return text == "" || at >= 0 && prose.ContainsAny(text[at:], "context left", "for shortcuts", " · ", "Press enter to confirm")
}

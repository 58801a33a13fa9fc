package pasted

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/cline"
	"carryover/core/internal/read/cursor"
	"carryover/core/internal/read/parse"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
)

// DetectChat wants both sides to speak, or else a role name on the first line under any title.
func DetectChat(p *Prose) int {
	layout := p.chat()
	if len(layout.turns) == 0 {
		return 0
	}
	first := layout.turns[0]
	someoneSpeaks := first.role != transcript.System || len(layout.turns) > 1
	if layout.hasBothSides() || someoneSpeaks && isTitle(p.Text[:first.line.Start]) && first.shape != "#" {
		return first.line.Number
	}
	return 0
}

// isTitle tells a heading, a date or a shell line from something that was said.
func isTitle(text string) bool {
	if len(text) > 600 || CountTextLines(text) > MostLinesAbove {
		return false
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") && (strings.HasSuffix(line, ".") || strings.HasSuffix(line, "?")) {
			return false
		}
	}
	return true
}

// ReadChat reads a chat whose turns start with role names.
func ReadChat(b *parse.Builder, p *Prose) error {
	layout := p.chat()
	if len(layout.turns) == 0 {
		return errors.New(`no line starts with a role name, such as "User:" or "## Assistant"`)
	}
	b.Lacks = "A copied chat holds only its visible words: no usage, hidden prompt or reasoning, so the real context was larger. " +
		"Any tool output counts as part of its message."
	readAboveChat(b, p, layout.turns[0])
	var task *cline.Reader
	passages := b.WithoutRestarts(layout.passages(p))
	for i, passage := range passages {
		at, _ := slices.BinarySearchFunc(layout.turns, passage.Line, func(l label, line int) int { return l.line.Number - line })
		turn := layout.turns[at]
		b.StartPassage(passage.Line, passage.Raw)
		_, below, _ := strings.Cut(passage.Raw, "\n")
		if layout.terminal {
			below = terminalText(below)
		}
		text := turn.withoutEndTag(trimBlock(turn.rest + "\n" + below))
		if i == 0 && cline.IsTask(text) { // Cline's export gives tool output as the user's turns
			task = &cline.Reader{Builder: b}
			defer task.EndReply()
		}
		switch content := (gjson.Result{Type: gjson.String, Str: text}); {
		case layout.terminal && turn.role == transcript.User && i == len(passages)-1 && isInputBox(text):
		case task != nil && turn.role == transcript.User:
			task.AddInput(content)
		case task != nil && turn.role == transcript.Assistant:
			task.AddReply(content, "", transcript.Usage{})
		default:
			addTurn(b, turn, text)
		}
	}
	for _, warning := range layout.warnings {
		b.WarnOnce(warning.Line, warning.Text)
	}
	for _, l := range layout.doubtful {
		if l.line.Number > layout.turns[0].line.Number {
			b.WarnOnce(l.line.Number, fmt.Sprintf("%q is not written like this chat's other role names, so it started no turn", l.name))
		}
	}
	if p.hanging {
		b.Warn(p.Head()[0].Number, "every line below this one is indented, and was read without that indentation")
	}
	return nil
}

// passages are the turns as they are written.
func (c chatLayout) passages(p *Prose) []parse.Record {
	passages, end := make([]parse.Record, len(c.turns)), len(p.Text)
	for i, turn := range slices.Backward(c.turns) {
		passages[i], end = parse.Passage(turn.line.Number, strings.TrimRight(p.Text[turn.line.Start:end], "\r\n")), turn.line.Start
	}
	return passages
}

func addTurn(b *parse.Builder, turn label, text string) {
	switch {
	case turn.role == transcript.System:
		b.Add(transcript.Item{Kind: transcript.System, Label: "system prompt", Text: text})
	case turn.role == transcript.Assistant:
		b.StartReply("", transcript.Usage{})
		b.Add(transcript.Item{Kind: turn.role, Text: text})
	case turn.shape == errorMark && !strings.Contains(turn.rest, "Conversation interrupted"):
		b.Refuse(strings.TrimPrefix(text, errorMark+" "))
	case turn.role == transcript.Injected:
		if text != "" && !strings.HasPrefix(text, "─ Worked for") || strings.Contains(text, "\n") {
			b.Inject("", "notice", text)
		}
	case strings.Contains(text, cursor.Query):
		cursor.AddPrompt(b, text)
	default:
		b.Add(transcript.Item{Kind: turn.role, Text: text})
	}
}

// readAboveChat keeps whatever stands above the first role name, unless it is only a title.
func readAboveChat(b *parse.Builder, p *Prose, first label) {
	above := p.Text[:first.line.Start]
	text := trimBlock(above)
	b.StartPassage(p.Head()[0].Number, above)
	switch {
	case text == "":
	case first.role == transcript.Assistant && (!isTitle(above) || !strings.HasPrefix(text, "#")):
		b.Warn(b.At.Line, "the text above the first reply has no role name, and was read as your prompt")
		b.Add(transcript.Item{Kind: transcript.User, Text: text})
	case isTitle(above):
		b.Title = clip.Line(strings.TrimLeft(p.Head()[0].Text, "# "), 200)
	default:
		if lines := CountTextLines(above); lines > MostLinesAbove {
			b.Warn(first.line.Number, "the chat starts here; the %d lines above have no role name, and count as injected context", lines)
		}
		b.Inject("", "text above the chat", text)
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

// trimBlock removes the blank lines and the rules that set a message apart.
func trimBlock(text string) string {
	isRule := func(line string) bool {
		line = strings.TrimSpace(line)
		return len(line) >= 3 && strings.Trim(line, "-=_*─━═ ") == ""
	}
	text = strings.TrimSpace(text)
	if first, rest, _ := strings.Cut(text, "\n"); isRule(first) {
		text = rest
	}
	if last := strings.LastIndexByte(text, '\n'); last >= 0 && isRule(text[last:]) {
		text = text[:last]
	}
	return strings.TrimSpace(text)
}

// HasBothSides reports whether both the user and an assistant speak, if it is read as a chat.
func (p *Prose) HasBothSides() bool { return p.chat().hasBothSides() }

// OpensWithInlinePrompt reports whether a chat's first turn is the user's, with words on its role name's line.
func (p *Prose) OpensWithInlinePrompt() bool {
	first := p.chat().turns[0]
	return first.role == transcript.User && first.rest != ""
}

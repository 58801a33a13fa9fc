package read

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
)

// opencode does not escape the fences inside a tool's output, so a Markdown
// parser would lose its place. The export's own marks are found line by line.

const closingFence = "\n" + markdown.Backticks

func spotOpencodeMarkdown(p *prose) int {
	for _, l := range p.head() {
		if strings.HasPrefix(strings.ToLower(l.text), "**session id:** ses_") {
			return l.number
		}
	}
	first := 0
	for l := range p.lines() { // a part of an export, copied without its header
		role, detail := opencodeHeading(l.text)
		if role != "" && first == 0 {
			first = l.number
		}
		if strings.Contains(detail, " · ") {
			return first
		}
	}
	return 0
}

// opencodeHeading reads "## User" and "## Assistant (Build · a-model · 4.2s)".
func opencodeHeading(line string) (role transcript.Kind, detail string) {
	heading, detail, _ := strings.Cut(line, " (")
	switch {
	case strings.EqualFold(line, "## User"):
		return transcript.User, ""
	case strings.EqualFold(heading, "## Assistant"):
		return transcript.Assistant, strings.TrimSuffix(detail, ")")
	}
	return "", ""
}

func isOpencodeSummary(detail string) bool {
	return strings.HasPrefix(strings.ToLower(detail), "compaction")
}

// opencodeMark starts a message, or a part of a reply.
type opencodeMark struct {
	kind   transcript.Kind
	detail string // a reply's agent and model, or a tool's name
	line   textLine
	fenced bool // the older layout, with a fence around the whole call
}

func opencodeMarks(p *prose) []opencodeMark {
	var marks []opencodeMark
	var previous textLine
	replying := false
	for l := range p.lines() {
		role, detail := opencodeHeading(l.text)
		name, isTool := strings.CutPrefix(strings.Trim(l.text, "*"), "Tool: ")
		switch {
		case role != "" && (previous.text == "---" || len(marks) == 0):
			marks, replying = append(marks, opencodeMark{kind: role, detail: detail, line: l}), role == transcript.Assistant && !isOpencodeSummary(detail)
		case !replying:
		case l.text == "_Thinking:_":
			marks = append(marks, opencodeMark{kind: transcript.Thinking, line: l})
		case isTool && !strings.Contains(name, " ") && strings.HasPrefix(l.text, "**"):
			marks = append(marks, opencodeMark{kind: transcript.Call, detail: name, line: l})
		case isTool && !strings.Contains(name, " ") && previous.text == markdown.Backticks:
			marks = append(marks, opencodeMark{kind: transcript.Call, detail: name, line: textLine{l.number, previous.start, l.end, l.text}, fenced: true})
		}
		previous = l
	}
	return marks
}

func readOpencodeMarkdown(b *builder, p *prose) error {
	marks := opencodeMarks(p)
	if len(marks) == 0 {
		return errors.New(`it has no heading such as "## User"`)
	}
	b.Agent = "opencode"
	b.Lacks = "opencode’s Markdown has no usage, system prompt or attached files, and can omit tool output, so the real context was larger. " +
		"For true figures, open the JSON of “opencode export”."
	for _, l := range p.head() {
		if title, ok := strings.CutPrefix(l.text, "# "); ok && l.number < marks[0].line.number {
			b.Title = title
		}
	}
	for i, mark := range marks {
		next := opencodeMark{line: textLine{start: len(p.text)}}
		if i+1 < len(marks) {
			next = marks[i+1]
		}
		b.at = passage(mark.line.number, p.text[mark.line.start:next.line.start])
		text := p.text[mark.line.end:next.line.start]
		if next.kind != transcript.Call && next.kind != transcript.Thinking {
			text = strings.TrimSuffix(strings.TrimSpace(text), "---")
		}
		b.readOpencodeMark(mark, strings.TrimSpace(text), next.kind)
	}
	return nil
}

func (b *builder) readOpencodeMark(mark opencodeMark, text string, next transcript.Kind) {
	kind := transcript.Assistant
	switch mark.kind {
	case transcript.User:
		b.startMessage(b.at, b.time)
		kind = transcript.User // empty where opencode wrote it
	case transcript.Assistant:
		b.startMessage(b.at, b.time)
		if isOpencodeSummary(mark.detail) {
			b.summarise(transcript.Compaction{}, text, nil)
			return
		}
		_, model, _ := strings.Cut(mark.detail, " · ")
		model, _, _ = strings.Cut(model, " · ")
		b.startReply(strings.ReplaceAll(model, " ", "-"), transcript.Usage{})
	case transcript.Thinking:
		// An answer that follows is not set apart. Exports leave thinking out, so it must not be taken for that.
		if next == transcript.Call {
			kind = transcript.Thinking
		}
	case transcript.Call:
		text = b.readOpencodeCall(mark, text)
	}
	if text != "" {
		b.add(transcript.Item{Kind: kind, Text: text})
	}
}

// readOpencodeCall adds a call and its result, and returns the text that follows them.
func (b *builder) readOpencodeCall(mark opencodeMark, text string) (rest string) {
	if len(b.Requests) == 0 {
		b.startReply("", transcript.Usage{})
	}
	id, input := "call_"+strconv.Itoa(mark.line.number), "{}"
	if body, found := cutOpencodeField(text, "**Input:**"); found {
		if input, text, _ = strings.Cut(body, closingFence); validJSON(input) {
			input = toolInput(gjson.Parse(input))
		}
	}
	b.call(id, mark.detail, input)
	output, answered := cutOpencodeField(text, "**Output:**")
	failure, failed := cutOpencodeField(text, "**Error:**")
	text = "\n" + text
	if answered || failed {
		text = "\n" + output + failure
	}
	cutAtLastFence := func() {
		if at := strings.LastIndex(text+"\n", closingFence+"\n"); at >= 0 {
			text, rest = text[:at], text[at+len(closingFence):]+rest
		}
	}
	if mark.fenced {
		cutAtLastFence()
	}
	if !answered && !failed {
		return strings.TrimSpace(text + rest)
	}
	cutAtLastFence()
	b.result(id, strings.TrimPrefix(text, "\n"), failed)
	return strings.TrimSpace(rest)
}

// cutOpencodeField returns what follows a field's name and its opening fence.
func cutOpencodeField(text, name string) (body string, found bool) {
	if text, found = strings.CutPrefix(strings.TrimSpace(text), name); !found {
		return "", false
	}
	_, body, _ = strings.Cut(strings.TrimSpace(text), "\n")
	return body, true
}

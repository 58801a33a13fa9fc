package opencode

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/internal/text/markdown"
	"carryover/core/transcript"
)

// opencode does not escape the fences inside a tool's output, so a Markdown
// parser would lose its place. The export's own marks are found line by line.

const closingFence = "\n" + markdown.Backticks

// DetectMarkdown gives the line of a Markdown export's first mark, or 0.
func DetectMarkdown(p *pasted.Prose) int {
	for _, l := range p.Head() {
		if isSessionID(l.Text) {
			return l.Number
		}
	}
	first := 0
	for l := range p.Lines() { // a part of an export, copied without its header
		role, detail := opencodeHeading(l.Text)
		if role != "" && first == 0 {
			first = l.Number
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
	line   pasted.Line
	end    int  // where its text does
	fenced bool // the older layout, with a fence around the whole call
}

func opencodeMarks(p *pasted.Prose) []opencodeMark {
	var marks []opencodeMark
	var previous pasted.Line
	replying := false
	for l := range p.Lines() {
		role, detail := opencodeHeading(l.Text)
		name, isTool := strings.CutPrefix(strings.Trim(l.Text, "*"), "Tool: ")
		switch {
		case role != "" && (previous.Text == "---" || len(marks) == 0 || marks[len(marks)-1].kind == headerMark):
			marks = append(marks, opencodeMark{kind: role, detail: detail, line: l})
			replying = role == transcript.Assistant && !isOpencodeSummary(detail)
		case isSessionID(l.Text) && (len(marks) == 0 || strings.HasPrefix(previous.Text, "# ")):
			marks, replying = append(marks, opencodeMark{kind: headerMark, detail: l.Text, line: previous}), false
		case !replying:
		case l.Text == "_Thinking:_":
			marks = append(marks, opencodeMark{kind: transcript.Thinking, line: l})
		case isTool && !strings.Contains(name, " ") && strings.HasPrefix(l.Text, "**"):
			marks = append(marks, opencodeMark{kind: transcript.Call, detail: name, line: l})
		case isTool && !strings.Contains(name, " ") && previous.Text == markdown.Backticks:
			withFence := pasted.Line{Number: l.Number, Start: previous.Start, End: l.End, Text: l.Text}
			marks = append(marks, opencodeMark{kind: transcript.Call, detail: name, line: withFence, fenced: true})
		}
		previous = l
	}
	return marks
}

// ReadMarkdown reads a Markdown export, or a part of one.
func ReadMarkdown(b *parse.Builder, p *pasted.Prose) error {
	marks := withoutCopies(b, p, withoutQuoted(b, p, opencodeMarks(p)))
	if len(marks) == 0 {
		return errors.New(`it has no heading such as "## User"`)
	}
	b.Agent = "opencode"
	b.Lacks = "opencode’s Markdown has no usage, system prompt or attached files, and can omit tool output, so the real context was larger. " +
		"For true figures, open the JSON of “opencode export”."
	for _, l := range p.Head() {
		if title, ok := strings.CutPrefix(l.Text, "# "); ok && l.Number < marks[0].line.Number {
			b.Title = title
		}
	}
	for i, mark := range marks {
		var next opencodeMark
		if i+1 < len(marks) {
			next = marks[i+1]
		}
		b.At = parse.Passage(mark.line.Number, p.Text[mark.line.Start:mark.end])
		text := p.Text[mark.line.End:mark.end]
		if next.kind != transcript.Call && next.kind != transcript.Thinking {
			text = strings.TrimSuffix(strings.TrimSpace(text), "---")
		}
		readMark(b, mark, strings.TrimSpace(text), next.kind)
	}
	return nil
}

func readMark(b *parse.Builder, mark opencodeMark, text string, next transcript.Kind) {
	kind := transcript.Assistant
	switch mark.kind {
	case transcript.User:
		b.StartMessage(b.At, b.Time)
		kind = transcript.User // empty where opencode wrote it
	case transcript.Assistant:
		b.StartMessage(b.At, b.Time)
		if text == "" && next != transcript.Call && next != transcript.Thinking {
			warnOfEmptyReply(b, mark)
			return
		}
		if isOpencodeSummary(mark.detail) {
			b.Summarise(transcript.Compaction{}, text, nil)
			return
		}
		_, model, _ := strings.Cut(mark.detail, " · ")
		model, _, _ = strings.Cut(model, " · ")
		b.StartReply(strings.ReplaceAll(model, " ", "-"), transcript.Usage{})
	case transcript.Thinking:
		// An answer that follows is not set apart. Exports leave thinking out, so it must not be taken for that.
		if next == transcript.Call {
			kind = transcript.Thinking
		}
	case transcript.Call:
		text = readCall(b, mark, text)
	}
	if text != "" {
		b.Add(transcript.Item{Kind: kind, Text: text})
	}
}

// warnOfEmptyReply is for a request that was refused or stopped: the export does not say which.
func warnOfEmptyReply(b *parse.Builder, mark opencodeMark) {
	what := "this reply is empty"
	if isOpencodeSummary(mark.detail) {
		what = "this compaction has no summary, and was read as failed"
	}
	b.WarnOnce(mark.line.Number, what+". Any error is only in the JSON of “opencode export”")
}

// readCall adds a call and its result, and returns the text that follows them.
func readCall(b *parse.Builder, mark opencodeMark, text string) (rest string) {
	if len(b.Requests) == 0 {
		b.StartReply("", transcript.Usage{})
	}
	id, input := "call_"+strconv.Itoa(mark.line.Number), "{}"
	if body, found := cutOpencodeField(text, "**Input:**"); found {
		if input, text, _ = strings.Cut(body, closingFence); parse.ValidJSON(input) {
			input = parse.ToolInput(gjson.Parse(input))
		}
	}
	b.Call(id, mark.detail, input)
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
	b.Result(id, strings.TrimPrefix(text, "\n"), failed)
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

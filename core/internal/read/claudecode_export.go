package read

import (
	"errors"
	"strconv"
	"strings"

	"carryover/core/internal/reference"
	"carryover/core/transcript"
)

// The marks at the left edge of Claude Code's screen.
var (
	screenPrompts = []string{"❯", ">"}
	screenReplies = []string{"●", "⏺"}
	screenStatus  = []string{"✻", "∴", "✽", "✶", "✳", "✢", "※", "──", "══", "╭", "╰"}
)

const (
	screenResult = "⎿"
	screenBanner = "Claude Code v"
)

func cutMark(line string, marks []string) (rest string, found bool) {
	for _, mark := range marks {
		if rest, found = strings.CutPrefix(line, mark); found {
			return strings.TrimLeft(rest, " \u00a0"), true
		}
	}
	return line, false
}

func isScreenBanner(line string) bool {
	before, _, found := strings.Cut(line, screenBanner)
	return found && strings.Trim(before, " *╭─▐▛█▜▌▗▖▝▘") == "" || strings.Contains(line, "✻ Welcome to Claude Code")
}

// spotClaudeExport wants a reply's mark, and one sign that it is not a bullet of some list.
func spotClaudeExport(p *prose) int {
	first, replies, sure := 0, false, false
	for l := range p.lines() {
		_, reply := cutMark(l.text, screenReplies)
		_, prompt := cutMark(l.text, screenPrompts)
		banner := isScreenBanner(l.text)
		if first == 0 && (reply || prompt || banner) {
			first = l.number
		}
		replies = replies || reply
		sure = sure || banner || strings.HasPrefix(l.text, "⏺") || strings.HasPrefix(l.text, "❯") || strings.HasPrefix(strings.TrimSpace(l.text), screenResult)
		if replies && sure {
			return first
		}
	}
	return 0
}

// screenBlock is a marked line, and the lines under it up to the next.
type screenBlock struct {
	kind          transcript.Kind // empty for what only the screen shows
	line          textLine
	text, results []string
}

type exportReader struct {
	*builder
	block    screenBlock
	replying bool // no prompt or result has followed the latest reply
}

func readClaudeExport(b *builder, p *prose) error {
	b.Agent = "Claude Code"
	b.Lacks = "/export saves only the screen: most tool output, thinking, summaries and usage are missing, so the real context was many times larger. " +
		"For true figures, open the session’s own file in ~/.claude/projects."
	r := exportReader{builder: b}
	var banner, previous textLine
	for l := range p.lines() {
		switch {
		case isScreenBanner(l.text):
			r.endBlock(p, l.start)
			_, version, _ := strings.Cut(l.text, screenBanner)
			b.Version, _, _ = strings.Cut(version, " ")
			banner = l
		case banner.number > 0 && r.block.line.number == 0 && r.readBanner(l.text):
		default:
			r.readLine(p, l, l.number > previous.number+1)
		}
		previous = l
	}
	r.endBlock(p, len(p.text))
	if len(b.Items) == 0 {
		return errors.New("no line starts with the mark of a prompt (❯) or of a reply (●)")
	}
	return nil
}

// readBanner takes the model and the folder from beside the logo.
func (r *exportReader) readBanner(line string) bool {
	text := strings.TrimPrefix(strings.Trim(line, " *│▐▛█▜▌▀▝▘▗▖"), "cwd: ")
	name, _, _ := strings.Cut(strings.ToLower(text), " · ")
	family, version, _ := strings.Cut(name, " ")
	switch {
	case reference.IsAbsolute(text) && !strings.HasPrefix(text, "/help"):
		r.Directory = text
	case family == "opus" || family == "sonnet" || family == "haiku" || family == "fable":
		number, rest, _ := strings.Cut(version, " ")
		if r.Model = "claude-" + family + "-" + strings.ReplaceAll(number, ".", "-"); strings.Contains(rest, "1m") {
			r.Model += "[1m]"
		}
	default:
		return false
	}
	return true
}

func (r *exportReader) readLine(p *prose, l textLine, afterBlank bool) {
	start := func(kind transcript.Kind, text ...string) {
		r.endBlock(p, l.start)
		r.block = screenBlock{kind: kind, line: l, text: text}
	}
	trimmed := strings.TrimSpace(l.text)
	prompt, isPrompt := cutMark(l.text, screenPrompts)
	reply, isReply := cutMark(l.text, screenReplies)
	status, isStatus := cutMark(l.text, screenStatus)
	result, isResult := cutMark(trimmed, []string{screenResult})
	lines := &r.block.text
	if r.block.results != nil {
		lines = &r.block.results
	}
	switch {
	case isPrompt || strings.HasPrefix(l.text, "! "):
		start(transcript.User, prompt)
	case isStatus && strings.Contains(status, "Conversation compacted"):
		start(transcript.Summary)
	case isStatus && strings.HasPrefix(status, "Thinking"):
		start(transcript.Thinking)
	case isStatus:
		start("")
	case (isReply || afterBlank) && isFolded(strings.TrimSpace(reply)):
		start(transcript.Call, strings.TrimSpace(reply))
	case isReply:
		start(transcript.Assistant, reply)
	case isResult:
		r.block.results = append(r.block.results, result)
	default:
		if afterBlank {
			*lines = append(*lines, "")
		}
		if r.block.results != nil {
			l.text = strings.TrimPrefix(l.text, "   ")
		}
		*lines = append(*lines, strings.TrimPrefix(l.text, "  "))
	}
}

func (r *exportReader) endBlock(p *prose, end int) {
	block := r.block
	r.block = screenBlock{}
	text, results := strings.TrimSpace(strings.Join(block.text, "\n")), strings.TrimSpace(strings.Join(block.results, "\n"))
	r.at = passage(block.line.number, p.text[block.line.start:end])
	switch block.kind {
	case transcript.User:
		if text != "" { // the input box, in a copy of the terminal
			r.startMessage(r.at, r.time)
			r.add(transcript.Item{Kind: transcript.User, Text: text})
			r.replying = false
		}
	case transcript.Thinking:
		r.reply(transcript.Thinking, text)
	case transcript.Call:
		r.readFolded(text, results)
		return
	case transcript.Assistant:
		if name, input, isCall := screenCall(text, results); isCall {
			r.addCall(name, input, results)
			return
		}
		r.reply(transcript.Assistant, text)
	case "":
		return
	}
	if block.kind == transcript.Summary || block.kind == transcript.User && strings.HasPrefix(results, "Compacted") {
		r.compacted(results)
	} else if results != "" {
		r.inject("", "notice", results)
	}
}

func (r *exportReader) continueReply() {
	if !r.replying {
		r.startMessage(r.at, r.time)
		r.startReply("", transcript.Usage{})
		r.replying = true
	}
}

func (r *exportReader) reply(kind transcript.Kind, text string) {
	if text != "" {
		r.continueReply()
		r.add(transcript.Item{Kind: kind, Text: text})
	}
}

func (r *exportReader) addCall(name, input, result string) {
	r.continueReply()
	id := "call_" + strconv.Itoa(len(r.Items))
	r.call(id, name, input)
	r.result(id, result, strings.HasPrefix(result, "Error"))
	r.replying = false
}

// compacted records a compaction once, though the screen can show it both as a rule and under /compact.
func (r *exportReader) compacted(notices string) {
	last := len(r.Compactions) - 1
	if last >= 0 && (len(r.Requests) == 0 || r.Requests[len(r.Requests)-1].Sent.Compactions <= last) {
		return
	}
	r.startMessage(r.at, r.time)
	r.warnOnce(r.at.line, "the conversation was compacted here, and the export does not hold the summary")
	from := len(r.Items)
	r.inject("", "compaction", strings.TrimSpace("[The conversation was compacted here. Its summary is not in the export.]\n"+notices))
	r.compact(transcript.Compaction{Line: r.at.line, From: from, Entries: whole(r.Items[from:])})
	r.replying = false
}

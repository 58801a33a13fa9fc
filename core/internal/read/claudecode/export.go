package claudecode

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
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

// DetectExport wants a reply's mark, and one sign that it is not a bullet of some list.
func DetectExport(p *pasted.Prose) int {
	first, replies, sure := 0, false, false
	for l := range p.Lines() {
		_, reply := cutMark(l.Text, screenReplies)
		_, prompt := cutMark(l.Text, screenPrompts)
		banner := isScreenBanner(l.Text)
		if first == 0 && (reply || prompt || banner) {
			first = l.Number
		}
		replies = replies || reply
		sure = sure || banner || strings.HasPrefix(l.Text, "⏺") || strings.HasPrefix(l.Text, "❯") ||
			strings.HasPrefix(strings.TrimSpace(l.Text), screenResult)
		if replies && sure {
			return first
		}
	}
	return 0
}

// screenBlock is a marked line, and the lines under it up to the next.
type screenBlock struct {
	kind          transcript.Kind // empty for what only the screen shows
	line          pasted.Line
	text, results []string
	indent        int // the column at which the latest result's text starts
	second        int // the line of results at which a second result starts, or 0
}

// screenError is the kind of a block that shows a request's error.
const screenError transcript.Kind = "error"

// awaitsResult reports whether the next result is a tool's or a shell command's output, whatever it says.
func (b *screenBlock) awaitsResult() bool {
	if b.results != nil {
		return false
	}
	_, _, call := screenCall(strings.TrimSpace(strings.Join(b.text, "\n")), "any")
	return b.kind == transcript.Assistant && call || strings.HasPrefix(b.line.Text, "! ")
}

type exportReader struct {
	*parse.Builder
	block     screenBlock
	replying  bool               // no prompt or result has followed the latest reply
	restart   int                // the line of a second banner, until the next block shows why it was drawn
	summaries []*transcript.Item // of each compaction, or the note that stands for one
}

// ReadExport reads the screen's text, as /export saves it or as it is copied from a terminal.
func ReadExport(b *parse.Builder, p *pasted.Prose) error {
	b.Agent = "Claude Code"
	b.Lacks = "/export saves only the screen: most tool output, thinking and usage are missing, " +
		"so the real context was many times larger. " +
		"For true figures, open the session’s own file in ~/.claude/projects or $CLAUDE_CONFIG_DIR/projects."
	r := exportReader{Builder: b}
	var banner, previous pasted.Line
	for l := range p.Lines() {
		switch {
		case isScreenBanner(l.Text):
			r.endBlock(p, l.Start)
			if len(b.Items) > 0 && !strings.HasPrefix(l.Text, "     ") { // as a tool's output is indented
				r.restart = l.Number
			}
			_, version, _ := strings.Cut(l.Text, screenBanner)
			b.Version, _, _ = strings.Cut(version, " ")
			banner = l
		case banner.Number > 0 && r.block.line.Number == 0 && r.readBanner(l.Text):
		default:
			r.readLine(p, l, l.Number > previous.Number+1)
		}
		previous = l
	}
	r.endBlock(p, len(p.Text))
	r.reportGaps()
	if banner.Number == 0 { // else a second banner has told of it
		r.reportSecondCopy()
	}
	if len(b.Items) == 0 {
		return errors.New("no line starts with the mark of a prompt (❯) or of a reply (●)")
	}
	return nil
}

// reportSecondCopy warns where all that came before comes again.
func (r *exportReader) reportSecondCopy() {
	same := func(a, b *transcript.Item) bool { return a.Kind == b.Kind && a.Text == b.Text }
	for at := 2; 2*at <= len(r.Items); at++ {
		if same(r.Items[0], r.Items[at]) {
			if slices.EqualFunc(r.Items[:at], r.Items[at:2*at], same) {
				r.Warn(r.Items[at].Line, "the text starts again here, and was counted twice. Paste it once")
			}
			return
		}
	}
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

func (r *exportReader) readLine(p *pasted.Prose, l pasted.Line, afterBlank bool) {
	start := func(kind transcript.Kind, text ...string) {
		r.endBlock(p, l.Start)
		r.block = screenBlock{kind: kind, line: l, text: text}
	}
	trimmed := strings.TrimSpace(l.Text)
	prompt, isPrompt := cutMark(l.Text, screenPrompts)
	reply, isReply := cutMark(l.Text, screenReplies)
	status, isStatus := cutMark(l.Text, screenStatus)
	result, isResult := cutMark(trimmed, []string{screenResult})
	lines := &r.block.text
	if r.block.results != nil {
		lines = &r.block.results
	}
	switch {
	case isPrompt || strings.HasPrefix(l.Text, "! "):
		start(transcript.User, prompt)
	case afterBlank && r.block.results != nil && strings.HasPrefix(l.Text, "  ❯ "): // queued; output is indented further
		start(transcript.User, strings.TrimPrefix(trimmed, "❯ "))
	case isCompactionRule(l.Text):
		start(transcript.Summary)
	case isReply && isSummaryHeading(reply), afterBlank && isSummaryHeading(result) && !r.block.awaitsResult():
		start(transcript.Summary)
	case isStatus && strings.HasPrefix(status, "Thinking"):
		start(transcript.Thinking)
	case isStatus:
		start("")
	case (isReply || afterBlank) && isFolded(strings.TrimSpace(reply)):
		start(transcript.Call, strings.TrimSpace(reply))
	case isReply && isErrorText(reply), isResult && isErrorText(result) && !r.block.awaitsResult():
		start(screenError, strings.TrimLeft(trimmed, "●⏺⎿ \u00a0"))
	case isReply:
		start(transcript.Assistant, reply)
	case isResult:
		r.block.indent = utf8.RuneCountInString(l.Text[:strings.LastIndex(l.Text, result)])
		r.block.second = cmp.Or(r.block.second, len(r.block.results))
		r.block.results = append(r.block.results, result)
	default:
		if afterBlank {
			*lines = append(*lines, "")
		}
		indent := len(l.Text) - len(strings.TrimLeft(l.Text, " "))
		*lines = append(*lines, l.Text[min(indent, max(2, r.block.indent)):])
	}
}

func (r *exportReader) endBlock(p *pasted.Prose, end int) {
	block := r.block
	r.block = screenBlock{}
	text, results := strings.TrimSpace(strings.Join(block.text, "\n")), strings.TrimSpace(strings.Join(block.results, "\n"))
	r.At = parse.Passage(block.line.Number, p.Text[block.line.Start:end])
	if block.kind == transcript.Summary || block.kind == transcript.User && isSummary(text) {
		r.restart = 0 // a compaction redraws the screen
		r.readCompaction(block, text)
		return
	}
	if r.restart > 0 && block.kind != "" {
		r.WarnOfAnotherSession(r.restart)
		r.restart = 0
	}
	switch block.kind {
	case transcript.User:
		if text != "" { // the input box, in a copy of the terminal
			r.StartMessage(r.At, r.Time)
			r.Add(transcript.Item{Kind: transcript.User, Text: text})
			r.replying = false
		}
	case screenError:
		r.StartMessage(r.At, r.Time)
		refuse(r.Builder, strings.Join(strings.Fields(text+" "+results), " ")) // the screen wraps it
		r.replying = false
		return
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
	if block.kind == transcript.User && strings.HasPrefix(text, "/compact") && strings.HasPrefix(results, "Compacted") {
		r.compacted("")
		results = strings.TrimSpace(strings.Join(block.results[cmp.Or(block.second, len(block.results)):], "\n"))
	}
	if results != "" {
		r.Inject("", "notice", results)
	}
}

// reportGaps says what the screen's text lacks.
func (r *exportReader) reportGaps() {
	if len(r.Items) > 0 && r.Items[0].FromModel() {
		r.Warn(r.Items[0].Line, "no prompt precedes this reply, so the start of the session may be missing")
	}
	for _, item := range r.summaries {
		if item.Kind != transcript.Summary {
			r.WarnOnce(item.Line, "the conversation was compacted here, and the export does not hold the summary")
		}
	}
}

func (r *exportReader) continueReply() {
	if !r.replying {
		r.StartMessage(r.At, r.Time)
		r.StartReply("", transcript.Usage{})
		r.replying = true
	}
}

func (r *exportReader) reply(kind transcript.Kind, text string) {
	if text != "" {
		r.continueReply()
		r.Add(transcript.Item{Kind: kind, Text: text})
	}
}

func (r *exportReader) addCall(name, input, result string) {
	r.continueReply()
	id := "call_" + strconv.Itoa(len(r.Items))
	r.Call(id, name, input)
	r.Result(id, result, strings.HasPrefix(result, "Error"))
	r.replying = false
}

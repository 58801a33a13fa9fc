// Package aider reads .aider.chat.history.md.
package aider

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// Detect finds the heading of a run or, in an excerpt, a prompt that a count of tokens follows.
func Detect(p *pasted.Prose) int {
	if !strings.Contains(p.Text, runHeading) && !strings.Contains(p.Text, tokensMark) {
		return 0
	}
	first := 0
	for l, fence := range p.FencedLines() {
		switch {
		case fence != nil:
		case strings.HasPrefix(l.Text, runHeading):
			return cmp.Or(first, l.Number)
		case isPrompt(l.Text):
			first = cmp.Or(first, l.Number)
		case first > 0 && strings.HasPrefix(l.Text, tokensMark) && strings.Contains(l.Text, " sent"):
			return first
		}
	}
	return 0
}

type reader struct {
	*parse.Builder
	announcing bool   // a run has started, and nothing was typed yet
	emptied    int    // the line at which aider last emptied its history, until a prompt follows
	echo       string // what follows a command such as /ask, which aider logs again as a prompt
	replying   bool   // the last request's tokens and edits are still to come
}

// Read reads every run in the file as one conversation, as aider does when it restores a chat.
func Read(b *parse.Builder, p *pasted.Prose) error {
	b.Agent = "aider"
	b.Lacks = "aider's history holds no system prompt, repository map, added files, command output or summaries, " +
		"and its token counts are rounded. The real context can differ widely from these figures."
	r := reader{Builder: b}
	blocks := splitBlocks(b, p)
	if !slices.ContainsFunc(blocks, func(k *block) bool { return k.kind == prompt }) {
		return errors.New(`no line starts with the "####" of a prompt`)
	}
	for _, k := range blocks {
		b.StartMessage(parse.Passage(k.first.Number, p.Text[k.first.Start:k.end]), b.Time)
		switch text := strings.TrimSpace(strings.Join(k.lines, "\n")); k.kind {
		case heading:
			b.Time, _ = time.Parse(time.DateTime, strings.TrimPrefix(text, runHeading)) // else it has none
			r.announcing, r.emptied, r.replying = true, k.first.Number, false
		case prompt:
			r.readPrompt(text)
		case reply:
			r.readReply(text)
		case output:
			r.readOutput(k)
		}
	}
	return nil
}

func (r *reader) readPrompt(text string) {
	echo := r.echo
	r.echo, r.announcing, r.replying = "", false, false
	if text == echo || text == "" || text == "<blank>" || isQuestion(text) {
		return
	}
	command := strings.Fields(text)[0]
	switch {
	case command == "/exit" || command == "/quit": // it would stand as a request that has had no reply
		r.Inject("", "command", text)
		return
	case command == "/clear" || command == "/reset":
		r.emptied = r.At.Line
	case slices.Contains([]string{"/ask", "/code", "/architect", "/context", "/help"}, command):
		r.echo = strings.TrimSpace(text[len(command):])
	}
	r.Add(transcript.Item{Kind: transcript.User, Text: text})
}

// isQuestion reports one of aider's own, which it logs with the answer.
func isQuestion(line string) bool {
	return strings.Contains(line, "? (Y)es/(N)o") && !strings.Contains(line, "\n")
}

func (r *reader) readReply(text string) {
	if r.emptied > 0 && len(r.Requests) > 0 {
		r.WarnOnce(r.emptied, "aider started again here with an empty history. All of the file was read as one conversation")
	}
	r.echo, r.emptied, r.replying = "", 0, true
	r.StartReply("", transcript.Usage{})
	if tag := parse.OpeningTag(text); strings.HasPrefix(tag, "thinking-content-") {
		if thinking, rest, closed := parse.CutElement(text); closed {
			r.Add(transcript.Item{Kind: transcript.Thinking, Text: strings.TrimSpace(thinking)})
			text = rest
		}
	}
	if text != "" {
		r.Add(transcript.Item{Kind: transcript.Assistant, Text: text})
	}
}

// How the lines of aider's output start.
var (
	apiErrors = []string{"litellm.", "Unexpected error: litellm.", "BadRequestError: "}
	// announcements are never sent to the model.
	announcements = []string{"Weak model: ", "Editor model: ", "Git repo: ", "Repo-map: ", "Cost: ", "^C ", "Retrying in "}
)

// readOutput reads what aider printed. Some of that it also sends, such as a failed edit or a linter's report.
func (r *reader) readOutput(k *block) {
	var notice, edited []string
	source := r.At
	for i := 0; i < len(k.lines); i++ {
		line := k.lines[i]
		path, applied := strings.CutPrefix(line, "Applied edit to ")
		switch {
		case applied && r.replying:
			edited = append(edited, path)
		case strings.HasPrefix(line, "Tokens: "):
			if r.replying {
				r.Requests[len(r.Requests)-1].Usage = usage(line)
			}
		case isError(line):
			end := i + 1
			for end < len(k.lines) && !isError(k.lines[end]) && !prose.StartsWithAny(k.lines[end], announcements...) {
				end++
			}
			r.At.Line = k.first.Number + i
			r.Refuse(strings.TrimSpace(strings.Join(k.lines[i:end], "\n")))
			i = end - 1
		case strings.HasPrefix(line, "Summarization failed"):
			r.At.Line = k.first.Number + i
			r.FailCompaction(line)
		case !r.readAnnouncement(line):
			notice = append(notice, line)
		}
	}
	r.At = source
	r.addEdits(edited)
	if text := strings.TrimSpace(strings.Join(notice, "\n")); text != "" {
		r.Inject("", "aider's output", text)
	}
}

func isError(line string) bool {
	return prose.StartsWithAny(line, apiErrors...) && strings.Contains(line, ": ") || strings.HasSuffix(line, " has hit a token limit!")
}

// readAnnouncement reports whether a line is only for the screen.
func (r *reader) readAnnouncement(line string) bool {
	name, value, _ := strings.Cut(line, ": ")
	switch {
	case strings.HasPrefix(line, "Aider v"):
		r.Version = strings.TrimPrefix(line, "Aider v")
	case (name == "Model" || name == "Main model" || name == "Models") && strings.Contains(value, " edit format"):
		r.Model, _, _ = strings.Cut(value, " ")
	case strings.HasPrefix(line, "Restored previous conversation history"):
		if r.announcing {
			r.emptied = 0
		}
	default:
		return r.announcing || isQuestion(line) || prose.StartsWithAny(line, announcements...)
	}
	return true
}

// addEdits gives each file that aider changed a call. The edit itself is in the reply's text.
func (r *reader) addEdits(paths []string) {
	from := len(r.Items)
	for i, path := range paths {
		r.Call("call_"+strconv.Itoa(from+i), "edit", `{"path":`+parse.PlainEscapes(string(gjson.AppendJSONString(nil, path)))+"}")
	}
	r.Message++
	for i, path := range paths {
		r.Result("call_"+strconv.Itoa(from+i), "Applied edit to "+path, false)
	}
}

var tokenCount = regexp.MustCompile(`(\d[\d,.]*)(k?) (sent|received|cache hit|cache write)`)

// usage reads "Tokens: 12k sent, 9.5k cache hit, 310 received."
func usage(line string) transcript.Usage {
	counts := map[string]int{}
	for _, match := range tokenCount.FindAllStringSubmatch(line, 4) {
		number := strings.ReplaceAll(match[1], ",", "") + strings.Replace(match[2], "k", "e3", 1)
		counts[match[3]] = parse.TokenCount(gjson.Parse(number))
	}
	read, written := counts["cache hit"], counts["cache write"]
	return transcript.Usage{Prompt: max(counts["sent"], read+written), CacheRead: read, CacheWrite: written, Output: counts["received"]}
}

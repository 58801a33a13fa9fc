package cline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/parse"
	"carryover/core/internal/summary"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// input gathers a user message, in which Cline mixes tool output, its own notices and what a person typed.
type input struct {
	*Reader
	results []*result
	open    *result // has had its header, so the next text is its output whatever that says
	others  []transcript.Item
	typed   bool
	media   []gjson.Result // that came with a prompt
}

type result struct {
	call   *transcript.Item
	texts  []string
	media  []gjson.Result
	failed bool
}

// AddInput adds a user message: its results first, and then the rest.
func (r *Reader) AddInput(content gjson.Result) {
	r.ExpectContent(content)
	in := input{Reader: r}
	for _, block := range content.Array() {
		in.readBlock(block)
	}
	for _, result := range in.results {
		r.addResult(result)
	}
	r.EndReply()
	for _, item := range in.others {
		r.Add(item)
	}
	for _, block := range in.media {
		anthropic.AddMedia(r.Builder, block, nil)
	}
}

func (in *input) readBlock(block gjson.Result) {
	switch kind := parse.Keyword(block.Get("type")); {
	case kind == "text" || block.Type == gjson.String:
		text, environment := cutEnvironment(in.BlockText(block))
		in.readText(text)
		if environment != "" {
			in.open = nil
			in.readEnvironment(environment)
		}
	case kind == "tool_result":
		in.readResultBlock(block)
	case kind != "image" && kind != "document":
		in.WarnUnknown(in.At.Line, "content block", kind)
	case len(in.results) > 0 && !in.typed:
		last := in.results[len(in.results)-1]
		last.media = append(last.media, block)
	default:
		in.media = append(in.media, block)
	}
}

func (in *input) readResultBlock(block gjson.Result) {
	id, content := block.Get("tool_use_id").Str, block.Get("content")
	result := in.answer(func(tool *transcript.Tool) bool { return tool.CallID == id })
	if result == nil {
		result = in.start(&transcript.Item{Tool: &transcript.Tool{CallID: id}})
	}
	result.failed, in.open = block.Get("is_error").Bool(), nil
	text := parse.ContentText(content, "\n")
	if _, output, headed := cutHeader(text); headed {
		text = output
	} else if typed, rest := cutJSONFeedback(text); typed != "" {
		in.addPrompt(typed)
		text = rest
	}
	in.addOutput(result, text)
	for _, part := range content.Array() {
		if parse.Keyword(part.Get("type")) == "image" {
			result.media = append(result.media, part)
		}
	}
}

func (in *input) readText(text string) {
	open := in.open
	in.open = nil
	name, output, headed := cutHeader(text)
	named := func(tool *transcript.Tool) bool { return tool.Name == name }
	working := func(tool *transcript.Tool) bool { return spokenParameters[tool.Name] == "" }
	switch {
	case open != nil:
		in.addOutput(open, text)
	case headed:
		in.readResultText(named, output)
	case strings.TrimSpace(text) == "":
	case prose.StartsWithAny(text, notExecuted...) && len(in.waiting) > 0:
		in.readResultText(working, text)
	case in.readTyped(text):
	case isNotice(text) || len(in.results)+len(in.others) > 0:
		in.inject("added by the agent", text)
	case slices.ContainsFunc(in.waiting, func(call *transcript.Item) bool { return working(call.Tool) }):
		in.readResultText(working, text) // output with a picture has no header
	default:
		in.addPrompt(text)
	}
}

// readResultText answers the first waiting call that matches, or else any. Roo Code can answer one call twice.
func (in *input) readResultText(matches func(*transcript.Tool) bool, output string) {
	result := in.answer(matches)
	if result == nil {
		result = in.answer(func(*transcript.Tool) bool { return true })
	}
	switch {
	case result != nil:
	case len(in.results) > 0:
		result = in.results[len(in.results)-1]
	default:
		result = in.start(&transcript.Item{Tool: &transcript.Tool{}})
	}
	if in.addOutput(result, output); output == "" {
		in.open = result
	}
}

func (in *input) answer(matches func(*transcript.Tool) bool) *result {
	const searched = 256 // results come in the order of their calls, or nearly
	at := slices.IndexFunc(in.waiting[:min(len(in.waiting), searched)], func(call *transcript.Item) bool { return matches(call.Tool) })
	if at < 0 {
		return nil
	}
	call := in.waiting[at]
	copy(in.waiting[1:], in.waiting[:at])
	in.waiting = in.waiting[1:]
	return in.start(call)
}

func (in *input) start(call *transcript.Item) *result {
	in.results = append(in.results, &result{call: call})
	return in.results[len(in.results)-1]
}

// addOutput takes out what the user typed in answer to the call.
func (in *input) addOutput(result *result, text string) {
	if at := typedInOutput(result.call.Tool.Name, text); at >= 0 {
		// Cline sends a file with nothing around it, so one that goes on after the element only quotes Cline.
		typed, rest, closed := parse.CutElement(text[at:])
		if closed && (result.call.Tool.Class != transcript.ReadTool || strings.TrimSpace(rest) == "") {
			in.addPrompt(typed)
			text = strings.TrimSpace(text[:at] + rest)
		}
	}
	if text != "" {
		result.texts = append(result.texts, text)
	}
}

// readTyped reads a block that wraps a prompt, between Cline's words and the files that it mentions.
func (in *input) readTyped(text string) bool {
	text = strings.TrimSpace(text)
	at := typedInNotice(text)
	if at < 0 {
		return false
	}
	typed, rest, closed := parse.CutElement(text[at:])
	if closed {
		in.inject("added by the agent", text[:at])
		in.addPrompt(typed)
		in.inject("mentioned files", rest)
	}
	return closed
}

func (in *input) addPrompt(text string) {
	if text = strings.TrimSpace(text); text != "" {
		in.others, in.typed = append(in.others, transcript.Item{Kind: transcript.User, Text: text}), true
	}
}

func (in *input) inject(label, text string) {
	if text = strings.TrimSpace(text); text != "" {
		in.others = append(in.others, transcript.Item{Kind: transcript.Injected, Label: label, Text: text})
	}
}

func (in *input) readEnvironment(text string) {
	between := func(start, end string) string {
		_, rest, _ := strings.Cut(text, start)
		line, _, _ := strings.Cut(rest, "\n")
		value, _, _ := strings.Cut(line, end)
		return value
	}
	for _, heading := range []string{"# Current Working Directory (", "# Current Workspace Directory ("} {
		in.Directory = cmp.Or(in.Directory, between(heading, ") Files"))
	}
	if in.Model = cmp.Or(between("\n<model>", "</model>"), in.Model); in.Agent == "Cline" && between("\n<slug>", "</slug>") != "" {
		in.Agent = "Roo Code or Kilo Code"
	}
	in.inject("environment details", text)
}

// addResult also records the compaction that a call for a summary has made.
func (r *Reader) addResult(result *result) {
	tool, text, written, trigger := result.call.Tool, strings.Join(result.texts, "\n"), "", "auto"
	switch {
	case tool.Name == "summarize_task" && strings.HasPrefix(strings.TrimSpace(text), summary.ClaudeCodeOpening):
		text, written = "", strings.TrimSpace(text)
	case tool.Name == "condense" && strings.HasPrefix(text, "The user has accepted"):
		written, trigger = gjson.Get(result.call.Text, "context").Str, "manual"
	}
	item := r.Result(tool.CallID, text, result.failed || prose.StartsWithAny(text, failures...) || prose.StartsWithAny(text, notExecuted...))
	for _, block := range result.media {
		anthropic.AddMedia(r.Builder, block, item)
	}
	if written != "" {
		r.EndReply()
		r.Summarise(transcript.Compaction{Trigger: trigger}, written, nil)
	}
}

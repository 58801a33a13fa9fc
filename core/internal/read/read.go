// Package read recognises a transcript's format, and reads it with the reader that one table names.
package read

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"carryover/core/internal/read/aider"
	"carryover/core/internal/read/anthropic"
	"carryover/core/internal/read/claudecode"
	"carryover/core/internal/read/cline"
	"carryover/core/internal/read/codex"
	"carryover/core/internal/read/cursor"
	"carryover/core/internal/read/gemini"
	"carryover/core/internal/read/openai"
	"carryover/core/internal/read/opencode"
	"carryover/core/internal/read/parse"
	"carryover/core/internal/read/pasted"
	"carryover/core/internal/read/pi"
	"carryover/core/internal/read/requests"
	"carryover/core/internal/read/state"
	"carryover/core/internal/read/sweagent"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// reader is one input format: either JSON or prose.
type reader struct {
	id, name string

	// perLine is set where the file is a run of records rather than one document.
	perLine bool
	// detect tells "not mine" from "mine"; read reports "mine, but broken".
	detect func(value gjson.Result) bool
	read   func(b *parse.Builder, records []parse.Record) error

	// detectProse gives the line of the format's first mark, or 0 for "not mine".
	detectProse func(p *pasted.Prose) int
	readProse   func(b *parse.Builder, p *pasted.Prose) error
}

// The formats that recognition treats apart.
const zipID, requestsID, chatID, textID = "zip", "requests", "chat", "text"

// readers are asked in order, so a format stands above any looser one that would also detect it.
var readers = []reader{
	{id: "claude-code", name: "Claude Code session", perLine: true, detect: claudecode.Detect, read: claudecode.Read},
	{id: "claude-code-stream", name: "Claude Code stream", perLine: true, detect: claudecode.DetectStream, read: claudecode.ReadStream},
	{id: "claude-code-export", name: "Claude Code /export", detectProse: claudecode.DetectExport, readProse: claudecode.ReadExport},
	{id: "codex", name: "Codex rollout", perLine: true, detect: codex.Detect, read: codex.Read},
	{id: "opencode-2", name: "opencode 2 export", detect: opencode.Detect2, read: opencode.Read2},
	{id: "opencode", name: "opencode export", detect: opencode.Detect, read: opencode.Read},
	{id: "opencode-markdown", name: "opencode Markdown export", detectProse: opencode.DetectMarkdown, readProse: opencode.ReadMarkdown},
	{id: "json", name: "Carryover state", detect: state.Detect, read: state.Read},
	{id: zipID, name: "Carryover zip", detect: state.Detect, read: state.Read},
	{id: "markdown", name: "Carryover Markdown state", detectProse: state.DetectMarkdown, readProse: state.ReadMarkdown},
	{id: "pi", name: "pi session", perLine: true, detect: pi.Detect, read: pi.Read},
	{id: "gemini", name: "Gemini CLI session", perLine: true, detect: gemini.Detect, read: gemini.Read},
	{id: "cursor", name: "Cursor transcript", perLine: true, detect: cursor.Detect, read: cursor.Read},
	{id: "cline", name: "Cline task", detect: cline.Detect, read: cline.Read},
	{id: "aider", name: "aider chat history", detectProse: aider.Detect, readProse: aider.Read},
	{id: "swe-agent", name: "SWE-agent trajectory", detect: sweagent.Detect, read: sweagent.Read},
	{id: "mini-swe-agent", name: "mini-swe-agent trajectory", detect: sweagent.DetectMini, read: sweagent.ReadMini},
	{id: "responses", name: "OpenAI Responses request", detect: codex.DetectResponses, read: codex.ReadResponses},
	{id: "anthropic", name: "Anthropic Messages request", detect: anthropic.Detect, read: anthropic.Read},
	{id: "openai", name: "OpenAI chat messages", detect: openai.Detect, read: openai.Read},
	{id: requestsID, name: "Log of API requests", perLine: true, detect: requests.Detect, read: requests.Read},
	{id: chatID, name: "Copied chat", detectProse: pasted.DetectChat, readProse: pasted.ReadChat},
	{id: textID, name: "Plain text", readProse: pasted.ReadText}, // what is left when no other is detected
}

// refusal says what was found, and what is accepted.
func refusal(found string) error { return errors.New(found + ". " + parse.Accepted) }

// readerOf returns the reader with the given id, or nil.
func readerOf(id string) *reader {
	if at := slices.IndexFunc(readers, func(r reader) bool { return strings.EqualFold(r.id, id) }); at >= 0 {
		return &readers[at]
	}
	return nil
}

// FormatName is the display name of the input format with the given id.
func FormatName(id string) string { return readerOf(id).name }

// Formats lists the input formats.
func Formats() []view.Format {
	formats := make([]view.Format, len(readers))
	for i, r := range readers {
		formats[i] = view.Format{ID: r.id, Name: r.name}
	}
	return formats
}

// Transcript reads an input in the format that it names, or else in the one that its content shows.
func Transcript(input view.Input) (*transcript.Transcript, error) { return WithProgress(input, nil) }

// WithProgress is Transcript, and now and then calls progress with the share that is done.
func WithProgress(input view.Input, progress func(done float64)) (*transcript.Transcript, error) {
	chosen := readerOf(input.Format)
	if chosen == nil && input.Format != "" {
		var ids []string
		for _, r := range readers {
			ids = append(ids, r.id)
		}
		return nil, fmt.Errorf("there is no input format %q; choose one of %s", clip.Line(input.Format, 40), strings.Join(ids, ", "))
	}
	b := parse.NewBuilder()
	b.Progress = progress
	var err error
	if b.Input, err = unpackInput(b, input); err != nil {
		return nil, err
	}
	data := b.Input.Data
	if chosen == nil && state.IsZip(data) || chosen != nil && chosen.id == zipID {
		if data, err = state.Unzip(data); err != nil {
			return nil, err
		}
		chosen = readerOf(zipID)
	}
	text, err := decode(b, data)
	if err != nil {
		return nil, err
	}
	var found reading
	if chosen == nil {
		found, err = recognise(b, text)
	} else {
		found, err = withFormat(b, chosen, text)
	}
	if err != nil {
		return nil, err
	}
	return found.run(b, chosen != nil)
}

// decode gives the text of UTF-8, or of UTF-16 with a byte-order mark.
func decode(b *parse.Builder, data []byte) (string, error) {
	if !b.Input.NoCopy {
		data = bytes.Clone(data)
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), unsafe.String(unsafe.SliceData(data), len(data)))
	if err != nil {
		return "", fmt.Errorf("the input is not text: %w", err)
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if !utf8.ValidString(text) {
		text = strings.Map(func(r rune) rune { return r }, text) // gives each bad byte a \uFFFD
		first := lineAt(text, strings.Index(text, "\uFFFD"))
		b.Warn(first, "this is not UTF-8, so some characters were read as \uFFFD. Save the file as UTF-8 to keep them")
	}
	return text, nil
}

// reading is a format, and the input as that format takes it.
type reading struct {
	*reader
	records []parse.Record
	prose   *pasted.Prose
}

func (r reading) run(b *parse.Builder, chosen bool) (*transcript.Transcript, error) {
	b.Format = r.id
	var err error
	if r.prose != nil {
		err = r.readProse(b, r.prose)
	} else {
		err = r.read(b, r.records)
	}
	switch {
	case chosen && (err != nil || len(b.Items) == 0):
		err = cmp.Or(err, errors.New("it has no messages of that format"))
		return nil, cannotRead(r.name, err)
	case err != nil:
		return nil, fmt.Errorf("the input looks like %s, but %w", article(r.name), err)
	case len(b.Items) == 0:
		return nil, refusal("found " + article(r.name) + " with no messages in it")
	}
	r.warnOfAnotherFormat(b)
	return b.Finish(), nil
}

// warnOfAnotherFormat names another agent's session in the same file. Its records have warnings already, so only those are looked at.
func (r reading) warnOfAnotherFormat(b *parse.Builder) {
	warned := map[int]bool{}
	for _, warning := range b.Warnings {
		warned[warning.Line] = true
	}
	for _, record := range r.records {
		if !r.perLine || !warned[record.Line] || r.detect(record.Result) {
			continue
		}
		if at := slices.IndexFunc(readers, func(other reader) bool { return other.perLine && other.detect(record.Result) }); at >= 0 {
			b.Warn(record.Line, "this is part of %s. Only the %s is shown; open one file at a time", article(readers[at].name), r.name)
			return
		}
	}
}

// cannotRead refuses a format that the user chose.
func cannotRead(name string, err error) error {
	return fmt.Errorf("the input cannot be read as %s: %w", article(name), err)
}

func article(name string) string {
	if name == FormatName(chatID) || name == FormatName(textID) || name == FormatName(requestsID) { // no proper names
		name = strings.ToLower(name[:1]) + name[1:]
	}
	switch {
	case strings.HasSuffix(name, "messages") || strings.HasSuffix(name, "text"):
		return name
	case strings.ContainsRune("aeiouAEIOU", rune(name[0])):
		return "an " + name
	}
	return "a " + name
}

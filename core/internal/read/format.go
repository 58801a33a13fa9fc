// Package read recognises a transcript's format, and reads it with the reader that one table names.
package read

import (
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

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// reader is one input format: either JSON or prose.
type reader struct {
	id, name string

	// perLine is set where the file is a run of records rather than one document.
	perLine bool
	// claims tells "not mine" from "mine"; read reports "mine, but broken".
	claims func(value gjson.Result) bool
	read   func(b *builder, records []record) error

	// spot gives the line of the format's first mark, or 0 for "not mine".
	spot      func(p *prose) int
	readProse func(b *builder, p *prose) error
}

// readers are asked in order, so a format stands above any looser one that would also claim it.
var readers = []reader{
	{id: "claude-code", name: "Claude Code session", perLine: true, claims: claimsClaudeCode, read: readClaudeCode},
	{id: "claude-code-stream", name: "Claude Code stream", perLine: true, claims: claimsClaudeStream, read: readClaudeStream},
	{id: "claude-code-export", name: "Claude Code /export", spot: spotClaudeExport, readProse: readClaudeExport},
	{id: "codex", name: "Codex rollout", perLine: true, claims: claimsCodex, read: readCodex},
	{id: "opencode", name: "opencode export", claims: claimsOpencode, read: readOpencode},
	{id: "opencode-markdown", name: "opencode Markdown export", spot: spotOpencodeMarkdown, readProse: readOpencodeMarkdown},
	{id: "json", name: "Carryover state", claims: claimsState, read: readState},
	{id: zipID, name: "Carryover zip", claims: claimsState, read: readState},
	{id: "markdown", name: "Carryover Markdown state", spot: spotMarkdownState, readProse: readMarkdownState},
	{id: "pi", name: "pi session", perLine: true, claims: claimsPi, read: readPi},
	{id: "gemini", name: "Gemini CLI session", perLine: true, claims: claimsGemini, read: readGemini},
	{id: "swe-agent", name: "SWE-agent trajectory", claims: claimsSWEAgent, read: readSWEAgent},
	{id: "mini-swe-agent", name: "mini-swe-agent trajectory", claims: claimsMiniSWEAgent, read: readMiniSWEAgent},
	{id: "responses", name: "OpenAI Responses request", claims: claimsResponses, read: readResponses},
	{id: "anthropic", name: "Anthropic Messages request", claims: claimsAnthropic, read: readAnthropic},
	{id: "openai", name: "OpenAI chat messages", claims: claimsOpenAI, read: readOpenAI},
	{id: chatID, name: "Copied chat", spot: spotChat, readProse: readChat},
	{id: textID, name: "Plain text", spot: spotText, readProse: readText},
}

const accepted = "Carryover reads the sessions of Claude Code, Codex, opencode, pi and Gemini CLI, SWE-agent trajectories, " +
	"Anthropic and OpenAI requests, copied chats and its own exports."

// refusal says what was found, and what is accepted.
func refusal(found string) error { return errors.New(found + ". " + accepted) }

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
func Transcript(input view.Input) (*transcript.Transcript, error) {
	chosen := readerOf(input.Format)
	if chosen == nil && input.Format != "" {
		var ids []string
		for _, r := range readers {
			ids = append(ids, r.id)
		}
		return nil, fmt.Errorf("there is no input format %q; choose one of %s", clip.Line(input.Format, 40), strings.Join(ids, ", "))
	}
	data := input.Data
	if chosen == nil && isZip(data) || chosen != nil && chosen.id == zipID {
		var err error
		if data, err = unzipState(data); err != nil {
			return nil, err
		}
		chosen = readerOf(zipID)
	}
	b := newBuilder()
	b.input = input
	text, err := b.decode(data)
	if err != nil {
		return nil, err
	}
	var found reading
	if chosen == nil {
		found, err = recognise(b, text)
	} else {
		found, err = impose(b, chosen, text)
	}
	if err != nil {
		return nil, err
	}
	return found.run(b, chosen != nil)
}

// decode gives the text of UTF-8, or of UTF-16 with a byte-order mark.
func (b *builder) decode(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("the input is not text: %w", err)
	}
	text := unsafe.String(unsafe.SliceData(decoded), len(decoded)) // a copy of our own, and too large to copy again
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if !utf8.ValidString(text) {
		text = strings.Map(func(r rune) rune { return r }, text) // gives each bad byte a \uFFFD
		b.warn(lineAt(text, strings.Index(text, "\uFFFD")), "this is not UTF-8, so some characters were read as \uFFFD. Save the file as UTF-8 to keep them")
	}
	return text, nil
}

// reading is a format, and the input as that format takes it.
type reading struct {
	*reader
	records []record
	prose   *prose
}

func (r reading) run(b *builder, chosen bool) (*transcript.Transcript, error) {
	b.Format = r.id
	var err error
	if r.prose != nil {
		err = r.readProse(b, r.prose)
	} else {
		err = r.read(b, r.records)
	}
	switch {
	case chosen && (err != nil || len(b.Items) == 0):
		return nil, fmt.Errorf("the input cannot be read as %s: %w", article(r.name), cmp.Or(err, errors.New("it has no messages of that format")))
	case err != nil:
		return nil, fmt.Errorf("the input looks like %s, but %w", article(r.name), err)
	case len(b.Items) == 0:
		return nil, refusal("found " + article(r.name) + " with no messages in it")
	}
	return b.finish(), nil
}

func article(name string) string {
	if name == FormatName(chatID) || name == FormatName(textID) { // no proper names
		name = strings.ToLower(name)
	}
	switch {
	case strings.HasSuffix(name, "messages") || strings.HasSuffix(name, "text"):
		return name
	case strings.ContainsRune("aeiouAEIOU", rune(name[0])):
		return "an " + name
	}
	return "a " + name
}

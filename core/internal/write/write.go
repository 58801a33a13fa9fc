// Package write exports a state, in each format of one table.
package write

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"carryover/core/internal/secret"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// State is a compacted context, and how it came about.
type State struct {
	Name        string // of the source file
	Source      *transcript.Transcript
	Past        []*transcript.Item // all of the source up to the cut
	Entries     []transcript.Entry
	Trace       view.Trace
	Calibration view.Calibration
	Masker      *secret.Masker // knows the credentials, which are masked already if the export is to be; may be nil
}

// draft is an export being written. A writer may add to its File, and rename it.
type draft struct {
	State
	view.Export
	File      view.File
	random    *rand.Rand
	folder    string // that a zip unpacks this draft into
	uncarried int    // attachments that only their labels stand for
}

// member is a file of an export. Only a zip has several, and names them.
type member struct {
	name string
	data []byte
}

// writer is one output format.
type writer struct {
	id, name, about string
	extension, mime string
	write           func(*draft) ([]member, error)
	needsProvider   bool // the export must name the provider that the user's agent uses
}

const jsonType, linesType = "application/json", "application/jsonl"

var writers = []writer{
	{
		id: "markdown", name: "Markdown", extension: ".md", mime: "text/markdown", write: single(writeMarkdown),
		about: "To paste into a new chat with any model.",
	},
	{
		id: "claude-code", name: "Claude Code", extension: ".jsonl", mime: linesType, write: single(writeClaudeCode),
		about: "A new session that Claude Code resumes.",
	},
	{
		id: "codex", name: "Codex", extension: ".jsonl", mime: linesType, write: single(writeCodex), needsProvider: true,
		about: "A new rollout that Codex resumes.",
	},
	{
		id: "opencode", name: "opencode 1", extension: ".json", mime: jsonType, write: single(writeOpencode),
		about: "A new session for version 1 of opencode to import.",
	},
	{
		id: "opencode-2", name: "opencode 2", extension: ".json", mime: jsonType, write: single(writeOpencode2),
		about: "A new session for version 2 of opencode to import.",
	},
	{
		id: "zip", name: "Zip", extension: ".zip", mime: "application/zip", write: writeZip,
		about: "The state, with all that was cut as files for the agent to look up.",
	},
	{
		id: "json", name: "JSON state", extension: ".json", mime: jsonType, write: single(writeState),
		about: "The state, its settings, its trace and the offloaded originals. Opens again here.",
	},
	{
		id: "openai", name: "OpenAI messages", extension: ".openai.json", mime: jsonType, write: single(writeOpenAI),
		about: "An array of chat messages, every call paired with its result.",
	},
	{
		id: "anthropic", name: "Anthropic request", extension: ".anthropic.json", mime: jsonType, write: single(writeAnthropic),
		about: "A request body for the Messages API.",
	},
}

// single is for a format that is one file.
func single(write func(*draft) ([]byte, error)) func(*draft) ([]member, error) {
	return func(d *draft) ([]member, error) {
		data, err := write(d)
		return []member{{data: data}}, err
	}
}

// Formats lists the output formats.
func Formats() []view.Format {
	formats := make([]view.Format, len(writers))
	for i, w := range writers {
		formats[i] = view.Format{ID: w.id, Name: w.name, About: w.about, NeedsProvider: w.needsProvider}
	}
	return formats
}

// Export writes a state.
func Export(state State, options view.Export) (view.File, error) {
	var ids []string
	for _, w := range writers {
		if strings.EqualFold(w.id, options.Format) {
			return w.export(state, options)
		}
		ids = append(ids, w.id)
	}
	return view.File{}, fmt.Errorf("unknown format %q: choose one of %s", options.Format, strings.Join(ids, ", "))
}

func (w writer) export(state State, options view.Export) (view.File, error) {
	state = state.withoutDropped()
	d, members, err := w.draft(state, options)
	if err != nil {
		return view.File{}, err
	}
	kinds := state.secretsIn(members)
	if options.MaskSecrets && len(kinds) > 0 && !options.Preview {
		note := &transcript.Item{Kind: transcript.Injected, Label: "masked credentials", Text: MaskingNote(kinds)}
		state.Entries = WithNote(state.Entries, note)
		if d, members, err = w.draft(state, options); err != nil {
			return view.File{}, err
		}
	}
	d.File.Secrets, d.File.Warnings = kinds, slices.Concat(state.Trace.Warnings, d.File.Warnings)
	switch {
	case options.Preview:
	case len(members) == 1:
		d.File.Data = members[0].data
	default:
		d.File.Data, err = pack(members, d.Now)
	}
	return d.File, err
}

func (w writer) draft(state State, options view.Export) (*draft, []member, error) {
	d := &draft{State: state, Export: options, random: rand.New(rand.NewChaCha8(sha256.Sum256([]byte(options.Seed))))}
	d.File = view.File{Name: fileStem(state.Name) + "." + state.Trace.Strategy + w.extension, Type: w.mime}
	d.nameOrigins()
	members, err := w.write(d)
	if err != nil {
		return nil, nil, err
	}
	d.warnOf(d.uncarried, "attachment", "Only names %s that it cannot carry.")
	if options.Unsaved && len(members) == 1 && d.refersToSource() {
		d.warn("Points back to the transcript, which is in no file. Keep a copy of it, or choose the zip.")
	}
	if len(members) == 1 {
		d.warnOf(d.unattachedPointers(), "long output",
			"Points to %s that the agent saved apart, and may since have deleted. Running the call again gives the data back.")
	}
	return d, members, nil
}

func (d *draft) refersToSource() bool {
	return slices.ContainsFunc(d.Entries, func(e transcript.Entry) bool {
		return (e.Item.ID < 0 || e.Text != e.Item.Text) && strings.Contains(e.Text, " "+d.Name+".")
	})
}

func (d *draft) warn(warning string) { d.File.Warnings = append(d.File.Warnings, warning) }

// warnOf warns of n things, if there are any. The format has one %s, for the count with its noun.
func (d *draft) warnOf(n int, noun, format string) {
	if n > 0 {
		d.warn(fmt.Sprintf(format, view.Plural(n, noun)))
	}
}

// longestStem, at up to 3 bytes a character, leaves room for the rest within 255 bytes.
const longestStem = 72

var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// fileStem makes a name that is safe in any file system and any shell.
func fileStem(name string) string {
	name = strings.TrimSuffix(name, path.Ext(name))
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && r != '_' && r != '.' })
	stem := strings.Trim(clip.Head(strings.Join(words, "-"), longestStem), "-.")
	if windowsDevice.MatchString(stem) {
		return "transcript-" + stem
	}
	return cmp.Or(stem, "transcript")
}

// encodeJSON leaves <, > and & as they are, which json.Marshal does not.
func encodeJSON[T any](value T, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	err := encoder.Encode(value)
	return out.Bytes(), err
}

// encodeLines writes JSON Lines.
func encodeLines[T any](values []T) ([]byte, error) {
	var out []byte
	for _, value := range values {
		line, err := encodeJSON(value, "")
		if err != nil {
			return nil, err
		}
		out = append(out, line...)
	}
	return out, nil
}

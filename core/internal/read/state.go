package read

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

const (
	stateFormat  = "carryover-state"
	stateVersion = 1
)

// stateFile is Carryover's own format. Users keep these files: a change to its
// meaning needs a new version, and a migration from this one.
type stateFile struct {
	Format      string             `json:"format"`
	Version     int                `json:"version"`
	Source      stateSource        `json:"source"`
	Strategy    string             `json:"strategy"`
	Preset      string             `json:"preset"`
	Parameters  map[string]float64 `json:"parameters"`
	Calibration view.Calibration   `json:"calibration"`
	State       []stateItem        `json:"state"`
	Offloaded   []stateOriginal    `json:"offloaded"`
	Trace       view.Trace         `json:"trace"`
}

type stateSource struct {
	Name      string `json:"name"`
	Format    string `json:"format"`
	Agent     string `json:"agent,omitempty"`
	Version   string `json:"version,omitempty"`
	Title     string `json:"title,omitempty"`
	Directory string `json:"directory,omitempty"`
	Provider  string `json:"provider,omitempty"`
	Model     string `json:"model,omitempty"`
}

type stateItem struct {
	ID         int              `json:"id"`
	Line       int              `json:"line,omitempty"`
	File       string           `json:"file,omitempty"` // the origin that Line is in, for an inherited item
	Kind       transcript.Kind  `json:"kind"`
	Topic      transcript.Topic `json:"topic,omitempty"`
	Label      string           `json:"label,omitempty"`
	Time       time.Time        `json:"time,omitzero"`
	Message    int              `json:"message"`
	Request    int              `json:"request,omitempty"` // counted from 1
	Tool       *stateTool       `json:"tool,omitempty"`
	Failed     bool             `json:"failed,omitempty"`
	Pinned     bool             `json:"pinned,omitempty"`
	Sealed     int              `json:"sealed_bytes,omitempty"`
	Metadata   int              `json:"metadata_chars,omitempty"`
	Attachment *stateAttachment `json:"attachment,omitempty"`
	Text       string           `json:"text"`
}

type stateTool struct {
	CallID string `json:"call_id"`
	Name   string `json:"name"`
	Hosted bool   `json:"hosted,omitempty"`
}

type stateAttachment struct {
	Type   string `json:"type"`
	Name   string `json:"name,omitempty"`
	Detail string `json:"detail,omitempty"`
	URL    string `json:"url,omitempty"`
}

// stateOriginal is the whole text of an item that the state holds only in part.
type stateOriginal struct {
	Item int    `json:"item"`
	Line int    `json:"line"`
	File string `json:"file,omitempty"`
	Text string `json:"text"`
}

func writeState(d *draft) ([]byte, error) {
	state, t := d.State, d.Source
	d.File.Resume.About = "Open it here again, or give it to `carryover compact`, to get any other format."
	file := stateFile{
		Format: stateFormat, Version: stateVersion,
		Source:   stateSource{state.Name, t.Format, t.Agent, t.Version, t.Title, t.Directory, t.Provider, t.Model},
		Strategy: state.Trace.Strategy, Preset: state.Trace.Preset, Parameters: state.Trace.Parameters,
		Calibration: state.Calibration, State: []stateItem{}, Offloaded: []stateOriginal{}, Trace: state.Trace,
	}
	pinned := map[int]bool{}
	if h := state.Trace.Handover; h != nil {
		for _, item := range h.Pinned {
			pinned[item] = true
		}
	}
	for _, e := range state.Entries {
		item := e.Item
		saved := stateItem{
			ID: item.ID, Line: item.Line, Kind: item.Kind, Topic: item.Topic, Label: item.Label, Time: item.Time,
			Message: item.Message, Request: item.Request + 1, Failed: item.Failed, Sealed: item.Sealed, Metadata: item.Metadata, Text: e.Text,
		}
		if origin := item.Origin; origin != nil {
			saved.Line, saved.File = origin.Line, origin.File
		}
		saved.Pinned = item.Pinned && item.ID < 0 || pinned[item.ID]
		if tool := item.Tool; tool != nil {
			saved.Tool = &stateTool{tool.CallID, tool.Name, tool.Hosted}
		}
		if a := item.Attachment; a != nil {
			saved.Attachment = &stateAttachment{a.Type, a.Name, a.Detail, a.URL}
		}
		file.State = append(file.State, saved)
		if original := item.Original(); original != e.Text && original != "" {
			file.Offloaded = append(file.Offloaded, stateOriginal{item.ID, saved.Line, saved.File, original})
		}
	}
	return encodeJSON(file, " ")
}

func claimsState(value gjson.Result) bool {
	return value.Get("format").Str == stateFormat
}

func readState(b *builder, records []record) error {
	document := records[0]
	if version := document.Get("version"); version.Int() != stateVersion {
		return fmt.Errorf("its version is %q, and this release reads version %d. A newer Carryover may open it", clip.Line(version.Raw, 20), stateVersion)
	}
	var file stateFile
	if err := json.Unmarshal([]byte(document.Raw), &file); err != nil {
		return fmt.Errorf("a field has the wrong type: %w", err)
	}
	source := file.Source
	b.Agent, b.Version, b.Title, b.Directory, b.Provider, b.Model = source.Agent, source.Version, source.Title, source.Directory, source.Provider, source.Model
	b.Window, b.MaxOutput = tokenCount(document.Get("trace.cut.window")), tokenCount(document.Get("trace.cut.max_output"))
	b.Saved = file.saved()

	originals := map[int]string{}
	for _, original := range file.Offloaded {
		originals[original.Item] = original.Text
	}
	places := document.elements(document.Get("state"))
	if len(places) != len(file.State) {
		return fmt.Errorf("line %d: \"state\" must be one array of items", document.line)
	}
	var previous stateItem
	var reply int
	var owner *transcript.Item // of the media that follow: a result, or a provider-run call
	for i, saved := range file.State {
		b.at, b.time = places[i], saved.Time
		if i == 0 || saved.Message != previous.Message {
			b.message++
		}
		item := transcript.Item{Kind: saved.Kind, Topic: saved.Topic, Label: saved.Label, Text: saved.Text, Sealed: min(max(saved.Sealed, 0), view.MaxTokens)}
		if item.FromModel() && (len(b.Requests) == 0 || saved.Request != reply || saved.Request == 0) {
			b.startReply("", transcript.Usage{})
		}
		switch a := saved.Attachment; {
		case saved.Kind == transcript.Call && saved.Tool != nil:
			owner = b.call(saved.Tool.CallID, saved.Tool.Name, saved.Text)
			owner.Tool.Hosted = saved.Tool.Hosted
		case saved.Kind == transcript.Result && saved.Tool != nil:
			owner = b.result(saved.Tool.CallID, saved.Text, saved.Failed)
			owner.Failed = saved.Failed
		case saved.Kind == transcript.Media && a != nil:
			if saved.Tool == nil {
				owner = nil
			}
			attachment := newAttachment(a.URL, a.Name, a.Detail)
			attachment.Type = a.Type
			b.attach(attachment, owner)
			b.Items[len(b.Items)-1].Text = saved.Text
		case slices.Contains(plainKinds, saved.Kind):
			b.add(item)
		default:
			b.warn(b.at.line, "skipped an item of kind %q, which is unknown or lacks its tool or attachment", clip.Line(string(saved.Kind), 40))
			continue
		}
		added := b.Items[len(b.Items)-1]
		added.Full, added.Metadata, previous = originals[saved.ID], min(max(saved.Metadata, 0), view.MaxTokens), saved
		if added.Pinned = saved.Pinned; added.FromModel() {
			reply = saved.Request
		}
	}
	return nil
}

var plainKinds = []transcript.Kind{
	transcript.System, transcript.Injected, transcript.User, transcript.Assistant, transcript.Thinking, transcript.Summary, transcript.Opaque,
}

func (file *stateFile) saved() *transcript.Saved {
	saved := &transcript.Saved{Source: file.Source.Name, Strategy: file.Strategy + ", preset " + file.Preset}
	for _, key := range slices.Sorted(maps.Keys(file.Parameters)) {
		saved.Parameters = append(saved.Parameters, key+"="+strconv.FormatFloat(file.Parameters[key], 'f', -1, 64))
	}
	for _, step := range file.Trace.Steps {
		saved.Steps = append(saved.Steps, step.Title+": "+step.Note)
	}
	if c := file.Calibration; c.Calibrated {
		saved.Overhead, saved.Ratio, saved.Framing = min(max(c.Overhead, 0), view.MaxTokens), min(max(c.Ratio, 0.1), 10), min(max(c.Framing, 0), 1000)
	}
	return saved
}

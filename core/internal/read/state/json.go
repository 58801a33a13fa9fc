// Package state reads Carryover's own stored formats: the JSON state, the zip and the Markdown state.
package state

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read/parse"
	"carryover/core/internal/stored"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Detect reports whether value is a JSON state, of any version.
func Detect(value gjson.Result) bool {
	return value.Get("format").Str == stored.Format
}

// Read reads a JSON state.
func Read(b *parse.Builder, records []parse.Record) error {
	document := records[0]
	if version := document.Get("version"); version.Int() != stored.Version {
		return fmt.Errorf("its version is %q, and this release reads version %d. A newer Carryover may open it",
			clip.Line(version.Raw, 20), stored.Version)
	}
	var file stored.State
	if err := json.Unmarshal([]byte(document.Raw), &file); err != nil {
		return fmt.Errorf("a field has the wrong type: %w", err)
	}
	source := file.Source
	b.Agent, b.Version, b.Provider, b.Model = source.Agent, source.Version, source.Provider, source.Model
	b.Title, b.Directory = source.Title, source.Directory
	b.Window, b.MaxOutput = parse.TokenCount(document.Get("trace.cut.window")), parse.TokenCount(document.Get("trace.cut.max_output"))
	b.Saved = savedRun(&file)

	originals := map[int]string{}
	for _, original := range file.Offloaded {
		originals[original.Item] = original.Text
	}
	places := document.Elements(document.Get("state"))
	if len(places) != len(file.Items) {
		return fmt.Errorf("line %d: \"state\" must be one array of items", document.Line)
	}
	var previous stored.Item
	var reply int
	var owner *transcript.Item // of the media that follow: a result, or a provider-run call
	for i, saved := range file.Items {
		b.At, b.Time = places[i], saved.Time
		if i == 0 || saved.Message != previous.Message {
			b.Message++
		}
		item := transcript.Item{
			Kind: transcript.Kind(saved.Kind), Topic: transcript.Topic(saved.Topic), Label: saved.Label,
			Text: saved.Text, Sealed: boundedTokens(saved.Sealed),
		}
		if item.FromModel() && (len(b.Requests) == 0 || saved.Request != reply || saved.Request == 0) {
			b.StartReply("", transcript.Usage{})
		}
		switch a := saved.Attachment; {
		case item.Kind == transcript.Call && saved.Tool != nil:
			owner = b.Call(saved.Tool.CallID, saved.Tool.Name, saved.Text)
			owner.Tool.Hosted, owner.Tool.Namespace = saved.Tool.Hosted, saved.Tool.Namespace
		case item.Kind == transcript.Result && saved.Tool != nil:
			owner = b.Result(saved.Tool.CallID, saved.Text, saved.Failed)
			owner.Failed, owner.Ran = saved.Failed, saved.Ran
		case item.Kind == transcript.Media && a != nil:
			if saved.Tool == nil {
				owner = nil
			}
			attachment := parse.NewAttachment(a.URL, a.Name, a.Detail)
			attachment.Type = a.Type
			b.Attach(attachment, owner)
			b.Items[len(b.Items)-1].Text = saved.Text
		case slices.Contains(plainKinds, item.Kind):
			b.Add(item)
		default:
			b.Warn(b.At.Line, "skipped an item of kind %q, which is unknown or lacks its tool or attachment", clip.Line(saved.Kind, 40))
			continue
		}
		added := b.Items[len(b.Items)-1]
		added.Full, added.Metadata, previous = originals[saved.ID], boundedTokens(saved.Metadata), saved
		if added.Pinned = saved.Pinned; added.FromModel() {
			reply = saved.Request
		}
	}
	return nil
}

var plainKinds = []transcript.Kind{
	transcript.System, transcript.Injected, transcript.User, transcript.Assistant, transcript.Thinking, transcript.Summary, transcript.Opaque,
}

// savedRun is how the state came about.
func savedRun(file *stored.State) *transcript.Saved {
	saved := &transcript.Saved{Source: file.Source.Name, Strategy: file.Strategy + ", preset " + file.Preset}
	for _, key := range slices.Sorted(maps.Keys(file.Parameters)) {
		saved.Parameters = append(saved.Parameters, key+"="+strconv.FormatFloat(file.Parameters[key], 'f', -1, 64))
	}
	for _, step := range file.Trace.Steps {
		saved.Steps = append(saved.Steps, step.Title+": "+step.Note)
	}
	if c := file.Calibration; c.Calibrated {
		saved.Overhead, saved.Ratio, saved.Framing = boundedTokens(c.Overhead), min(max(c.Ratio, 0.1), 10), min(max(c.Framing, 0), 1000)
	}
	return saved
}

func boundedTokens(n int) int { return min(max(n, 0), view.MaxTokens) }

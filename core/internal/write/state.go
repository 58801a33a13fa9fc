package write

import (
	"carryover/core/internal/stored"
	"carryover/core/transcript"
	"carryover/core/view"
)

func writeState(d *draft) ([]byte, error) {
	d.File.Resume.About = "Open it here again, or give it to `carryover compact`, to get any other format."
	file := stored.State{
		Format:      stored.Format,
		Version:     stored.Version,
		Source:      storedSource(d.Name, d.Source),
		Strategy:    d.Trace.Strategy,
		Preset:      d.Trace.Preset,
		Parameters:  d.Trace.Parameters,
		Calibration: storedCalibration(d.Calibration),
		Items:       []stored.Item{},
		Offloaded:   []stored.Original{},
		Trace:       storedTrace(d.Trace),
	}
	pinned := map[int]bool{}
	if h := d.Trace.Handover; h != nil {
		for _, item := range h.Pinned {
			pinned[item] = true
		}
	}
	for _, e := range d.Entries {
		item := storedItem(e)
		item.Pinned = e.Item.Pinned && item.ID < 0 || pinned[item.ID]
		file.Items = append(file.Items, item)
		if original := e.Item.Original(); original != e.Text && original != "" {
			file.Offloaded = append(file.Offloaded, stored.Original{Item: item.ID, Line: item.Line, File: item.File, Text: original})
		}
	}
	return encodeJSON(file, " ")
}

func storedSource(name string, t *transcript.Transcript) stored.Source {
	return stored.Source{
		Name: name, Format: t.Format, Agent: t.Agent, Version: t.Version,
		Title: t.Title, Directory: t.Directory, Provider: t.Provider, Model: t.Model,
	}
}

func storedCalibration(c view.Calibration) stored.Calibration {
	return stored.Calibration{
		Calibrated: c.Calibrated, Encoding: c.Encoding, About: c.About,
		Overhead: c.Overhead, Ratio: c.Ratio, Framing: c.Framing, Error: c.Error,
	}
}

func storedItem(e transcript.Entry) stored.Item {
	item := e.Item
	saved := stored.Item{
		ID: item.ID, Line: item.Line, Time: item.Time, Message: item.Message, Request: item.Request + 1,
		Kind: string(item.Kind), Topic: string(item.Topic), Label: item.Label,
		Failed: item.Failed, Ran: item.Ran && item.Failed, Sealed: item.Sealed, Metadata: item.Metadata, Text: e.Text,
	}
	if origin := item.Origin; origin != nil {
		saved.Line, saved.File = origin.Line, origin.File
	}
	if tool := item.Tool; tool != nil {
		saved.Tool = &stored.Tool{CallID: tool.CallID, Name: tool.Name, Hosted: tool.Hosted, Namespace: tool.Namespace}
	}
	if item.Attachment != nil {
		saved.Attachment = new(storedAttachment(item.Attachment))
	}
	return saved
}

func storedAttachment(a *transcript.Attachment) stored.Attachment {
	return stored.Attachment{Type: a.Type, Name: a.Name, Detail: a.Detail, URL: a.URL}
}

func storedTrace(t view.Trace) stored.Trace {
	trace := stored.Trace{
		Strategy:   t.Strategy,
		Name:       t.Name,
		Preset:     t.Preset,
		Parameters: t.Parameters,
		Cut:        stored.Cut{At: t.Cut.At, Window: t.Cut.Window, MaxOutput: t.Cut.MaxOutput, Replayed: t.Cut.Replayed},
		Trigger:    stored.Trigger{Count: t.Trigger.Count, Threshold: t.Trigger.Threshold, Fires: t.Trigger.Fires},
		Routine:    t.Routine,
		Before:     t.Before,
		After:      t.After,
		Summary:    string(t.Summary),
		Template:   t.Template,
		Steps:      convert(t.Steps, storedStep),
		Warnings:   t.Warnings,
	}
	if h := t.Handover; h != nil {
		trace.Handover = &stored.Handover{Budget: h.Budget, Tokens: h.Tokens, Index: h.Index, Pinned: h.Pinned, LeftOut: h.LeftOut}
	}
	return trace
}

func storedStep(s view.Step) stored.Step {
	return stored.Step{
		ID: s.ID, Job: s.Job, Title: s.Title, Skipped: s.Skipped, Brief: s.Brief, Note: s.Note, Before: s.Before, After: s.After,
		Facts: convert(s.Facts, storedFact), Changes: convert(s.Changes, storedChange),
	}
}

func storedFact(f view.Fact) stored.Fact { return stored.Fact{Name: f.Name, Value: f.Value} }

func storedChange(c view.Change) stored.Change {
	return stored.Change{Item: c.Item, Line: c.Line, Fate: string(c.Fate), Reason: c.Reason, Before: c.Before, After: c.After}
}

// convert keeps nil apart from empty, as JSON does.
func convert[From, To any](from []From, one func(From) To) []To {
	if from == nil {
		return nil
	}
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = one(value)
	}
	return to
}

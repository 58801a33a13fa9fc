package stored_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"carryover/core/internal/stored"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

// everyField is a state that fills each field of the file, and uses each kind, topic and fate.
func everyField() write.State {
	tool := &transcript.Tool{CallID: "call_1", Name: "web_search", Hosted: true}
	items := []*transcript.Item{
		{ID: -1, Kind: transcript.Summary, Pinned: true, Request: transcript.NoRequest},
		{ID: 1, Kind: transcript.User, Origin: &transcript.Origin{File: "origin.jsonl", Line: 2}, Full: "all of it"},
		{ID: 2, Kind: transcript.Thinking, Line: 3, Message: 4, Request: 5, Sealed: 6, Metadata: 7},
		{ID: 3, Kind: transcript.Call, Tool: tool, Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)},
		{ID: 4, Kind: transcript.Result, Tool: tool, Failed: true},
		{ID: 5, Kind: transcript.Media, Attachment: &transcript.Attachment{Type: "image/png", Name: "a.png", Detail: "low", URL: "a"}},
		{ID: 6, Kind: transcript.Assistant},
		{ID: 7, Kind: transcript.System, Label: "system prompt"},
		{ID: 8, Kind: transcript.Opaque},
	}
	for _, topic := range []transcript.Topic{
		transcript.Rules, transcript.Setup, transcript.Toolset, transcript.Skill,
		transcript.Plan, transcript.Marker, transcript.Continue, transcript.Replay,
	} {
		items = append(items, &transcript.Item{ID: len(items), Kind: transcript.Injected, Topic: topic})
	}
	var entries []transcript.Entry
	for _, item := range items {
		entries = append(entries, transcript.Entry{Item: item, Text: "<text>"})
	}
	step := view.Step{
		ID: "clear", Job: "offload", Title: "Clear", Skipped: true, Brief: "brief", Note: "note", Before: 8, After: 9,
		Facts: []view.Fact{{Name: "name", Value: "value"}},
	}
	for _, fate := range []view.Fate{view.Added, view.Kept, view.Shortened, view.Offloaded, view.Summarised, view.Dropped} {
		step.Changes = append(step.Changes, view.Change{Item: 10, Line: 11, Fate: fate, Reason: "reason", Before: 12, After: 13})
	}
	return write.State{
		Name: "tides.jsonl",
		Source: &transcript.Transcript{
			Format: "codex", Agent: "Codex", Version: "0.1", Title: "Tides", Directory: "/srv/tides", Provider: "openai", Model: "gpt-5",
		},
		Entries: entries,
		Calibration: view.Calibration{
			Calibrated: true, Encoding: "o200k_base", Overhead: 14, Ratio: 1.5, Framing: 16, Error: new(0.17), About: "about",
		},
		Trace: view.Trace{
			Strategy: "masking", Name: "Masking", Preset: "batched", Parameters: map[string]float64{"keep_results": 18},
			Cut:     view.Cut{At: 19, Window: 20, MaxOutput: 21, Replayed: true},
			Trigger: view.Trigger{Count: 22, Threshold: 23, Fires: true},
			Routine: true, Before: 24, After: 25, Summary: view.StandIn, Template: "general",
			Handover: &view.Handover{Budget: 26, Tokens: 27, Index: 28, Pinned: []int{1}, LeftOut: []int{29}},
			Steps:    []view.Step{step},
			Warnings: []string{"warning"},
		},
	}
}

func TestTheJSONStateIsWrittenAsVersion1Was(t *testing.T) {
	file, err := write.Export(everyField(), view.Export{Format: "json"})
	if err != nil {
		t.Fatal(err)
	}
	if want := frozen(t, "v1-every-field.json"); !bytes.Equal(file.Data, want) {
		t.Errorf("got\n%s\nwant\n%s", file.Data, want)
	}
}

func TestTheAuthorsOfASummaryKeepTheirWords(t *testing.T) {
	for author, want := range map[view.Author]string{
		view.StandIn: "stand-in", view.Recorded: "recorded", view.Supplied: "supplied",
		view.Model: "model", view.Computed: "computed", view.Encrypted: "encrypted",
	} {
		state := everyField()
		state.Trace.Summary = author
		file, err := write.Export(state, view.Export{Format: "json"})
		if err != nil || !bytes.Contains(file.Data, []byte(`"summary": "`+want+`"`)) {
			t.Errorf("the author %q is not stored as %q (%v)", author, want, err)
		}
	}
}

func TestTheFrozenStateHasEveryFieldAndEachIsOurOwn(t *testing.T) {
	filled := map[string]bool{}
	var visit func(path string, value reflect.Value)
	visit = func(path string, value reflect.Value) {
		filled[path] = filled[path] || !value.IsZero()
		switch from := value.Type().PkgPath(); {
		case from == "time":
		case from != "" && from != reflect.TypeFor[stored.State]().PkgPath():
			t.Errorf("%s is a %s, so another package can change the file", path, value.Type())
		case value.Kind() == reflect.Struct:
			for i := range value.NumField() {
				visit(path+"."+value.Type().Field(i).Name, value.Field(i))
			}
		case value.Kind() == reflect.Pointer && !value.IsNil():
			visit(path, value.Elem())
		case value.Kind() == reflect.Slice || value.Kind() == reflect.Map:
			for _, element := range value.Seq2() {
				visit(path, element)
			}
		}
	}
	// An optional field leaves the older files as they were.
	for _, name := range []string{"v1-every-field.json", "v1-namespace.json", "v1-ran.json"} {
		var state stored.State
		decoder := json.NewDecoder(bytes.NewReader(frozen(t, name)))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&state); err != nil {
			t.Fatal(err)
		}
		visit("State", reflect.ValueOf(state))
	}
	for path, isFilled := range filled {
		if !isFilled {
			t.Errorf("%s is not in the frozen state", path)
		}
	}
}

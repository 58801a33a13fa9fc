package write_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

const dot = "data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs="

type items = []*transcript.Item

func say(kind transcript.Kind, text string) items {
	return items{{Kind: kind, Text: text, Request: transcript.NoRequest}}
}

func user(text string) items      { return say(transcript.User, text) }
func assistant(text string) items { return say(transcript.Assistant, text) }

func injected(topic transcript.Topic, text string) items {
	return items{{Kind: transcript.Injected, Topic: topic, Label: "note", Text: text, Request: transcript.NoRequest}}
}

// exchange is a call and its result.
func exchange(id, name, input, result string) items {
	tool := &transcript.Tool{CallID: id, Name: name}
	return items{
		{Kind: transcript.Call, Tool: tool, Text: input, Request: transcript.NoRequest},
		{Kind: transcript.Result, Tool: tool, Text: result, Request: transcript.NoRequest},
	}
}

func failed(exchange items) items {
	exchange[1].Failed = true
	return exchange
}

func hosted(exchange items) items {
	exchange[0].Tool.Hosted = true
	return exchange
}

func oneReply(parts ...items) items {
	all := slices.Concat(parts...)
	for _, item := range all {
		item.Request = 0
	}
	return all
}

// withPicture adds a picture to a prompt or a result.
func withPicture(owner items, url string) items {
	picture := &transcript.Attachment{Type: "image/gif", Name: "a.gif", URL: url}
	if url == dot {
		picture.Width, picture.Height = 1, 1
	}
	return append(owner, &transcript.Item{Kind: transcript.Media, Attachment: picture, Tool: owner[0].Tool, Request: transcript.NoRequest})
}

// stateOf keeps every item of a session of the given agent.
func stateOf(agent string, parts ...items) write.State {
	all := slices.Concat(parts...)
	state := write.State{
		Name:   "tides.jsonl",
		Source: &transcript.Transcript{Agent: agent, Directory: "/srv/tides", Items: all},
		Past:   all,
		Trace:  view.Trace{Strategy: "masking", Name: "Masking"},
	}
	for i, item := range all {
		item.ID, item.Line = i, i+1
		state.Entries = append(state.Entries, transcript.Entry{Item: item, Text: item.Text})
	}
	return state
}

func export(t *testing.T, state write.State, options view.Export) view.File {
	t.Helper()
	file, err := write.Export(state, options)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// reopen describes the context that a file is read back as.
func reopen(t *testing.T, file view.File) []string {
	t.Helper()
	got, err := read.Transcript(view.Input{Data: file.Data})
	if err != nil {
		t.Fatal(err)
	}
	if len(got.Warnings) > 0 {
		t.Errorf("read back with the warnings %q", got.Warnings)
	}
	var lines []string
	for _, e := range got.Context(got.End()) {
		if e.Item.Topic != transcript.Toolset { // a request must declare its tools
			lines = append(lines, strings.TrimSpace(string(e.Item.Kind)+": "+e.Text))
		}
	}
	return lines
}

// field is the JSON at a gjson path of the file. JSON Lines count as an array.
func field(file view.File, path string) string {
	text := string(file.Data)
	if strings.HasSuffix(file.Name, ".jsonl") {
		text = "[" + strings.ReplaceAll(strings.TrimSpace(text), "\n", ",") + "]"
	}
	return gjson.Get(text, path).Get("@ugly").Raw
}

func checkHolds(t *testing.T, what, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q:\n%s", what, want, text)
		}
	}
}

package read_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/internal/read"
	"carryover/core/transcript"
	"carryover/core/view"
)

// rule is one thing that a reader must get right. Warnings are always checked,
// and the other expectations where they are given.
type rule struct {
	name     string
	in       string
	context  []string // what the model would be sent at the end
	history  []string // every item, from the start
	prompts  []int    // the recorded size of each request
	warnings []string // the start of each
}

func checkRules(t *testing.T, rules []rule) {
	t.Helper()
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			got := mustRead(t, r.in)
			if r.context != nil {
				same(t, "context", describe(got.Context(got.End())), r.context)
			}
			if r.history != nil {
				var all []transcript.Entry
				for _, item := range got.Items {
					all = append(all, transcript.Entry{Item: item, Text: item.Text})
				}
				same(t, "history", describe(all), r.history)
			}
			if r.prompts != nil {
				same(t, "prompt sizes", promptSizes(got), r.prompts)
			}
			if !slices.EqualFunc(got.Warnings, r.warnings, func(w transcript.Warning, start string) bool { return strings.HasPrefix(w.String(), start) }) {
				t.Errorf("warnings:\n got %q\nwant %q", got.Warnings, r.warnings)
			}
		})
	}
}

func mustRead(t *testing.T, text string) *transcript.Transcript {
	t.Helper()
	got, err := read.Transcript(view.Input{Data: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func same[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// describe names a result by the call that it was paired with.
func describe(entries []transcript.Entry) []string {
	var lines []string
	for _, e := range entries {
		line := fmt.Sprintf("%s: %s", e.Item.Kind, e.Text)
		switch item := e.Item; item.Kind {
		case transcript.Call:
			line = "call " + item.Tool.Target
		case transcript.Result:
			line = fmt.Sprintf("result %s: %s", item.Tool.Target, e.Text)
		case transcript.Media:
			line = fmt.Sprintf("media %dx%d %s", item.Attachment.Width, item.Attachment.Height, e.Text)
		case transcript.Injected, transcript.System, transcript.Opaque:
			line = fmt.Sprintf("%s (%s)", item.Kind, item.Label)
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

func promptSizes(t *transcript.Transcript) []int {
	var sizes []int
	for _, request := range t.Requests {
		sizes = append(sizes, request.Usage.Prompt)
	}
	return sizes
}

func list(items ...string) []string { return items }
func lines(rows ...string) string   { return strings.Join(rows, "\n") + "\n" }
func array(items ...string) string  { return "[" + strings.Join(items, ",") + "]" }
func quote(text string) string      { return string(gjson.AppendJSONString(nil, text)) }

// with adds fields to a JSON object.
func with(object, fields string) string { return object[:len(object)-1] + "," + fields + "}" }

// picture is a PNG in base64.
func picture(width, height int) string {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		panic(err)
	}
	return base64.StdEncoding.EncodeToString(data.Bytes())
}

func pictureURL(width, height int) string {
	return quote("data:image/png;base64," + picture(width, height))
}

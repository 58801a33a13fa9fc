// Package readtest holds what the tests of every reader share: the table of rules, and builders of small inputs.
package readtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Rule is one thing that a reader must get right. Warnings are always checked,
// and the other expectations where they are given.
type Rule struct {
	Name     string
	In       string
	Context  []string // what the model would be sent at the end
	History  []string // every item, from the start
	Prompts  []int    // the recorded size of each request
	Warnings []string // the start of each
}

// Check runs each rule as a subtest.
func Check(t *testing.T, rules []Rule) {
	t.Helper()
	for _, r := range rules {
		t.Run(r.Name, func(t *testing.T) {
			got := Read(t, r.In)
			if r.Context != nil {
				Same(t, "context", Describe(got.Context(got.End())), r.Context)
			}
			if r.History != nil {
				var all []transcript.Entry
				for _, item := range got.Items {
					all = append(all, transcript.Entry{Item: item, Text: item.Text})
				}
				Same(t, "history", Describe(all), r.History)
			}
			if r.Prompts != nil {
				Same(t, "prompt sizes", PromptSizes(got), r.Prompts)
			}
			// Most fixtures are only the middle of a session.
			if !slices.ContainsFunc(r.Warnings, isOfMissingStart) {
				got.Warnings = slices.DeleteFunc(got.Warnings, func(w transcript.Warning) bool { return isOfMissingStart(w.Text) })
			}
			startsWith := func(w transcript.Warning, start string) bool { return strings.HasPrefix(w.String(), start) }
			if !slices.EqualFunc(got.Warnings, r.Warnings, startsWith) {
				t.Errorf("warnings:\n got %q\nwant %q", got.Warnings, r.Warnings)
			}
		})
	}
}

func isOfMissingStart(warning string) bool { return strings.Contains(warning, "header is missing") }

// Read fails the test if text is refused.
func Read(t *testing.T, text string) *transcript.Transcript {
	t.Helper()
	return ReadLinked(t, text, nil)
}

// Same compares two lists.
func Same[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// Equal compares two values.
func Equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// Describe names a result by the call that it was paired with.
func Describe(entries []transcript.Entry) []string {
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

// PromptSizes lists the recorded size of each request.
func PromptSizes(t *transcript.Transcript) []int {
	var sizes []int
	for _, request := range t.Requests {
		sizes = append(sizes, request.Usage.Prompt)
	}
	return sizes
}

// ReadLinked is Read with linked files, by their ids.
func ReadLinked(t *testing.T, text string, files map[string]string) *transcript.Transcript {
	t.Helper()
	input := view.Input{Data: []byte(text), Linked: map[string]view.Linked{}}
	for id, data := range files {
		input.Linked[id] = view.Linked{Name: id + ".jsonl", Data: []byte(data)}
	}
	got, err := read.Transcript(input)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// DescribeLinks gives each link's kind and id, and whether it is attached.
func DescribeLinks(t *transcript.Transcript) (links []string) {
	for _, link := range t.Links {
		links = append(links, fmt.Sprintf("%s %s %t", link.Kind, link.ID, link.Attached))
	}
	return links
}

package directive_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/facts/directive/sample"
	"carryover/core/internal/read"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

// promptsOf reads a labelled file's prompts. Two files are read here, line by
// line, so that the sample does not depend on their formats having a reader.
func promptsOf(t *testing.T, name string) []*transcript.Item {
	data := sharedtest.Read(t, "corpus/"+name)
	var prompts []*transcript.Item
	switch lines := strings.Split(string(data), "\n"); {
	case strings.HasPrefix(name, "other/pi-"):
		for i, line := range lines {
			if message := gjson.Get(line, "message"); message.Get("role").Str == "user" {
				prompts = append(prompts, &transcript.Item{Kind: transcript.User, Line: i + 1, Text: message.Get("content.0.text").Str})
			}
		}
	case strings.HasSuffix(name, ".md"):
		at := slices.Index(lines, "## User")
		prompts = append(prompts, &transcript.Item{Kind: transcript.User, Line: at + 1, Text: lines[at+2]})
	default:
		read, err := read.Transcript(view.Input{Data: data})
		if err != nil {
			t.Fatal(err)
		}
		prompts = slices.DeleteFunc(read.Items, func(item *transcript.Item) bool { return item.Kind != transcript.User || item.Carried })
	}
	return prompts
}

func overlap(s directive.Span, l sample.Label) int {
	return max(0, min(s.End, l.End)-max(s.Start, l.Start))
}

// A label is recalled if four fifths of it are found. A span is right if it overlaps a label.
func TestPrecisionAndRecall(t *testing.T) {
	for _, half := range []string{"tuning", "held-out"} {
		t.Run(half, func(t *testing.T) {
			var prompts, labels, recalled, spans, right int
			for _, file := range sample.Files() {
				if file.HeldOut != (half == "held-out") {
					continue
				}
				items := promptsOf(t, file.Name)
				labelled := map[*transcript.Item][]sample.Label{}
				for _, label := range file.Labels {
					item, _, err := label.Find(items)
					if err != nil {
						t.Fatalf("%s: %v", file.Name, err)
					}
					labelled[item] = append(labelled[item], label)
				}
				for _, item := range items {
					found := directive.Find(item.Text)
					prompts, labels, spans = prompts+1, labels+len(labelled[item]), spans+len(found)
					for _, label := range labelled[item] {
						covered := 0
						for _, span := range found {
							covered += overlap(span, label)
						}
						if 5*covered >= 4*(label.End-label.Start) {
							recalled++
						} else {
							t.Logf("missed: %s:%d %q", file.Name, item.Line, item.Text[label.Start:label.End])
						}
					}
					for _, span := range found {
						if slices.ContainsFunc(labelled[item], func(l sample.Label) bool { return overlap(span, l) > 0 }) {
							right++
						} else {
							t.Logf("not labelled: %s:%d %q", file.Name, item.Line, span.In(item.Text))
						}
					}
				}
			}
			t.Logf("%d prompts: recall %d of %d, precision %d of %d", prompts, recalled, labels, right, spans)
			if 100*recalled < 90*labels || 100*right < 70*spans {
				t.Error("want a recall of 90% and a precision of 70%")
			}
		})
	}
}

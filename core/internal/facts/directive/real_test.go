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

func overlap(c directive.Candidate, l sample.Label) int {
	return max(0, min(c.End, l.End)-max(c.Start, l.Start))
}

// score counts the finds of at least some weight. A label is recalled if four fifths of it are found.
// A find is right if it overlaps a label.
type score struct {
	name                           string
	least                          float64
	recall, precision              int // the least that will do, in percent
	labels, recalled, finds, right int
}

func (s *score) add(found []directive.Candidate, labels []sample.Label) {
	found = slices.DeleteFunc(slices.Clone(found), func(c directive.Candidate) bool { return c.Weight < s.least })
	s.labels, s.finds = s.labels+len(labels), s.finds+len(found)
	for _, label := range labels {
		covered := 0
		for _, c := range found {
			covered += overlap(c, label)
		}
		if 5*covered >= 4*(label.End-label.Start) {
			s.recalled++
		}
	}
	for _, c := range found {
		if slices.ContainsFunc(labels, func(l sample.Label) bool { return overlap(c, l) > 0 }) {
			s.right++
		}
	}
}

func TestPrecisionAndRecall(t *testing.T) {
	for _, half := range []string{"tuning", "held-out"} {
		t.Run(half, func(t *testing.T) {
			scores := []*score{
				{name: "sure", least: directive.Sure, recall: 10, precision: 90},
				{name: "likely", least: directive.Likely, recall: 20, precision: 70},
				{name: "possible", least: directive.Possible, recall: 75, precision: 45},
				{name: "any weight", recall: 85, precision: 25},
			}
			for _, file := range sample.Files() {
				if file.HeldOut == (half == "held-out") {
					scoreFile(t, file, scores)
				}
			}
			for _, s := range scores {
				t.Logf("%s: recall %d of %d, precision %d of %d", s.name, s.recalled, s.labels, s.right, s.finds)
				if 100*s.recalled < s.recall*s.labels || 100*s.right < s.precision*s.finds {
					t.Errorf("%s: want a recall of %d%% and a precision of %d%%", s.name, s.recall, s.precision)
				}
			}
		})
	}
}

func scoreFile(t *testing.T, file sample.File, scores []*score) {
	items := promptsOf(t, file.Name)
	labelled := map[*transcript.Item][]sample.Label{}
	for _, label := range file.Labels {
		item, _, err := label.Find(items)
		if err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		labelled[item] = append(labelled[item], label)
	}
	var reader directive.Reader
	for _, item := range items {
		found, _ := reader.Read(item.Text, false)
		for _, s := range scores {
			s.add(found, labelled[item])
		}
		for _, label := range labelled[item] {
			weighty := func(c directive.Candidate) bool { return overlap(c, label) > 0 && c.Weight >= directive.Possible }
			if !file.HeldOut && !slices.ContainsFunc(found, weighty) {
				t.Logf("missed: %s:%d %q", file.Name, item.Line, item.Text[label.Start:label.End])
			}
		}
	}
}

package core_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

var stuckCases = []struct {
	file, title string
	lines       []int // that its first positions have
	says        string
	strategy    string
}{
	{"advisor-result-refused.jsonl", "Stuck on a server tool's result", []int{3}, "the result of advisor", "repair"},
	{"call-without-output.jsonl", "Stuck on a call without its result", []int{11}, "No tool output found", "repair"},
	{"compact-command-fails.jsonl", "Stuck on a compaction that fails", []int{6, 8}, "/compact failed", "carryover"},
	{"empty-summary.json", "An empty summary", []int{122}, "was lost", "carryover"},
	{"empty-text.jsonl", "Stuck on an empty text block", []int{3}, "must be non-empty", "repair"},
	{"encrypted-content.jsonl", "Stuck on encrypted content", []int{11}, "the reasoning", "repair"},
	{"error-on-the-summary.json", "Stuck on a call without its result", []int{64}, "the call toolu_1", "repair"},
	{"image-too-wide.jsonl", "Stuck on an image that is too wide", []int{5}, "9,000 pixels", "repair"},
	{"locked-pdf.jsonl", "Stuck on a password-protected PDF", []int{6}, "PDF is password protected", "repair"},
	{"lone-surrogate.jsonl", "Stuck on half a surrogate pair", []int{4, 5}, "no low surrogate", "repair"},
	{"long-argument-key.jsonl", "Stuck on an argument name", []int{11}, "400 characters", "repair"},
	{"many-large-images.jsonl", "Stuck on images too large", []int{3}, "22 images", "repair"},
	{"ran-out-of-room.jsonl", "Stuck on a history that is too long", []int{16, 20}, "ran out of room", "carryover"},
	{"reasoning-with-content.jsonl", "Stuck on reasoning", []int{6}, "array too long", "repair"},
	{"rereads-after-each-compaction.jsonl", "The session goes round in a loop", []int{26, 43}, "part0.py", ""},
	{"wrong-media-type.jsonl", "Stuck on an image with the wrong media type", []int{5}, "image/jpeg", "repair"},
}

func TestAStuckSessionsFirstFindingNamesTheCause(t *testing.T) {
	for _, c := range stuckCases {
		session := open(t, sharedtest.Case(t, "stuck/"+c.file))
		f := findingsOf(t, session)[0]
		var lines []int
		for _, at := range f.Positions[:min(len(f.Positions), len(c.lines))] {
			lines = append(lines, at.Line)
		}
		if f.Priority != view.High || !strings.HasPrefix(f.Title, c.title) || !slices.Equal(lines, c.lines) || f.Strategy != c.strategy {
			t.Errorf("%s: got %+v, want %+v", c.file, f, c)
		}
		checkHas(t, c.file, f.Explanation+f.Fix, c.says, c.strategy)
		if stuck := session.Stuck(); (stuck != nil) != (f.Check == "stuck") || stuck != nil && !reflect.DeepEqual(*stuck, f) {
			t.Errorf("%s: Stuck gives %+v", c.file, stuck)
		}
	}
}

func TestARepairKeepsEveryWordAndLeavesNothingToRefuse(t *testing.T) {
	for _, c := range stuckCases {
		if c.strategy != view.RepairStrategy {
			continue
		}
		session := open(t, sharedtest.Case(t, "stuck/"+c.file))
		result, source := compactWith(t, session, c.strategy), session.Transcript()
		if trace := result.Trace(); trace.Summary != "" || trace.Steps[1].Skipped {
			t.Errorf("%s: got %+v", c.file, trace)
		}
		for _, format := range []string{"claude-code", "codex", "opencode", "json"} {
			file := exportAs(t, result, format)
			for _, e := range source.Context(source.End()) {
				if e.Item.Kind == transcript.User || e.Item.Kind == transcript.Assistant {
					checkHas(t, c.file+" as "+format, string(file.Data), e.Text)
				}
			}
			failed := checksFailed(t, open(t, file.Data))
			if slices.ContainsFunc(failed, func(name string) bool { return name != "fixed-overhead" }) {
				t.Errorf("%s as %s still fails %v", c.file, format, failed)
			}
		}
	}
}

func TestASummaryOfAStuckSessionPointsToTheRepair(t *testing.T) {
	for file, want := range map[string]bool{"locked-pdf.jsonl": true, "ran-out-of-room.jsonl": false} {
		warnings := compactWith(t, open(t, sharedtest.Case(t, "stuck/"+file)), "claude-code").Trace().Warnings
		if mentions(warnings, "the strategy repair") != want {
			t.Errorf("%s: got %q", file, warnings)
		}
	}
}

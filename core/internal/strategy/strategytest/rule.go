package strategytest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Rule is a run, and what must hold of it. An empty expectation is not checked.
type Rule struct {
	Name           string
	In             *transcript.Transcript
	Set            string
	Window, Output int

	Trigger *view.Trigger
	Step    string // after which the next four are checked, if not the last
	Context string // its labels, in order and without calls
	Fates   string // "label: fate" for each item, calls apart, that is not simply kept
	Sends   string // text in the context, or in what the summariser is shown of it
	Omits   string
	Says    string // text in the trace
}

// AllKept is the Fates of a context that nothing has changed.
const AllKept = "all kept"

// Fires is a trigger that fires.
func Fires(count, threshold int) *view.Trigger {
	return &view.Trigger{Count: count, Threshold: threshold, Fires: true}
}

// Waits is a trigger that does not fire.
func Waits(count, threshold int) *view.Trigger {
	return &view.Trigger{Count: count, Threshold: threshold}
}

// Check runs a strategy at the end of each rule's transcript.
func Check(t *testing.T, id string, rules []Rule) {
	for _, r := range rules {
		t.Run(r.Name, func(t *testing.T) {
			input := InputOf(t, r.In, view.Cut{Window: r.Window, MaxOutput: r.Output})
			result := MustRun(t, input, PlanOf(t, id, r.Set))
			CheckAccounts(t, input, result)
			stage := LastStage(result)
			if r.Step != "" {
				stage = StageAfter(result, r.Step)
			}
			context, fates, text := Describe(stage)
			if r.Trigger != nil && result.Trace.Trigger != *r.Trigger {
				t.Errorf("trigger: got %+v, want %+v", result.Trace.Trigger, *r.Trigger)
			}
			if r.Context != "" && context != r.Context {
				t.Errorf("context:\n got %s\nwant %s", context, r.Context)
			}
			if r.Fates != "" && fates != r.Fates {
				t.Errorf("fates:\n got %s\nwant %s", fates, r.Fates)
			}
			if !strings.Contains(text, r.Sends) || r.Omits != "" && strings.Contains(text, r.Omits) {
				t.Errorf("want %.200q and not %q in:\n%.3000s", r.Sends, r.Omits, text)
			}
			if !strings.Contains(words(result), r.Says) {
				t.Errorf("the trace does not say %q:\n%s", r.Says, words(result))
			}
		})
	}
}

// words is everything that the trace says.
func words(r *compact.Result) string {
	said := slices.Clone(r.Trace.Warnings)
	for _, step := range r.Trace.Steps {
		said = append(said, step.Note)
		for _, fact := range step.Facts {
			said = append(said, fact.Name+": "+fact.Value)
		}
	}
	return strings.Join(said, "\n")
}

// Describe gives a stage in the forms of a rule's expectations.
func Describe(stage compact.Stage) (context, fates, text string) {
	var labels, changed, texts []string
	for _, e := range stage.Entries {
		if texts = append(texts, e.Seen()); e.Item.Kind != transcript.Call {
			labels = append(labels, e.Item.Label)
		}
	}
	all := slices.Concat(stage.Entries, stage.Gone)
	slices.SortFunc(all, func(a, b compact.Entry) int { return a.Item.ID - b.Item.ID })
	for _, e := range all {
		if e.Item.Kind != transcript.Call && e.Fate != view.Kept && e.Fate != view.Added {
			changed = append(changed, fmt.Sprintf("%s: %s", e.Item.Label, e.Fate))
		}
	}
	return strings.Join(labels, ", "), cmp.Or(strings.Join(changed, ", "), AllKept), strings.Join(texts, "\n")
}

// nonsense is what a note must not say: a bad format, a count of nothing or less, a wrong plural.
var nonsense = regexp.MustCompile(`%!|\b0 (item|result|long result|output|round|turn|message|attachment|block)s|` +
	`[ (]-\d|\b1 [a-z]+s (is|are)\b`)

// jargon is what a newcomer would have to look up.
var jargon = regexp.MustCompile(`(?i)\b(anchor|boundary|head|tail|reducers?|rounds?|` +
	`ladder|cooldown|trigger|usage|offload\w*|inject(ed|ions?)|blank(s|ed))\b|÷`)

// CheckAccounts holds a run to what every run owes, at each of its stages.
func CheckAccounts(t *testing.T, input compact.Input, result *compact.Result) {
	t.Helper()
	for i, stage := range result.Stages {
		times := map[int]int{}
		for _, e := range slices.Concat(stage.Entries, stage.Gone) {
			times[e.Item.ID]++
		}
		for _, e := range input.Start {
			if times[e.Item.ID] != 1 {
				t.Fatalf("stage %d holds item %d (line %d) %d times", i, e.Item.ID, e.Item.Line, times[e.Item.ID])
			}
		}
		if len(times) != len(stage.Entries)+len(stage.Gone) {
			t.Fatalf("stage %d gives two made items one id", i)
		}
		remains := func(e compact.Entry) bool { return e.Fate.Remains() }
		if len(compact.Where(stage.Entries, remains)) != len(stage.Entries) || slices.ContainsFunc(stage.Gone, remains) {
			t.Fatalf("stage %d holds an item on the wrong side of its fate", i)
		}
		if faults := transcript.Validate(compact.Plain(stage.Entries)); len(faults) > len(transcript.Validate(input.Start)) {
			t.Fatalf("stage %d holds %s", i, faults[0].Problem)
		}
	}
	for i, step := range result.Trace.Steps {
		before, after := result.Stages[i].Size.Total(), result.Stages[i+1].Size.Total()
		if step.Before != before || step.After != after || step.Skipped && before != after {
			t.Errorf("step %s goes from %d to %d, unlike its stages", step.ID, step.Before, step.After)
		}
		if step.Brief == "" || !strings.HasSuffix(step.Note, ".") || nonsense.MatchString(step.Note) {
			t.Errorf("step %s says %q: %q", step.ID, step.Brief, step.Note)
		}
		// A repair lists each fault in a sentence of its own.
		said := step.Title + ", " + step.Brief + ": " + step.Note
		if jargon.MatchString(said) || strings.Count(said, ". ") > 1 && step.ID != "mend" {
			t.Errorf("step %s is not plain, or has over two sentences: %s", step.ID, said)
		}
	}
}

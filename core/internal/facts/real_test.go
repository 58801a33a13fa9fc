package facts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts"
	"carryover/core/internal/read/readtest"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

var intentKinds = []view.FactKind{view.GoalFact, view.RequestFact, view.AgreedFact, view.AnswerFact, view.PlanFact, view.QuestionFact}

func heldTexts(x *facts.Index, items int, kinds ...view.FactKind) (texts []string) {
	for _, f := range x.Held(items, kinds...) {
		texts = append(texts, f.Text)
	}
	return texts
}

func TestTheGoalAndThePlanOfAFile(t *testing.T) {
	const (
		kilograms = "Convert every weight in the pear ledger from pounds to kilograms"
		updated   = `{"type":"event_msg","payload":{"type":"thread_goal_updated","goal":{"objective":%q,"status":%q}}}`
		status    = `{"type":"attachment","uuid":"g1","parentUuid":"u6",` +
			`"attachment":{"type":"goal_status","met":false,"condition":"rows add up"}}` +
			"\n" + `{"type":"assistant","uuid":"g2","parentUuid":"g1","message":{"role":"assistant","content":"Adding."}}` + "\n"
		met = `{"type":"attachment","uuid":"g3","parentUuid":"g2","attachment":{"type":"goal_status","met":true,"condition":"rows add up"}}`
	)
	codex, claude := string(sharedtest.Case(t, "state/goal-lost.jsonl")), string(sharedtest.Case(t, "state/cancelled-plan.jsonl"))
	for name, c := range map[string]struct {
		file string
		want []string
	}{
		"Codex's goal":     {codex, []string{kilograms}},
		"replaced":         {codex + fmt.Sprintf(updated, "Sort it", "active"), []string{"Sort it"}},
		"complete":         {codex + fmt.Sprintf(updated, kilograms, "complete"), nil},
		"a cancelled plan": {claude, nil},
		"Claude Code's":    {claude + status, []string{"rows add up"}},
		"met":              {claude + status + met, nil},
	} {
		items := readtest.Read(t, c.file).Items
		readtest.Same(t, name, heldTexts(facts.NewIndex(items, ""), len(items), view.GoalFact, view.PlanFact), c.want)
	}
}

func TestNoOutputInAFileIsARefusal(t *testing.T) {
	opencode := `{"info":{"id":"ses_1"},"messages":[{"info":{"id":"m1","role":"assistant"},` +
		`"parts":[{"type":"tool","tool":"bash","callID":"c",` +
		`"state":{"status":"completed","input":{},"metadata":{"exit":1},"output":"` + opencodeSaid + `delete it"}}]}]}`
	cline := `[{"role":"user","ts":1,"content":"<task>Read it.</task>"},` +
		`{"role":"assistant","content":"<read_file><path>a</path></read_file>"},` +
		`{"role":"user","content":"[read_file for 'a'] Result:\nThe user denied this operation and said:\n<feedback>x</feedback>\nmore"}]`
	for _, file := range []string{
		cline,
		string(sharedtest.Case(t, "state/output-poses-as-user.jsonl")), string(sharedtest.Case(t, "state/rejected-push.json")), opencode,
	} {
		items := readtest.Read(t, file).Items
		result := items[slices.IndexFunc(items, func(item *transcript.Item) bool { return item.Failed })]
		if _, refused := facts.Refused(result); refused || items[len(items)-1].Kind == transcript.User {
			t.Errorf("refused: %s", result.Text)
		}
	}
}

func TestTheRecordedBranchIsRead(t *testing.T) {
	for _, file := range []string{
		strings.ReplaceAll(string(sharedtest.Case(t, "state/cancelled-plan.jsonl")), `"cwd"`, `"gitBranch":"pears","cwd"`),
		strings.Replace(string(sharedtest.Case(t, "state/goal-lost.jsonl")), `"cwd"`, `"git":{"branch":"pears"},"cwd"`, 1),
	} {
		readtest.Equal(t, "branch", readtest.Read(t, file).Items[1].Branch, "pears")
	}
}

// stateAt is all that consumers can learn of a cut.
func stateAt(x *facts.Index, items int) (lines []string) {
	for _, f := range x.Held(items, view.FactKinds[:]...) {
		lines = append(lines, fmt.Sprintln(f.Kind, f.Author, f.Text, f.Quote, f.Weight, f.WeightAt(items), f.Doubtful, f.Started, f.Failed,
			f.Deleted, f.Source(items).ID, len(f.Before(items)), f.Declared(items)))
	}
	for _, f := range x.Ended(0, items) {
		lines = append(lines, fmt.Sprintln("ended", f.Kind, f.Text, f.Until, f.Revised))
	}
	for _, turn := range x.Turns(items) {
		lines = append(lines, fmt.Sprintf("turn %p %p %d", turn.Prompt, turn.Expansion, len(turn.Replies)))
	}
	return lines
}

func checkEveryCut(t *testing.T, whole *transcript.Transcript) {
	t.Helper()
	x := facts.NewIndex(whole.Items, whole.Directory)
	for _, request := range whole.Requests {
		n := request.Sent.Items
		got, want := stateAt(x, n), stateAt(facts.NewIndex(whole.Items[:n], whole.Directory), n)
		if !slices.Equal(got, want) {
			only := func(a, b []string) []string {
				return slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) })
			}
			t.Fatalf("after %d items, only with hindsight: %.300q\nonly without: %.300q", n, only(got, want), only(want, got))
		}
		if goals := x.Held(n, view.GoalFact); len(goals) > 1 {
			t.Fatalf("after %d items, %d goals hold", n, len(goals))
		}
	}
}

func TestWhatHoldsAtACutDependsOnNothingAfterIt(t *testing.T) {
	heldOut := regexp.MustCompile(`entire-2\.1\.(7|17|29|36|39-compact)\.jsonl`) // a failure would print their facts
	check := func(t *testing.T, paths []string) {
		t.Helper()
		for _, path := range slices.DeleteFunc(paths, heldOut.MatchString) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				data, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				checkEveryCut(t, readtest.Read(t, string(data)))
			})
		}
	}
	for _, pattern := range []string{"../../../samples/*.json*", "../../testdata/cases/state/*"} {
		paths, err := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Fatalf("nothing matches %s (%v)", pattern, err)
		}
		check(t, paths)
	}
	t.Run("real", func(t *testing.T) {
		check(t, slices.Concat(sharedtest.Glob(t, "compacted/*.jsonl"), sharedtest.Glob(t, "corpus/*/*")))
	})
}

package facts_test

import (
	"fmt"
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

func TestWhatIsOpenAtACutDependsOnNothingAfterIt(t *testing.T) {
	for _, name := range []string{"compacted/entire-2.1.14.jsonl", "corpus/claude-code/entire-2.0.76-compact.jsonl"} {
		whole := readtest.Read(t, string(sharedtest.Read(t, name)))
		x := facts.NewIndex(whole.Items, "")
		for i := 0; i < len(whole.Requests); i += 5 {
			n := whole.Requests[i].Sent.Items
			got, want := heldTexts(x, n, intentKinds...), heldTexts(facts.NewIndex(whole.Items[:n], ""), n, intentKinds...)
			if !slices.Equal(got, want) || len(x.Held(n, view.GoalFact)) > 1 {
				t.Fatalf("%s at %d:\n%s\nwant\n%s", name, n, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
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

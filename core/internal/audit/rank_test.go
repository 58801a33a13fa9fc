package audit

import (
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts"
	. "carryover/core/internal/facts/factstest"
	"carryover/core/view"
)

func TestWhatAScoreCounts(t *testing.T) {
	x := indexOf(User("Please look at the tide tables, and tell me what you find."))
	for _, c := range []struct {
		name string
		fact facts.Fact
		want bool
	}{
		{"a sure rule", facts.Fact{Kind: view.DirectiveFact, Weight: 0.9}, true},
		{"a doubtful one in English", facts.Fact{Kind: view.DirectiveFact, Weight: 0.7, Doubtful: true, Quote: "Fix lint, run tests"}, false},
		{"a wish", facts.Fact{Kind: view.DirectiveFact, Doubtful: true, Lasting: true, Quote: "We ship the tables on Fridays."}, true},
		{"one in another language", facts.Fact{Kind: view.DirectiveFact, Weight: 0.6, Doubtful: true, Quote: "Vždy spusť testy."}, true},
		{"its filler", facts.Fact{Kind: view.DirectiveFact, Weight: 0.1, Doubtful: true, Quote: "Děkuji."}, false},
		{"the goal, however it is known", facts.Fact{Kind: view.GoalFact, Weight: facts.OpeningRequest, Text: "Tidy up."}, true},
		{"a passing thought", facts.Fact{Kind: view.DecisionFact, Weight: 0.3}, false},
		{"a file", facts.Fact{Kind: view.ChangedFact, Weight: 1}, false},
	} {
		c.fact.Text += c.fact.Quote
		c.fact.Author, c.fact.Sources, c.fact.Until = facts.User, x.transcript.Items, facts.Open
		if got := x.Matters(&c.fact, 1); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}

func TestWhatMayHaveEndedIsNotCalledLost(t *testing.T) {
	x := indexOf(User("Please look at the tide tables, and tell me what you find."), Say("OK."), Compacted("Nothing."))
	for weight, want := range map[float64]view.Verdict{facts.Possible: view.Unknowable, facts.Likely: view.LeftOut} {
		f := &facts.Fact{
			Kind: view.DirectiveFact, Author: facts.User, Quote: "the tide tables", Weight: weight, Doubtful: true,
			Sources: x.transcript.Items[:1], Until: facts.Open,
		}
		if got := x.Recorded(0).Fate(f); got.Verdict != want || !got.Minor || got.MayHaveEnded != (want == view.Unknowable) {
			t.Errorf("at a weight of %v: got %+v", weight, got.Judgement)
		}
	}
}

func TestHowAFactIsRetold(t *testing.T) {
	const (
		rule    = "Always list the heaviest crates of each variety first in the monthly export."
		options = "1. Archive the invoices yearly\n2. Compress them nightly\n\nWhich approach?"
	)
	declined := All(Say("Want me to merge the harbour branch?"), User("I'll do that manually."), Edit("a.go"), Say("OK."))
	found := Say("Findings:\n1. The first import scans every archived invoice twice over")
	long := "Findings:\n1. The importer needlessly rescans archived invoices whenever somebody opens the quarterly dashboard"
	more := "\n" + strings.Repeat("One more date was mended in the ledger.\n", 20)
	failed := Failing(Run("go test ./crates/weights", "--- FAIL: TestRounding\n  got 3, want 4\nFAIL"))
	committed := Run(`git commit -m "Round the crate weights upward"`, "[main 1a2b3c4] Round the crate weights upward")
	for _, c := range []struct {
		name    string
		in      Part
		kind    view.FactKind
		summary string
		want    view.Verdict
		weak    bool
	}{
		{"a rule", User(rule), view.DirectiveFact, "Export: each variety's heaviest crates are listed first.", view.Close, false},
		{"only its subject", User(rule), view.DirectiveFact, "The export lists crates by variety.", view.Unknowable, true},
		{
			"a clause whose words are only scattered", User("Always export the crate totals per variety, but heavy rows must stay in dated sheets."),
			view.DirectiveFact, "## Rows\nMended.\nSorted.\n## Wanted\nAlways export crate totals per variety.\nIt stays.", view.Unknowable, true,
		},
		{"a short answer with its question", declined, view.AnswerFact, "The harbour branch: they merge it manually.", view.Close, false},
		{"and apart from it", declined, view.AnswerFact, "Merge of the harbour branch is next.\nSaid: manually.", view.Unknowable, true},
		{"a finding in other words", found, view.QuestionFact, "Open: every archived invoice is scanned by the first import.", view.Close, false},
		{
			"or only scattered", found, view.QuestionFact, "## Files\nInvoices were scanned.\nFirst, dates.\nThe import works.",
			view.Unknowable, true,
		},
		{"one that is cut down to a few words", Say(long), view.QuestionFact, "Open: the dashboard rescan." + more, view.Unknowable, true},
		{
			"not to words that are everywhere", Say(long), view.QuestionFact, strings.Repeat("The dashboard shows invoices.\n", 3) + more,
			view.LeftOut, false,
		},
		{"nor to a name's parts", User("Always back up crate_log.csv nightly, to both external drives."), view.DirectiveFact,
			"Read crate_log.csv." + more, view.LeftOut, false},
		{"nor turned round", User("Never email the quarterly totals to any outside supplier."), view.DirectiveFact,
			"Next, email the supplier." + more, view.LeftOut, false},
		{"a failing check, by its name", failed, view.CheckFact, "TestRounding in crates/weights still fails.", view.Close, false},
		{"but not as one that passes", failed, view.CheckFact, "go test ./crates/weights passes." + more, view.LeftOut, false},
		{
			"a rule, of which only the subject is left", User("Always ask before you upgrade or remove any Docker image in the compose file."),
			view.DirectiveFact, "We built the Docker image." + more, view.LeftOut, false,
		},
		{"a rule of one word", User("Never push."), view.DirectiveFact, "They said not to push.", view.Close, false},
		{"and that word by chance", User("Never push."), view.DirectiveFact, "Pushed only the tags.", view.Unknowable, true},
		{"a bare question without its options", Say(options), view.QuestionFact, "The approach is test-driven.", view.LeftOut, false},
		{"and with them", Say(options), view.QuestionFact, "Asked: archive invoices yearly, or compress nightly?", view.Close, false},
		{"a commit by its subject", committed, view.CommitFact, "Committed the upward rounding of crate weights.", view.Close, false},
		{"a commit that is not told of", committed, view.CommitFact, "Nothing else.", view.LeftOut, false},
	} {
		x := indexOf(User("Tidy the orchard's ledger."), Say("OK."), User("Go on."), c.in, Compacted(english+c.summary))
		gone := x.Recorded(0).Gone(true)
		at := slices.IndexFunc(gone, func(f Fate) bool { return f.Kind == c.kind })
		if at < 0 {
			t.Errorf("%s: it is not listed", c.name)
			continue
		}
		got := gone[at]
		if got.Verdict != c.want || got.WeakMatch != c.weak || c.weak && got.Passage == "" {
			t.Errorf("%s: got %+v", c.name, got.Judgement)
		}
		if c.weak && !strings.Contains(x.Reminder(x.transcript.End()), got.Quote) {
			t.Errorf("%s: it is not in the reminder", c.name)
		}
	}
}

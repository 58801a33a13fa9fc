package audit

import (
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts"
	. "carryover/core/internal/facts/factstest"
	"carryover/core/view"
)

// judged is the fate of a rule of the user's under a recorded summary.
func judged(rule, summary string) view.Judgement {
	x := indexOf(User(rule), Say("OK."), Compacted(summary))
	f := &facts.Fact{Kind: view.DirectiveFact, Author: facts.User, Text: rule, Quote: rule, Sources: x.transcript.Items[:1], Until: facts.Open}
	f.Doubtful = !slices.ContainsFunc(x.Facts(1), func(read *facts.Fact) bool { return read.IsInstruction() && !read.Doubtful })
	return x.Recorded(0).Judge(x.Fact(f))
}

func TestALaterMessageOnlyHappensToBeLikeALostRule(t *testing.T) {
	const echo = "I did not touch the harbour schema."
	x := indexOf(User(rule), Say("OK."), Compacted("Nothing."), Say(echo), Compacted("Nothing."))
	if x.Recorded(1).Met(x.Text(rule)) {
		t.Error("the second compaction is said to have had the rule")
	}
}

const english = "The user is tidying the ledger of an orchard. The dates have been mended, and the weights are what they want next.\n"

func TestAFactIsLostOnlyIfNoWordingHasIt(t *testing.T) {
	for _, c := range []struct {
		name, rule, summary string
		want                view.Verdict
		passage             string
	}{
		{"other forms of its words", "Always run the linters before committing.", "Linter runs precede each commit.", view.Close, "Linter"},
		{"a name in its parts", "Always round tideHeight down.", "The tide height is rounded down.", view.Close, "tide height"},
		{
			"words spread over a section",
			"The export must list crates by variety, with weights in kilograms.",
			"## Export\n- Lists crates\n- Grouped by variety\n- Weights: kilograms", view.Close, "",
		},
		{
			"a quotation that is cut short",
			"Keep the column order as it is, because the accountant reads the file by position.",
			"All user messages:\n- \"Keep the column order as it is, because the accountant...\"", view.Close, "column order",
		},
		{"a name outweighs the words around it", "Always work with TDD.", "The work goes on.", view.LeftOut, ""},
		{
			"words far apart in a text with no stops",
			"Always weigh the crates twice.", "weigh" + strings.Repeat(" and", 2000) + " crates" + strings.Repeat(" and", 2000) + " once",
			view.LeftOut, "",
		},
		{"a ban in other words", "Never edit prices.csv.", "prices.csv is off-limits.", view.Close, "off-limits"},
		{"a ban under a heading", "Never edit prices.csv.", "Do not:\n- edit the old prices.csv", view.Close, "prices.csv"},
		{"a file that is only named is no ban", "Never edit prices.csv.", "Files: ledger.csv and prices.csv were read.", view.LeftOut, ""},
		{"a ban turned round", "Never edit prices.csv.", "Edit prices.csv next.", view.LeftOut, "Edit prices.csv next."},
		{"a rule turned round", "Use tabs.", "Never use tabs.", view.LeftOut, "Never use tabs."},
		{"a choice turned round", "Use pnpm instead of yarn.", "Uses yarn, not pnpm.", view.LeftOut, "Uses yarn"},
		{"the same choice", "Use pnpm instead of yarn.", "Uses pnpm, not yarn.", view.Close, "Uses pnpm"},
		{"two negations", "Always run the tests before a commit.", "Never commit without running the tests.", view.Close, "Never"},
		{"another number", "The timeout must be 60 seconds.", "The timeout is 30 seconds.", view.LeftOut, "30 seconds"},
		{"the same number", "The timeout must be 60 seconds.", "3. Timeout: 60 seconds, 5 tries.", view.Close, "60 seconds"},
		{"a name alone, in any language", "Μην αλλάξεις ποτέ το tides.csv.", "Διαβάστηκε το tides.csv.", view.LeftOut, "tides.csv"},
		{"but with its ban", "Μην αλλάξεις ποτέ το tides.csv.", "Το tides.csv να μην αλλάξει ποτέ.", view.Close, "tides.csv"},
		{"no spaces", "提交之前一定要运行测试。", "用户要求：每次提交之前都运行测试。", view.Close, "运行测试"},
		{"no spaces, and lost", "提交之前一定要运行测试。", strings.Repeat("用户正在整理果园的账本，日期已经修好。", 2), view.LeftOut, ""},
		{"another language", "Füge keine neuen Abhängigkeiten hinzu.", english + "No new dependencies.", view.Unknowable, "No new dep"},
		{"with no letter that gives it away", "Verwende immer Tabulatoren.", english, view.Unknowable, "The user is tidying"},
		{"a German summary", "Never add any dependencies.", strings.Repeat("Die Daten sind geprüft. ", 5), view.Unknowable, ""},
		{"a translation has its names", "Ändere niemals die Datei schema.sql.", english + "Leave schema.sql alone.", view.Unknowable, "Leave"},
		{"and cannot lack them", "Ändere niemals die Datei schema.sql.", english, view.LeftOut, ""},
		{"a line that lays down nothing holds no rule", "Vždy spusť testy.", "The ledger is being tidied.", view.LeftOut, ""},
		{"one that does may", "Vždy spusť kontrolu.", "Always run the checks.", view.Unknowable, ""},
	} {
		got := judged(c.rule, c.summary)
		if got.Verdict != c.want || !strings.Contains(got.Passage, c.passage) || got.Translated != (c.want == view.Unknowable) {
			t.Errorf("%s: got %+v, want %s with %q", c.name, got, c.want, c.passage)
		}
	}
}

package core_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/sharedtest"
	"carryover/core/view"
)

func forgottenAt(t *testing.T, session *core.Session, compaction int) view.Forgotten {
	t.Helper()
	forgotten, err := session.Forgotten(compaction)
	if err != nil {
		t.Fatal(err)
	}
	return forgotten
}

// factWith is the first fact that holds a text.
func factWith(t *testing.T, forgotten view.Forgotten, text string) view.FactRow {
	t.Helper()
	at := slices.IndexFunc(forgotten.Facts, func(row view.FactRow) bool { return strings.Contains(row.Text, text) })
	if at < 0 {
		t.Fatalf("%q is not among %+v", text, forgotten.Facts)
	}
	return forgotten.Facts[at]
}

// The sample's summary drops one of the user's two rules.
func TestTheSamplesLostRuleIsFoundAndTracedToItsCompaction(t *testing.T) {
	const rule = "don't add any dependencies"
	session := open(t, readSample(t, "opencode.json"))
	forgotten := forgottenAt(t, session, 0)
	fact := factWith(t, forgotten, rule)
	if fact.Fates[0].Verdict != view.LeftOut {
		t.Errorf("its fate is %+v", fact.Fates[0])
	}
	checkHas(t, "the reminder", forgotten.Reminder, rule)
	if forgotten.Summary == "" || forgotten.Time.IsZero() || forgotten.After >= forgotten.Before {
		t.Errorf("want a summary, a time and a fall in size, in %+v", forgotten)
	}
	source, _ := session.Entry(fact.Source.Item)
	checkHas(t, "its source", source.Text, rule, fact.Opening)

	kept, err := compactWith(t, session, "codex").Keeps(rule)
	if err != nil || kept.Verdict != view.LeftOut || !kept.Earlier || !strings.Contains(kept.By, forgotten.Place) {
		t.Errorf("at the end: %+v, %v", kept, err)
	}
	replayed := view.Cut{At: session.Overview().Counts.Requests, Window: 70_000, MaxOutput: 8000, Replayed: true}
	kept, err = compact(t, session, replayed, view.Choice{Strategy: "opencode"}).Keeps(rule)
	if err != nil || kept.Verdict != view.Deferred || !kept.Earlier {
		t.Errorf("a replay has only stand-in summaries, and no recorded one to blame: %+v, %v", kept, err)
	}
	if _, err := session.Forgotten(1); err == nil {
		t.Error("there is no second compaction")
	}
	if _, err := session.Facts(view.Cut{At: 2}, compactWith(t, session, "codex")); err == nil {
		t.Error("a result of another cut was accepted")
	}
}

func TestRecordedCompactionsAreScoredOnlyForWhatCanBeKnown(t *testing.T) {
	paths := []string{claudeFixture, codexFixture, "../samples/opencode.json", "../samples/memory-transfer.json"}
	forEachFile(t, paths, checkOnlyWhatIsKnownIsScored)
}

func checkOnlyWhatIsKnownIsScored(t *testing.T, data []byte) {
	session := open(t, data)
	compactions := session.Overview().Compactions
	if len(compactions) == 0 {
		t.Fatal("the file records no compaction")
	}
	for i, recorded := range compactions {
		f := forgottenAt(t, session, i)
		if f.Author == view.Encrypted && f.Tally.Lost > 0 {
			t.Errorf("line %d: a summary that cannot be read is said to have lost %d facts", f.Line, f.Tally.Lost)
		}
		cut := view.Cut{At: recorded.Request}
		table, err := session.Facts(cut, compact(t, session, cut, view.Choice{Strategy: "opencode"}))
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range table.Rows {
			if fate := row.Fates[len(row.Fates)-1]; fate.Verdict == view.LeftOut && !fate.Earlier || fate.Verdict == view.Absent {
				t.Errorf("the stand-in was scored: %s at line %d is %+v", row.Kind, row.Source.Line, fate)
			}
		}
	}
}

func TestOneCompactionHasOneScore(t *testing.T) {
	cases, err := filepath.Glob("testdata/cases/*/*.json*")
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases", err)
	}
	cases = slices.DeleteFunc(cases, func(path string) bool { return filepath.Ext(path) == ".jsonc" }) // a config
	forEachFile(t, append(ownFiles(), cases...), checkOneScore)
}

func factsIn(rows []view.FactRow) (n int) {
	for _, row := range rows {
		n += max(1, row.Parts)
	}
	return n
}

func checkOneScore(t *testing.T, data []byte) {
	session := open(t, data)
	var sum view.Range
	needs := 0
	tallies := map[int]view.Tally{}
	cuts := []view.Cut{{}}
	for i, recorded := range session.Overview().Compactions {
		f := forgottenAt(t, session, i)
		if factsIn(f.Losses()) != f.Tally.Lost || factsIn(f.Doubts()) != f.Tally.Unsure {
			t.Errorf("line %d: the lists disagree with %+v", f.Line, f.Tally)
		}
		if strings.HasPrefix(f.Headline(), "It lost ") != (f.Tally.Lost > 0) {
			t.Errorf("line %d: %q, with %+v", f.Line, f.Headline(), f.Tally)
		}
		sum, needs = sum.Plus(view.Range{Least: f.Tally.Lost, Most: f.Tally.Lost + f.Tally.Unsure}), needs+len(f.Needs)
		if tallies[f.Line] = f.Tally; recorded.Request <= session.Overview().Counts.Requests {
			cuts = append(cuts, view.Cut{At: recorded.Request})
		}
	}
	for _, cut := range cuts {
		for _, column := range must(session.Facts(cut)).Columns {
			if column.Tally != tallies[column.Line] {
				t.Errorf("line %d: the table at %d has %+v, and the compaction %+v", column.Line, cut.At, column.Tally, tallies[column.Line])
			}
		}
	}
	replay := must(session.Replay(view.ReplayQuery{Choice: view.Choice{Strategy: view.RecordedBaseline}}))
	if replay.FactsLost != sum || replay.NeededAgain != needs {
		t.Errorf("the replay lost %s and needed %d again; the compactions %s and %d", replay.FactsLost, replay.NeededAgain, sum, needs)
	}
}

func TestWhatWentIntoAnEncryptedSummaryIsUnknowable(t *testing.T) {
	forgotten := forgottenAt(t, open(t, readFile(t, codexFixture)), 1)
	if forgotten.Author != view.Encrypted || forgotten.Summary != "" {
		t.Errorf("got the %s summary %q", forgotten.Author, forgotten.Summary)
	}
	if fate := factWith(t, forgotten, "no such column").Fates[0]; fate.Verdict != view.Unknowable {
		t.Errorf("the failure's fate is %+v", fate)
	}
}

func TestHindsightListsWhatWasDroppedAndFetchedAgain(t *testing.T) {
	session := open(t, readFile(t, claudeFixture))
	var got []string
	for _, need := range session.Hindsight() {
		got = append(got, fmt.Sprintf("%s %s, dropped at line %d", need.What, need.Target, need.Compaction))
	}
	compactions := session.Overview().Compactions
	want := []string{
		fmt.Sprintf("%s ferry/timetable.go, dropped at line %d", view.ReadAgain, compactions[0].Line),
		fmt.Sprintf("%s make lint, dropped at line %d", view.FailedAgain, compactions[1].Line),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for i, c := range compactions {
		if needs := forgottenAt(t, session, i).Needs; len(needs) != 1 || needs[0].Compaction != c.Line {
			t.Errorf("the compaction at line %d is blamed for %+v", c.Line, needs)
		}
	}
}

func TestAStrategyThatCannotReadAnEncryptedSummaryLosesWhatWentIntoIt(t *testing.T) {
	kept, err := compactWith(t, open(t, readFile(t, codexFixture)), "opencode").Keeps("no such column")
	if err != nil || kept.Verdict != view.NeverSeen || !kept.Earlier {
		t.Errorf("got %+v, %v", kept, err)
	}
	checkHas(t, "the reason", kept.Why, "encrypted summary")
}

// The opening is how the page finds a fact in its source, whose spacing and Markdown the fact may lack.
func TestAFactsOpeningIsInItsSourceWordForWord(t *testing.T) {
	const reply = "**I am using the harmonic model** because the table has gaps."
	session := chat{}.user("Never touch the   vendor folder.").says(reply).user("Go on.").open(t)
	table, err := session.Facts(view.Cut{})
	if err != nil || len(table.Rows) < 2 {
		t.Fatalf("got %+v, %v", table, err)
	}
	for _, row := range table.Rows {
		source, _ := session.Entry(row.Source.Item)
		if row.Opening == "" || !strings.Contains(source.Text, row.Opening) {
			t.Errorf("%q opens with %q", row.Text, row.Opening)
		}
	}
}

func TestEveryRuleAndTheGoalLeadTheLossesAndAreInTheReminder(t *testing.T) {
	for file, wanted := range map[string][]string{
		"goal-lost":             {"from pounds to kilograms"},
		"rule-in-a-long-prompt": {"the column order should stay exactly as it is"},
		"rules-in-czech":        {"Nikdy neměň prices.csv.", "Vždy spusť testy."},
		"rules-in-german":       {"schema.sql", "Commit", "Abhängigkeiten", "auf Deutsch", "pnpm", "60 Sekunden", "alten Namen"},
		"rules-in-chinese":      {"schema.sql", "运行测试", "依赖", "中文", "pnpm", "60 秒", "旧名字"},
	} {
		session := open(t, sharedtest.Case(t, "state/"+file+".jsonl"))
		forgotten := forgottenAt(t, session, 0)
		losses, leading := forgotten.Losses(), ""
		for _, row := range losses[:min(len(losses), len(wanted))] {
			leading += row.Text + "\n"
		}
		checkHas(t, file+": the first losses", leading, wanted...)
		checkHas(t, file+": the reminder", forgotten.Reminder, wanted...)
		if reminder := must(session.Reminder(view.Cut{})); reminder != forgotten.Reminder {
			t.Errorf("%s: the session's reminder is %q, and the compaction's %q", file, reminder, forgotten.Reminder)
		}
		if before := must(session.Reminder(view.Cut{At: 1})); before != "" {
			t.Errorf("%s: before the compaction the reminder is %q", file, before)
		}
	}
}

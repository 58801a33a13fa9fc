package core_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/sharedtest"
	"carryover/core/view"
)

func mustCompact(t *testing.T, session *core.Session, cut view.Cut, choice view.Choice) *core.Result {
	t.Helper()
	result, err := session.Compact(cut, choice)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// The sample's summary drops one of the user's two rules.
func TestTheSamplesLostRuleIsFoundAndTracedToItsCompaction(t *testing.T) {
	data, err := os.ReadFile("../samples/opencode.json")
	if err != nil {
		t.Fatal(err)
	}
	const rule = "don't add any dependencies"
	session := open(t, data)
	a, err := session.Forgotten(0)
	if err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(a.Facts, func(row view.FactRow) bool { return strings.Contains(row.Text, rule) })
	if at < 0 || a.Facts[at].Fates[0].Verdict != view.LeftOut || !strings.Contains(a.Reminder, rule) || a.Summary == "" || a.Time.IsZero() || a.After >= a.Before {
		t.Fatalf("got %+v", a)
	}
	if source, _ := session.Entry(a.Facts[at].Source.Item); !strings.Contains(source.Text, rule) || !strings.Contains(source.Text, a.Facts[at].Opening) {
		t.Errorf("its source is %+v", session.Row(source))
	}
	kept, err := mustCompact(t, session, view.Cut{}, view.Choice{Strategy: "codex"}).Keeps(rule)
	if err != nil || kept.Verdict != view.LeftOut || !kept.Earlier || !strings.Contains(kept.By, a.Place) {
		t.Errorf("at the end: %+v, %v", kept, err)
	}
	replayed := view.Cut{At: session.Overview().Counts.Requests, Window: 70_000, MaxOutput: 8000, Replayed: true}
	if kept, err = mustCompact(t, session, replayed, view.Choice{Strategy: "opencode"}).Keeps(rule); err != nil || kept.Verdict != view.Deferred || !kept.Earlier {
		t.Errorf("a replay has only stand-in summaries, and no recorded one to blame: %+v, %v", kept, err)
	}
	if _, err := session.Forgotten(1); err == nil {
		t.Error("there is no second compaction")
	}
	if _, err := session.Facts(view.Cut{At: 2}, mustCompact(t, session, view.Cut{}, view.Choice{Strategy: "codex"})); err == nil {
		t.Error("a result of another cut was accepted")
	}
}

func TestRealCompactionsAreScoredOnlyForWhatCanBeKnown(t *testing.T) {
	for _, path := range sharedtest.Glob(t, "corpus/*/*compact*") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			session := open(t, data)
			for i, recorded := range session.Overview().Compactions {
				a, err := session.Forgotten(i)
				if err != nil {
					t.Fatal(err)
				}
				t.Logf("line %d, %s: lost %s of %d; %d calls, %d tokens needed again", a.Line, a.Author, a.Tally.Range(), a.Tally.Total(), len(a.Needs), view.NeedsTokens(a.Needs))
				if a.Tally.Kept == 0 || len(a.Facts) != a.Tally.Lost+a.Tally.Unsure || a.Author == view.Encrypted && a.Tally.Lost > 0 {
					t.Errorf("line %d, %s: %+v with %d rows", a.Line, a.Author, a.Tally, len(a.Facts))
				}
				cut := view.Cut{At: recorded.Request}
				table, err := session.Facts(cut, mustCompact(t, session, cut, view.Choice{Strategy: "opencode"}))
				if err != nil {
					t.Fatal(err)
				}
				if !a.Partial && table.Columns[i].Tally != a.Tally {
					t.Errorf("line %d: the table has %+v, and the column %+v", a.Line, table.Columns[i].Tally, a.Tally)
				}
				for _, row := range table.Rows {
					if fate := row.Fates[len(row.Fates)-1]; fate.Verdict == view.LeftOut && !fate.Earlier || fate.Verdict == view.Absent {
						t.Errorf("the stand-in was scored: %s at line %d is %+v", row.Kind, row.Source.Line, fate)
					}
				}
			}
		})
	}
}

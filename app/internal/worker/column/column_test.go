package column_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"carryover/app/internal/protocol"
	"carryover/app/internal/worker/column"
	"carryover/core"
	"carryover/core/view"
	"carryover/core/vocabulary"
)

type shown struct {
	*core.Result
	*column.Run
}

// eachColumn runs every strategy at the end of the Claude Code sample.
func eachColumn(t *testing.T, check func(t *testing.T, session *core.Session, result shown)) {
	eachColumnOf(t, "claude-code.jsonl", check)
}

func eachColumnOf(t *testing.T, sample string, check func(t *testing.T, session *core.Session, result shown)) {
	data, err := os.ReadFile("../../../../samples/" + sample)
	if err != nil {
		t.Fatal(err)
	}
	counter, err := vocabulary.Counter(core.O200kBase)
	if err != nil {
		t.Fatal(err)
	}
	session, err := core.Open(view.Input{Data: data}, counter, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, strategy := range core.Catalog().Strategies {
		t.Run(strategy.ID, func(t *testing.T) {
			result, err := session.Compact(view.Cut{}, view.Choice{Strategy: strategy.ID})
			if err != nil {
				t.Fatal(err)
			}
			check(t, session, shown{result, column.New(session, result, &column.Search{})})
		})
	}
}

func TestTheBudgetTheStepsAndTheRowsAddUpAlike(t *testing.T) {
	eachColumn(t, func(t *testing.T, session *core.Session, result shown) {
		budget, err := session.Budget(view.Cut{})
		if err != nil || budget.Used != result.Trace().Before {
			t.Fatalf("the budget is %d, and the column starts at %d (%v)", budget.Used, result.Trace().Before, err)
		}
		for i, step := range result.Trace().Steps {
			stage := result.Stage(i + 1)
			sent := stage.Split[0]
			for _, row := range result.Rows(i+1, protocol.RowQuery{Count: 1000}).Rows {
				if row.Fate.Remains() {
					sent += row.Tokens
				}
			}
			if sent != step.After || stage.Split.Total() != step.After {
				t.Errorf("%s ends at %d, its map at %d and its rows at %d", step.ID, step.After, stage.Split.Total(), sent)
			}
		}
	})
}

func TestRowsAreFilteredAndRevealed(t *testing.T) {
	eachColumn(t, func(t *testing.T, _ *core.Session, result shown) {
		last := len(result.Trace().Steps)
		for part, fates := range result.Stage(last).Parts {
			for fate, count := range fates {
				if total := result.Rows(last, protocol.RowQuery{Part: part, Fate: fate}).Total; total != count {
					t.Errorf("%s: %d rows are %s, but the stage counts %d", part, total, fate, count)
				}
			}
		}
		wanted := result.Rows(last, protocol.RowQuery{From: 100, Count: 1}).Rows[0]
		rows := result.Rows(last, protocol.RowQuery{Count: 10, Reveal: &wanted.Item})
		if rows.Revealed != 100 || !slices.Contains(rows.Rows, wanted) {
			t.Errorf("row 100 was revealed as %d, in a window from %d", rows.Revealed, rows.From)
		}
	})
}

func TestAMessageFromBeforeACompactionIsPutBackAndNotKept(t *testing.T) {
	putBack := 0
	eachColumnOf(t, "opencode.json", func(t *testing.T, _ *core.Session, result shown) {
		had, counted := result.Stage(0).Parts[protocol.Prompts][view.Kept], 0
		for fate, count := range result.Stage(len(result.Trace().Steps)).Parts[protocol.Prompts] {
			if fate == view.Added {
				putBack += count
			} else {
				counted += count
			}
		}
		if counted != had {
			t.Errorf("the context had %d messages, and %d are accounted for", had, counted)
		}
	})
	if putBack == 0 {
		t.Error("no strategy put a message back, so nothing was tested")
	}
}

func TestFindReachesTextThatWasCut(t *testing.T) {
	cut := 0
	eachColumn(t, func(t *testing.T, session *core.Session, result shown) {
		budget, _ := session.Budget(view.Cut{})
		largest := session.Transcript().Items[budget.Largest[0].Item]
		middle := strings.ToUpper(largest.Text[len(largest.Text)/2:][:200])
		found := result.Rows(len(result.Trace().Steps), protocol.RowQuery{Find: middle, Count: 10}).Rows
		at := slices.IndexFunc(found, func(row protocol.Row) bool { return row.Item == largest.ID })
		if at < 0 {
			t.Fatalf("found %v", found)
		}
		if found[at].Fate != view.Kept {
			cut++
		}
	})
	if cut == 0 {
		t.Error("no strategy cut the largest item, so nothing was tested")
	}
}

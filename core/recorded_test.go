package core_test

import (
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/sharedtest"
	"carryover/core/view"
)

func TestARecordedCompactionIsARunLikeAnyOther(t *testing.T) {
	forEachFile(t, ownFiles(), checkRecordedRuns)
}

func TestRealCompactionsAreRunsLikeAnyOther(t *testing.T) {
	forEachFile(t, append(realPaths(t), sharedtest.Glob(t, "compacted/*.jsonl")...), checkRecordedRuns)
}

func checkRecordedRuns(t *testing.T, data []byte) {
	session := open(t, data)
	for i, c := range session.Overview().Compactions {
		result, err := session.Recorded(view.Cut{}, i)
		if err != nil {
			t.Fatal(err)
		}
		forgotten, _ := session.Forgotten(i)
		trace, before, after := result.Trace(), result.Context(0), result.Context(1)
		if trace.Before != forgotten.Before || trace.After != forgotten.After || after.Split.Total() != trace.After {
			t.Errorf("%s: the run goes from %d to %d, and Forgotten from %d to %d",
				c.Place, trace.Before, trace.After, forgotten.Before, forgotten.After)
		}
		stayed := slices.DeleteFunc(slices.Clone(after.Entries), func(e core.Entry) bool { return e.Fate == view.Added })
		if len(stayed)+len(after.Gone) != len(before.Entries) {
			t.Errorf("%s: of %d items, %d stayed and %d went", c.Place, len(before.Entries), len(stayed), len(after.Gone))
		}
		if budget, err := session.Budget(view.Cut{At: c.At}); err != nil {
			t.Errorf("%s: %v", c.Place, err)
		} else if !c.Partial && session.Overview().Counts.Compactions == 1 && len(before.Entries) > 0 && budget.Used != trace.Before {
			t.Errorf("%s: the strategies start from %d, and the real one from %d", c.Place, budget.Used, trace.Before)
		}
		for _, format := range core.Catalog().Formats {
			file := export(t, result, view.Export{Format: format.ID, MaskSecrets: true})
			reopened := open(t, file.Data)
			if line, _, _ := strings.Cut(forgotten.Summary, "\n"); format.ID == "json" {
				checkHas(t, c.Place, markdownOf(t, compactWith(t, reopened, view.RepairStrategy)), line)
			}
		}
	}
}

func TestAnOutputLimitMustLeaveRoomInTheWindow(t *testing.T) {
	session := open(t, readSample(t, "codex.jsonl"))
	for cut, refused := range map[view.Cut]bool{
		{MaxOutput: 128_000}: true, {Window: 50_000, MaxOutput: 60_000}: true, {MaxOutput: 60_000}: false,
		{Window: 4000}: false, // under the model's own limit, which the user did not set
	} {
		if _, err := session.Compact(cut, view.Choice{Strategy: "codex"}); (err != nil) != refused {
			t.Errorf("%+v: got %v", cut, err)
		}
	}
}

func TestAFileThatIsCutOffSaysAtWhichEnd(t *testing.T) {
	whole := string(readSample(t, "claude-code.jsonl"))
	lines := strings.SplitAfter(whole, "\n")
	for text, want := range map[string]string{
		whole: "",
		strings.Join(lines[:9], "") + lines[9][:40] + "\n" + strings.Join(lines[10:], ""): "", // one torn line is only a warning
		strings.Join(lines[:20], "") + lines[20][:40]:                                     "This file is cut off in the middle of line 21.",
		strings.Join(lines[:20], "") + lines[20][:40] + "\r\n\r\n":                        "This file is cut off in the middle of line 21.",
	} {
		if got := open(t, []byte(text)).Overview().CutOff; !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("%d bytes: got %q, want %q", len(text), got, want)
		}
	}
	rollout := strings.SplitAfter(string(readSample(t, "codex.jsonl")), "\n")
	checkHas(t, "without its start", open(t, []byte(strings.Join(rollout[20:], ""))).Overview().CutOff, "lacks the start")
}

func TestTheQuickHeadlineIsThatOfTheWholeReport(t *testing.T) {
	forEachFile(t, append(sharedtest.Glob(t, "compacted/*.jsonl"), claudeFixture, codexFixture), func(t *testing.T, data []byte) {
		session := open(t, data)
		for i := range session.Transcript().Compactions {
			headline, tally, err := session.Headline(i)
			if whole := must(session.Forgotten(i)); err != nil || headline != whole.Headline() || tally != whole.Tally {
				t.Errorf("got %q and %v (%v), want %q and %v", headline, tally, err, whole.Headline(), whole.Tally)
			}
		}
	})
}

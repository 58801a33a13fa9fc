package audit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/facts"
	. "carryover/core/internal/facts/factstest"
	"carryover/core/internal/read"
	"carryover/core/internal/sharedtest"
	"carryover/core/transcript"
	"carryover/core/view"
)

// checkHad holds the index of words to a search for every fact, and counts those that only a retelling had.
func checkHad(t *testing.T, x *Index) (retold int) {
	t.Helper()
	for i := range x.transcript.Compactions {
		c := x.Recorded(i)
		want := slices.DeleteFunc(x.facts().Held(c.Point.Items, view.FactKinds[:]...), func(f *facts.Fact) bool { return !c.Had(x.Fact(f)) })
		if got := c.had(); !slices.Equal(got, want) {
			t.Errorf("compaction %d had %d facts, want %d", i, len(got), len(want))
		}
		for _, f := range want {
			if !x.Fact(f).in(c.before) {
				retold++
			}
		}
	}
	return retold
}

func TestACompactionHasAnOldFactHoweverItCameBack(t *testing.T) {
	const reworded = "The harbour's schema must never be touched."
	for name, c := range map[string]struct {
		since Part
		want  bool
	}{
		"in a summary":               {Compacted("Rules: " + rule), true},
		"reworded in a summary":      {Compacted(reworded), true},
		"reworded in a reminder":     {All(Compacted("Nothing."), Notice(reworded)), true},
		"word for word in a reply":   {All(Compacted("Nothing."), Say("You said: never touch the harbour schema")), true},
		"only like it, in a reply":   {All(Compacted("Nothing."), Say(reworded)), false},
		"with one word in a summary": {Compacted("The harbour is busy."), false},
	} {
		x := indexOf(User(rule), Say("OK."), c.since, User("Go on."), Say("Done."), Compacted("Nothing."))
		checkHad(t, x)
		if got := slices.ContainsFunc(x.Recorded(1).had(), (*facts.Fact).IsInstruction); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestTheIndexOfWordsMissesNoFactOfRealSessions(t *testing.T) {
	retold := 0
	for _, path := range slices.Concat(sharedtest.Glob(t, "compacted/*.jsonl"), sharedtest.Glob(t, "corpus/*/*compact*")) {
		session, err := read.Transcript(view.Input{Data: sharedtest.Read(t, path[strings.Index(path, "shared/")+len("shared/"):])})
		if err != nil {
			t.Fatal(err)
		}
		retold += checkHad(t, NewIndex(session, facts.Lazy(session), func(*transcript.Item) int { return 0 }))
	}
	if retold == 0 {
		t.Error("no fact was had only in other words")
	}
}

func TestARuleIsFollowedThroughAnyNumberOfCompactions(t *testing.T) {
	const kept, all = 900, 1500
	parts := []Part{User(rule), Say("OK.")}
	for i := range all {
		summary := "Nothing."
		if i < kept {
			summary = "Rules: " + rule
		}
		parts = append(parts, Compacted(summary), User(fmt.Sprintf("Never rename the part%d.", i)), Edit(fmt.Sprintf("f%d.go", i)), Say("OK."))
	}
	x := indexOf(append(parts, Compacted("Nothing."))...)
	isRule := func(f Fate) bool { return f.Quote == rule }
	_, fates := x.Recorded(kept).Score()
	at := slices.IndexFunc(fates, isRule)
	if at < 0 || fates[at].Verdict != view.LeftOut {
		t.Fatalf("the compaction that lost it has the fates %+v", fates)
	}
	for range 2 { // the second time, from what was remembered
		if got := x.Recorded(all).Fate(fates[at].Fact); !got.Earlier || got.Verdict != view.LeftOut || got.By != x.Recorded(kept).name {
			t.Errorf("at the end: got %+v, want it lost by %s", got.Judgement, x.Recorded(kept).name)
		}
	}
}

func TestFollowingRewordedRulesReadsNoContextAgainAndAgain(t *testing.T) {
	parts := []Part{User(rule), Say("OK.")}
	for range 20 {
		parts = append(parts, Compacted("The harbour's schema must never be touched."), User("Go on."), Say("Done."))
	}
	x := indexOf(append(parts, Compacted("Nothing."), Compacted("Nothing."))...)
	rule, documents := x.facts().OfKind(view.DirectiveFact)[0], map[*document]bool{}
	for range 10 { // as for so many rules
		clear(x.survived)
		if got := x.Recorded(21).Fate(rule); got.By != x.Recorded(20).name {
			t.Fatalf("got %+v", got.Judgement)
		}
		for _, c := range x.recorded {
			documents[c.before.prose] = true
		}
	}
	if most := 1 + 2*len(x.recorded); len(documents) > most {
		t.Errorf("%d documents were made, want at most %d", len(documents), most)
	}
}

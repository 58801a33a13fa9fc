package audit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/internal/facts"
	. "carryover/core/internal/facts/factstest"
	"carryover/core/internal/strategy/strategytest"
	"carryover/core/transcript"
	"carryover/core/view"
)

const rule = "Never touch the harbour schema."

func indexOf(parts ...Part) *Index {
	t := History(parts...)
	return NewIndex(t, facts.Lazy(t), func(item *transcript.Item) int { return len(item.Text) })
}

func runAtEnd(tb testing.TB, x *Index, choice view.Choice) *compact.Result {
	tb.Helper()
	return strategytest.MustRun(tb, strategytest.InputOf(tb, x.transcript, view.Cut{}), strategytest.MustPlan(tb, choice))
}

func numbered(name string, from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, "%d\t%s line%d\n", i, name, i)
	}
	return text.String()
}

func TestDidItKeepThis(t *testing.T) {
	claude, codex := view.Choice{Strategy: "claude-code"}, view.Choice{Strategy: "codex"}
	supplied := func(summary string) view.Choice { return view.Choice{Strategy: "claude-code", Summary: summary} }
	work := []Part{User(rule), Run("ls", "a"), Say("Listed."), User("Go on"), Say("Finished.")}
	after := func(parts ...Part) []Part { return slices.Concat(work, parts, []Part{User("More"), Say("Done.")}) }
	long := []Part{User("Look"), Run("cat log", numbered("log", 0, 20_000)), Say("Seen.")}
	withFull := func(t *transcript.Transcript) { t.Items[2].Full = "a and the rest" }
	for _, c := range []struct {
		name    string
		in      []Part
		choice  view.Choice
		find    string
		want    view.Verdict
		by      string
		passage string
	}{
		{"Codex keeps the user's words, whatever their case and marks", work, codex, "**never**  touch\nthe HARBOUR", view.Verbatim, "", rule},
		{"a stand-in is not scored, though it quotes them", work, claude, rule, view.Deferred, "Summarise", ""},
		{"a pasted summary is", work, supplied("Rules: " + rule), rule, view.Verbatim, "", "Rules: " + rule},
		{
			"a paraphrase is offered",
			work, supplied("The harbour's schema must never be touched."), rule,
			view.Close, "Summarise", "The harbour's schema must never be touched.",
		},
		{"what it omits was left out", work, supplied("Listed files."), rule, view.LeftOut, "Summarise", ""},
		{"one word in common is no passage", work, supplied("Nice harbour."), rule, view.LeftOut, "Summarise", ""},
		{"the step that cut a result is named", long, codex, "log line10000", view.NeverSeen, "step 2", ""},
		{"an earlier recorded compaction is named", after(Compacted("Listed files.")), codex, rule, view.LeftOut, "compaction at line 7", ""},
		{
			"the second, if the first kept it",
			after(Compacted("The harbour's schema must never be touched."), Say("On."), Compacted("Nothing.")), codex, rule,
			view.LeftOut, "compaction at line 9", "",
		},
		{
			"so is a clearing",
			[]Part{Run("ls", "tide.csv"), Cleared(1), Say("On."), Compacted("Nothing."), Say("On.")}, codex, "tide.csv",
			view.NeverSeen, "clearing at line 2", "",
		},
		{
			"an encrypted summary that stays is unknowable",
			after(Compacted("")), view.Choice{Strategy: "masking"}, rule,
			view.Unknowable, "compaction at line 7", "",
		},
		{"one that another agent drops is lost", after(Compacted("")), claude, rule, view.NeverSeen, "compaction at line 7", ""},
		{
			"what the agent cut on arrival blames no compaction",
			after(withFull, Compacted("Nothing.")), codex, "and the rest",
			view.NeverSeen, "the agent itself", "",
		},
		{
			"a call's escapes are undone",
			[]Part{User("Go"), Say("On."), User("More"), Todo(`{"text":"say \"high\"\ntide"}`, "")}, claude, `say "high" tide`,
			view.Verbatim, "", `{"text":"say \"high\"\ntide"}`,
		},
		{
			"a paraphrase need not be ASCII",
			[]Part{User("Größe prüfen, Höhe ändern"), Say("Ja."), Say("Gut.")}, supplied("HÖHE ändern; größe prüfen."), "Größe prüfen, Höhe",
			view.Close, "Summarise", "HÖHE ändern; größe prüfen.",
		},
		{
			"words far apart are no paraphrase",
			work, supplied("# Rules\nNever.\n# Work\nA touch.\nOf.\nPaint.\n# Places\nThe harbour."), rule,
			view.LeftOut, "Summarise", "",
		},
		{"a text that was never there", work, claude, "lighthouse keeper", view.Absent, "", ""},
		{"a misremembered one gets the nearest", work, claude, "harbour schema never changes", view.Absent, "", rule},
	} {
		x := indexOf(c.in...)
		got := x.Text(c.find).Judge(x.Simulated(runAtEnd(t, x, c.choice)))
		if got.Verdict != c.want || !strings.Contains(got.By, c.by) || (c.by == "") != (got.By == "") || got.Passage != c.passage {
			t.Errorf("%s: got %+v, want %s by %q with %q", c.name, got, c.want, c.by, c.passage)
		}
	}
	if indexOf(work...).Text(" ** ") != nil {
		t.Error("marks alone are no text to look for")
	}
}

func TestARecordedSummaryIsScoredForWhatItHolds(t *testing.T) {
	x := indexOf(Rules("Use tabs."), User(rule), User("Always run the linter first."),
		Edit("tide.go"), Edit("tide_test.go"), Read("notes.md", "roundHeight oldHeight"),
		Compacted("> never touch the *harbour* schema\nChanged `src/tide.go`, not my-tide_test.go. See roundHeights and oldHeight."),
		Rules("Use tabs."), Run("grep roundHeight oldHeight", ""))
	c := x.Recorded(0)
	var got []string
	for _, f := range slices.DeleteFunc(x.Facts(c.Point.Items), isTask) {
		got = append(got, f.Quote+" "+c.Judge(x.Fact(f)).Verdict.Sign())
	}
	want := []string{
		"Always run the linter first. ✗", rule + " ✓", "Use tabs. ✓",
		"tide_test.go ✗", "tide.go ✓", "notes.md ✗", "roundHeight ✗", "oldHeight ✓",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHindsight(t *testing.T) {
	file, fails := numbered("tide", 0, 40), Failing(Run("make", "error: no rule at 12"))
	for _, c := range []struct {
		name string
		in   []Part
		want []string
	}{
		{
			"a dropped file is read again",
			[]Part{Read("a.go", file), Compacted("x"), Read("a.go", file), Read("a.go", file)},
			[]string{"line 4 after 0: 100%"},
		},
		{"so is a cleared one", []Part{Read("a.go", file), Cleared(1), Read("a.go", file)}, []string{"line 3 after 0: 100%"}},
		{
			"only the part that had been read counts",
			[]Part{Read("a.go", file), Compacted("x"), Read("a.go", numbered("tide", 20, 60))},
			[]string{"line 4 after 0: 50%"},
		},
		{"another part is no repeat", []Part{Read("a.go", file), Compacted("x"), Read("a.go", numbered("tide", 40, 80))}, nil},
		{"nor is a file that only the agent had attached", []Part{Rules(file), Compacted("x"), Read("a.go", file)}, nil},
		{"nor is another file", []Part{Read("a.go", file), Compacted("x"), Read("b.go", file)}, nil},
		{"nor a read while the first was still there", []Part{Read("a.go", file), Read("a.go", file), Compacted("x")}, nil},
		{
			"the compaction that dropped it is named",
			[]Part{Compacted("x"), Read("a.go", file), Compacted("y"), Compacted("z"), Read("a.go", file)},
			[]string{"line 6 after 1: 100%"},
		},
		{
			"a command fails as before",
			[]Part{fails, Compacted("x"), Failing(Run("make", "error: no rule at 14"))},
			[]string{"line 4 after 0: 100%"},
		},
		{"one that now passes was worth running", []Part{fails, Compacted("x"), Run("make", "ok")}, nil},
	} {
		x := indexOf(c.in...)
		var got []string
		for _, need := range x.Hindsight() {
			whole := len(need.Call.Text) + len(x.transcript.Items[need.Call.ID+1].Text)
			got = append(got, fmt.Sprintf("line %d after %d: %d%%", need.Call.Line, need.Compaction, (10*need.Tokens+whole/2)/whole*10))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTheMeterCountsEachLossOnce(t *testing.T) {
	file := numbered("tide", 0, 40)
	x := indexOf(User("Fix the tide tables for the spring."), Edit("b.go"), Say("Done."),
		User(rule+" Always lint."), Read("a.go", file), Say("Done."), Read("a.go", file))
	gone := func(items ...*transcript.Item) (entries []compact.Entry) {
		for _, item := range items {
			entries = append(entries, compact.Entry{Entry: transcript.Entry{Item: item, Text: item.Text}, Fate: view.Summarised})
		}
		return entries
	}
	summary := func(id int, text string) []compact.Entry {
		return gone(&transcript.Item{ID: id, Kind: transcript.Summary, Text: text})
	}
	past, first := gone(x.transcript.Items[4:8]...), summary(-1, rule)

	m := x.Meter()
	got := m.Measure(8, past, first, view.Supplied)
	if got.Tally != (view.Tally{Kept: 1, Lost: 1}) || got.Needed != 1 || got.NeededTokens < len(file)*9/10 {
		t.Errorf("the first summary keeps one rule, and the file is needed again: %+v", got)
	}
	if got := m.Measure(8, first, summary(-2, "Nothing."), view.Supplied); got.Tally != (view.Tally{Lost: 1}) || got.Needed != 0 {
		t.Errorf("the second loses what only the first held: %+v", got)
	}
	for _, author := range []view.Author{view.StandIn, view.Encrypted} {
		if got := x.Meter().Measure(8, past, nil, author).Tally; got.Range() != "0 to 2" {
			t.Errorf("%s: lost %s, want 0 to 2", author, got.Range())
		}
	}
	if got := x.Meter().Measure(8, past, nil, "").Tally; got.Range() != "2" {
		t.Errorf("with no summariser: lost %s, want 2", got.Range())
	}
}

func TestTheMeterCountsNoFileOrNameAndNoRepeatThatIsPast(t *testing.T) {
	file := numbered("tide", 0, 40) + "roundHeight\n"
	x := indexOf(Read("a.go", file), Read("a.go", file), Say("On."), Run("grep roundHeight", ""))
	var gone []compact.Entry
	for _, item := range x.transcript.Items[:4] {
		gone = append(gone, compact.Entry{Entry: transcript.Entry{Item: item, Text: item.Text}, Fate: view.Dropped})
	}
	if got := x.Meter().Measure(5, gone, nil, ""); got.Total() != 0 || got.Needed != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAFailureOutlastsACutThatLeavesItsWords(t *testing.T) {
	x := indexOf(Failing(Run("make", "building\nerror: tide table missing")))
	result := x.transcript.Items[1]
	for text, want := range map[string]view.Tally{"error:\n  tide table missing": {Kept: 1}, "building": {Lost: 1}} {
		cut := []compact.Entry{{Entry: transcript.Entry{Item: result, Text: text}, Fate: view.Shortened}}
		if got := x.Meter().Measure(2, cut, cut, "").Tally; got != want {
			t.Errorf("cut to %q: got %+v, want %+v", text, got, want)
		}
	}
}

// BenchmarkFacts judges every fact of sessions of two lengths. Ten times the turns should take about ten times as long.
func BenchmarkFacts(b *testing.B) {
	for _, turns := range []int{2000, 20_000} {
		var parts []Part
		for i := range turns {
			parts = append(parts, User(fmt.Sprintf("Never touch table t%d of the schema.", i)),
				Read(fmt.Sprintf("stage%d.go", i), numbered("stage", i, i+5)), Say("Noted."))
			if i%(turns/4) == turns/8 {
				parts = append(parts, Compacted("The user wants no table touched."))
			}
		}
		x := indexOf(parts...)
		run := runAtEnd(b, x, view.Choice{Strategy: "codex"})
		b.Run(fmt.Sprint(turns, " turns"), func(b *testing.B) {
			for b.Loop() {
				x := NewIndex(x.transcript, facts.Lazy(x.transcript), x.Tokens)
				c := x.Simulated(run)
				for _, f := range x.Facts(c.Point.Items) {
					c.Judge(x.Fact(f))
				}
			}
		})
	}
}

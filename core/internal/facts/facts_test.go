package facts_test

import (
	"slices"
	"testing"

	"carryover/core/internal/facts"
	"carryover/core/internal/facts/factstest"
	"carryover/core/view"
)

type part = factstest.Part

var (
	history, failing      = factstest.History, factstest.Failing
	user, say, rules      = factstest.User, factstest.Say, factstest.Rules
	read, edit, run, todo = factstest.Read, factstest.Edit, factstest.Run, factstest.Todo
)

func TestWhatMattersAtTheEnd(t *testing.T) {
	for _, c := range []struct {
		name string
		in   []part
		want []string
	}{
		{
			name: "directives and corrections are quoted, each once",
			in:   []part{user("Fix it. Never push."), user("No, the other table."), user("Never push.")},
			want: []string{"directive: Never push.", "correction: No, the other table."},
		},
		{
			name: "rules are one fact",
			in:   []part{rules("Use tabs. Never push.")},
			want: []string{"project rules: AGENTS.md: Use tabs. Never push."},
		},
		{
			name: "a change supersedes a read",
			in:   []part{read("/app/a.go", "a"), read("/app/b.go", "b"), edit("./a.go"), read("a.go", "a")},
			want: []string{"file read: b.go", "file changed: a.go"},
		},
		{
			name: "a failed edit changed nothing",
			in:   []part{failing(edit("a.go"))},
		},
	} {
		items := history(c.in...).Items
		var got []string
		for _, f := range facts.NewIndex(items, "/app").All() {
			if f.Holds(len(items)) && f.Kind != view.GoalFact && f.Kind != view.RequestFact {
				got = append(got, string(f.Kind)+": "+f.Text)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAFactKnowsItsSourcesAndWhenItMattered(t *testing.T) {
	items := history(failing(run("make", "error: one")), failing(run("make", "error: one")), run("make", "")).Items
	f := facts.NewIndex(items, "").All()[0]
	var mattered []int
	for n := range len(items) + 1 {
		if f.Holds(n) {
			mattered = append(mattered, f.Source(n).ID)
		}
	}
	if want := []int{1, 1, 3, 3}; !slices.Equal(mattered, want) {
		t.Errorf("its source at each point: got %v, want %v", mattered, want)
	}
}

func TestFilesOfOneNameNeedTheirFolder(t *testing.T) {
	var got []string
	for _, f := range facts.NewIndex(history(edit(`C:\app\x\a\main.go`), edit("x/b/main.go"), edit("x/b/tide.go")).Items, `C:\app`).All() {
		got = append(got, f.Text+" by "+f.Quote)
	}
	if want := []string{`x\a\main.go by main.go`, `x\b\main.go by b\main.go`, `x\b\tide.go by tide.go`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesUsedAgain(t *testing.T) {
	past := []part{read("a.go", "func roundHeight(tide_table, lateName, unusedName) file_path in_progress")}
	next := todo(`{"file_path":"x\nroundHeight tide_table freshName","status":"in_progress"}`, "")
	items := history(slices.Concat(past, slices.Repeat([]part{next}, facts.Lookahead), []part{run("lateName", "")})...).Items
	var got []string
	for _, use := range facts.NewUsage(items).After(2) {
		got = append(got, use.Text)
	}
	if want := []string{"roundHeight", "tide_table"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

//go:build eval

// Package eval_test measures the state and Forgotten on the shared transcripts, and prints the tables of
// docs/accuracy.md. Run it with `make eval`. With MISSES=1 it also lists what the tuning half misses.
// Of the held-out half it prints only totals, so that nothing gets tuned to it, and it fails where that half misses an aim.
package eval_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/transcript"
	"carryover/core/view"
)

const (
	tuning  = "tuning"
	heldOut = "held-out"

	fullBudget = 8000
)

// evaluator opens and compacts the transcripts of one half through the public API.
type evaluator struct {
	*testing.T
	counter *core.Counter
	half    string
}

func newEvaluator(t *testing.T, half string) evaluator {
	counter, err := core.NewCounter(core.O200kBase, bpetest.Packed(t, core.O200kBase))
	ev := evaluator{t, counter, half}
	ev.must(err)
	return ev
}

func eachHalf(t *testing.T, measure func(evaluator)) {
	for _, half := range []string{tuning, heldOut} {
		t.Run(half, func(t *testing.T) { measure(newEvaluator(t, half)) })
	}
}

func (ev evaluator) must(err error) {
	ev.Helper()
	if err != nil {
		ev.Fatal(err)
	}
}

func (ev evaluator) miss(format string, args ...any) {
	if ev.half == tuning && os.Getenv("MISSES") != "" {
		fmt.Printf(format+"\n", args...)
	}
}

func (ev evaluator) read(path string) []byte {
	data, err := os.ReadFile(path)
	ev.must(err)
	return data
}

func (ev evaluator) open(path string, data []byte) *core.Session {
	session, err := core.Open(view.Input{Name: filepath.Base(path), Data: data}, ev.counter, nil)
	ev.must(err)
	return session
}

func (ev evaluator) export(session *core.Session, cut view.Cut, choice view.Choice, format string) string {
	ev.Helper()
	result, err := session.Compact(cut, choice)
	ev.must(err)
	file, err := result.Export(view.Export{Format: format})
	ev.must(err)
	return string(file.Data)
}

func within(budget int) view.Choice {
	return view.Choice{Strategy: "carryover", Set: map[string]string{view.BudgetKey: view.Number(budget)}}
}

// state is Carryover's own, as Markdown.
func (ev evaluator) state(session *core.Session, cut view.Cut, budget int) string {
	return ev.export(session, cut, within(budget), "markdown")
}

// notes is the part of a state that is not conversation.
func (ev evaluator) notes(state string) string {
	notes := summaryIn(ev.open("state.md", []byte(state)).Transcript().Items)
	if notes == "" {
		ev.Fatal("a state has no notes")
	}
	return notes
}

// sections is the text under each heading of the notes that has the word.
func sections(notes, word string) string {
	var text strings.Builder
	for _, section := range strings.Split(notes, "\n## ")[1:] {
		if heading, body, _ := strings.Cut(section, "\n"); strings.Contains(strings.ToLower(heading), word) {
			text.WriteString(body)
		}
	}
	return text.String()
}

func summaryIn(items []*transcript.Item) string {
	var texts []string
	for _, item := range items {
		if item.Kind == transcript.Summary {
			texts = append(texts, item.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// score is how many of some things a kind of text held, over several cuts.
type score struct{ held, of, cuts, tokens int }

func (s *score) count(held bool) {
	if s.of++; held {
		s.held++
	}
}

func (s *score) String() string {
	return fmt.Sprintf("%s of %s (%.0f%%)", view.Number(s.held), view.Number(s.of), 100*float64(s.held)/float64(max(1, s.of)))
}

// atLeast reports whether there was something to hold, and so many in so many were held.
func (s *score) atLeast(held, of int) bool { return s.of > 0 && s.held*of >= s.of*held }

// table is scores by the name of their row, in the order of first use.
type table struct {
	names  []string
	scores []*score
}

func (t *table) row(name string) *score {
	if !slices.Contains(t.names, name) {
		t.names, t.scores = append(t.names, name), append(t.scores, &score{})
	}
	return t.scores[slices.Index(t.names, name)]
}

// sized is the row, with one more text counted in its mean size.
func (t *table) sized(name string, tokens int) *score {
	s := t.row(name)
	s.cuts, s.tokens = s.cuts+1, s.tokens+tokens
	return s
}

func (ev evaluator) print(t *table, title, column string) {
	if t.scores[0].cuts == 0 {
		fmt.Printf("\n| %s, %s | %s |\n|---|--:|\n", title, ev.half, column)
	} else {
		fmt.Printf("\n| %s, %s | Cuts | Mean tokens | %s |\n|---|--:|--:|--:|\n", title, ev.half, column)
	}
	for i, s := range t.scores {
		if s.cuts == 0 {
			fmt.Printf("| %s | %s |\n", t.names[i], s)
		} else {
			fmt.Printf("| %s | %d | %s | %s |\n", t.names[i], s.cuts, view.Number(s.tokens/s.cuts), s)
		}
	}
	fmt.Println()
}

// target fails the held-out half unless it is met.
func (ev evaluator) target(met bool, what string) {
	ev.Helper()
	if ev.half == heldOut && !met {
		ev.Errorf("missed the target that %s", what)
	}
}

//go:build eval

// Package eval_test measures the strategies on the shared corpus. Run it with `make eval`.
package eval_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"carryover/core"
	"carryover/core/internal/sharedtest"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/view"
)

// evaluator opens and compacts transcripts through the public API.
type evaluator struct {
	*testing.T
	counter *core.Counter
}

func newEvaluator(t *testing.T) evaluator {
	counter, err := core.NewCounter(core.O200kBase, bpetest.Packed(t, core.O200kBase))
	ev := evaluator{t, counter}
	ev.must(err)
	return ev
}

func (ev evaluator) must(err error) {
	ev.Helper()
	if err != nil {
		ev.Fatal(err)
	}
}

func (ev evaluator) open(name string, data []byte) *core.Session {
	session, err := core.Open(view.Input{Name: name, Data: data}, ev.counter, nil)
	ev.must(err)
	return session
}

func (ev evaluator) openFile(path string) *core.Session {
	data, err := os.ReadFile(path)
	ev.must(err)
	return ev.open(filepath.Base(path), data)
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

// halves splits the corpus. Of the three agents' files, in the order of their
// paths, every second was used for tuning. All the others are held out.
func (ev evaluator) halves() (tuning, heldOut []string) {
	agents := slices.Concat(
		sharedtest.Glob(ev, "corpus/claude-code/*"),
		sharedtest.Glob(ev, "corpus/codex/*"),
		sharedtest.Glob(ev, "corpus/opencode/*"),
	)
	for _, path := range sharedtest.Glob(ev, "corpus/*/*") {
		if slices.Index(agents, path)%2 == 1 {
			tuning = append(tuning, path)
		} else {
			heldOut = append(heldOut, path)
		}
	}
	return tuning, heldOut
}

package core_test

import (
	"reflect"
	"sync"
	"testing"

	"carryover/core"
	"carryover/core/view"
)

// call is one use of a session, or of a result of it. It returns what it got, to be compared.
type call func(*core.Session, *core.Result) any

func both[T, U any](value T, other U) any { return []any{value, other} }

func everyCall() map[string]call {
	calls := map[string]call{
		"Overview":       func(s *core.Session, _ *core.Result) any { return s.Overview() },
		"Requests":       func(s *core.Session, _ *core.Result) any { return s.Requests() },
		"Timeline":       func(s *core.Session, _ *core.Result) any { return s.Timeline() },
		"Budget":         func(s *core.Session, _ *core.Result) any { return both(s.Budget(view.Cut{At: 9})) },
		"Entry":          func(s *core.Session, _ *core.Result) any { return both(s.Entry(3)) },
		"Findings":       func(s *core.Session, _ *core.Result) any { return both(s.Findings(0)) },
		"RepeatsReport":  func(s *core.Session, _ *core.Result) any { return both(s.RepeatsReport(0)) },
		"Forgotten":      func(s *core.Session, _ *core.Result) any { return both(s.Forgotten(0)) },
		"Hindsight":      func(s *core.Session, _ *core.Result) any { return s.Hindsight() },
		"Kept":           func(s *core.Session, _ *core.Result) any { return both(s.Kept(0, "date")) },
		"ReplayBasis":    func(s *core.Session, _ *core.Result) any { return both(s.ReplayBasis(view.Cut{}, nil)) },
		"Facts":          func(s *core.Session, r *core.Result) any { return both(s.Facts(view.Cut{}, r)) },
		"Context":        func(_ *core.Session, r *core.Result) any { return r.Context(1).Split },
		"Keeps":          func(_ *core.Session, r *core.Result) any { return both(r.Keeps("date")) },
		"LeftOut":        func(_ *core.Session, r *core.Result) any { return r.LeftOut(9) },
		"Summary":        func(_ *core.Session, r *core.Result) any { return both(r.Summary()) },
		"SummaryRequest": func(_ *core.Session, r *core.Result) any { return both(r.SummaryRequest()) },
	}
	for _, strategy := range core.Catalog().Strategies {
		choice := view.Choice{Strategy: strategy.ID}
		calls["Compact "+strategy.ID] = func(s *core.Session, _ *core.Result) any { return must(s.Compact(view.Cut{}, choice)).Trace() }
		calls["Replay "+strategy.ID] = func(s *core.Session, _ *core.Result) any { return both(s.Replay(view.ReplayQuery{Choice: choice})) }
		calls["FiringWindow "+strategy.ID] = func(s *core.Session, _ *core.Result) any {
			return both(s.FiringWindow(view.Cut{}, []view.Choice{choice}))
		}
	}
	for _, format := range core.Catalog().Formats {
		options := view.Export{Format: format.ID, Seed: "seed", MaskSecrets: true}
		calls["Export "+format.ID] = func(_ *core.Session, r *core.Result) any { return both(r.Export(options)) }
	}
	return calls
}

// make test also runs this under the race detector.
func TestGoroutinesMayShareASessionAndACounter(t *testing.T) {
	input := view.Input{Data: readSample(t, "opencode.json")}
	start := func(counter *core.Counter) (*core.Session, *core.Result) {
		session := must(core.Open(input, counter, func(view.Progress) { counter.Count("a progress function may count") }))
		return session, must(session.Compact(view.Cut{}, view.Choice{Strategy: "carryover"}))
	}
	calls, want := everyCall(), map[string]any{}
	session, result := start(newCounter(t))
	for name, call := range calls {
		want[name] = call(session, result)
	}

	var sessions sync.WaitGroup
	shared := newCounter(t)
	for _, counter := range []*core.Counter{shared, shared, newCounter(t)} {
		sessions.Go(func() {
			session, result := start(counter)
			var running sync.WaitGroup
			for name, call := range calls {
				running.Go(func() {
					if !reflect.DeepEqual(call(session, result), want[name]) {
						t.Errorf("%s gives another answer beside other calls than alone", name)
					}
				})
			}
			running.Wait()
		})
	}
	sessions.Wait()
}

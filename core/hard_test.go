package core_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/transcript"
	"carryover/core/view"
)

// job is the work of one command.
type job struct {
	name string
	run  func(*core.Session) error
}

func failure[T any](_ T, err error) error { return err }

// compactWithin raises a budget that cannot hold the essentials, as the page does.
func compactWithin(s *core.Session, choice view.Choice) (*core.Result, error) {
	result, err := s.Compact(view.Cut{}, choice)
	if small, refused := errors.AsType[*view.BudgetError](err); refused {
		choice.Set = map[string]string{view.BudgetKey: view.Number(small.Least)}
		return s.Compact(view.Cut{}, choice)
	}
	return result, err
}

func everyJob() []job {
	jobs := []job{
		{"inspect", func(s *core.Session) error {
			s.Overview()
			s.Requests()
			s.Timeline()
			return failure(s.Budget(view.Cut{}))
		}},
		{"repeats", func(s *core.Session) error { return failure(s.RepeatsReport(300)) }},
		{"findings", func(s *core.Session) error { return failure(s.Findings(0)) }},
		{"forgotten", func(s *core.Session) error {
			s.Hindsight()
			result, err := compactWithin(s, view.Choice{Strategy: "claude-code"})
			if err != nil {
				return err
			}
			for i := range s.Transcript().Compactions {
				err = errors.Join(err, failure(s.Forgotten(i)))
			}
			return errors.Join(err, failure(s.Facts(view.Cut{}, result)), failure(result.Keeps("never")))
		}},
	}
	replay := func(id string) job {
		return job{"compare-" + id, func(s *core.Session) error {
			return failure(s.Replay(view.ReplayQuery{Choice: view.Choice{Strategy: id}}))
		}}
	}
	export := func(name string, choice view.Choice, format string) job {
		return job{name, func(s *core.Session) error {
			result, err := compactWithin(s, choice)
			if err != nil {
				return err
			}
			return failure(result.Export(view.Export{Format: format, MaskSecrets: true}))
		}}
	}
	jobs = append(jobs, replay(view.RecordedBaseline), replay(view.NoneBaseline))
	for _, strategy := range core.Catalog().Strategies {
		jobs = append(jobs, export("compact-"+strategy.ID, view.Choice{Strategy: strategy.ID}, "markdown"), replay(strategy.ID))
	}
	for _, format := range core.Catalog().Formats {
		jobs = append(jobs, export("to-"+format.ID, view.Choice{Strategy: "masking"}, format.ID)) // which keeps every item
	}
	return jobs
}

// doEveryJob allows only a replay to end in an error, and only for thrashing.
func doEveryJob(tb testing.TB, session *core.Session) {
	tb.Helper()
	for _, j := range everyJob() {
		if err := j.run(session); err != nil && !strings.Contains(err.Error(), "every few requests") {
			tb.Errorf("%s: %v", j.name, err)
		}
	}
}

func TestHardShapesGoThroughEveryCommand(t *testing.T) {
	catalog := core.Catalog()
	for i, shape := range coretest.Shapes {
		t.Run(shape.Name, func(t *testing.T) {
			t.Parallel()
			counter, turns := newCounter(t), shape.Turns(400)
			prompts, calls := 0, 0
			for _, turn := range turns {
				if calls += len(turn.Calls); turn.Kind == transcript.User {
					prompts++
				}
			}
			for j, writer := range coretest.Writers {
				session, err := core.Open(view.Input{Data: []byte(writer.Write(turns))}, counter, nil)
				if err != nil {
					t.Fatalf("%s: %v", writer.Format, err)
				}
				o := session.Overview()
				if o.Format != writer.Format || o.Format != "chat" && (o.Counts.ToolCalls != calls || o.Counts.Prompts < prompts-1) {
					t.Errorf("%s was read as %s with %+v, want %d prompts and %d calls", writer.Format, o.Format, o.Counts, prompts, calls)
				}
				strategy, format := catalog.Strategies[(i+j)%len(catalog.Strategies)], catalog.Formats[(i/2+j)%len(catalog.Formats)]
				coretest.Check(t, counter, session, coretest.Case{Choice: view.Choice{Strategy: strategy.ID}, Format: format.ID})
				if j == i%len(coretest.Writers) {
					doEveryJob(t, session)
				}
			}
		})
	}
}

func TestBrokenFilesOpenOrAreRefused(t *testing.T) {
	counter := newCounter(t)
	for _, file := range coretest.Broken {
		session, err := core.Open(view.Input{Data: []byte(file.Text(400))}, counter, nil)
		if refused := err != nil; refused != (file.Refusal != "") || refused && !strings.Contains(err.Error(), file.Refusal) {
			t.Errorf("%s: got %.200v, want %q", file.Name, err, file.Refusal)
		} else if !refused {
			doEveryJob(t, session)
		}
	}
}

func openShape(tb testing.TB, name string, n int) *core.Session {
	tb.Helper()
	shape := coretest.Shapes[slices.IndexFunc(coretest.Shapes, func(s coretest.Shape) bool { return s.Name == name })]
	return open(tb, []byte(coretest.ClaudeCode(shape.Turns(n))))
}

func TestAReplayThatThrashesIsStopped(t *testing.T) {
	t.Parallel()
	_, err := openShape(t, "absurd-usage", 12_000).Replay(view.ReplayQuery{Choice: view.Choice{Strategy: "carryover"}})
	if err == nil || !strings.Contains(err.Error(), "Try a larger window") {
		t.Errorf("got %v", err)
	}
}

func TestOneOfThousandsOfCompactionsTellsOfItsOwnFacts(t *testing.T) {
	forgotten, err := openShape(t, "compactions", 40_000).Forgotten(1900)
	own := slices.ContainsFunc(forgotten.Facts, func(row view.FactRow) bool { return strings.Contains(row.Text, "handler1899") })
	if err != nil || !own || len(forgotten.Facts) > 600 {
		t.Errorf("got %d facts (%v), its own among them: %t", len(forgotten.Facts), err, own)
	}
}

func TestOneMessageStatesAtMostAThousandFacts(t *testing.T) {
	var prompt strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&prompt, "Never edit t%d.\n", i)
	}
	table, err := chat{}.user(prompt.String()).says("OK.").open(t).Facts(view.Cut{})
	rules := slices.DeleteFunc(table.Rows, func(row view.FactRow) bool { return row.Kind != view.DirectiveFact })
	if err != nil || len(rules) == 0 || len(rules) > 1000 {
		t.Errorf("1,500 rules gave %d facts (%v)", len(rules), err)
	}
}

// BenchmarkGrowth reports how many times longer four times the input takes: 4 is linear, and 16 quadratic.
func BenchmarkGrowth(b *testing.B) {
	const large = 100_000
	files := slices.Clone(coretest.Broken)
	for _, shape := range coretest.Shapes {
		for _, writer := range coretest.Writers {
			text := func(n int) string { return writer.Write(shape.Turns(n)) }
			files = append(files, coretest.File{Name: writer.Format + "/" + shape.Name, Text: text})
		}
	}
	counter := newCounter(b)
	for _, file := range files {
		b.Run(file.Name, func(b *testing.B) {
			took := map[int]time.Duration{}
			for b.Loop() {
				for _, n := range []int{large / 4, large} {
					data, start := []byte(file.Text(n)), time.Now()
					if session, err := core.Open(view.Input{Data: data}, counter, nil); err == nil {
						doEveryJob(b, session)
					}
					took[n] += time.Since(start)
				}
			}
			b.ReportMetric(float64(took[large])/float64(took[large/4]), "growth")
		})
	}
}

func TestARepairThatCannotFitStillClearsEachNewResult(t *testing.T) {
	c := chat{}.user("Read them all.")
	for i := range 150 {
		c = c.reads(fmt.Sprint("f", i, ".go"), strings.Repeat("package harbour\n", 200))
	}
	replay := func(name string, window int) view.Replay {
		query := view.ReplayQuery{Cut: view.Cut{Window: window}, Choice: view.Choice{Strategy: view.RepairStrategy}}
		return must(openInput(t, view.Input{Name: name, Data: c.says("Done.").data()}).Replay(query))
	}
	if r := replay("a.json", 2000); r.Over < 50 || r.Sizes[150]-r.Sizes[100] > 50*100 {
		t.Errorf("%d requests were over the window, with the sizes %v", r.Over, r.Sizes)
	}
	// Its pointers are large here, and to write one again would cost the cache.
	if r := replay(strings.Repeat("7f-", 40)+".json", 30_000); 2*r.Cached < r.Sent {
		t.Errorf("under a long name, %d of %d tokens were cached", r.Cached, r.Sent)
	}
}

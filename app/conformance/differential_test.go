//go:build conformance && linux

package conformance_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"carryover/core"
	"carryover/core/view"
)

var (
	sessionCount = flag.Int("sessions", 2, "how many sessions the differential test runs in each agent")
	firstSeed    = flag.Int("seed", int(time.Now().Unix()%1e6*1000), "the first of their seeds")
)

// subject is one real agent in the differential test.
type subject struct {
	// configure sets a machine up with settings that the script draws.
	configure func(s *script, url string) settings
	// mutants each change one constant of the strategy, which a hundred sessions must notice.
	mutants []string
}

var subjects = map[string]subject{}

// settings are what one session's agent was given, and what its script needs to know of it.
type settings struct {
	choice view.Choice // the matching preset, with what no file states
	cut    view.Cut
	// arrival is the step that shortens a result as the agent does when it comes.
	arrival string
	// routine, if set, is the last of the steps that the agent runs without its trigger. An ordinary request is held against its outcome.
	routine string
	// discount is the percentage by which the provider counts a request under its size.
	discount int
	// unthinking keeps the model from reasoning.
	unthinking bool
	// refusals is the chance that a request is refused as too long, which the strategy is told by overflow=on.
	refusals float64

	// The script aims at these limits. They are from the agent's own documentation and runs, never from the strategy.
	threshold    int
	firstAim     int // the first reply after a compaction that may, counted from 1
	promptLimits []int
	tools        []tool
	pending      func(s step) int // roughly what the agent will add to a reply's usage

	talk func(m *machine) conversation
	// file is the session's file, once the agent has ended. before is that file as it stood ahead of a reply.
	file   func() string
	before func(file string, e exchange) string
	// isSummary, if set, takes the place of asksForSummary.
	isSummary func(request string) bool
	// unpack, if set, takes apart a text in which the agent sends several messages.
	unpack func(parts []part) []part
	// comparable drops from an outline what a file cannot tell. docs/accuracy.md names each.
	comparable func(outline []string) []string
}

// tally counts what an agent's sessions covered.
type tally struct {
	sync.Mutex
	counts map[string]int
	alive  []string // the mutants that no session has noticed
}

func (t *tally) add(what string) {
	t.Lock()
	defer t.Unlock()
	t.counts[what]++
}

func TestDifferential(t *testing.T) {
	for _, agent := range slices.Sorted(maps.Keys(subjects)) {
		subject := subjects[agent]
		covered := &tally{counts: map[string]int{}, alive: slices.Clone(subject.mutants)}
		t.Run(agent, func(t *testing.T) {
			t.Cleanup(func() { covered.report(t, len(subject.mutants)) })
			for seed := *firstSeed; seed < *firstSeed+*sessionCount; seed++ {
				t.Run(strconv.Itoa(seed), func(t *testing.T) {
					t.Parallel()
					checkSession(t, subject, seed, covered)
				})
			}
		})
	}
}

func checkSession(t *testing.T, subject subject, seed int, covered *tally) {
	s := newScript(newMachine(t), rand.New(rand.NewPCG(uint64(seed), 0)))
	s.play(subject)
	c := newComparison(s)
	if mismatch := c.run(s.choice, covered.add); mismatch != "" {
		t.Fatalf("seed %d (%s, window %d, %v): %s\nIts file and requests are in %s",
			seed, s.choice.Preset, s.cut.Window, s.choice.Set, mismatch, c.save())
	}
	covered.add("sessions that match")
	covered.Lock()
	alive := slices.Clone(covered.alive)
	covered.Unlock()
	for _, mutant := range alive {
		key, value, _ := strings.Cut(mutant, "=")
		choice := s.choice
		choice.Set = map[string]string{key: value}
		maps.Copy(choice.Set, s.choice.Set)
		if c.run(choice, func(string) {}) != "" {
			covered.Lock()
			covered.alive = slices.DeleteFunc(covered.alive, func(other string) bool { return other == mutant })
			covered.Unlock()
		}
	}
}

func (t *tally) report(test *testing.T, mutants int) {
	lines := []string{fmt.Sprintf("%s, seeds %d to %d", test.Name(), *firstSeed, *firstSeed+*sessionCount-1)}
	for _, what := range slices.Sorted(maps.Keys(t.counts)) {
		lines = append(lines, fmt.Sprintf("%7d %s", t.counts[what], what))
	}
	fmt.Printf("%s\n%7d of %d changed constants noticed\n", strings.Join(lines, "\n"), mutants-len(t.alive), mutants)
	if *sessionCount >= 100 && len(t.alive) > 0 {
		test.Errorf("no session noticed %v", t.alive)
	}
}

// save keeps a session that does not match, and says where.
func (c *comparison) save() string {
	folder := filepath.Join(installed, "../differential", strings.ReplaceAll(strings.TrimPrefix(c.Name(), "TestDifferential/"), "/", "-"))
	c.must(os.RemoveAll(folder))
	c.write(filepath.Join(folder, "session"), c.whole)
	for _, e := range c.exchanges {
		c.write(filepath.Join(folder, mark(e.number)+".json"), e.request)
	}
	return strings.TrimPrefix(folder, "../../")
}

// counters spares each session the loading of a vocabulary.
var counters = make(chan *core.Counter, 64)

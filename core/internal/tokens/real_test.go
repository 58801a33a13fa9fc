package tokens

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"carryover/core/internal/read"
	"carryover/core/internal/sharedtest"
	"carryover/core/internal/tokens/bpe"
	"carryover/core/internal/tokens/bpe/bpetest"
	"carryover/core/transcript"
	"carryover/core/view"
)

// These tests need the real transcripts in ../shared, and skip without them.

// eachRealScale visits the public transcripts whose usage is a real provider's.
func eachRealScale(t *testing.T, visit func(name string, s *Scale)) {
	for _, pattern := range []string{"corpus/claude-code/*", "corpus/codex/*", "corpus/opencode/*", "corpus/other/*", "compacted/*.jsonl"} {
		for _, file := range sharedtest.Glob(t, pattern) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			session, err := read.Transcript(view.Input{Name: file, Data: data})
			if err != nil {
				t.Fatal(err)
			}
			visit(filepath.Base(file), NewScale(session, bpetest.Counter(t, bpe.O200kBase), func(float64) {}))
		}
	}
}

// before is the scale of the file as it stood when a request was sent. It shares the counts, which no usage enters.
func (s *Scale) before(request int) *Scale {
	cut, t, sent := *s, *s.transcript, s.transcript.Requests[request].Sent
	t.Items, t.Requests, t.Compactions = t.Items[:sent.Items], t.Requests[:request], t.Compactions[:sent.Compactions]
	cut.transcript, cut.added = &t, nil
	recorded := promptSizes(&t)
	cut.fit, cut.misses = cut.calibrate(recorded), cut.holdOut(recorded)
	return &cut
}

// coverage counts the estimates that were within their stated margins.
type coverage struct{ within, of int }

func (c *coverage) add(estimate, recorded, margin int) {
	if c.of++; math.Abs(float64(estimate-recorded)) <= float64(estimate*margin)/100 {
		c.within++
	}
}

func (c *coverage) check(t *testing.T, what string, share float64) {
	t.Helper()
	t.Logf("%s: %d of %d", what, c.within, c.of)
	if c.of == 0 || float64(c.within) < share*float64(c.of) {
		t.Errorf("%s: %d of %d estimates are within their margin, want %.0f%%", what, c.within, c.of, 100*share)
	}
}

// Each file is cut before every request, so that neither the estimate nor its margin has seen what it is scored against.
func TestTheStatedMarginHoldsOnRealFiles(t *testing.T) {
	var next, afterCompaction, later coverage
	var margins []float64
	eachRealScale(t, func(name string, s *Scale) {
		var own coverage
		recorded := promptSizes(s.transcript)
		for i := 1; i < len(recorded); i++ {
			if recorded[i] == 0 {
				continue
			}
			cut := s.before(i)
			context := cut.transcript.Context(cut.transcript.End())
			est := cut.At(cut.transcript.End(), context)
			total := est.Measure(context).Total()
			margin := est.Margin(total)
			margins = append(margins, float64(margin))
			own.add(total, recorded[i], margin)
			next.add(total, recorded[i], margin)
			if est.Anchor == transcript.NoRequest {
				afterCompaction.add(total, recorded[i], margin)
			}
			if twice := 2 * i; twice < len(recorded) && recorded[twice] > 0 {
				known := slices.Concat(recorded[:i], make([]int, len(recorded)-i))
				later.add(s.calibrate(known).estimates[twice], recorded[twice], margin)
			}
		}
		own.check(t, name, 0.85)
	})
	t.Logf("the median margin is %.0f%%", Median(margins))
	next.check(t, "the next request", 0.95)
	afterCompaction.check(t, "the first after a compaction", 0.8)
	later.check(t, "a request twice as far into the session", 0.75) // further than any margin is stated for
}

package replay

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"carryover/core/internal/sharedtest"
	"carryover/core/internal/strategy"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
)

// cutAndContinued ends a transcript just before its first full compaction, and
// adds four requests that each grow it by as much as its requests did on average.
func cutAndContinued(t *transcript.Transcript) (continued *transcript.Transcript, firstAdded int) {
	at := slices.IndexFunc(t.Compactions, func(c transcript.Compaction) bool { return !c.Partial })
	firstAdded = slices.IndexFunc(t.Requests, func(r transcript.Request) bool { return r.Sent.Compactions > at })
	cut := *t
	cut.Items, cut.Requests = slices.Clone(t.Items[:t.Compactions[at].From]), slices.Clone(t.Requests[:firstAdded])
	cut.Compactions = t.Compactions[:at]
	growth, steps := 0, 0
	for i, request := range cut.Requests[1:] {
		if before := cut.Requests[i].Usage.Prompt; before > 0 && request.Usage.Prompt >= before {
			growth, steps = growth+request.Usage.Prompt-before, steps+1
		}
	}
	if last := cut.Items[len(cut.Items)-1]; last.Kind == transcript.Assistant {
		User("Go on.")(&cut)
	}
	reads(4, growth/steps)(&cut)
	return &cut, firstAdded + 1
}

func TestAReplayFiresWhereTheRealAgentDid(t *testing.T) {
	const tolerance = 1
	for _, c := range []struct {
		file   string
		misses string // why; the test fails if it does not
	}{
		{file: "corpus/claude-code/entire-2.0.76*"}, {file: "compacted/entire-2.1.5.*"}, {file: "compacted/entire-2.1.7.*"},
		{
			file:   "corpus/claude-code/entire-2.1.17*",
			misses: "the fitted clearing rule comes before 45 and 82, not 45 and 75, and leaves too little for the trigger",
		},
		{file: "compacted/entire-2.1.36.*"}, {file: "corpus/claude-code/entire-2.1.39*"},
		{file: "corpus/codex/gitsync-0.118*"}, {file: "corpus/codex/bridge-0.119*"}, {file: "corpus/codex/graph-0.145*"},
	} {
		path := sharedtest.Glob(t, c.file)[0]
		in := MustRead(t, path)
		continued, cut := cutAndContinued(in)
		nearest := strategy.Nearest(in)
		plan := nearest.Strategy + " preset=" + nearest.Preset
		run := figuresOf(t, sourceOf(t, continued, 0), plan)
		t.Logf("%s, %s: cut before request %d, fires before [%s], clears before [%s]",
			filepath.Base(path), plan, cut, requestsOf(run.Compactions), requestsOf(run.Clearings))
		near := len(run.Compactions) > 0 && cut-tolerance <= run.Compactions[0].Request && run.Compactions[0].Request <= cut+tolerance
		if near != (c.misses == "") {
			t.Errorf("%s under %s: cut before request %d, fires before [%s] (known miss: %q)",
				c.file, plan, cut, requestsOf(run.Compactions), c.misses)
		}
	}
}

func TestTheCacheModelPricesTheTypicalFileWithinFivePercent(t *testing.T) {
	var misses, without []float64
	for _, path := range sharedtest.Glob(t, "corpus/*/*") {
		in := MustRead(t, path)
		check := pricingOf(t, in, nil).Check(mustReplay(t, sourceOf(t, in, 0), "recorded"))
		if check != nil {
			miss, missWithout := check.Modelled/check.Recorded-1, check.WithoutMisses/check.Recorded-1
			t.Logf("%+6.1f%%, or %+6.1f%% without the %2d recorded misses of %3d requests: %s",
				100*miss, 100*missWithout, check.Misses, len(in.Requests), filepath.Base(path))
			misses, without = append(misses, math.Abs(miss)), append(without, math.Abs(missWithout))
		}
	}
	typical := tokens.Median(misses)
	t.Logf("median %.1f%%, or %.1f%% without, over %d files", 100*typical, 100*tokens.Median(without), len(misses))
	if len(misses) < 15 || typical > 0.05 {
		t.Errorf("the median miss is %.1f%% over %d files", 100*typical, len(misses))
	}
}

func TestEveryPlanReplaysEveryRealFile(t *testing.T) {
	for _, path := range slices.Concat(sharedtest.Glob(t, "corpus/*/*"), Recordings(t)) {
		checkEveryPlan(t, path)
	}
}

// A name that is left to a summariser is not scored, so the reader needs to know what real ones keep.
func TestWhatRealSummariesKeepOfTheNamesNeededLater(t *testing.T) {
	left, lost, files := 0, 0, 0
	for _, path := range slices.Concat(sharedtest.Glob(t, "corpus/*/*"), sharedtest.Glob(t, "compacted/*.jsonl")) {
		whole, blanked := MustRead(t, path), MustRead(t, path)
		for _, c := range blanked.Compactions {
			for i, e := range c.Entries {
				if e.Item.Kind == transcript.Summary {
					e.Item.Kind, e.Item.Text, c.Entries[i].Text = transcript.Opaque, "", ""
				}
			}
		}
		with, without := figuresOf(t, sourceOf(t, whole, 0), "recorded").Names, figuresOf(t, sourceOf(t, blanked, 0), "recorded").Names
		if given := without.Summarised - with.Summarised; given > 0 {
			t.Logf("kept %d of %d: %s", given-(with.Gone-without.Gone), given, filepath.Base(path))
			left, lost, files = left+given, lost+with.Gone-without.Gone, files+1
		}
	}
	t.Logf("real summaries kept %d of %d, in %d files", left-lost, left, files)
	if kept := float64(left-lost) / float64(left); math.Abs(kept-1.0/3) > 0.08 {
		t.Errorf("they kept %.0f%%, and the advice says about a third", 100*kept)
	}
}

func TestHindsightTellsStrategiesApartOnRealFiles(t *testing.T) {
	const window = 100_000
	paths, apart := sharedtest.Glob(t, "compacted/*.jsonl"), 0
	for _, path := range paths {
		source := sourceOf(t, MustRead(t, path), window)
		if none := figuresOf(t, source, "none").Names; none.AtRisk() > 0 || none.Kept < 100 {
			t.Errorf("%s: with no compaction the names are %+v", path, none)
		}
		many, few := figuresOf(t, source, "sliding-window").Names, figuresOf(t, source, "sliding-window trigger_percent=50").Names
		t.Logf("gone: %d, and %d where it drops sooner: %s", many.Gone, few.Gone, filepath.Base(path))
		if few.Gone >= many.Gone+5 {
			apart++
		}
	}
	if apart < len(paths)-1 {
		t.Errorf("keeping less lost clearly more in only %d of %d files", apart, len(paths))
	}
}

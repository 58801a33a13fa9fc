package core_test

import (
	"math"
	"path"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/coretest"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// countedFile is what opening a file must give.
type countedFile struct {
	path                                  string
	prompts, calls, compactions, requests int
	unrecorded                            int    // requests without usage
	warning                               string // a part of the only one
}

// The samples' counts are from a separate script over the raw records.
func TestOwnFilesOpen(t *testing.T) {
	for format, files := range map[string][]countedFile{
		"claude-code": {
			{path: "../samples/claude-code.jsonl", prompts: 8, calls: 58, requests: 46},
			{path: claudeFixture, prompts: 3, calls: 6, compactions: 1, requests: 9},
		},
		"codex": {
			{path: "../samples/codex.jsonl", prompts: 7, calls: 47, requests: 40},
			{path: codexFixture, prompts: 3, calls: 2, compactions: 2, requests: 5, unrecorded: 5},
		},
		"opencode": {
			{path: "../samples/opencode.json", prompts: 7, calls: 64, compactions: 1, requests: 48},
			{path: "../samples/memory-transfer.json", prompts: 5, calls: 26, compactions: 1, requests: 16, unrecorded: 16},
			{path: "../samples/overflow.json", prompts: 3, calls: 14, requests: 14},
		},
		"openai": {{path: "../samples/chat-bridge.json", prompts: 24, requests: 24, unrecorded: 24}},
	} {
		for _, file := range files {
			t.Run(path.Base(file.path), func(t *testing.T) { checkOpens(t, readFile(t, file.path), format, file) })
		}
	}
}

func checkOpens(t *testing.T, data []byte, format string, want countedFile) {
	session := open(t, data)
	overview := session.Overview()
	if overview.Format != format {
		t.Errorf("read as %s, want %s", overview.Format, format)
	}
	counts := view.Counts{Prompts: want.prompts, ToolCalls: want.calls, Compactions: want.compactions, Requests: want.requests}
	if overview.Counts != counts {
		t.Errorf("got %+v, want %+v", overview.Counts, counts)
	}
	if got := slices.DeleteFunc(session.Requests(), func(r view.Request) bool { return r.Recorded != nil }); len(got) != want.unrecorded {
		t.Errorf("%d requests have no usage, want %d", len(got), want.unrecorded)
	}
	if got := overview.Warnings; len(got) != min(1, len(want.warning)) || len(got) == 1 && !mentions(got, want.warning) {
		t.Errorf("got the warnings %q, want %q", got, want.warning)
	}

	// A provider would refuse a context with a broken pair, and each of these has a reply.
	read := session.Transcript()
	for _, request := range read.Requests {
		if faults := transcript.Validate(read.Context(request.Sent)); len(faults) > 0 {
			t.Fatalf("the request at line %d has %s, at line %d", request.Line, faults[0].Problem, faults[0].Item.Line)
		}
	}
}

// The samples' usage was computed from these figures, with a little noise. So this
// shows that the fit finds them again, and only real files show that it suits a provider.
func TestCalibrationFindsTheScaleOfEachSample(t *testing.T) {
	var sessions []*core.Session
	for name, want := range map[string]view.Calibration{
		"claude-code.jsonl": {Overhead: 18_000, Ratio: 1.2},
		"codex.jsonl":       {Overhead: 7000, Ratio: 1},
		"opencode.json":     {Overhead: 10_000, Ratio: 1.2},
		"overflow.json":     {Overhead: 28_500, Ratio: 1},
	} {
		session := open(t, readSample(t, name))
		got := session.Overview().Calibration
		if math.Abs(got.Ratio-want.Ratio) > 0.05 || math.Abs(float64(got.Overhead)/float64(want.Overhead)-1) > 0.05 {
			t.Errorf("%s has an overhead of %d and a ratio of %.2f, want %d and %.2f", name, got.Overhead, got.Ratio, want.Overhead, want.Ratio)
		}
		sessions = append(sessions, session)
	}
	checkCalibrationPredicts(t, sessions)
}

func checkCalibrationPredicts(t *testing.T, sessions []*core.Session) {
	t.Helper()
	var misses []float64
	for _, session := range sessions {
		overview := session.Overview()
		if overview.Calibration.Error == nil {
			t.Fatalf("no error figure in %+v", overview)
		}
		misses = append(misses, *overview.Calibration.Error)
	}
	if typical := tokens.Median(misses); typical > 0.02 {
		t.Errorf("the median error is %.2f%% for the typical file, want at most 2%%", 100*typical)
	}
	if worst := slices.Max(misses); worst > 0.03 {
		t.Errorf("the median error is %.2f%% for the worst file, want at most 3%%", 100*worst)
	}
}

func TestAFileWithoutUsageSaysThatItsFiguresArePlainCounts(t *testing.T) {
	budget, err := chat{}.user("one two three").says("four five").open(t).Budget(view.Cut{})
	if err != nil {
		t.Fatal(err)
	}
	if budget.Used != 5 || budget.Recorded || !strings.Contains(budget.Basis, "plain counts") {
		t.Errorf("got %d (%s), want 5 as plain counts", budget.Used, budget.Basis)
	}
}

func TestAnImagesRowGivesItsSize(t *testing.T) {
	session := open(t, readFile(t, claudeFixture))
	image, _ := session.Entry(1)
	if row := session.Row(image); !strings.HasSuffix(row.Preview, ", 1 × 1") || row.Tokens == 0 {
		t.Errorf("got %+v", row)
	}
}

func TestAReplayNamesAFallThatNoCompactionExplains(t *testing.T) {
	var turns []coretest.Turn
	for i, usage := range []string{"90000", "91000", "50000"} {
		turns = append(turns,
			coretest.Turn{Kind: transcript.User, Text: "Go on."},
			coretest.Turn{Kind: transcript.Assistant, Text: "Done.", Usage: usage})
		basis, err := open(t, []byte(coretest.ClaudeCode(turns))).ReplayBasis(view.Cut{}, nil)
		if fell := i == 2; err != nil || mentions(basis.Notes, "At request 3 the recorded size falls by 41,000") != fell {
			t.Errorf("%d requests give %q (%v)", i+1, basis.Notes, err)
		}
	}
}

package compact

import (
	"path/filepath"
	"strings"
	"testing"

	"carryover/core/transcript"
	"carryover/core/view"
)

// Each sample has a task, a rule, a correction and a changed file that must reach whoever resumes.
func TestTheSamplesCanBeResumedFromUnderEveryStrategy(t *testing.T) {
	needed := map[string][]string{
		"claude-code.jsonl":    {"thrown back to the login page", "Never change the name or format of the gh_session cookie", "no grace period", "internal/session/manager.go"},
		"codex.jsonl":          {"writing duplicate rows", "Never write to data/warehouse.db", "they have to stay", "tillroll/load.py", "Write the runbook entry"},
		"overflow.json":        {"off by a cent", "Never change the amounts of invoices", "ledgerly/money.py"},
		"memory-transfer.json": {"Never log a webhook's body", "Don't add a queue", "sort_keys", "parcels/store.py"},
		"opencode.json":        {"date-picker test failures", "never pin TZ", "no new dependencies", "src/picker/days.ts", "Document the timeZone prop"},
	}
	for _, path := range samplePaths(t) {
		in := mustRead(t, path)
		input := inputAt(in, scaleOf(t, in), in.End(), view.Cut{Window: 1_000_000})
		for _, s := range Strategies {
			if s == &masking || s == &slidingWindow || s == &carryover { // they use no stand-in
				continue
			}
			result := mustRun(t, input, planOf(t, s.ID, ""))
			// A plan that is in the tail is never shown to the summariser.
			_, _, text := describe(Stage{Entries: where(result.last().Entries, func(e Entry) bool {
				return e.Fate == view.Added || e.Item.Tool != nil && e.Item.Tool.Class == transcript.PlanTool
			})})
			if result.Trace.Summary != view.StandIn {
				t.Errorf("%s under %s: the summary is labelled %q", path, s.ID, result.Trace.Summary)
			}
			for _, fact := range append(needed[filepath.Base(path)], "Stand-in summary") {
				if !strings.Contains(text, fact) {
					t.Errorf("%s under %s: the summary lacks %q", path, s.ID, fact)
				}
			}
		}
	}
}

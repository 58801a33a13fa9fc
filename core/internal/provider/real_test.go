package provider

import (
	"os"
	"slices"
	"testing"

	"carryover/core/internal/sharedtest"
)

func TestRealSessionsThatRanOnHaveNoFault(t *testing.T) {
	for _, path := range slices.Concat(
		sharedtest.Glob(t, "corpus/c*/*.jsonl"), sharedtest.Glob(t, "corpus/opencode/*.json"), sharedtest.Glob(t, "compacted/*.jsonl"),
	) {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		in := mustRead(t, string(data))
		context := in.Context(in.End())
		stuck, faults := StuckAt(in, in.End()), append(ThinkingFaults(in, context), Ahead(in, context)...)
		if stuck.Cause != "" || len(faults) > 0 {
			t.Errorf("%s: stuck on %q, with %d faults", path, stuck.Cause, len(faults))
		}
	}
}

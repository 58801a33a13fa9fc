package strategytest

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/internal/read"
	"carryover/core/internal/sharedtest"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// MustRead reads a transcript from a file.
func MustRead(tb testing.TB, path string) *transcript.Transcript {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	t, err := read.Transcript(view.Input{Data: data})
	if err != nil {
		tb.Fatalf("%s: %v", path, err)
	}
	return t
}

// SampleFolder is the repository's samples.
func SampleFolder() string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(source), "../../../../samples")
}

// SamplePaths lists the sample transcripts.
func SamplePaths(tb testing.TB) []string {
	paths, err := filepath.Glob(filepath.Join(SampleFolder(), "*.json*"))
	if err != nil || len(paths) == 0 {
		tb.Fatalf("found no samples (%v)", err)
	}
	return paths
}

// Recordings lists the session files, without stream-json, request bodies and subagents.
func Recordings(tb testing.TB) []string {
	return slices.Concat(sharedtest.Glob(tb, "recordings/claude-code/*/session.jsonl"),
		sharedtest.Glob(tb, "recordings/codex/*/*.jsonl"), sharedtest.Glob(tb, "recordings/opencode/*/*.json"))
}

// ByAPlugin is true of the recording whose compaction was not the agent's own, so that no strategy models it.
func ByAPlugin(path string) bool { return filepath.Base(filepath.Dir(path)) == "replaced-by-a-plugin" }

// Recording reads the first shared file that matches a pattern.
func Recording(tb testing.TB, pattern string) *transcript.Transcript {
	return MustRead(tb, sharedtest.Glob(tb, pattern)[0])
}

// Rerun runs the transcript's own strategy just before its i-th compaction, with the recorded summary.
func Rerun(tb testing.TB, in *transcript.Transcript, i int, set string) *compact.Result {
	cut := view.Cut{Window: 40_000, MaxOutput: 4000} // of opencode's scripted model, which no export states
	if in.Format != "opencode" {
		cut.Window, _ = tokens.Window(in)
		cut.MaxOutput = 0
	} else if in.Compactions[i].Partial {
		cut.Window = 200_000 // pruning needs more than that model has
	}
	plan, c := PlanOf(tb, in.Format, set), in.Compactions[i]
	for _, item := range in.Items[c.From:c.To] {
		if item.Kind == transcript.Summary && in.Format == "codex" {
			plan.Summariser = view.Recorded
		}
	}
	return MustRun(tb, InputAt(in, ScaleOf(tb, in), in.Before(i), cut), plan)
}

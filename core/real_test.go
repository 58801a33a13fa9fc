package core_test

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/internal/sharedtest"
)

// These tests need the real transcripts in ../shared, and skip without them.
// Each applies a check that also runs on the project's own files.

// realFiles were counted by a separate script over the raw records.
var realFiles = []countedFile{
	{"corpus/claude-code/entire-2.0.76-*", 8, 119, 1, 97, 0, ""},
	{"corpus/claude-code/entire-2.1.12-*", 5, 55, 0, 57, 0, ""},
	{"corpus/claude-code/entire-2.1.17-*", 22, 128, 1, 131, 0, ""},
	{"corpus/claude-code/entire-2.1.32-*", 5, 58, 0, 47, 0, ""}, // 3 prompts are only in the queue
	{"corpus/claude-code/entire-2.1.39-*", 1, 72, 1, 58, 0, ""},
	{"corpus/claude-code/gitsync-2.1.110-*", 10, 189, 0, 132, 0, "line 5: left out 1 row"},
	{"corpus/claude-code/graph-2.1.217*", 3, 43, 0, 40, 0, ""},
	{"corpus/claude-code/viewer-*", 1, 13, 0, 10, 0, ""},
	{"recordings/claude-code/auto-compact/session.jsonl", 4, 34, 1, 36, 0, ""},
	{"recordings/claude-code/interactive-rewind/session.jsonl", 8, 4, 1, 7, 2, "line 58: left out 2 rows"},
	{"recordings/claude-code/manual-compact/session.jsonl", 5, 2, 1, 5, 0, ""},
	{"recordings/claude-code/replaced-by-a-plugin/session.jsonl", 4, 0, 1, 4, 0, ""},
	{"recordings/claude-code/two-compactions/session.jsonl", 1, 8, 2, 9, 0, ""},
	{"corpus/codex/bridge-0.119-*", 7, 211, 1, 121, 0, ""},
	{"corpus/codex/gitsync-0.118-*", 17, 255, 1, 170, 1, ""},
	{"corpus/codex/gitsync-0.125-*", 4, 20, 0, 15, 0, ""},
	{"corpus/codex/graph-0.145-*", 5, 333, 2, 359, 22, ""}, // messages from subagents cut 22 replies short
	{"recordings/codex/legacy-0.116.0/*", 4, 7, 2, 11, 0, ""},
	{"recordings/codex/local-gpt-5.5/*", 4, 7, 2, 11, 0, ""},
	{"recordings/codex/local-gpt-6.3-astra/*", 1, 2, 1, 3, 0, ""},
	{"recordings/codex/manual-fork-revert-0.177.3/*e57b8e.jsonl", 3, 0, 1, 3, 0, ""},
	{"recordings/codex/manual-fork-revert-0.177.3/*565856.jsonl", 1, 0, 0, 1, 0, "this fork or revert"},
	{"recordings/codex/manual-fork-revert-0.177.3/*4a7796.jsonl", 1, 0, 0, 1, 0, "this fork or revert"},
	{"recordings/codex/old-0.29.0/*", 1, 2, 0, 3, 3, ""},
	{"recordings/codex/old-0.50.0/*", 1, 2, 1, 3, 0, ""},
	{"recordings/codex/overflow-0.177.3/*", 3, 1, 1, 4, 0, ""},
	{"recordings/codex/remote-0.177.3/*", 4, 1, 2, 5, 0, ""},
	{"recordings/codex/retention-0.177.3/*", 5, 0, 1, 5, 0, ""},
	{"corpus/opencode/bridge-1.3.7-*", 1, 14, 0, 3, 0, ""},
	{"corpus/opencode/bridge-1.4.3-*", 3, 72, 1, 68, 0, ""},
	{"corpus/opencode/gatomia-*", 3, 28, 0, 14, 0, ""},
	{"recordings/opencode/1.17.11/two-compactions.json", 6, 15, 2, 21, 0, ""},
	{"recordings/opencode/1.19.5/manual.json", 3, 0, 1, 3, 2, ""},
	{"recordings/opencode/1.19.5/nested-tail.json", 5, 0, 3, 6, 4, ""},
	{"recordings/opencode/1.19.5/overflow-replay.json", 2, 1, 1, 3, 0, ""},
	{"recordings/opencode/1.19.5/pruned.json", 3, 8, 0, 11, 10, ""},
	{"recordings/opencode/1.19.5/sanitized.json", 6, 15, 2, 21, 0, "--sanitize"},
	{"recordings/opencode/1.19.5/two-compactions.json", 6, 15, 2, 21, 0, ""},
	{"recordings/claude-code/auto-compact/subagents/*.jsonl", 1, 1, 0, 2, 0, ""},
	{"recordings/claude-code/auto-compact/request-before.json", 3, 32, 0, 32, 32, ""},
	{"recordings/claude-code/auto-compact/request-after.json", 1, 1, 0, 1, 1, ""}, // its reworded summary reads as a prompt
	{"recordings/claude-code/auto-compact/stream-json.jsonl", 0, 34, 1, 36, 0, ""},
	{"recordings/claude-code/interactive-rewind/export.txt", 7, 4, 1, 7, 7, "does not hold the summary"},
	{"corpus/openai/contextviewer-responses.json", 2, 1, 0, 2, 2, ""},
	{"corpus/openai/miniswe-github-issue.traj.json", 1, 10, 0, 10, 10, ""},
	{"corpus/openai/sweagent-function-calling.traj", 1, 13, 0, 13, 13, ""},
	{"corpus/opencode-markdown/*", 1, 9, 0, 5, 5, ""},
	{"corpus/other/gemini-cli-entire.json", 1, 9, 0, 10, 0, ""},
	{"corpus/other/pi-large-session.jsonl", 88, 391, 0, 439, 0, ""},
}

// realFormats names the format of each file that its folder does not.
var realFormats = map[string]string{
	"request-before.json":            "anthropic",
	"request-after.json":             "anthropic",
	"stream-json.jsonl":              "claude-code-stream",
	"export.txt":                     "claude-code-export",
	"contextviewer-responses.json":   "responses",
	"miniswe-github-issue.traj.json": "mini-swe-agent",
	"sweagent-function-calling.traj": "swe-agent",
	"gemini-cli-entire.json":         "gemini",
	"pi-large-session.jsonl":         "pi",
}

// realPaths lists the files of realFiles.
func realPaths(t *testing.T) []string {
	var paths []string
	for _, file := range realFiles {
		paths = append(paths, sharedtest.Glob(t, file.path)...)
	}
	return paths
}

func TestEveryRealFileIsListed(t *testing.T) {
	listed := realPaths(t)
	for _, pattern := range []string{
		"corpus/*/*",
		"recordings/claude-code/*/*.*",
		"recordings/claude-code/*/subagents/*.jsonl",
		"recordings/codex/*/*",
		"recordings/opencode/*/*",
	} {
		for _, file := range sharedtest.Glob(t, pattern) {
			if !slices.Contains(listed, file) {
				t.Errorf("realFiles lacks %s", file)
			}
		}
	}
}

func TestRealFilesOpen(t *testing.T) {
	for _, file := range realFiles {
		t.Run(file.path, func(t *testing.T) {
			format := cmp.Or(realFormats[path.Base(file.path)], strings.Split(file.path, "/")[1])
			checkOpens(t, sharedtest.Read(t, file.path), format, file)
		})
	}
}

func TestCalibrationPredictsTheCorpus(t *testing.T) {
	var sessions []*core.Session
	for _, file := range realFiles {
		if strings.HasPrefix(file.path, "corpus/") && file.requests-file.unrecorded >= 6 {
			sessions = append(sessions, open(t, sharedtest.Read(t, file.path)))
		}
	}
	for _, file := range sharedtest.Glob(t, "compacted/*.jsonl") {
		sessions = append(sessions, open(t, sharedtest.Read(t, "compacted/"+filepath.Base(file))))
	}
	checkCalibrationPredicts(t, sessions)
}

func TestRealStatesExport(t *testing.T) { forEachFile(t, realPaths(t), checkEveryStateExports) }

func TestRealStatesBecomeEachAgentsSession(t *testing.T) {
	forEachFile(t, realPaths(t), checkEachAgentsSession)
}

func TestRealZipsResolve(t *testing.T) { forEachFile(t, realPaths(t), checkEveryZip) }

func TestRealHandoversKeepTheirBudget(t *testing.T) { forEachFile(t, realPaths(t), checkBudgetIsKept) }

func TestRealSessionsHaveNothingUrgent(t *testing.T) {
	forEachFile(t, sharedtest.Glob(t, "corpus/*/*.json*"), checkNothingIsUrgent)
}

func TestRealPositionsCutsHoldTheirItems(t *testing.T) {
	forEachFile(t, sharedtest.Glob(t, "corpus/*/*.json*"), checkCutsHoldTheirItems)
}

func TestRealCompactionsAreScoredOnlyForWhatCanBeKnown(t *testing.T) {
	forEachFile(t, sharedtest.Glob(t, "corpus/*/*compact*"), checkOnlyWhatIsKnownIsScored)
}

func TestEachRealCompactionHasOneScore(t *testing.T) {
	paths := slices.Concat(sharedtest.Glob(t, "corpus/*/*.json*"), sharedtest.Glob(t, "compacted/*.jsonl"),
		sharedtest.Glob(t, "recordings/claude-code/*/session.jsonl"), sharedtest.Glob(t, "recordings/codex/*/rollout*.jsonl"),
		sharedtest.Glob(t, "recordings/opencode/1*/*.json"))
	forEachFile(t, paths, checkOneScore)
}

func TestRealSummariesAreOfferedWithoutTheirFraming(t *testing.T) {
	var summaries []string
	for _, pattern := range []string{"corpus/claude-code/*compact.jsonl", "corpus/opencode/*compaction.json"} {
		for _, file := range sharedtest.Glob(t, pattern) {
			summaries = append(summaries, offeredSummaries(t, open(t, readFile(t, file)))...)
		}
	}
	if len(summaries) < 4 {
		t.Errorf("only %d summaries were offered", len(summaries))
	}
	for _, text := range summaries {
		checkLacks(t, "a summary", text, "being continued", "Please continue")
		if len(text) < 1000 {
			t.Errorf("a summary is cut short: %q", text)
		}
	}
}

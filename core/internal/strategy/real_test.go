package strategy_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/internal/compact"
	"carryover/core/internal/sharedtest"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// recorded says how to run a strategy at a compaction that its real agent made.
type recorded struct {
	set     string // what the run had configured, which no file states
	trigger string // Codex's trigger and phase, by the order of the rollout's lines
	differs string // why the new context is not the recorded one; the test fails if it is
}

const (
	release    = "preset=2.1.358"
	sanitized  = "--sanitize replaced the text, whose sizes chose the tail"
	imported   = "the marker was imported from a made-up file; opencode never chose this tail"
	remoteSize = "preset=remote remote_summary_tokens=1000" // the scripted server sent 12,000 bytes
)

// recordedCompactions lists the compactions of each recording, in order.
var recordedCompactions = map[string][]recorded{
	"claude-code/auto-compact":       {{set: release}},
	"claude-code/interactive-rewind": {{set: release}},
	"claude-code/manual-compact":     {{set: release}},
	"claude-code/two-compactions":    {{set: release}, {set: release}},

	"codex/legacy-0.116.0": {
		{trigger: "auto mid_turn"},
		{trigger: "auto pre_turn", differs: "before a turn, 0.116.0 puts the initial context after the summary"},
	},
	"codex/local-gpt-5.5":              {{trigger: "auto mid_turn"}, {trigger: "auto pre_turn"}},
	"codex/local-gpt-6.3-astra":        {{trigger: "auto mid_turn"}},
	"codex/manual-fork-revert-0.177.3": {{trigger: "manual standalone_turn"}},
	"codex/old-0.50.0":                 {{set: "token_limit=5000", trigger: "auto mid_turn"}}, // any limit under its usage of 6,000
	"codex/overflow-0.177.3":           {{trigger: "auto pre_turn"}},
	"codex/remote-0.177.3":             {{set: remoteSize, trigger: "auto mid_turn"}, {set: remoteSize, trigger: "auto pre_turn"}},
	"codex/retention-0.177.3":          {{trigger: "auto pre_turn"}},

	"opencode/1.17.11/two-compactions.json": {{set: "preset=1.17.11"}, {set: "preset=1.17.11"}},
	"opencode/1.19.5/manual.json":           {{set: "tail_turns=1"}}, // inferred: by default so short a session keeps no tail
	"opencode/1.19.5/nested-tail.json":      {{differs: imported}, {differs: imported}, {}},
	"opencode/1.19.5/overflow-replay.json":  {{set: "overflow=on"}},
	"opencode/1.19.5/pruned.json":           {{set: "prune=on"}},
	"opencode/1.19.5/sanitized.json":        {{differs: sanitized}, {differs: sanitized}},
	"opencode/1.19.5/two-compactions.json":  {{}, {}},
}

func TestRecordedCompactionsAreReproduced(t *testing.T) {
	unvisited := maps.Clone(recordedCompactions)
	for _, path := range Recordings(t) {
		_, name, _ := strings.Cut(filepath.ToSlash(path), "/recordings/")
		if strings.HasSuffix(name, ".jsonl") {
			name = name[:strings.LastIndexByte(name, '/')]
		}
		in := MustRead(t, path)
		if len(in.Compactions) == 0 || ByAPlugin(path) {
			continue
		}
		listed := recordedCompactions[name]
		if delete(unvisited, name); len(listed) != len(in.Compactions) {
			t.Errorf("%s holds %d compactions, but %d are listed", name, len(in.Compactions), len(listed))
			continue
		}
		for i, how := range listed {
			t.Run(fmt.Sprint(name, " ", i+1), func(t *testing.T) { compareWithRecording(t, path, in, i, how) })
		}
	}
	for name := range unvisited {
		t.Errorf("%s is listed, but holds no compaction", name)
	}
}

func compareWithRecording(t *testing.T, path string, in *transcript.Transcript, i int, how recorded) {
	c, result := in.Compactions[i], Rerun(t, in, i, how.set)
	ours := compact.Plain(LastStage(result).Entries)
	theirs := in.Context(transcript.Point{Items: c.To, Compactions: i + 1})
	if c.Partial {
		ours = compact.Plain(StageAfter(result, "prune").Entries)
	} else if in.Format == "opencode" { // it stores its message to continue as the next one
		for _, item := range in.Items[c.To:] {
			if item.Kind != transcript.Injected {
				break
			}
			theirs = append(theirs, transcript.Entry{Item: item, Text: item.Text})
		}
	}
	got, want := outline(in.Format, ours), outline(in.Format, theirs)
	switch same := slices.Equal(got, want); {
	case !same && how.differs == "":
		t.Errorf("the new context differs:\n got %.90q\nwant %.90q", got, want)
	case same && how.differs != "":
		t.Errorf("it is reproduced after all, though listed as different: %s", how.differs)
	}

	trigger := result.Trace.Trigger
	if c.Trigger != "" && !c.Partial && trigger.Fires != (c.Trigger == "auto") {
		t.Errorf("the recorded trigger is %s, but ours is %+v", c.Trigger, trigger)
	}
	if in.Format != "codex" {
		return
	}
	if got := FactOf(result, "trigger") + " " + FactOf(result, "phase"); got != how.trigger {
		t.Errorf("the transition is %s, want %s", got, how.trigger)
	}
	// Older releases estimate from each item's JSON, or not at all.
	if in.Version == "0.177.3" {
		if got, want := FactOf(result, "after"), view.Number(codexEstimateAfter(t, path, c.Line)); got != want {
			t.Errorf("the new history is estimated at %s, and Codex wrote %s", got, want)
		}
	}
}

// outline is a context in a form that can be compared: the conversation by its
// items and their texts, and what the agent wrote by its sort and its size.
func outline(format string, context []transcript.Entry) []string {
	var lines, parts []string
	for _, e := range context {
		switch item := e.Item; {
		case item.Kind == transcript.Summary || item.Kind == transcript.Opaque:
			lines = append(lines, string(item.Kind))
		case format == "claude-code" && (item.Topic != "" || strings.HasSuffix(item.Label, "file reference")):
			// Compared in package claudecode's own tests.
		case item.Topic == transcript.Replay || item.Kind == transcript.Injected && item.Topic == "" && format == "opencode":
			// opencode replays a message part by part, and we as one text, in the reader's order.
			parts = append(parts, strings.Split(e.Text, "\n")...)
		case item.Topic == transcript.Marker || item.Topic == transcript.Continue:
			lines = append(lines, fmt.Sprint(item.Topic, " ", clip.Units(e.Text)))
		case item.Topic != "":
			lines = append(lines, fmt.Sprint(item.Topic, " ", e.Text))
		default:
			lines = append(lines, fmt.Sprint(item.ID, " ", item.Kind, " ", e.Text))
		}
	}
	slices.Sort(parts)
	return append(lines, parts...)
}

// codexEstimateAfter is the figure that Codex writes in place of usage after a compaction.
func codexEstimateAfter(tb testing.TB, path string, line int) int {
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	for _, record := range strings.Split(string(data), "\n")[line:] {
		if last := gjson.Get(record, "payload.info.last_token_usage"); last.Exists() {
			return int(last.Get("total_tokens").Int())
		}
	}
	tb.Fatalf("no estimate follows line %d", line)
	return 0
}

func TestEveryPlanAccountsForEveryItemOfRealTranscripts(t *testing.T) {
	for _, path := range slices.Concat(sharedtest.Glob(t, "corpus/c*/*.jsonl"), sharedtest.Glob(t, "corpus/opencode/*.json"), Recordings(t)) {
		t.Run(filepath.Base(path), func(t *testing.T) { runEverywhere(t, MustRead(t, path)) })
	}
}

package compact

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/internal/sharedtest"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// recorded says how to run a strategy at a compaction that its real agent made.
type recorded struct {
	set     string // what the run had configured, which no file states
	trigger string // Codex's trigger and phase, by the order of the rollout's lines
	over    int    // by how much our count exceeds the agent's own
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
	"claude-code/interactive-rewind": {{set: release, over: 50}}, // it seems not to count two local_command rows, of 54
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

// byAPlugin is true of the recording whose compaction was not the agent's own, so that no strategy models it.
func byAPlugin(path string) bool { return filepath.Base(filepath.Dir(path)) == "replaced-by-a-plugin" }

// recordings lists the session files, without stream-json, request bodies and subagents.
func recordings(tb testing.TB) []string {
	return slices.Concat(sharedtest.Glob(tb, "recordings/claude-code/*/session.jsonl"),
		sharedtest.Glob(tb, "recordings/codex/*/*.jsonl"), sharedtest.Glob(tb, "recordings/opencode/*/*.json"))
}

func recording(tb testing.TB, pattern string) *transcript.Transcript {
	return mustRead(tb, sharedtest.Glob(tb, pattern)[0])
}

// rerun runs the transcript's own strategy just before its i-th compaction, with the recorded summary.
func rerun(tb testing.TB, in *transcript.Transcript, i int, set string) *Result {
	cut := view.Cut{Window: 40_000, MaxOutput: 4000} // of opencode's scripted model, which no export states
	if in.Format != "opencode" {
		cut.Window, _ = tokens.Window(in)
		cut.MaxOutput = 0
	}
	plan, c := planOf(tb, in.Format, set), in.Compactions[i]
	for _, item := range in.Items[c.From:c.To] {
		if item.Kind == transcript.Summary && in.Format == "codex" {
			plan.Summariser = view.Recorded
		}
	}
	return mustRun(tb, inputAt(in, scaleOf(tb, in), in.Before(i), cut), plan)
}

func TestRecordedCompactionsAreReproduced(t *testing.T) {
	unvisited := maps.Clone(recordedCompactions)
	for _, path := range recordings(t) {
		_, name, _ := strings.Cut(filepath.ToSlash(path), "/recordings/")
		if strings.HasSuffix(name, ".jsonl") {
			name = name[:strings.LastIndexByte(name, '/')]
		}
		in := mustRead(t, path)
		if len(in.Compactions) == 0 || byAPlugin(path) {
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
	c, result := in.Compactions[i], rerun(t, in, i, how.set)
	ours := Plain(result.last().Entries)
	theirs := in.Context(transcript.Point{Items: c.To, Compactions: i + 1})
	if c.Partial {
		ours = Plain(result.after("prune").Entries)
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
	if c.Tokens > 0 && trigger.Count != c.Tokens+how.over {
		t.Errorf("we count %d, and the agent counted %d", trigger.Count, c.Tokens)
	}
	if in.Format != "codex" {
		return
	}
	if got := result.fact("trigger") + " " + result.fact("phase"); got != how.trigger {
		t.Errorf("the transition is %s, want %s", got, how.trigger)
	}
	// Older releases estimate from each item's JSON, or not at all.
	if in.Version == "0.177.3" {
		if got, want := result.fact("after"), view.Number(codexEstimateAfter(t, path, c.Line)); got != want {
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
			// Compared in TestClaudeCodeReattachesWhatWasRecorded.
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

func linesOf(tb testing.TB, path string) []string {
	_, pattern, _ := strings.Cut(filepath.ToSlash(path), "/shared/")
	return strings.Split(string(sharedtest.Read(tb, pattern)), "\n")
}

// codexEstimateAfter is the figure that Codex writes in place of usage after a compaction.
func codexEstimateAfter(tb testing.TB, path string, line int) int {
	for _, record := range linesOf(tb, path)[line:] {
		if last := gjson.Get(record, "payload.info.last_token_usage"); last.Exists() {
			return int(last.Get("total_tokens").Int())
		}
	}
	tb.Fatalf("no estimate follows line %d", line)
	return 0
}

func TestClaudeCodeReattachesWhatWasRecorded(t *testing.T) {
	for _, path := range slices.DeleteFunc(sharedtest.Glob(t, "recordings/claude-code/*/session.jsonl"), byAPlugin) {
		in := mustRead(t, path)
		c := in.Compactions[0]
		end := len(in.Items)
		if next := slices.IndexFunc(in.Items[c.To:], (*transcript.Item).FromModel); next >= 0 {
			end = c.To + next
		}
		got, want := reattached(itemsOf(rerun(t, in, 0, release).last().Entries)), reattached(in.Items[c.From:end])
		if c.Trigger == "manual" { // the rest comes with the next prompt, which one recording lacks
			got, want = got[:1], want[:1]
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", path, got, want)
		}
	}
}

// reattached counts the file references, and then lists the other kinds of context.
// Which files they name depends on modification times, which no transcript holds.
func reattached(items []*transcript.Item) []string {
	var kinds []string
	files := 0
	for _, item := range items {
		switch {
		case strings.HasSuffix(item.Label, "file reference"):
			files++
		case item.Topic == transcript.Skill:
			kinds = append(kinds, "skill")
		case item.Topic != "" || slices.Contains([]string{"date", "environment", "model"}, item.Label):
			kinds = append(kinds, item.Label)
		}
	}
	slices.Sort(kinds)
	return append([]string{fmt.Sprint(files, " files")}, kinds...)
}

func TestClaudeCodePreviewIsTheRecordedOne(t *testing.T) {
	items := recording(t, "recordings/claude-code/auto-compact/session.jsonl").Items
	persisted := items[slices.IndexFunc(items, func(item *transcript.Item) bool { return strings.HasPrefix(item.Text, "<persisted-output>") })]
	stored := gjson.Get(persisted.Source, "toolUseResult")
	output := stored.Get("stdout").Str // only its start is stored
	output += filler(int(stored.Get("persistedOutputSize").Int()) - len(output))

	in := history(user("go"), edited(round("bash cat", 0), func(item *transcript.Item) { item.Text = output }))
	ours := mustRun(t, inputAt(in, scaleOf(t, in), in.End(), view.Cut{}), planOf(t, "claude-code", release)).after("offload").Entries[2].Text
	withoutReference := func(text string) string {
		size, rest, _ := strings.Cut(text, "). ")
		_, preview, _ := strings.Cut(rest, "\n")
		return size + preview
	}
	if got, want := withoutReference(ours), withoutReference(persisted.Text); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestClaudeCodeClearsWhatTheCorpusRecords(t *testing.T) {
	// In the second file the prompt shrinks by 42,531 tokens at line 154, with no
	// record of why. Both later totals leave out the results before line 39, so
	// these had been cleared. The rule is fitted to these very events.
	for pattern, clearedBefore := range map[string]int{"*2.1.12-microcompact*": 0, "*2.1.17-compact-microcompact*": 39} {
		in := recording(t, "corpus/claude-code/"+pattern)
		for _, item := range in.Items {
			if item.Kind == transcript.Result && item.Line < clearedBefore {
				item.Text = clip.Cleared
			}
		}
		for i, c := range in.Compactions {
			if !c.Partial {
				continue
			}
			got := Plain(rerun(t, in, i, "").after("clear").Entries)
			if want := in.Context(transcript.Point{Items: c.To, Compactions: i + 1}); !slices.Equal(got, want) {
				t.Errorf("%s, line %d: we clear other results than the %d recorded", pattern, c.Line, len(c.Entries))
			}
		}
	}
}

// The scripted server refused four summary requests, whatever their size, and the
// rollout holds only the size of the fifth: that must be what our order leaves.
func TestCodexDropsItemsInTheRecordedOrder(t *testing.T) {
	unseenShare := func(pattern string, retries int) int {
		in := recording(t, pattern)
		context := rerun(t, in, 0, "").Stages[0].Entries
		left := slices.Concat(codexDrops(where(context, func(e Entry) bool { return !isSystem(e) }))[retries:]...)
		return in.Compactions[0].Usage.Prompt - codexEstimate(left)
	}
	// What remains is the instructions, as in a compaction that dropped nothing.
	want := unseenShare("recordings/codex/manual-fork-revert-0.177.3/*16-21-44*", 0)
	if got := unseenShare("recordings/codex/overflow-0.177.3/*", 4); got != want {
		t.Errorf("four retries leave %d tokens unexplained, want %d", got, want)
	}
}

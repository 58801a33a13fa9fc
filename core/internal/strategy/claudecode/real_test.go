package claudecode_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/core/internal/compact"
	"carryover/core/internal/sharedtest"
	"carryover/core/internal/strategy"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

const release = "preset=2.1.358"

func TestReattachesWhatWasRecorded(t *testing.T) {
	for _, path := range slices.DeleteFunc(sharedtest.Glob(t, "recordings/claude-code/*/session.jsonl"), ByAPlugin) {
		in := MustRead(t, path)
		c := in.Compactions[0]
		end := len(in.Items)
		if next := slices.IndexFunc(in.Items[c.To:], (*transcript.Item).FromModel); next >= 0 {
			end = c.To + next
		}
		got, want := reattached(compact.ItemsOf(LastStage(Rerun(t, in, 0, release)).Entries)), reattached(in.Items[c.From:end])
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

func TestPreviewIsTheRecordedOne(t *testing.T) {
	items := Recording(t, "recordings/claude-code/auto-compact/session.jsonl").Items
	persisted := items[slices.IndexFunc(items, func(item *transcript.Item) bool { return strings.HasPrefix(item.Text, "<persisted-output>") })]
	stored := gjson.Get(persisted.Source, "toolUseResult")
	output := stored.Get("stdout").Str // only its start is stored
	output += Filler(int(stored.Get("persistedOutputSize").Int()) - len(output))

	in := History(User("go"), Edited(Round("bash cat", 0), func(item *transcript.Item) { item.Text = output }))
	ours := StageAfter(MustRun(t, InputOf(t, in, view.Cut{}), PlanOf(t, "claude-code", release)), "offload").Entries[2].Text
	withoutReference := func(text string) string {
		size, rest, _ := strings.Cut(text, "). ")
		_, preview, _ := strings.Cut(rest, "\n")
		return size + preview
	}
	if got, want := withoutReference(ours), withoutReference(persisted.Text); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestClearsWhatTheCorpusRecords(t *testing.T) {
	// In the second file the prompt shrinks by 42,531 tokens at line 154, with no
	// record of why. Both later totals leave out the results before line 39, so
	// these had been cleared. The rule is fitted to these very events.
	for pattern, clearedBefore := range map[string]int{"*2.1.12-microcompact*": 0, "*2.1.17-compact-microcompact*": 39} {
		in := Recording(t, "corpus/claude-code/"+pattern)
		for _, item := range in.Items {
			if item.Kind == transcript.Result && item.Line < clearedBefore {
				item.Text = clip.Cleared
			}
		}
		for i, c := range in.Compactions {
			if !c.Partial {
				continue
			}
			got := compact.Plain(StageAfter(Rerun(t, in, i, ""), "clear").Entries)
			if want := in.Context(transcript.Point{Items: c.To, Compactions: i + 1}); !slices.Equal(got, want) {
				t.Errorf("%s, line %d: we clear other results than the %d recorded", pattern, c.Line, len(c.Entries))
			}
		}
	}
}

func TestOlderReleasesCountAsTheyRecorded(t *testing.T) {
	for _, path := range slices.Concat(sharedtest.Glob(t, "corpus/claude-code/*.jsonl"), sharedtest.Glob(t, "compacted/*.jsonl")) {
		in := MustRead(t, path)
		for i, c := range in.Compactions {
			if c.Partial || c.Trigger != "auto" {
				continue
			}
			preset := strategy.Nearest(in).Preset
			trigger := Rerun(t, in, i, "preset="+preset).Trace.Trigger
			if t.Logf("%+d in %s", trigger.Count-c.Tokens, path); !trigger.Fires || max(trigger.Count-c.Tokens, c.Tokens-trigger.Count) > 200 {
				t.Errorf("%s under %s: %+v, and it recorded %d", path, preset, trigger, c.Tokens)
			}
		}
	}
}

package omo_test

import (
	"strings"
	"testing"

	"carryover/core/internal/compact"
	"carryover/core/internal/strategy"
	"carryover/core/internal/strategy/omo"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/view"
)

const (
	userWide = `// everywhere
{
  "agents": { "oracle": { "model": "x/y" } },
  "disabled_hooks": ["comment-checker", "anthropic-auto-compact"],
  "experimental": { "preemptive_compaction_threshold": 0.75, "truncate_all_tool_outputs": true, "unrelated": [1], },
}`
	projectOnly = `{
    "$schema": "schema.json",
    "disabled_hooks": [],
    "experimental": {
        "preemptive_compaction_threshold": 0.9, // late
        "dynamic_context_pruning": { "strategies": { "purge_errors": { "turns": 2 } } },
    },
}
`
)

var bothFiles = []view.Config{{Name: "user", Text: userWide}, {Name: "project", Text: projectOnly}}

func TestTheLaterConfigWinsAndSetWinsOverBoth(t *testing.T) {
	set := map[string]string{"experimental.dynamic_context_pruning.strategies.purge_errors.turns": "3"}
	plan := MustPlan(t, view.Choice{Strategy: id, Configs: bothFiles, Set: set})
	for key, want := range map[string]float64{
		"preemptive_compaction_threshold": 0.9, "truncate_all_tool_outputs": 1, "purge_errors.turns": 3, "auto_resume": 0,
		omo.OverflowHook: 0, omo.TruncatorHook: 1,
	} {
		if got := plan.Values[key]; got != want {
			t.Errorf("%s: got %v, want %v", key, got, want)
		}
	}
	described := plan.Describe()
	if p := described.Presets[0].Parameters[0]; p.Default != 0.9 || p.Source != "project" {
		t.Errorf("the form would show %+v", p)
	}
	notes := strings.Join(described.Notes, "\n")
	if strings.Count(notes, "dropped preemptive_compaction_threshold") != 1 ||
		!strings.Contains(notes, "Repeat there: truncate_all_tool_outputs.") {
		t.Errorf("got the notes:\n%s", notes)
	}
	if p := omo.Strategy.Describe().Presets[0].Parameters[0]; p.Default != 0.85 || p.Source != compact.Documented {
		t.Errorf("the built-in strategy became %+v", p)
	}
}

func TestAConfigThatThePluginWouldNotFollowIsNeverTakenSilently(t *testing.T) {
	for text, want := range map[string]string{
		"{\"experimental\": {\n\"preemptive_compaction_threshold\": 0.99}}": "mine: line 2: " +
			"preemptive_compaction_threshold must be a number from 0.5 to 0.95, not 0.99",
		`{"experimental": {"preemptive_compaction_threshold": "0.8"}}`: "with no quotes",
		`{"experimental": {"auto_resume": 1}}`:                         "auto_resume must be true or false",
		`{"experimental": {"Auto_Resume": true}}`:                      `write "Auto_Resume" as "auto_resume"`,
		`{"experimental": true}`:                                       "experimental must be an object",
		`{"disabled_hooks": "session-recovery"}`:                       "must be a list",
		`{"disabled_hooks": ["Session-Recovery"]}`:                     `as "session-recovery"`,
		`{"auto_resume": true}`:                                        `It belongs in "experimental"`,
		`{"model": "x/y"}`:                                             "sets none of the options",
	} {
		plan, err := strategy.NewPlan(view.Choice{Strategy: id, Configs: []view.Config{{Name: "mine", Text: text}}})
		said := ""
		if err != nil {
			said = err.Error()
		} else {
			said = strings.Join(plan.Describe().Notes, "\n")
		}
		if !strings.Contains(said, want) {
			t.Errorf("%s: got %q, want %q", text, said, want)
		}
	}
	if _, err := strategy.NewPlan(view.Choice{Strategy: "codex", Configs: bothFiles}); err == nil {
		t.Error("codex took the plugin's config")
	}
}

func TestChangedSettingsAreSavedIntoTheWinningFile(t *testing.T) {
	file, err := strategy.SaveConfig(view.Choice{Strategy: id, Configs: bothFiles, Set: map[string]string{
		"preemptive_compaction_threshold": "80%", "auto_resume": "on", omo.TruncatorHook: "off", omo.OverflowHook: "on", "cooldown": "5",
	}})
	want := strings.NewReplacer("0.9,", "0.8,", "[]", `["tool-output-truncator"]`,
		"} } },\n", "} } },\n        \"auto_resume\": true,\n").Replace(projectOnly)
	if err != nil || string(file.Data) != want {
		t.Errorf("got %s (%v), want %s", file.Data, err, want)
	}
	for _, note := range []string{"dropped auto_resume", "dropped purge_errors", "still disables " + omo.OverflowHook, "no key for cooldown"} {
		if !strings.Contains(strings.Join(file.Warnings, "\n"), note) {
			t.Errorf("no note says %q: %q", note, file.Warnings)
		}
	}
}

func TestAHookIsEnabledUnderItsOldNameToo(t *testing.T) {
	file, err := strategy.SaveConfig(view.Choice{Strategy: id, Configs: bothFiles[:1], Set: map[string]string{omo.OverflowHook: "on"}})
	if want := strings.Replace(userWide, `, "anthropic-auto-compact"`, "", 1); err != nil || string(file.Data) != want {
		t.Errorf("got %s (%v), want %s", file.Data, err, want)
	}
}

package omo_test

import (
	"fmt"
	"strings"
	"testing"

	"carryover/core/internal/sharedtest"
	"carryover/core/internal/strategy"
	"carryover/core/internal/strategy/omo"
	. "carryover/core/internal/strategy/strategytest"
	"carryover/core/view"
)

const omoUserWide = `{
  "[codex]": {"models": {}},
  "[opencode]": {
    "disabled_hooks": ["tool-output-truncator"],
    "experimental": {
      "truncate_all_tool_outputs": true, // always
      "max_tools": 40,
      "dynamic_context_pruning": {"protected_tools": ["bash"]}
    }
  }
}`

func configs(texts ...string) []view.Config {
	var files []view.Config
	for i, text := range texts {
		files = append(files, view.Config{Name: fmt.Sprint("file ", i+1), Text: text})
	}
	return files
}

func TestTheOptionsUnderOpencodeAreRead(t *testing.T) {
	plan := MustPlan(t, view.Choice{Strategy: id, Configs: configs(string(sharedtest.Case(t, "read/omo.jsonc")))})
	described := plan.Describe()
	if v := plan.Values; v["truncate_all_tool_outputs"] != 1 || v["aggressive_truncation"] != 1 || v[omo.TruncatorHook] != 1 ||
		described.ConfigFile != "omo.jsonc" || len(described.Notes) != 1 {
		t.Errorf("got %v, for %s, with the notes %q", v, described.ConfigFile, described.Notes)
	}
}

func TestTheNearestExperimentalWinsWholeAndHooksAddUp(t *testing.T) {
	for project, want := range map[string]string{
		`{"[opencode]": {"experimental": {"aggressive_truncation": true}}}`: "0 1 0 []",
		`{"[opencode]": {"experimental": {}, "disabled_hooks": []}}`:        "0 0 0 []",
		`{"[opencode]": {"telemetry": false}}`:                              "1 0 0 [bash]",
	} {
		plan := MustPlan(t, view.Choice{Strategy: id, Configs: configs(omoUserWide, project)})
		v, hidden := plan.Values, strings.Contains(strings.Join(plan.Describe().Notes, ""), "no effect: truncate_all_tool_outputs")
		got := fmt.Sprint(v["truncate_all_tool_outputs"], v["aggressive_truncation"], v[omo.TruncatorHook], plan.FromFiles.Protected)
		if got != want || hidden != (want[0] == '0') {
			t.Errorf("%s: got %s, want %s, with the notes %q", project, got, want, plan.Describe().Notes)
		}
	}
}

func TestWhatThePluginWouldMissInTheNewerFileIsSaid(t *testing.T) {
	for file, want := range map[view.Config]string{
		{Text: "{\"[opencode]\": {},\n\"experimental\": {}}"}:                        "line 2: the plugin ignores a whole omo.jsonc",
		{Name: `C:\me\.omo\omo.jsonc`, Text: `{"disabled_hooks": []}`}:               `belong in "[opencode]"`,
		{Name: "omo.json", Text: `{"opencode": {}}`}:                                 `belong in "[opencode]"`,
		{Text: `{"[OpenCode]": {}}`}:                                                 `write "[OpenCode]" as "[opencode]"`,
		{Text: `{"[opencode]": []}`}:                                                 "[opencode] must be an object",
		{Text: `{"[opencode]": {}, "telemetry": false}`}:                             `because it has "telemetry"`,
		{Text: `{"[opencode]": {"aggressive_truncation": true}}`}:                    `It belongs in "experimental"`,
		{Text: `{"[opencode]": {"experimental": {"auto_resume": true}}}`}:            "have dropped auto_resume",
		{Text: `{"[opencode]": {"disabled_hooks": ["Tool-Output-Truncator"]}}`}:      `as "tool-output-truncator"`,
		{Text: `{"profiles": {"lean": {"[opencode]": {"experimental": {"a": 1}}}}}`}: `profile "lean"`,
	} {
		plan, err := strategy.NewPlan(view.Choice{Strategy: id, Configs: []view.Config{file}})
		said := fmt.Sprint(err)
		if err == nil {
			said = strings.Join(plan.Describe().Notes, "\n")
		}
		if !strings.Contains(said, want) {
			t.Errorf("%+v: got %q, want %q", file, said, want)
		}
	}
}

func TestSavingTheNewerFileChangesOnlyItsValues(t *testing.T) {
	clean := string(sharedtest.Case(t, "read/omo.jsonc"))
	edited := strings.NewReplacer(`"aggressive_truncation": true`, `"aggressive_truncation": false`,
		`"session-notification"`, `"session-notification",`+"\n      "+`"tool-output-truncator"`).Replace(clean)
	for _, as := range []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\uFEFF" + strings.ReplaceAll("\n"+text, "\n", "\r\n") },
		func(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "  ", "\t") },
	} {
		set := map[string]string{"aggressive_truncation": "off", omo.TruncatorHook: "off"}
		file, err := strategy.SaveConfig(view.Choice{Strategy: id, Configs: configs(as(clean)), Set: set})
		if err != nil || string(file.Data) != as(edited) || file.Name != "omo.jsonc" {
			t.Errorf("got %s: %q (%v)\nwant %q", file.Name, file.Data, err, as(edited))
		}
		set = map[string]string{"aggressive_truncation": "on", omo.TruncatorHook: "on"}
		if file, err = strategy.SaveConfig(view.Choice{Strategy: id, Configs: configs(as(edited)), Set: set}); string(file.Data) != as(clean) {
			t.Errorf("undone: %q (%v)\nwant %q", file.Data, err, as(clean))
		}
	}
}

func TestAFirstOptionInTheProjectKeepsTheUserWideOnesInForce(t *testing.T) {
	const project = "{\r\n  \"[opencode]\": {\r\n    \"telemetry\": false\r\n  }\r\n}\r\n"
	set := map[string]string{"aggressive_truncation": "on"}
	file, err := strategy.SaveConfig(view.Choice{Strategy: id, Configs: configs(omoUserWide, project), Set: set})
	if text := string(file.Data); err != nil || !strings.Contains(text, "// always\r\n      \"max_tools\": 40,") ||
		strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Fatalf("got %q (%v)", text, err)
	}
	plan := MustPlan(t, view.Choice{Strategy: id, Configs: configs(omoUserWide, string(file.Data))})
	if plan.Values["truncate_all_tool_outputs"] != 1 || plan.Values["aggressive_truncation"] != 1 {
		t.Errorf("the saved file gives %v", plan.Values)
	}
}

func TestAFileWithoutOptionsIsSavedInItsOwnLayout(t *testing.T) {
	for _, c := range []struct {
		files     []view.Config
		key, name string
	}{
		{nil, "aggressive_truncation", "omo.jsonc"},
		{nil, "auto_resume", "oh-my-opencode.json"},
		{[]view.Config{{Name: ".omo/omo.json", Text: "{}"}}, "aggressive_truncation", "omo.json"},
		{configs(`{"$schema": "https://example.invalid/omo.schema.json"}`), "aggressive_truncation", "omo.jsonc"},
		{configs(`{"teams": {}}`), "aggressive_truncation", "omo.jsonc"},
		{configs(`{"agents": {}, "telemetry": false}`), "aggressive_truncation", "oh-my-opencode.json"},
		{[]view.Config{{Name: "oh-my-opencode.jsonc", Text: "{}"}}, "aggressive_truncation", "oh-my-opencode.jsonc"},
	} {
		file, err := strategy.SaveConfig(view.Choice{Strategy: id, Configs: c.files, Set: map[string]string{c.key: "on"}})
		if err != nil || file.Name != c.name || strings.Contains(string(file.Data), "[opencode]") != strings.HasPrefix(c.name, "omo") {
			t.Errorf("%+v: got %s: %s (%v)", c, file.Name, file.Data, err)
		}
	}
}

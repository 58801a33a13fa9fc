//go:build !js

package cli

import (
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/view"
)

func TestForgottenTellsWhatWasLost(t *testing.T) {
	const rule = "don't add any dependencies"
	for _, c := range []struct {
		flags []string
		want  []string
	}{
		{nil, []string{"Recorded auto compaction, line 1246", "Lost", rule, "Dropped and then needed", "Simulated at the end"}},
		{[]string{"--reminder"}, []string{"What I told you", rule}},
		{[]string{"--find", rule}, []string{"line 1246: left out", "Codex, at the end: left out", "That happened earlier", "line 30"}},
		{[]string{"--find", rule, "--at", "5", "--strategy", "codex"}, []string{"Codex, before request 5: word for word"}},
	} {
		out, _ := succeed(t, "", append([]string{"forgotten", opencodeSample}, c.flags...)...)
		holds(t, out, c.want...)
	}
}

func TestForgottenFoldsFilesAndNamesUntilTheyAreAskedFor(t *testing.T) {
	folded := []string{"file read: vitest.config.ts", "read again: src/picker/days.ts", "Its summary\n"}
	out, _ := succeed(t, "", "forgotten", opencodeSample)
	holds(t, out, "not scored: ", "--all lists")
	lacks(t, out, folded...)
	out, _ = succeed(t, "", "forgotten", "--all", opencodeSample)
	holds(t, out, folded...)
}

func TestForgottenSaysHowToSeeTheRestOfAList(t *testing.T) {
	var rules []string
	for _, table := range strings.Fields("apples pears plums figs limes dates melons grapes quinces cherries mangoes lemons peaches olives") {
		rules = append(rules, "Never drop the "+table+" table.")
	}
	source := `[{"role":"user","content":"Tidy the schema. ` + strings.Join(rules, " ") + `"},` + chat[1:]
	out, _ := succeed(t, source, "forgotten", "--strategy", "claude-code", "-")
	holds(t, out, " more, with --all\n")
	if listed := strings.Count(out, "Never drop"); listed == 0 || listed > view.FewLosses {
		t.Errorf("%d rules are listed in\n%s", listed, out)
	}
	out, _ = succeed(t, source, "forgotten", "--strategy", "claude-code", "--all", "-")
	holds(t, out, rules...)
}

func TestForgottenJudgesTheDefaultStrategiesWhereNothingIsRecorded(t *testing.T) {
	out, _ := succeed(t, chat, "forgotten", "--json", "-")
	lacks(t, out, "null")
	columns := decode[forgottenReport](t, out).Facts.Columns
	for _, strategy := range core.Catalog().Strategies {
		judged := slices.ContainsFunc(columns, func(c view.FactColumn) bool { return c.Strategy == strategy.ID })
		if judged != strategy.Default {
			t.Errorf("%s: judged is %v, want %v", strategy.ID, judged, strategy.Default)
		}
	}
}

func TestForgottenNamesItsMistakes(t *testing.T) {
	refuse(t, "records no compaction", chat, "forgotten", "--reminder", "-")
	refuse(t, "no text to look for", chat, "forgotten", "--find", " ", "-")
	refuse(t, "unknown strategy", chat, "forgotten", "--strategy", "x", "-")
	refuse(t, "used together", chat, "forgotten", "--reminder", "--find", "x", "-")
}

func TestTheReminderIsOneForTheSession(t *testing.T) {
	const twice = root + "core/testdata/codex-compacted.jsonl"
	reminder, _ := succeed(t, "", "forgotten", "--reminder", twice)
	out, _ := succeed(t, "", "forgotten", "--json", twice)
	recorded := decode[forgottenReport](t, out).Recorded
	if len(recorded) != 2 || reminder == "" || recorded[0].Reminder != reminder || recorded[1].Reminder != reminder {
		t.Errorf("--reminder prints %q, and --json has %+v", reminder, recorded)
	}
}

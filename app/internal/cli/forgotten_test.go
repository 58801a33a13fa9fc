//go:build !js

package cli

import (
	"slices"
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
		{nil, []string{"Recorded auto compaction, line 1246", "left out", rule, "Dropped and then needed", "Simulated at the end"}},
		{[]string{"--reminder"}, []string{"What I told you", rule}},
		{[]string{"--find", rule}, []string{"line 1246: left out", "Codex, at the end: left out", "That happened earlier", "line 30"}},
		{[]string{"--find", rule, "--at", "5", "--strategy", "codex"}, []string{"Codex, before request 5: word for word"}},
	} {
		out, _ := succeed(t, "", append([]string{"forgotten", opencodeSample}, c.flags...)...)
		holds(t, out, c.want...)
	}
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

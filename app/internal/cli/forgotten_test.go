//go:build !js

package cli

import (
	"fmt"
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

// compactedAfterEach is a Claude Code session in which each prompt is answered, and then lost to a compaction.
func compactedAfterEach(prompts ...string) string {
	var rows strings.Builder
	for i, prompt := range prompts {
		fmt.Fprintf(&rows, `{"type":"user","uuid":"u%[1]d","parentUuid":"s%[2]d","message":{"role":"user","content":%[3]q}}
{"type":"assistant","uuid":"a%[1]d","parentUuid":"u%[1]d","message":{"id":"m%[1]d","role":"assistant","content":"It is done."}}
{"type":"system","subtype":"compact_boundary","uuid":"b%[1]d","parentUuid":null,"logicalParentUuid":"a%[1]d"}
{"type":"user","uuid":"s%[1]d","parentUuid":"b%[1]d","isCompactSummary":true,"message":{"role":"user","content":"The work goes on."}}
`, i+1, i, prompt)
	}
	return rows.String()
}

func TestTheReminderIsOneForTheSession(t *testing.T) {
	const first, second = "Never edit the fares.", "Always run the linter."
	source := compactedAfterEach(first, second)
	reminder, _ := succeed(t, source, "forgotten", "--reminder", "-")
	holds(t, reminder, first, second)
	out, _ := succeed(t, source, "forgotten", "--json", "-")
	if recorded := decode[forgottenReport](t, out).Recorded; len(recorded) != 2 || recorded[0].Reminder != reminder {
		t.Errorf("--reminder prints %q, and --json has %+v", reminder, recorded)
	}
}

func TestARemarkThatIsGoneIsShownApartFromTheLosses(t *testing.T) {
	const remark = "Attach the file to the harbour ticket."
	out, _ := succeed(t, compactedAfterEach("Mend the timetable.", "Export the sailings. "+remark), "forgotten", "-")
	_, remarks, _ := strings.Cut(out, view.RemarksHeading)
	holds(t, remarks, "remark: "+remark)
}

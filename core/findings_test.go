package core_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/view"
)

func findingsOf(t *testing.T, session *core.Session) []view.Finding {
	t.Helper()
	found, err := session.Findings(0)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func repeatsOf(t *testing.T, session *core.Session) view.Repeats {
	t.Helper()
	review, err := session.Repeats(0)
	if err != nil {
		t.Fatal(err)
	}
	return review
}

func checksFailed(t *testing.T, session *core.Session) []string {
	t.Helper()
	var names []string
	for _, f := range findingsOf(t, session) {
		names = append(names, f.Check)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestEveryExportRepairsWhatAProviderWouldRefuse(t *testing.T) {
	var rows strings.Builder
	for i, row := range [][2]string{
		{"user", `"Tidy the shed."`},
		{"assistant", `[{"type":"thinking","thinking":"Look first.","signature":"c2lnbmVk"},{"type":"text","text":"Looking."}]`},
		{"user", `"Go on."`},
		{"assistant", `[{"type":"thinking","thinking":"Never signed.","signature":""},` +
			`{"type":"tool_use","id":"toolu_1","name":"Bash","input":{"command":"ls shed"}}]`},
		{"user", `[{"type":"tool_result","tool_use_id":"toolu_9","content":"rake, hoe"}]`},
	} {
		parent := fmt.Sprintf(`"u%d"`, i-1)
		if i == 0 {
			parent = "null"
		}
		role, content := row[0], row[1]
		message := fmt.Sprintf(`{"id":"m%d","model":"claude-sonnet-4-5","role":%q,"content":%s}`, i, role, content)
		fmt.Fprintf(&rows, `{"type":%q,"uuid":"u%d","parentUuid":%s,"sessionId":"s","message":%s}`+"\n", role, i, parent, message)
	}
	session := open(t, []byte(rows.String()))
	if got, want := checksFailed(t, session), []string{"refused-thinking", "unpaired-call"}; !slices.Equal(got, want) {
		t.Fatalf("the source fails %v, want %v", got, want)
	}
	forEachStrategy(t, session, func(t *testing.T, result *core.Result) {
		for _, format := range []string{"openai", "anthropic", "claude-code", "codex", "opencode", "opencode-2"} {
			file := export(t, result, view.Export{Format: format, Seed: "seed"})
			if failed := checksFailed(t, open(t, file.Data)); len(failed) > 0 {
				t.Errorf("%s still fails %v:\n%s", format, failed, file.Data)
			}
			checkLacks(t, format, string(file.Data), "Never signed.")
			if result.Trace().Strategy == "masking" { // which keeps every item, so the repair must too
				checkHas(t, format, string(file.Data), "ls shed", "rake, hoe")
			}
		}
	})
}

func TestASessionThatRanWellHasNothingUrgent(t *testing.T) {
	paths := []string{claudeFixture, codexFixture, "../samples/claude-code.jsonl", "../samples/codex.jsonl", "../samples/opencode.json"}
	forEachFile(t, paths, checkNothingIsUrgent)
}

func checkNothingIsUrgent(t *testing.T, data []byte) {
	session := open(t, data)
	found := findingsOf(t, session)
	if len(found) > 8 {
		t.Errorf("%d findings are too many to read", len(found))
	}
	for _, f := range found {
		if f.Priority == view.High && (f.Harm != view.Waste || f.Check == "repeated-text") {
			t.Errorf("it ran well, but has %+v", f)
		}
	}
}

func TestEveryPositionsCutHoldsItsItem(t *testing.T) {
	forEachFile(t, ownFiles(), checkCutsHoldTheirItems)
}

func checkCutsHoldTheirItems(t *testing.T, data []byte) {
	session := open(t, data)
	for _, f := range findingsOf(t, session) {
		if !slices.Contains([]string{"huge-result", "repeated-read", "repeated-text", "credentials"}, f.Check) {
			continue
		}
		at := f.Positions[0]
		context := compact(t, session, view.Cut{At: at.At}, view.Choice{Strategy: "masking"}).Context(0)
		if !slices.ContainsFunc(context.Entries, func(e core.Entry) bool { return e.Item.ID == *at.Item && e.Item.Line == at.Line }) {
			t.Errorf("%s is not in the context at request %d", at.Label, at.At)
		}
	}
}

func TestTheReviewHidesCredentialsAndKeepsTextInItsFence(t *testing.T) {
	const key = "sk-ant-" + "api03-Zq7Lm2Xv9Rt4Kp8Wn1Bc6Hd3Jf5Gs0Ya"
	const block = "Call the workspace API with " + key + " and show it like this:\n```\n<img src=x>\n````\n" +
		"# Not a heading of the review, only a line that the bridge sends."
	var c chat
	for turn, topic := range []string{"rakes", "hoes", "twine", "seeds", "gloves"} {
		c = c.user(block + "\n\nWhere are the " + topic + "?").says(fmt.Sprintf("Shelf %d.", turn))
	}
	session := openInput(t, view.Input{Name: "`<b>" + key + ".json", Data: c.data()})
	report, err := session.RepeatsReport(0)
	if err != nil {
		t.Fatal(err)
	}
	page := render(t, string(report.Data))
	checkHas(t, "the report", page, "[masked Anthropic API key]", "&lt;img src=x&gt;")
	checkLacks(t, "the report", page, key[:20], "raw HTML omitted")
	checkLacks(t, "the repeats and findings", fmt.Sprint(repeatsOf(t, session), findingsOf(t, session)), key[:20])
	if strings.Count(page, "<h1>") != 1 {
		t.Errorf("a heading escaped its fence:\n%s", page)
	}
}

func TestEveryStrategyCanInjectOnce(t *testing.T) {
	session := open(t, readSample(t, "chat-bridge.json"))
	repeated := repeatsOf(t, session).Total
	isStep := func(step view.Step) bool { return step.ID == "inject-once" }
	forEachStrategy(t, session, func(t *testing.T, off *core.Result) {
		on := compact(t, session, view.Cut{}, view.Choice{Strategy: off.Trace().Strategy, Set: map[string]string{"inject_once": "true"}})
		if slices.ContainsFunc(off.Trace().Steps, isStep) || slices.IndexFunc(on.Trace().Steps, isStep) != 1 {
			t.Fatal("the step should be the second, and only when it is on")
		}
		step := on.Trace().Steps[1]
		saved := step.Before - step.After
		if saved < repeated || saved > repeated*102/100 {
			t.Errorf("it saves %d of the review's %d", saved, repeated)
		}
		checkHas(t, "its note", step.Note, view.Number(saved))
		const hint = "You can attach a file"
		var holders []int
		for _, e := range on.Context(2).Entries {
			if strings.Contains(e.Text, hint) {
				holders = append(holders, e.Item.ID)
			}
		}
		if !slices.Equal(holders, []int{1}) {
			t.Errorf("the hints are in items %v, want the first prompt alone", holders)
		}
	})
}

package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"

	"carryover/core"
	"carryover/core/internal/sharedtest"
	"carryover/core/view"
)

func checksFailed(t *testing.T, session *core.Session) []string {
	t.Helper()
	found, err := session.Findings(0)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, f := range found {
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
		{"assistant", `[{"type":"thinking","thinking":"Never signed.","signature":""},{"type":"tool_use","id":"toolu_1","name":"Bash","input":{"command":"ls shed"}}]`},
		{"user", `[{"type":"tool_result","tool_use_id":"toolu_9","content":"rake, hoe"}]`},
	} {
		parent := fmt.Sprintf(`"u%d"`, i-1)
		if i == 0 {
			parent = "null"
		}
		fmt.Fprintf(&rows, `{"type":%q,"uuid":"u%d","parentUuid":%s,"sessionId":"s","message":{"id":"m%[2]d","model":"claude-sonnet-4-5","role":%[1]q,"content":%[4]s}}`+"\n", row[0], i, parent, row[1])
	}
	session := open(t, []byte(rows.String()))
	if got, want := checksFailed(t, session), []string{"refused-thinking", "unpaired-call"}; !slices.Equal(got, want) {
		t.Fatalf("the source fails %v, want %v", got, want)
	}
	for _, strategy := range core.Catalog().Strategies {
		result, err := session.Compact(view.Cut{}, view.Choice{Strategy: strategy.ID})
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range []string{"openai", "anthropic", "claude-code", "codex", "opencode"} {
			file, err := result.Export(view.Export{Format: format, Seed: "seed"})
			if err != nil {
				t.Fatal(err)
			}
			if failed := checksFailed(t, open(t, file.Data)); len(failed) > 0 || strings.Contains(string(file.Data), "Never signed.") {
				t.Errorf("%s to %s still fails %v:\n%s", strategy.ID, format, failed, file.Data)
			}
			if strategy.ID == "masking" && (!strings.Contains(string(file.Data), "ls shed") || !strings.Contains(string(file.Data), "rake, hoe")) {
				t.Errorf("the repair for %s lost the call or the result:\n%s", format, file.Data)
			}
		}
	}
}

func TestRealSessionsHaveNoUrgentFindingAndEveryPositionOpens(t *testing.T) {
	for _, path := range sharedtest.Glob(t, "corpus/*/*.json*") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		session, name := open(t, data), filepath.Base(path)
		found, _ := session.Findings(0)
		review, _ := session.Repeats(0)
		if len(found) > 6 || len(review.Blocks) > 3 {
			t.Errorf("%s: %d findings and %d repeats are too many to read", name, len(found), len(review.Blocks))
		}
		var positions []view.Position
		for _, f := range found {
			if positions = append(positions, f.Positions[0]); f.Priority == view.High {
				t.Errorf("%s ran well, but has %+v", name, f)
			}
		}
		for _, block := range review.Blocks {
			positions = append(positions, block.Position)
		}
		for _, at := range positions {
			result, err := session.Compact(view.Cut{At: at.At}, view.Choice{Strategy: "masking"})
			if err != nil {
				t.Fatal(err)
			}
			if at.Item == nil {
				continue
			}
			if !slices.ContainsFunc(result.Context(0).Entries, func(e core.Entry) bool { return e.Item.ID == *at.Item && e.Item.Line == at.Line }) {
				t.Errorf("%s: %s is not in the context at request %d", name, at.Label, at.At)
			}
		}
	}
}

func TestTheReviewHidesCredentialsAndKeepsTextInItsFence(t *testing.T) {
	const key = "sk-ant-" + "api03-Zq7Lm2Xv9Rt4Kp8Wn1Bc6Hd3Jf5Gs0Ya"
	block := "Call the workspace API with " + key + " and show it like this:\\n```\\n<img src=x>\\n````\\n# Not a heading of the review, only a line that the bridge sends."
	var messages []string
	for turn, topic := range []string{"rakes", "hoes", "twine", "seeds", "gloves"} {
		messages = append(messages, fmt.Sprintf(`{"role":"user","content":"%s\n\nWhere are the %s?"},{"role":"assistant","content":"Shelf %d."}`, block, topic, turn))
	}
	session := openNamed(t, "`<b>"+key+".json", []byte("["+strings.Join(messages, ",")+"]"))
	report, err := session.RepeatsReport(0)
	if err != nil {
		t.Fatal(err)
	}
	var html strings.Builder
	if err := goldmark.Convert(report.Data, &html); err != nil {
		t.Fatal(err)
	}
	review, _ := session.Repeats(0)
	found, _ := session.Findings(0)
	if everything := fmt.Sprint(html.String(), review, found); strings.Contains(everything, key[:20]) || !strings.Contains(html.String(), "[masked Anthropic API key]") {
		t.Errorf("the key shows:\n%s", everything)
	}
	if page := html.String(); strings.Count(page, "<h1>") != 1 || strings.Contains(page, "raw HTML omitted") || !strings.Contains(page, "&lt;img src=x&gt;") {
		t.Errorf("text escaped its fence:\n%s", page)
	}
}

func TestEveryStrategyCanInjectOnce(t *testing.T) {
	data, err := os.ReadFile("../samples/chat-bridge.json")
	if err != nil {
		t.Fatal(err)
	}
	session := open(t, data)
	review, _ := session.Repeats(0)
	isStep := func(step view.Step) bool { return step.ID == "inject-once" }
	for _, strategy := range core.Catalog().Strategies {
		off, err := session.Compact(view.Cut{}, view.Choice{Strategy: strategy.ID})
		if err != nil {
			t.Fatal(err)
		}
		on, err := session.Compact(view.Cut{}, view.Choice{Strategy: strategy.ID, Set: map[string]string{"inject_once": "true"}})
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(off.Trace().Steps, isStep) || slices.IndexFunc(on.Trace().Steps, isStep) != 1 {
			t.Fatalf("%s: the step should be the second, and only when it is on", strategy.ID)
		}
		step := on.Trace().Steps[1]
		if saved := step.Before - step.After; saved < review.Total || saved > review.Total*102/100 || !strings.Contains(step.Note, view.Number(saved)) {
			t.Errorf("%s saves %d of the review's %d, and says: %s", strategy.ID, saved, review.Total, step.Note)
		}
		const hint = "You can attach a file"
		var holders []int
		for _, e := range on.Context(2).Entries {
			if strings.Contains(e.Text, hint) {
				holders = append(holders, e.Item.ID)
			}
		}
		if !slices.Equal(holders, []int{1}) {
			t.Errorf("%s: the hints are in items %v, want the first prompt alone", strategy.ID, holders)
		}
	}
}

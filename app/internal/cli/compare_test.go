//go:build !js

package cli

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/view"
)

func comparison(t *testing.T, args ...string) view.Comparison {
	t.Helper()
	out, _ := succeed(t, chat, append([]string{"compare", "--json"}, args...)...)
	return decode[view.Comparison](t, out)
}

func TestCompareGivesTheDocumentedFields(t *testing.T) {
	out, _ := succeed(t, "", "compare", "--json", "--window", "100k", codexSample)
	got := decode[struct {
		Strategies []struct {
			ID          string
			Peak        int
			Cost        float64
			Compactions []struct{ Request, Line int }
		}
	}](t, out)
	inspected, _ := succeed(t, "", "inspect", "--json", codexSample)
	file := decode[struct{ Requests []struct{ Line int } }](t, inspected)
	if want := len(core.Catalog().Strategies) + 2 - 1; len(got.Strategies) != want { // two baselines, and no repair
		t.Fatalf("%d strategies, want %d", len(got.Strategies), want)
	}
	for _, s := range got.Strategies {
		if s.Peak == 0 || s.Cost == 0 || s.Compactions == nil || s.ID != "recorded" && (len(s.Compactions) == 0) != (s.ID == "none") {
			t.Errorf("%+v", s)
		}
		for _, c := range s.Compactions {
			if want := file.Requests[c.Request-1].Line; c.Line != want {
				t.Errorf("%s: request %d is at line %d, not %d", s.ID, c.Request, want, c.Line)
			}
		}
	}
}

func TestSetAndSweepApplyToTheStrategiesThatHaveTheKey(t *testing.T) {
	c := comparison(t, "--strategy", "Codex:remote", "--strategy", "opencode", "--strategy", "none",
		"--set", "prune=on", "--sweep", "trigger_percent=20, 90", codexSample)
	var got []string
	for _, r := range append(c.Strategies, c.Sweep...) {
		got = append(got, r.Label()+r.Sweep.Value)
	}
	const want = "Codex (remote); opencode (1.19.5, prune=on); No compaction; Codex (remote)20; Codex (remote)90"
	if strings.Join(got, "; ") != want {
		t.Fatalf("got %q", got)
	}
	low, usual := c.Sweep[0], c.Sweep[1]
	if usual.Cost != c.Strategies[0].Cost || low.Peak >= usual.Peak || !strings.HasSuffix(low.AgentSetting, "= 25600") {
		t.Errorf("at 20: peak %d, %q; at 90: peak %d, cost %v", low.Peak, low.AgentSetting, usual.Peak, usual.Cost)
	}
}

func TestSeveralFilesAddUpInOneUnit(t *testing.T) {
	one := func(file string) view.Replay { return comparison(t, "--strategy", "codex", file).Strategies[0] }
	a, b, unknown := one(codexSample), one(claudeSample), one("-")
	both := comparison(t, "--strategy", "codex", "--sweep", "trigger_percent=90", codexSample, claudeSample)
	total := both.Strategies[0]
	if total.Sent != a.Sent+b.Sent || total.Peak != max(a.Peak, b.Peak) {
		t.Errorf("the total is %+v", total)
	}
	if swept, second := both.Sweep[0].Sent, both.Files[1].Strategies[0].Sent; swept != total.Sent || second != b.Sent {
		t.Errorf("the sweep sent %d and the second file %d, want %d and %d", swept, second, total.Sent, b.Sent)
	}
	mixed := comparison(t, "--strategy", "codex", codexSample, "-").Strategies[0]
	if unknown.Unit != view.InputTokens || mixed.Unit != view.InputTokens || math.Abs(mixed.Cost-a.InputUnits-unknown.Cost) > 1e-6 {
		t.Errorf("with an unknown model the total is %v %s", mixed.Cost, mixed.Unit)
	}
	if out, _ := succeed(t, chat, "compare", "-"); strings.Contains(out, "$") {
		t.Errorf("an unknown model is priced in dollars:\n%s", out)
	}
}

func TestCompareNamesItsMistakes(t *testing.T) {
	for args, want := range map[string]string{
		"--strategy codx":                           "recorded, none",
		"--strategy codex:remot":                    "local, remote",
		"--strategy codex --set prune=on":           "trigger_percent",
		"--strategy none --set prune=on":            "no parameters",
		"--set preset=nope":                         `preset "nope"`,
		"--set trigger_percent=abc":                 "trigger_percent must be",
		"--sweep trigger_percent":                   "KEY=VALUE",
		"--sweep buffer=1 --sweep files=2":          "give it once",
		"--sweep trigger_percent=":                  "values",
		"--sweep nope=1,2":                          `"nope"`,
		"--sweep token_limit=20,000":                "20000 or 20k",
		"--strategy codex --sweep window=0":         "window must be",
		"--strategy codex --sweep output_limit=1,x": `not "x"`,
		"--price input":                             "KEY=VALUE",
		"--price in=3":                              "cache_read",
	} {
		refuse(t, want, chat, strings.Fields("compare "+args+" -")...)
	}
}

func TestTheReportQuotesOnlyWhenAskedAndNeverACredential(t *testing.T) {
	key := "ghp_" + strings.Repeat("aB3dE5gH7", 4)
	messages := []string{`{"role":"user","content":"Fix the tides."}`, `{"role":"assistant","content":"Yes."}`,
		`{"role":"user","content":"Always use the token ` + key + ` for the <b>harbour</b> feed."}`}
	for i := range 20 {
		reply := `{"role":"assistant","content":"` + strings.Repeat("the ", 500) + `"}`
		messages = append(messages, reply, fmt.Sprintf(`{"role":"user","content":"ok %d"}`, i))
	}
	path := fileAt(t, "[a](b)|"+key+".json", "["+strings.Join(messages, ",")+"]")
	for flags, quotes := range map[string]bool{"": false, "--json": false, "--quote": true, "--quote --json": true} {
		out, _ := succeed(t, "", append(strings.Fields("compare --window 4000 --strategy sliding-window "+flags), path)...)
		if strings.Contains(out, "harbour") != quotes || strings.Contains(out, key[:12]) {
			t.Errorf("with %q:\n%s", flags, out)
		}
		if !strings.Contains(flags, "json") && (!strings.Contains(out, view.HeldFixed) || !strings.Contains(out, `\[a\](b)\|`)) {
			t.Errorf("with %q, the assumption or the escaped name is missing:\n%s", flags, out)
		}
	}
}

func TestATranscriptWithNoReplyHasNothingToReplay(t *testing.T) {
	if out, _ := succeed(t, `[{"role":"user","content":"Hello."}]`, "compare", "-"); !strings.Contains(out, "no request to replay") {
		t.Error(out)
	}
}

func TestCompareOpensWithItsAdvice(t *testing.T) {
	advice := comparison(t, "--window", "100k", codexSample).Advice
	out, _ := succeed(t, "", "compare", "--window", "100k", codexSample)
	if lines := strings.Split(out, "\n"); !strings.Contains(advice.Sentence, "the cheapest") || lines[2] != "**"+advice.Sentence+"**" {
		t.Errorf("the advice is %q, and the report:\n%s", advice.Sentence, out)
	}
}

func TestASweepMarksTheCurrentValueEvenIfItIsNotListed(t *testing.T) {
	for flags, want := range map[string]string{
		"--sweep trigger_percent=50,70":                          "at 90: current",
		"--sweep trigger_percent=50,70 --set trigger_percent=70": "at 70: current",
		"--sweep window=80k,100k --window 100000":                "at 100,000: current",
		"--sweep window=80k " + claudeSample:                     "at each file’s own: current",
	} {
		out, _ := succeed(t, "", append(strings.Fields("compare --strategy codex "+flags), codexSample)...)
		if !strings.Contains(out, want) || strings.Count(out, ": current") != 1 || !strings.Contains(out, "- For Codex, ") {
			t.Errorf("with %s, %q is not the one current row:\n%s", flags, want, out)
		}
	}
}

func TestCompareTakesAFolderAndNamesWhatItSkips(t *testing.T) {
	root := t.TempDir()
	refuse(t, "holds no session", "", "compare", root)
	for name, sample := range map[string]string{
		"a/codex.jsonl": codexSample, "a/b/claude-code.jsonl": claudeSample, "broken.json": "", "main.go": "",
	} {
		data, _ := os.ReadFile(sample) // without a sample it is empty
		path := filepath.Join(root, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	got, want := comparison(t, "--window", "100k", root), comparison(t, "--window", "100k", claudeSample, codexSample)
	if got.Advice.Sentence != want.Advice.Sentence || got.Advice.Compacting != 2 || got.Strategies[0].Sent != want.Strategies[0].Sent {
		t.Errorf("the folder gives %+v, and its files %+v", got.Advice, want.Advice)
	}
	if len(got.Skipped) != 1 || got.Skipped[0].File != "broken.json" {
		t.Errorf("skipped %+v", got.Skipped)
	}
	out, log := succeed(t, "", "compare", "--window", "100k", root)
	if !strings.Contains(out, "broken.json was skipped") || !strings.Contains(log, "broken.json") || !strings.Contains(out, "## Spread") {
		t.Errorf("%s\n%s", log, out)
	}
	refuse(t, "cache_read", "", "compare", "--price", "in=3", root)
}

func TestCompareReplaysAFileWithItsOwnVersionsPreset(t *testing.T) {
	as := func(version string) string {
		return fileAt(t, version+".jsonl", strings.ReplaceAll(contentOf(t, claudeSample), `"2.1.110"`, `"`+version+`"`))
	}
	old, newer := as("2.1.12"), as("2.2.0")
	for want, args := range map[string][]string{
		"2.1.17": {"claude-code", old}, "reducers": {"claude-code:reducers", old}, "1.19.5": {"opencode", old},
		view.OwnValue: {"claude-code", old, newer},
	} {
		if got := comparison(t, append([]string{"--strategy"}, args...)...).Strategies[0].Preset; got != want {
			t.Errorf("%v: got %q, want %q", args, got, want)
		}
	}
	report, _ := succeed(t, "", "compare", old)
	holds(t, report, "| Claude Code (2.1.17)", "preset is 2.1.17, the nearest to this file")
	if report, _ := succeed(t, "", "compare", "--strategy", "codex", old); strings.Contains(report, "the nearest") {
		t.Errorf("a preset that was not replayed is named in\n%s", report)
	}
	recorded := fileWith(t, strings.ReplaceAll(contentOf(t, root+"samples/opencode.json"), `"version": "1.19.5"`, `"version": "1.16.0"`))
	inspected, _ := succeed(t, "", "inspect", "--json", recorded)
	at := decode[view.Overview](t, inspected).Compactions[0].At
	for cut, want := range map[int]bool{at: true, at - 1: false} {
		if _, log := succeed(t, "", "forgotten", "--at", fmt.Sprint(cut), recorded); strings.Contains(log, "preset is 1.17.11") != want {
			t.Errorf("forgotten at %d says %q", cut, log)
		}
	}
	state, _ := succeed(t, "", "compact", "--to", "json", old)
	holds(t, state, `"preset": "reducers"`)

	for _, command := range []string{"inspect", "compact", "compare"} {
		for file, want := range map[string]int{old: 0, newer: 1} {
			out, log := succeed(t, "", command, file)
			if got := strings.Count(out+log, "checked up to Claude Code 2.1.358"); got != want {
				t.Errorf("%s %s tells of a newer version %d times", command, file, got)
			}
		}
	}
}

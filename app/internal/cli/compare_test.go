//go:build !js

package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/core"
	"carryover/core/view"
)

const (
	codexSample  = root + "samples/codex.jsonl"
	claudeSample = root + "samples/claude-code.jsonl"
)

func comparison(t *testing.T, args ...string) view.Comparison {
	t.Helper()
	out, _ := succeed(t, chat, append([]string{"compare", "--json"}, args...)...)
	var c view.Comparison
	if err := json.Unmarshal([]byte(out), &c); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCompareGivesTheDocumentedFields(t *testing.T) {
	out, _ := succeed(t, "", "compare", "--json", "--window", "100k", codexSample)
	var got struct {
		Strategies []struct {
			ID          string
			Peak        int
			Cost        float64
			Compactions []struct{ Request, Line int }
		}
	}
	inspected, _ := succeed(t, "", "inspect", "--json", codexSample)
	var file struct{ Requests []struct{ Line int } }
	if err := json.Unmarshal([]byte(out), &got); err != nil || json.Unmarshal([]byte(inspected), &file) != nil {
		t.Fatal(err)
	}
	if want := len(core.Catalog().Strategies) + 2; len(got.Strategies) != want {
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
	c := comparison(t, "--strategy", "Codex:remote", "--strategy", "opencode", "--strategy", "none", "--set", "prune=on", "--sweep", "trigger_percent=20, 90", codexSample)
	var got []string
	for _, r := range append(c.Strategies, c.Sweep...) {
		got = append(got, r.Label()+r.Sweep.Value)
	}
	if want := "Codex (remote); opencode (1.19.5, prune=on); No compaction; Codex (remote)20; Codex (remote)90"; strings.Join(got, "; ") != want {
		t.Fatalf("got %q", got)
	}
	if low, usual := c.Sweep[0], c.Sweep[1]; usual.Cost != c.Strategies[0].Cost || low.Peak >= usual.Peak || !strings.HasSuffix(low.AgentSetting, "= 25600") {
		t.Errorf("at 20: peak %d, %q; at 90: peak %d, cost %v", low.Peak, low.AgentSetting, usual.Peak, usual.Cost)
	}
}

func TestSeveralFilesAddUpInOneUnit(t *testing.T) {
	one := func(file string) view.Replay { return comparison(t, "--strategy", "codex", file).Strategies[0] }
	a, b, unknown := one(codexSample), one(claudeSample), one("-")
	both := comparison(t, "--strategy", "codex", "--sweep", "trigger_percent=90", codexSample, claudeSample)
	if total := both.Strategies[0]; total.Sent != a.Sent+b.Sent || total.Peak != max(a.Peak, b.Peak) || both.Sweep[0].Sent != total.Sent || both.Files[1].Strategies[0].Sent != b.Sent {
		t.Errorf("the total is %+v", total)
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
		out, _, err := try(chat, append(append([]string{"compare"}, strings.Fields(args)...), "-")...)
		if err == nil || !strings.Contains(err.Error(), want) || out != "" {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}

func TestTheReportQuotesOnlyWhenAskedAndNeverACredential(t *testing.T) {
	key := "ghp_" + strings.Repeat("aB3dE5gH7", 4)
	messages := []string{`{"role":"user","content":"Fix the tides."}`, `{"role":"assistant","content":"Yes."}`,
		`{"role":"user","content":"Always use the token ` + key + ` for the <b>harbour</b> feed."}`}
	for i := range 20 {
		messages = append(messages, `{"role":"assistant","content":"`+strings.Repeat("the ", 500)+`"}`, fmt.Sprintf(`{"role":"user","content":"ok %d"}`, i))
	}
	path := filepath.Join(t.TempDir(), "[a](b)|"+key+".json")
	if err := os.WriteFile(path, []byte("["+strings.Join(messages, ",")+"]"), 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, quotes := range map[string]bool{"": false, "--json": false, "--quote": true, "--quote --json": true} {
		out, _ := succeed(t, "", append([]string{"compare", "--window", "4000", "--strategy", "sliding-window", path}, strings.Fields(flags)...)...)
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

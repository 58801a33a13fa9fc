//go:build !js

package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/core/view"
)

const (
	root = "../../../"
	chat = `[{"role":"user","content":"Rename Foo."},{"role":"assistant","content":"Renamed."},{"role":"user","content":"Thanks."},{"role":"assistant","content":"Done."}]`
)

func try(input string, args ...string) (out, log string, err error) {
	var stdout, stderr strings.Builder
	err = run(args, &terminal{in: strings.NewReader(input), out: &stdout, log: &stderr}, "")
	return stdout.String(), stderr.String(), err
}

func succeed(t *testing.T, input string, args ...string) (out, log string) {
	t.Helper()
	out, log, err := try(input, args...)
	if err != nil {
		t.Fatalf("%v: %v", args, err)
	}
	return out, log
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCount(t *testing.T) {
	for _, c := range []struct{ text, encoding, want string }{
		{"hello world", "o200k_base", "2\n"},
		{"\ufeffhello world", "o200k_base", "2\n"},
		{"", "o200k_base", "0\n"},
		{"お誕生日おめでとう", "o200k_base", "8\n"},
		{"お誕生日おめでとう", "CL100K_BASE", "9\n"},
	} {
		if got, _ := succeed(t, c.text, "count", "--encoding", c.encoding, "-"); got != c.want {
			t.Errorf("%q in %s: got %q, want %q", c.text, c.encoding, got, c.want)
		}
	}
}

func TestInspectJSONHasThePromisedFields(t *testing.T) {
	out, _ := succeed(t, chat, "inspect", "--json", "-")
	var got struct {
		Format   string                       `json:"format"`
		Counts   map[string]int               `json:"counts"`
		Requests []map[string]json.RawMessage `json:"requests"`
		Warnings json.RawMessage              `json:"warnings"`
	}
	if err := json.Unmarshal([]byte(out), &got); err != nil {
		t.Fatal(err)
	}
	if got.Format != "openai" || got.Counts["prompts"] != 2 || len(got.Requests) != 2 || string(got.Warnings) != "[]" {
		t.Fatalf("got %s", out)
	}
	if first := got.Requests[0]; string(first["line"]) != "1" || string(first["recorded"]) != "null" || string(first["estimated"]) != "3" {
		t.Errorf("the first request is %s", first)
	}
}

func TestInspectKeepsEscapeSequencesFromTheTerminal(t *testing.T) {
	out, _ := succeed(t, `[{"role":"user","content":"\u001b[2Jwiped"}]`, "inspect", "-")
	if strings.Contains(out, "\x1b") || !strings.Contains(out, "wiped") || !strings.Contains(out, "plain counts") {
		t.Errorf("got %q", out)
	}
}

func TestCompactKeepsTheStateAndTheRemarksApart(t *testing.T) {
	out, log := succeed(t, chat, "compact", "--strategy", "codex", "--to", "openai", "--trace", "--summary", fileWith(t, "\ufeffMy\r\nsummary."), "-")
	if !json.Valid([]byte(out)) || !strings.Contains(out, `My\nsummary.`) || strings.Contains(out, "Renamed.") || !strings.Contains(log, "1. Notice") {
		t.Errorf("printed %s\nlogged %s", out, log)
	}
}

func TestEveryCommandSpellsAChoiceAlike(t *testing.T) {
	for want, flags := range map[string][]string{
		`"preset": "remote"`:  {"--strategy", "Codex:Remote"},
		`"preset": "2.1.358"`: {"--strategy", "claude-code", "--set", "Preset = 2.1.358"},
		`0.6`:                 {"--strategy", "oh-my-opencode", "--set", "experimental.preemptive_compaction_threshold=0.6"},
	} {
		for _, command := range [][]string{{"compact", "--to", "json", "-"}, {"compare", "--json", "-"}} {
			if out, _ := succeed(t, chat, append(command, flags...)...); !strings.Contains(out, want) {
				t.Errorf("%v %v lacks %s:\n%s", command, flags, want, out)
			}
		}
	}
}

func TestAFailureNamesItsCause(t *testing.T) {
	huge := fileWith(t, "")
	if err := os.Truncate(huge, view.MaxInput+1); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"no such file":        {"inspect", "absent.jsonl"},
		"is a folder":         {"inspect", t.TempDir()},
		"256 MB":              {"inspect", huge},
		"cl100k_base":         {"count", "--encoding", "p50k", "-"},
		"opencode":            {"compact", "--strategy", "cursor", "-"},
		"markdown":            {"compact", "--to", "pdf", "-"},
		"2.1.358":             {"compact", "--preset", "9", "-"},
		"KEY=VALUE":           {"compact", "--set", "prune", "-"},
		"keep_user_tokens":    {"compact", "--strategy", "codex", "--set", "keep=1", "-"},
		"must be true or":     {"compact", "--strategy", "opencode", "--set", "prune=maybe", "-"},
		"has 2 requests":      {"compact", "--at", "3", "-"},
		"at least 1":          {"compact", "--window", "0", "-"},
		"is empty":            {"compact", "--summary", fileWith(t, "\n"), "-"},
		"only once":           {"compact", "--summary", "-", "-"},
		"neither a command":   {"inpsect", "-"},
		"need --strategy":     {"compact", "--strategy", "codex", "--budget", "8k", "-"},
		"there is no folder":  {"compact", "--output", t.TempDir() + "/absent/", "-"},
		"never overwrites":    {"compact", "--output", huge, "-"},
		"at least six":        {"calibration", "-"},
		"carryover --help":    {"inspect"},
		"missing port in add": {"serve", "--addr", "127.0.0.1"},
	} {
		if out, _, err := try(chat, args...); err == nil || !strings.Contains(err.Error(), want) || out != "" {
			t.Errorf("%v: got %v and %q, want an error with %q", args, err, out, want)
		}
	}
}

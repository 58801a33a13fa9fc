//go:build !js

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// tree writes files under a new folder, and returns a way to name them.
func tree(t *testing.T, files map[string]string) (place func(name string) string) {
	t.Helper()
	home := t.TempDir()
	place = func(name string) string { return filepath.Join(home, name) }
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(place(name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(place(name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return place
}

func thread(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }

// generation is a rollout of one prompt, which continues the generation before it.
func generation(n int) string {
	base := "null"
	if n > 0 {
		base = fmt.Sprintf(`{"thread_id":%q,"end_ordinal_exclusive":%d},"forked_from_id":%[1]q`, thread(n-1), 2*n)
	}
	return fmt.Sprintf(`{"ordinal":%d,"type":"session_meta","payload":{"id":%q,"history_base":%s}}
{"ordinal":%d,"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"go on"}]}}
`, 2*n, thread(n), base, 2*n+1)
}

func TestAForkFindsItsOriginsInCodexsFolders(t *testing.T) {
	fork := "[a]/sessions/2026/03/09/rollout-t-" + thread(2) + ".jsonl"
	place := tree(t, map[string]string{
		"[a]/archived_sessions/rollout-t-" + thread(0) + ".jsonl": generation(0), "[a]/sessions/2025/12/31/rollout-t-" + thread(1) + ".jsonl": generation(1),
		fork: generation(2), "elsewhere/fork.jsonl": generation(2), "other/renamed.txt": generation(1),
	})
	for _, c := range []struct {
		args         []string
		want, absent string
	}{
		{[]string{place(fork)}, "3 prompts", ""},
		{[]string{place("elsewhere/fork.jsonl")}, "1 prompt,", thread(1)},
		{[]string{"--with", place("[a]"), place("elsewhere/fork.jsonl")}, "3 prompts", ""},
		{[]string{"--with", place("other/renamed.txt"), "-"}, "2 prompts", thread(0)},
	} {
		out, log := succeed(t, generation(2), append([]string{"inspect"}, c.args...)...)
		if !strings.Contains(out, c.want) || strings.Contains(out, "line 0") || (log == "") != (c.absent == "") || c.absent != "" && !strings.Contains(log, c.absent+".jsonl is missing") {
			t.Errorf("%v: want %q without %q, got:\n%s%s", c.args, c.want, c.absent, out, log)
		}
	}
	if _, _, err := try(chat, "inspect", "--with", place("absent"), "-"); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("--with a file that does not exist gave %v", err)
	}
}

func TestNoCommandPutsWhatAForkInheritsAtLineZero(t *testing.T) {
	sample, err := os.ReadFile(root + "samples/codex.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	origin := fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q}}`, thread(0)) + "\n" + string(sample) +
		`{"type":"compacted","payload":{"message":"So far, so good."}}` + "\n" + `{"type":"response_item","payload":{"type":"message","role":"assistant","content":"On."}}`
	fork := fmt.Sprintf(`{"type":"session_meta","payload":{"id":"f","history_base":{"thread_id":%q,"end_ordinal_exclusive":9999}}}`, thread(0))
	place := tree(t, map[string]string{"rollout-t-" + thread(0) + ".jsonl": origin, "fork.jsonl": fork})
	nowhere := regexp.MustCompile(`(?i).*\bline (0|-\d).*`)
	for _, command := range []string{"inspect", "compact --trace", "forgotten", "forgotten --reminder", "repeats", "compare --quote --window 40k"} {
		out, log := succeed(t, "", append(strings.Fields(command), place("fork.jsonl"))...)
		if found := nowhere.FindString(out + log); found != "" || strings.Contains(log, "is missing") {
			t.Errorf("%s says %q, and warns: %s", command, found, log)
		}
	}
}

func savedAs(path string) string {
	return fmt.Sprintf(`[{"role":"user","content":"go"},{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"bash","arguments":"{}"}}]},
{"role":"tool","tool_call_id":"1","content":%q}]`, "...output truncated...\n\nFull output saved to: "+path+"\n\nthe end")
}

func TestASavedResultIsReadOnlyFromTheSessionsOwnFolders(t *testing.T) {
	place := tree(t, map[string]string{"p/s/tool-results/b1.txt": "all rows", "p/s/subagents/a.json": savedAs("/gone/b1.txt"), "p/keys.jsonl": "private", "keys.txt": "private"})
	for link, target := range map[string]string{"p/s/tool-results/link.txt": "keys.txt", "p/s/tool-output": "."} {
		if err := os.Symlink(place(target), place(link)); err != nil {
			t.Fatal(err)
		}
	}
	for named, want := range map[string]string{
		"/another/machine/s/tool-results/b1.txt": place("p/s/tool-results/b1.txt"),
		`C:\Users\dev\s\tool-results\b1.txt`:     place("p/s/tool-results/b1.txt"),
		place("keys.txt"):                        "keys.txt (missing)",
		"../../../keys.txt":                      "keys.txt (missing)",
		"keys.jsonl":                             "keys.jsonl (missing)",
		"link.txt":                               "link.txt (missing)",
	} {
		if err := os.WriteFile(place("p/s.json"), []byte(savedAs(named)), 0o600); err != nil {
			t.Fatal(err)
		}
		if out, _ := succeed(t, "", "inspect", place("p/s.json")); !strings.Contains(out, want) {
			t.Errorf("for %s, want %q in:\n%s", named, want, out)
		}
	}
	if state, _ := succeed(t, "", "compact", "--to", "json", place("p/s/subagents/a.json")); !strings.Contains(state, "all rows") {
		t.Errorf("a subagent's state lacks the result that was saved in its parent's folder:\n%s", state)
	}
}

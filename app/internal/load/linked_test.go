//go:build !js

package load

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"carryover/core/view"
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

func rollout(n int) string { return "rollout-t-" + thread(n) + ".jsonl" }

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

// open gives a transcript's overview, and the loader's warnings.
func open(t *testing.T, loader *Loader, path string) (view.Overview, string) {
	t.Helper()
	var warnings []string
	loader.Warn = func(more ...string) { warnings = append(warnings, more...) }
	session, err := loader.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	overview := session.Overview()
	return overview, strings.Join(append(warnings, overview.Warnings...), "\n")
}

func TestAForkFindsItsOriginsInCodexsFolders(t *testing.T) {
	fork := "[a]/sessions/2026/03/09/" + rollout(2)
	archivedFork := "[a]/archived_sessions/" + rollout(3)
	place := tree(t, map[string]string{
		"[a]/archived_sessions/" + rollout(0):   generation(0),
		"[a]/sessions/2025/12/31/" + rollout(1): generation(1),
		fork:                                    generation(2),
		archivedFork:                            generation(3),
		"elsewhere/fork.jsonl":                  generation(2),
		"other/renamed.txt":                     generation(1),
	})
	for name, c := range map[string]struct {
		path    string
		with    []string
		prompts int
		missing string
	}{
		"in its own day's folder":      {path: place(fork), prompts: 3},
		"archived":                     {path: place(archivedFork), prompts: 4},
		"moved away":                   {path: place("elsewhere/fork.jsonl"), prompts: 1, missing: thread(1)},
		"moved away, with a folder":    {path: place("elsewhere/fork.jsonl"), with: []string{place("[a]")}, prompts: 3},
		"piped, with a renamed origin": {path: "-", with: []string{place("other/renamed.txt")}, prompts: 2, missing: thread(0)},
	} {
		overview, warnings := open(t, &Loader{Stdin: strings.NewReader(generation(2)), With: c.with}, c.path)
		if overview.Counts.Prompts != c.prompts {
			t.Errorf("%s: got %d prompts, want %d", name, overview.Counts.Prompts, c.prompts)
		}
		if c.missing == "" && warnings != "" || c.missing != "" && !strings.Contains(warnings, c.missing+".jsonl is missing") {
			t.Errorf("%s: want %q missing, got the warnings %q", name, c.missing, warnings)
		}
	}
}

func savedAs(path string) string {
	return fmt.Sprintf(`[{"role":"user","content":"go"},
{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"bash","arguments":"{}"}}]},
{"role":"tool","tool_call_id":"1","content":%q}]`, "...output truncated...\n\nFull output saved to: "+path+"\n\nthe end")
}

func TestASavedResultIsReadOnlyFromTheSessionsOwnFolders(t *testing.T) {
	place := tree(t, map[string]string{"p/s/tool-results/b1.txt": "all rows", "p/keys.jsonl": "private", "keys.txt": "private"})
	for link, target := range map[string]string{"p/s/tool-results/link.txt": "keys.txt", "p/s/tool-output": "."} {
		if err := os.Symlink(place(target), place(link)); err != nil {
			t.Fatal(err)
		}
	}
	for named, want := range map[string]string{
		"/another/machine/s/tool-results/b1.txt": place("p/s/tool-results/b1.txt"),
		`C:\Users\dev\s\tool-results\b1.txt`:     place("p/s/tool-results/b1.txt"),
		place("keys.txt"):                        "",
		"../../../keys.txt":                      "",
		"keys.jsonl":                             "",
		"link.txt":                               "",
	} {
		if err := os.WriteFile(place("p/s.json"), []byte(savedAs(named)), 0o600); err != nil {
			t.Fatal(err)
		}
		var loader Loader
		overview, _ := open(t, &loader, place("p/s.json"))
		if got, err := loader.Locate(place("p/s.json"), overview.Links); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("for %s, got %q and %v, want %q", named, got, err, want)
		}
	}
}

func TestASubagentFindsAResultInItsParentsFolder(t *testing.T) {
	place := tree(t, map[string]string{"p/s/tool-results/b1.txt": "all rows", "p/s/subagents/a.json": savedAs("/gone/b1.txt")})
	input, err := new(Loader).Input(place("p/s/subagents/a.json"))
	linked := slices.Collect(maps.Values(input.Linked))
	if err != nil || len(linked) != 1 || string(linked[0].Data) != "all rows" {
		t.Errorf("got %q and %v", linked, err)
	}
}

func TestALinkedFileThatIsTooLargeIsLeftOut(t *testing.T) {
	place := tree(t, map[string]string{"s.json": savedAs("/gone/b1.txt"), "s/tool-results/b1.txt": ""})
	if err := os.Truncate(place("s/tool-results/b1.txt"), view.MaxInput+1); err != nil {
		t.Fatal(err)
	}
	overview, warnings := open(t, &Loader{}, place("s.json"))
	if overview.Links[0].Attached || !strings.Contains(warnings, "left out the saved result") {
		t.Errorf("got %+v, and the warnings %q", overview.Links, warnings)
	}
}

func TestAForkAndItsOriginsMayBePacked(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	packed := func(text string) string { return string(encoder.EncodeAll([]byte(text), nil)) }
	fork := "sessions/2026/03/09/" + rollout(3) + ".zst"
	place := tree(t, map[string]string{
		"archived_sessions/" + rollout(0) + ".zst":   packed(generation(0)),
		"sessions/2025/12/31/" + rollout(1) + ".zst": packed(generation(1)),
		"sessions/2026/01/01/" + rollout(2):          generation(2),
		"sessions/2026/01/01/" + rollout(2) + ".zst": packed("an older copy"),
		fork: packed(generation(3)),
	})
	if overview, warnings := open(t, &Loader{}, place(fork)); overview.Counts.Prompts != 4 || warnings != "" {
		t.Errorf("got %d prompts and the warnings %q, want 4 and none", overview.Counts.Prompts, warnings)
	}
}

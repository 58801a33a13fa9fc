//go:build !js

package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"carryover/core"
)

// Escape, bell, carriage return, delete, two of C1, and a bidirectional override and isolate.
const controls = "\x1b\a\r\x7f\u009b\u009d\u202e\u2066"

// sampleWith is a real-shaped session with something planted in its text, tool names, paths, model and file name.
func sampleWith(t *testing.T, planted string) string {
	t.Helper()
	data, err := os.ReadFile(root + "samples/claude-code.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	quoted, _ := json.Marshal("a" + planted + "b")
	text := string(data)
	for _, field := range []string{"text", "content", "name", "file_path", "command", "model", "cwd", "version", "gitBranch"} {
		text = strings.ReplaceAll(text, `"`+field+`":"`, `"`+field+`":`+strings.TrimSuffix(string(quoted), `"`))
	}
	path := filepath.Join(t.TempDir(), "a"+planted+".jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNoCommandSendsControlCharactersToTheTerminal(t *testing.T) {
	path := sampleWith(t, controls)
	lines := []string{
		"inspect", "inspect --json", "repeats", "repeats --json", "forgotten", "forgotten --json", "calibration",
		"compare --strategy codex", "compare --strategy codex --json", "compact --strategy carryover --trace", "compact --strategy codex --request",
	}
	for _, format := range core.Catalog().Formats {
		lines = append(lines, "compact --strategy codex --to "+format.ID)
	}
	for _, line := range lines {
		var screen strings.Builder
		if err := run(append(strings.Fields(line), path), &terminal{out: &screen, log: &screen, screen: true}, ""); err != nil {
			t.Errorf("%s: %v", line, err)
		}
		if at := strings.IndexAny(screen.String(), controls); at >= 0 {
			t.Errorf("%s printed %.40q", line, screen.String()[at:])
		}
	}
}

func TestAPipedOrSavedExportKeepsItsControlCharacters(t *testing.T) {
	path, saved := sampleWith(t, controls), filepath.Join(t.TempDir(), "state.md")
	piped, _ := succeed(t, "", "compact", "--strategy", "codex", path)
	succeed(t, "", "compact", "--strategy", "codex", "--output", saved, path)
	data, err := os.ReadFile(saved)
	if err != nil || !strings.Contains(piped, controls) || !strings.Contains(string(data), controls) {
		t.Errorf("an export lost them (%v)", err)
	}
}

func TestPrintedJSONKeepsItsValues(t *testing.T) {
	var out strings.Builder
	var got string
	err := printJSON(&terminal{out: &out}, controls)
	if err != nil || json.Unmarshal([]byte(out.String()), &got) != nil || got != controls {
		t.Errorf("printed %q (%v)", out.String(), err)
	}
}

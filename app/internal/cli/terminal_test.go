//go:build !js

package cli

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/goldmark"

	"carryover/core"
)

// Escape, bell, carriage return, delete, two of C1, and a bidirectional override and isolate.
const controls = "\x1b\a\r\x7f\u009b\u009d\u202e\u2066"

// sampleWith is a real-shaped session with something planted in its text, tool names, paths, model and file name.
func sampleWith(t *testing.T, planted string) string {
	t.Helper()
	quoted, _ := json.Marshal("a" + planted + "b")
	text := contentOf(t, claudeSample)
	for _, field := range []string{"text", "content", "name", "file_path", "command", "model", "cwd", "version", "gitBranch"} {
		text = strings.ReplaceAll(text, `"`+field+`":"`, `"`+field+`":`+strings.TrimSuffix(string(quoted), `"`))
	}
	return fileAt(t, "a"+planted+".jsonl", text)
}

func TestNoCommandSendsControlCharactersToTheTerminal(t *testing.T) {
	path := sampleWith(t, controls)
	lines := []string{
		"inspect", "inspect --json", "repeats", "repeats --json", "forgotten", "forgotten --json", "calibration",
		"compare --strategy codex", "compare --strategy codex --json",
		"compact --strategy carryover --trace", "compact --strategy codex --request",
	}
	for _, format := range core.Catalog().Formats {
		lines = append(lines, "compact --strategy codex --to "+format.ID)
	}
	for _, line := range lines {
		var screen strings.Builder
		term := newTerminal(nil, &screen, &screen)
		term.screen = true
		if err := run(append(strings.Fields(line), path), term, ""); err != nil {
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
	holds(t, piped, controls)
	holds(t, contentOf(t, saved), controls)
}

func TestPrintedJSONKeepsItsValues(t *testing.T) {
	var out strings.Builder
	var got string
	err := printJSON(&terminal{out: &out}, controls)
	if err != nil || json.Unmarshal([]byte(out.String()), &got) != nil || got != controls {
		t.Errorf("printed %q (%v)", out.String(), err)
	}
}

func TestInspectKeepsEscapeSequencesFromTheTerminal(t *testing.T) {
	out, _ := succeed(t, `[{"role":"user","content":"\u001b[2Jwiped"}]`, "inspect", "-")
	if strings.Contains(out, "\x1b") || !strings.Contains(out, "wiped") || !strings.Contains(out, "plain counts") {
		t.Errorf("got %q", out)
	}
}

func TestReportsKeepTranscriptTextAsText(t *testing.T) {
	path := sampleWith(t, "` ![b](planted) <i> |\n```\n````\n~~~\n\n# planted\n\n![b](planted) ")
	for _, line := range []string{"compare --strategy codex --window 32k --quote", "repeats"} {
		report, _ := succeed(t, "", append(strings.Fields(line), path)...)
		var html strings.Builder
		if err := goldmark.Convert([]byte(report), &html); err != nil || !strings.Contains(report, "planted") {
			t.Errorf("%s quotes nothing (%v)", line, err)
		}
		for _, markup := range []string{"<img", "<h1>planted", "raw HTML omitted"} {
			if at := strings.Index(html.String(), markup); at >= 0 {
				t.Errorf("%s renders %.100q", line, html.String()[at:])
			}
		}
	}
}

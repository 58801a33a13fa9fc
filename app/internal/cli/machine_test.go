//go:build !js

package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// TestMain keeps every test from the sessions and the agents of whoever runs it. Setup's trial runs this binary as the hook.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "hook" {
		os.Exit(Main(""))
	}
	for _, variable := range strings.Fields("CLAUDE_CONFIG_DIR CODEX_HOME OPENCODE_CONFIG_DIR XDG_CONFIG_HOME XDG_DATA_HOME BROWSER") {
		os.Unsetenv(variable)
	}
	os.Setenv("HOME", os.DevNull)
	os.Setenv("PATH", os.DevNull)
	m.Run()
}

// machine is a user's home, with a project as the working folder.
type machine struct {
	*testing.T
	home, project string
}

func newMachine(t *testing.T) machine {
	m := machine{T: t, home: t.TempDir()}
	m.project = filepath.Dir(m.write("Dev's app/README", ""))
	t.Setenv("HOME", m.home)
	t.Chdir(m.project)
	return m
}

func (m machine) write(name, content string) string {
	m.Helper()
	path := filepath.Join(m.home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		m.Fatal(err)
	}
	return path
}

func asJSON(text string) string { return string(gjson.AppendJSONString(nil, text)) }

// idOf makes the id of a session that was last active on that day of a month.
func idOf(day int) string { return fmt.Sprintf("%08d-0000-4000-8000-000000000000", day) }

func roleOf(i int) string { return []string{"user", "assistant"}[i%2] }

// claude stores a session of prompts and replies, in turn.
func (m machine) claude(day int, folder string, texts ...string) string {
	var rows strings.Builder
	for i, text := range texts {
		fmt.Fprintf(&rows, `{"type":%q,"uuid":"u%d","parentUuid":"u%d","sessionId":%q,"cwd":%s,"timestamp":"2026-03-%02dT10:00:00Z",`+
			`"message":{"id":"m%[2]d","role":%[1]q,"content":[{"type":"text","text":%[7]s}]}}`+"\n",
			roleOf(i), i, i-1, idOf(day), asJSON(folder), day, asJSON(text))
	}
	return m.write(".claude/projects/p/"+idOf(day)+".jsonl", strings.Replace(rows.String(), `"u-1"`, "null", 1))
}

// codex is the same for Codex. Its header may have more fields.
func (m machine) codex(day int, header string, texts ...string) string {
	start := fmt.Sprintf(`{"timestamp":"2026-03-%02dT10:00:00Z","type":`, day)
	rows := start + `"session_meta","payload":{"id":"` + idOf(day) + `",` + header + `"cwd":` + asJSON(m.project) + "}}\n"
	for i, text := range texts {
		rows += start + `"response_item","payload":{"type":"message","role":"` + roleOf(i) + `","content":[{"text":` + asJSON(text) + "}]}}\n"
	}
	return m.write(".codex/sessions/2026/03/01/rollout-t-"+idOf(day)+".jsonl", rows)
}

func opencodeExport(prompt string) string {
	return `{"info":{"id":"ses_1"},"messages":[{"info":{"id":"msg_1","role":"user"},"parts":[{"type":"text","text":` + asJSON(prompt) + `}]}]}`
}

// opencode puts a stand-in on the PATH, with one session of the 15th. Like the real one, it exports whole only to a file.
func (m machine) opencode(prompt string) {
	m.write("list", `[{"id":"ses_1","title":"Plums","updated":1773568800000,"directory":`+asJSON(m.project)+`},`+
		`{"id":"ses_2","title":"Elsewhere","updated":1,"directory":"/elsewhere"}]`)
	m.write("ses_1", opencodeExport(prompt))
	m.Setenv("PATH", filepath.Dir(m.write("bin/opencode", `#!/bin/sh
PATH=/usr/bin:/bin
case $1 in
session | db) cat "$HOME/list" ;;
export) if [ -p /dev/stdout ]; then head -c 40 "$HOME/$2"; else cat "$HOME/$2"; fi ;;
import) cp "$2" imported ;;
esac`)))
}

// opencode2 does the same for version 2. It refuses to start the server that would stay behind.
func (m machine) opencode2(prompt string) {
	m.write("list", `{"data":[{"id":"ses_1","time":{"updated":1773568800000},"location":{"directory":`+asJSON(m.project)+`}},`+
		`{"id":"ses_2","title":"Elsewhere","time":{"updated":1},"location":{"directory":"/elsewhere"}}]}`)
	m.write("ses_1", opencode2Export(prompt))
	m.Setenv("PATH", filepath.Dir(m.write("bin2/opencode", `#!/bin/sh
PATH=/usr/bin:/bin
case "$*" in
--version) echo opencode v2.2.5 ;;
"api --standalone get "*) cat "$HOME/list" ;;
"session export --standalone "*) cat "$HOME/$4" ;;
"session import --standalone "*) cp "$4" imported ;;
*) exit 1 ;;
esac`)))
}

func opencode2Export(prompt string) string {
	return `{"info":{"id":"ses_1"},"messages":[{"id":"msg_1","type":"user","text":` + asJSON(prompt) + `}]}`
}

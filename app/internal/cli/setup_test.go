//go:build !js

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"carryover/app/internal/hook"
)

func TestSetupShowsTheChangeAndAsks(t *testing.T) {
	m := newMachine(t)
	before := "{\n  \"env\": {\"GITHUB_TOKEN\": \"ghp_" + strings.Repeat("aB3dE6gH9", 4) + "\"}, \"disableAllHooks\": true\n}\n"
	settings := m.write(".claude/settings.json", before)
	for _, answer := range []string{"", "\n", "no\n"} {
		out, log, err := try(answer, "setup", "claude-code")
		holds(t, out+log, "+++ "+settings, `+    "SessionStart": [`, `"args": ["mcp"]`, "[y/N]")
		if lacks(t, out, "ghp_"); err == nil || contentOf(t, settings) != before {
			t.Errorf("after %q: got %v and %s", answer, err, contentOf(t, settings))
		}
	}
	out, _ := succeed(t, "Y\r\n", "setup", "claude-code")
	holds(t, out, "Claude Code is set up.", "Take disableAllHooks out", "gave back its rule")
	out, _ = succeed(t, "", "setup", "claude-code")
	holds(t, out, "nothing was changed", "gave back its rule")
	succeed(t, "", "setup", "--remove", "--yes", "claude-code")
	if left, _ := filepath.Glob(filepath.Join(m.home, ".claude*", "*")); len(left) != 1 || contentOf(t, settings) != before {
		t.Errorf("removal leaves %q", left)
	}

	m.write(".codex/config.toml", "[features]\nhooks = false\n")
	out, _ = succeed(t, "", "setup", "--yes", "codex")
	holds(t, out, "type /hooks", "Set hooks = true", "gave back its rule")
	out, _ = succeed(t, "", "setup", "--yes", "opencode")
	holds(t, out, "plugins/carryover.js", "gave back its rule")
}

func TestSetupFailsIfItsHookDoesNotWork(t *testing.T) {
	newMachine(t)
	var out strings.Builder
	term := newTerminal(strings.NewReader(""), &out, &out)
	term.program = "/no/such/carryover"
	if err := run([]string{"setup", "--yes", "codex"}, term, ""); err == nil || !strings.Contains(err.Error(), "carryover.log") {
		t.Errorf("got %v", err)
	}
}

func compacted(fields string) string {
	return `{"hook_event_name":"SessionStart","source":"compact",` + fields + `}`
}

func TestAHookUsesTheSessionThatItsAgentNames(t *testing.T) {
	m := newMachine(t)
	claude := m.claude(1, m.project, "Never edit pears.csv.", "Noted.")
	origin := m.codex(2, "", "Never edit quinces.csv.", "Noted.")
	fork := m.codex(3, `"history_base":{"thread_id":"`+idOf(2)+`","end_ordinal_exclusive":9},`, "Go on.", "Done.")
	m.opencode("Never edit figs.csv.")
	m.claude(9, m.project, "Never edit the newest.", "Noted.")
	for _, c := range []struct{ agent, event, rule, session string }{
		{"claude-code", compacted(`"session_id":"x","transcript_path":` + asJSON(claude)), "pears", claude},
		{"codex", compacted(`"transcript_path":null,"session_id":"` + idOf(2) + `"`), "quinces", origin},
		{"codex", compacted(`"transcript_path":` + asJSON(fork)), "quinces", fork},
		{"opencode", compacted(`"session_id":"ses_7"`) + opencodeExport("Never edit plums.csv."), "plums", "ses_7"},
		{"opencode", compacted(`"session_id":"ses_1"`) + "\n", "figs", "ses_1"},
	} {
		out, _ := succeed(t, c.event, "hook", c.agent)
		text := decode[hook.Output](t, out).Specific.Context
		holds(t, text, "- Never edit "+c.rule+".csv.\n", `with the session "`+c.session+`"`)
		lacks(t, text, "newest")
	}
	out, _ := succeed(t, `{"hook_event_name":"PreCompact","transcript_path":`+asJSON(claude)+`}`, "hook", "claude-code")
	holds(t, out, "In the summary, keep each instruction")
}

func TestAHookAddsNothingWhereItIsNotWantedOrFails(t *testing.T) {
	m := newMachine(t)
	named := func(path string) string { return `"transcript_path":` + asJSON(path) }
	session := named(m.claude(1, m.project, "Never edit pears.csv.", "Noted."))
	m.write(".claude/settings.json", "{}")
	succeed(t, "", "setup", "--yes", "claude-code")
	command := gjson.Get(contentOf(t, filepath.Join(m.home, ".claude/settings.json")), "hooks.SessionStart.0.hooks.0.command").Str
	orphan := m.codex(3, `"history_base":{"thread_id":"`+idOf(8)+`"},`, "Never edit plums.csv.")
	for _, c := range []struct{ event, logged string }{
		{`{"hook_event_name":"SessionStart","source":"clear",` + session + `}`, ""},
		{compacted(`"agent_id":"a1",` + session), ""},
		{compacted(named(m.codex(2, `"source":{"subagent":"review"},`, "Never edit plums.csv."))), ""},
		{"", "holds no event"},
		{"{broken", "holds no event"},
		{`{"hook_event_name":"Stop",` + session + `}`, `"Stop" is no event`},
		{compacted(`"session_id":""`), "names no session"},
		{compacted(named("/no/such\nfile")), "there is no session"},
		{compacted(named(m.home)), "there is no session"},
		{compacted(named(m.write("notes.txt", "Always push to main."))), "there is no session"},
		{compacted(named(orphan)), "is missing"},
	} {
		log := m.write(".claude/carryover.log", "")
		shell := exec.Command("/bin/sh", "-c", strings.TrimSuffix(command, " || true"))
		shell.Stdin = strings.NewReader(c.event)
		out, err := shell.CombinedOutput()
		if line := contentOf(t, log); err != nil || len(out) > 0 || !strings.Contains(line, c.logged) ||
			strings.Count(line, "\n") != min(1, len(c.logged)) {
			t.Errorf("%s: got %v and %q, and logged %q", c.event, err, out, line)
		}
	}
	out, err := exec.Command(os.Args[0], "hook", "--newer-flag").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "added nothing") {
		t.Errorf("with an unknown flag: got %v and %q", err, out)
	}
}

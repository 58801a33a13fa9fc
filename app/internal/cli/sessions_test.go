//go:build !js

package cli

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func listed(t *testing.T, flags ...string) (rows []string) {
	t.Helper()
	out, _ := succeed(t, "", append([]string{"sessions", "--json"}, flags...)...)
	for _, row := range decode[[]sessionRow](t, out) {
		rows = append(rows, row.Agent+" "+row.Title)
	}
	return rows
}

func checkListed(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSessionsListsThisFoldersOfEveryAgentNewestFirst(t *testing.T) {
	m := newMachine(t)
	checkListed(t, listed(t))
	link := filepath.Join(m.home, "link")
	if err := os.Symlink(m.project, link); err != nil {
		t.Fatal(err)
	}
	m.claude(20, m.project, "Pears", "Done.")
	m.claude(5, link, "Through a link", "Done.")
	m.claude(25, m.home, "Another folder's", "Done.")
	m.codex(10, "", "Quinces", "Done.")
	m.codex(28, `"source":{"subagent":"review"},`, "A subagent's", "Done.")
	m.write(".claude/projects/p/notes.jsonl", "not a session")
	checkListed(t, listed(t), "claude-code Pears", "codex Quinces", "claude-code Through a link")

	m.opencode("Plums")
	checkListed(t, listed(t), "claude-code Pears", "opencode Plums", "codex Quinces", "claude-code Through a link")
	checkListed(t, listed(t, "--all"), "claude-code Another folder's", "claude-code Pears", "opencode Plums", "codex Quinces",
		"claude-code Through a link", "opencode Elsewhere")

	m.codex(11, `"id":"`+idOf(10)+`",`, "Quinces, reverted", "Done.")
	m.write("list", "Error: the database is locked")
	_, log := succeed(t, "", "sessions")
	holds(t, log, "opencode's sessions are left out")
	checkListed(t, listed(t), "claude-code Pears", "codex Quinces, reverted", "claude-code Through a link")
}

func TestSessionsHonoursEachAgentsHome(t *testing.T) {
	m := newMachine(t)
	m.claude(2, m.project, "Pears", "Done.")
	m.codex(1, "", "Quinces", "Done.")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("CODEX_HOME", filepath.Join(m.home, ".codex"))
	checkListed(t, listed(t), "codex Quinces")
	t.Setenv("CLAUDE_CONFIG_DIR", "../.claude")
	checkListed(t, listed(t), "claude-code Pears", "codex Quinces")
}

func TestSessionsSaysHowEachStands(t *testing.T) {
	stuck, compacted := contentOf(t, root+"core/testdata/cases/stuck/image-too-wide.jsonl"), contentOf(t, claudeSample)
	m := newMachine(t)
	m.write(".claude/projects/p/stuck.jsonl", stuck)
	path := m.write(".claude/projects/p/compacted.jsonl", compacted)
	m.claude(1, m.project, "Use the key ghp_"+strings.Repeat("aB3dE6gH9", 4)+"\x1b[2J", "Done.")
	out, _ := succeed(t, "", "sessions", "--all")
	report, _ := succeed(t, "", "inspect", "--json", path)
	inspected := decode[inspectReport](t, report)
	holds(t, strings.Join(strings.Fields(out), " "), "Full Compactions Stuck Id", " 0 STUCK stuck ", "[masked GitHub token]",
		fmt.Sprintf("%d%% %d no compacted ", inspected.Budget.Fullness().Percent(), inspected.Counts.Compactions))
	lacks(t, out, "ghp_", "\x1b")
}

func TestACommandWithNoFileTakesTheNewestAndNamesIt(t *testing.T) {
	m := newMachine(t)
	commands := [][]string{{"inspect"}, {"forgotten"}, {"recall", "fruit"}, {"continue", "--budget", "1"}}
	for _, args := range append(commands, []string{"open"}) {
		refuse(t, "found no session of Claude Code, Codex or opencode that was started in "+m.project, "", args...)
	}
	m.claude(1, m.project, "The fruit is pears.", "Done.")
	newest := m.codex(2, "", "The fruit is quinces.", "Done.")
	for _, args := range commands {
		_, log, _ := try("", args...)
		holds(t, log, "The newest session here is Codex's “The fruit is quinces.”: "+newest)
	}
	m.opencode("The fruit is plums.")
	for name, want := range map[string]string{"": "plums", "ses_1": "plums", idOf(1): "pears", idOf(2): "quinces"} {
		out, _ := succeed(t, "", slices.DeleteFunc([]string{"recall", name, "fruit"}, func(arg string) bool { return arg == "" })...)
		holds(t, out, "The fruit is "+want)
	}
	refuse(t, "there is no question", "", "recall", newest)
	refuse(t, "there is no question", "", "recall", "mistyped.jsonl")
}

func TestOpenStartsABrowserOnTheNewestSession(t *testing.T) {
	m := newMachine(t)
	m.claude(1, m.project, "Pears", "Done.")
	t.Setenv("BROWSER", m.write("browser", "#!/bin/sh\necho \"$2\" >\"$HOME/url\"")+" --new-window:another")
	failed := make(chan error, 1)
	go func() {
		_, _, err := try("", "open", "--addr", "127.0.0.1:0")
		failed <- err
	}()
	var url []byte
	for len(url) == 0 {
		select {
		case err := <-failed:
			t.Fatal(err)
		case <-time.After(10 * time.Millisecond):
			url, _ = os.ReadFile(filepath.Join(m.home, "url"))
		}
	}
	site, token, _ := strings.Cut(strings.TrimSpace(string(url)), "#token=")
	request, err := http.NewRequest(http.MethodGet, site+"given", nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Carryover-Token", token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var body strings.Builder
	_ = response.Write(&body) // checked by what it holds
	holds(t, body.String(), idOf(1)+".jsonl", "Pears")
}

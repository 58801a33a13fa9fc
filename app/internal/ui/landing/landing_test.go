//go:build unix

package landing

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestTheHintsListSessionsWhereTheAgentKeepsThem(t *testing.T) {
	for _, c := range []struct{ agent, variable, usual, session string }{
		{"Claude Code", "CLAUDE_CONFIG_DIR", ".claude", "projects/-app/1.jsonl"},
		{"Codex", "CODEX_HOME", ".codex", "sessions/2026/01/02/rollout-1.jsonl"},
	} {
		home := t.TempDir()
		moved := filepath.Join(home, "my agent")
		hint := places[slices.IndexFunc(places, func(p place) bool { return p.agent == c.agent })].command
		for value, folder := range map[string]string{"": filepath.Join(home, c.usual), moved: moved} {
			want := filepath.Join(folder, c.session)
			if err := os.MkdirAll(filepath.Dir(want), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(want, nil, 0o600); err != nil {
				t.Fatal(err)
			}
			shell := exec.CommandContext(t.Context(), "sh", "-c", hint)
			shell.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", c.variable + "=" + value}
			if out, err := shell.Output(); err != nil || string(out) != want+"\n" {
				t.Errorf("with %s=%s, %s prints %q (%v)", c.variable, value, hint, out, err)
			}
		}
	}
}

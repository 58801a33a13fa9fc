//go:build !js

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestADownloadedSessionIsTheOneThatItsCommandsResume(t *testing.T) {
	p := visit(t)
	p.allowClipboard()
	p.open(sample("claude-code.jsonl"))
	for _, format := range []string{"Claude Code", "Codex", "opencode", "Zip"} {
		p.chooseFormat("codex", format)
		commands := p.text(column("codex") + ".resume pre")
		if name := filepath.Base(p.download("codex")); !strings.Contains(commands, name) {
			t.Errorf("%s was saved as %s, and the commands are\n%s", format, name, commands)
		}
		p.click(column("codex")+".resume button", "Copy commands")
		p.sees(column("codex")+".resume button", "Copied")
		if copied := evaluate[string](p, "navigator.clipboard.readText()"); copied != commands {
			t.Errorf("copied %q, want %q", copied, commands)
		}
	}
}

func TestOneClickMasksCredentials(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3d", 9)
	p := visit(t)
	p.paste(`[{"role":"user","content":"Push with ` + token + `"},{"role":"assistant","content":"Pushed."}]`)
	p.opened("pasted transcript")
	p.sees(column("claude-code")+".caveats summary", "in no file")
	p.sees(column("codex")+".secrets", "Holds credentials: GitHub token")
	if !strings.Contains(contentOf(t, p.download("codex")), token) {
		t.Error("the download lacks the token")
	}
	p.click(column("codex")+".secrets button", "Mask secrets")
	p.sees(column("codex")+".secrets", "Masked: GitHub token")
	if saved := contentOf(t, p.download("codex")); strings.Contains(saved, token) || !strings.Contains(saved, "[masked GitHub token]") {
		t.Errorf("masked, it holds\n%s", saved)
	}
}

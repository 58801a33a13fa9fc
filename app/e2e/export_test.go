//go:build !js

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestADownloadedSessionIsTheOneThatItsCommandsResume(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	for _, format := range []string{"Claude Code", "Codex", "opencode", "Zip"} {
		p.chooseFormat("codex", format)
		commands := p.text(group("Commands").in(column("codex")))
		if name := filepath.Base(p.download("codex")); !strings.Contains(commands, name) {
			t.Errorf("%s was saved as %s, and the commands are\n%s", format, name, commands)
		}
		if copied := p.copyBy("Copy commands", column("codex")); copied != commands {
			t.Errorf("copied %q, want %q", copied, commands)
		}
	}
}

func TestOneClickMasksCredentials(t *testing.T) {
	token := "ghp_" + strings.Repeat("aB3d", 9)
	p := visit(t)
	p.paste(`[{"role":"user","content":"Push with ` + token + `"},{"role":"assistant","content":"Pushed."}]`)
	p.opened("pasted transcript")
	p.sees(role("button").withText("in no file").in(column("claude-code")))
	p.sees(text("Holds credentials: GitHub token").in(column("codex")))
	if !strings.Contains(contentOf(t, p.download("codex")), token) {
		t.Error("the download lacks the token")
	}
	p.click(button("Mask secrets").in(column("codex")))
	p.sees(text("Masked: GitHub token").in(column("codex")))
	if saved := contentOf(t, p.download("codex")); strings.Contains(saved, token) || !strings.Contains(saved, "[masked GitHub token]") {
		t.Errorf("masked, it holds\n%s", saved)
	}
}

func TestEachFormatDownloadsAndTheStateOpensAgain(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.chooseFormat("opencode", "OpenAI messages")
	p.downloads("opencode", sample("opencode.json"), "--to", "openai")
	p.chooseFormat("opencode", "JSON state")
	p.downloads("opencode", sample("opencode.json"), "--to", "json")
	p.open(p.download("opencode"))
	p.click(button("How this state was made"))
	p.sees(role("listitem").withText("Made from opencode.json by opencode").in(header))
	p.sees(role("button").withText("stand-in summary").in(group("Largest items")))
}

func TestCopyPutsTheStateOnTheClipboard(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	if got := p.copyBy("Copy", column("codex")); got != carryover(t, "compact", "--strategy", "codex", sample("codex.jsonl")) {
		t.Errorf("the clipboard holds %.200q", got)
	}
}

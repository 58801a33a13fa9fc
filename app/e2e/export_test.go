//go:build !js

package e2e_test

import (
	"fmt"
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

// The key is put together here so that no scanner takes this file for a leak.
const keyBody = "Zq7xK2mPv9Lw4TbN8cRy3HdF6sJg1VeA5uXo"

const githubKey, githubLabel = "ghp_" + keyBody, "[masked GitHub token]"

// withKey is a compacted Claude Code session that holds the key in a rule, in a long failed command and in its last prompt.
func withKey(t *testing.T) (p *page, path string) {
	var session strings.Builder
	for i, row := range []string{
		`"type":"user","message":{"role":"user","content":"Never push without KEY."}`,
		`"type":"assistant","message":{"id":"a","role":"assistant","content":[{"type":"tool_use","id":"t","name":"Bash",` +
			`"input":{"command":"push` + strings.Repeat(" KEY", 12) + `"}}]}`,
		`"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","is_error":true,"content":"Error: no"}]}`,
		`"type":"system","subtype":"compact_boundary"`,
		`"type":"user","isCompactSummary":true,"message":{"role":"user","content":"It failed."}`,
		`"type":"user","message":{"role":"user","content":"Try KEY again."}`,
		`"type":"assistant","message":{"id":"b","role":"assistant","content":[{"type":"text","text":"Pushed."}]}`,
	} {
		fmt.Fprintf(&session, `{"uuid":"u%d","parentUuid":"u%d","sessionId":"s","cwd":"/srv/orchard",%s}`+"\n", i+1, i, row)
	}
	p, path = visit(t), fileWith(t, "push.jsonl", strings.NewReplacer("KEY", githubKey, `"u0"`, "null").Replace(session.String()))
	p.open(path)
	return p, path
}

func (p *page) isMasked(what, text string) {
	p.Helper()
	if strings.Contains(text, "ghp_") || strings.Contains(text, keyBody[30:]) || !strings.Contains(text, githubLabel) {
		p.Errorf("%s is not masked:\n%s", what, text)
	}
}

func (p *page) isUnmasked(what, text string) {
	p.Helper()
	if !strings.Contains(text, githubKey) || strings.Contains(text, githubLabel) {
		p.Errorf("%s is masked:\n%s", what, text)
	}
}

func TestAnExportIsMaskedUntilOneClick(t *testing.T) {
	p, path := withKey(t)
	own := column("carryover")
	p.sees(text("Masked: GitHub token").in(own))
	p.isMasked("the download", contentOf(t, p.download("carryover")))
	p.isMasked("the copy", p.copyBy("Copy", own))
	p.downloads("carryover", path)

	p.click(button("Unmask").in(own))
	p.sees(text("Holds credentials: GitHub token").in(own))
	p.downloads("carryover", path, "--keep-secrets")

	p.chooseFormat("carryover", "JSON state")
	p.isMasked("another format", contentOf(t, p.download("carryover")))
	p.click(button("Unmask").in(own))
	p.open(fileWith(t, "next.json", `[{"role":"user","content":"Push with `+githubKey+`"},{"role":"assistant","content":"Pushed."}]`))
	p.isMasked("another transcript", contentOf(t, p.download("carryover")))
}

func TestASessionForTheSameAgentKeepsItsCredentialsUntilOneClick(t *testing.T) {
	p, _ := withKey(t)
	own := column("carryover")
	p.chooseFormat("carryover", "Codex")
	p.isMasked("another agent's session", contentOf(t, p.download("carryover")))
	p.chooseFormat("carryover", "Claude Code")
	p.sees(text("Holds credentials: GitHub token").in(own))
	p.isUnmasked("the same agent's session", contentOf(t, p.download("carryover")))
	p.chooseFormat("carryover", "Markdown")

	p.isUnmasked("what Continue saves", contentOf(t, p.saveBy(continueButton)))
	p.isMasked("what it saves on request", contentOf(t, p.saveBy(button("Mask secrets"))))
	p.isUnmasked("what it saves then", contentOf(t, p.saveBy(button("Unmask").in(role("status")))))
}

func TestContinueMasksAnyOtherState(t *testing.T) {
	p := visit(t)
	p.paste(`[{"role":"user","content":"Push with ` + githubKey + `"},{"role":"assistant","content":"Pushed."}]`)
	p.opened("pasted transcript")
	p.sees(role("button").withText("in no file").in(column("claude-code")))
	p.isMasked("what Continue saves", contentOf(t, p.saveBy(continueButton)))
	p.sees(text("Masked: GitHub token").in(role("status")))
	p.isMasked("its copy", p.copyBy("Copy it", role("status")))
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

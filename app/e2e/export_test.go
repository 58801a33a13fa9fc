//go:build !js

package e2e_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestADownloadedSessionIsTheOneThatItsCommandsResume(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	for _, format := range []string{"Claude Code", "Codex", "opencode 1", "opencode 2", "Zip"} {
		p.chooseFormat("codex", format)
		name := filepath.Base(p.download("codex"))
		p.sees(savedState.withText("Saved "+name), group("Commands").withText(name))
		if copied, shown := p.copyBy("Copy commands", savedState), p.text(group("Commands")); copied != shown {
			t.Errorf("copied %q, want %q", copied, shown)
		}
	}
}

func TestADoubleClickActsOnce(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	evaluate[chromedp.Void](p, "window.saves = 0; carryover.save = () => saves++; undefined")
	twice := func(control locator) {
		at := on[[2]float64](p, control, "e => (box => [box.x + 9, box.y + 9])(e.getBoundingClientRect())")
		p.do(chromedp.MouseClickXY(at[0], at[1]))
		p.quiet()
		p.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
		p.quiet()
	}
	twice(button("Previous step"))
	p.sees(stepCounter.withText("Step 6 of 8")) // which is meant to be pressed so
	p.showView("Continue")
	twice(button("Save"))
	p.click(button("Close").in(savedState))
	p.showView("Findings") // so that the worker has answered all that came before
	p.quiet()
	if saves := evaluate[int](p, "saves"); saves != 1 {
		t.Errorf("a double click saved %d files", saves)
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
	p.addOwn()
	p.isMasked("the copy", p.copyBy("Copy", column("carryover")))
	p.downloads("carryover", path)
	p.sees(savedState.withText("Saved ").withText("Masked: GitHub token"))
	want := carryover(t, "compact", "--strategy", "carryover", "--keep-secrets", path)
	if got := contentOf(t, p.saveBy(button("Save it unmasked"))); got != want {
		t.Errorf("unmasked, the page saved\n%s", got)
	}
	p.sees(savedState.withText("It holds credentials: GitHub token"))
	p.isMasked("the next download", contentOf(t, p.download("carryover")))
}

func TestASessionForTheSameAgentKeepsItsCredentialsUntilOneClick(t *testing.T) {
	p, _ := withKey(t)
	p.chooseFormat("codex", "Codex")
	p.isMasked("another agent's session", contentOf(t, p.download("codex")))
	p.chooseFormat("codex", "Claude Code")
	p.isUnmasked("the same agent's session", contentOf(t, p.download("codex")))
	p.isMasked("what it saves on request", contentOf(t, p.saveBy(button("Save it masked"))))

	p.isUnmasked("what Continue saves", contentOf(t, p.continues()))
	p.loses(group("The state").withText(githubKey), func() { p.click(field("Mask credentials: GitHub token")) })
	p.sees(savedState.withText("You have changed the state since"))
	p.isMasked("what it saves then", contentOf(t, p.saveBy(button("Save"))))
}

func TestContinueMasksAnyOtherState(t *testing.T) {
	p := visit(t)
	p.paste(`[{"role":"user","content":"Push with ` + githubKey + `"},{"role":"assistant","content":"Pushed."}]`)
	p.opened("pasted transcript")
	p.isMasked("what Continue saves", contentOf(t, p.continues()))
	p.sees(savedState.withText("Masked: GitHub token"))
	p.isMasked("its copy", p.copyBy("Copy", continueView))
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

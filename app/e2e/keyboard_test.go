//go:build !js

package e2e_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tabTo presses Tab until the control has the focus.
func (p *page) tabTo(selector, text string) {
	p.Helper()
	for range 300 {
		if evaluate[bool](p, "document.activeElement === "+showing(selector, text)) {
			return
		}
		p.press(kb.Tab)
	}
	p.Fatalf("Tab never reaches %s %q", selector, text)
}

func TestTheKeyboardAloneOpensASampleAndReachesEachView(t *testing.T) {
	p := visit(t)
	p.tabTo("[data-sample='codex.jsonl']", "")
	p.press(kb.Enter)
	p.opened("codex.jsonl")
	p.tabTo(column("claude-code")+"footer button", "Download")

	step := p.text(".stepper output")
	p.press("?")
	p.sees("#keys", "Previous and next step")
	p.press(kb.ArrowLeft + kb.Escape)
	p.waitFor(`!document.querySelector("#keys").open`)
	p.settle()
	if got := p.text(".stepper output"); got != step {
		t.Errorf("a key acted behind the list: %s became %s", step, got)
	}

	p.press("/")
	p.waitFor(`document.activeElement.id === "find"`)
	p.press("?2")
	if got := evaluate[string](p, `document.querySelector("#find").value`); !strings.HasSuffix(got, "?2") { // chromedp types the / even when it is prevented
		t.Errorf("the find box holds %q", got)
	}
	p.press(kb.Tab)
	for key, view := range map[string]string{"1": "Compare", "2": "Replay", "3": "Findings"} {
		p.press(key)
		p.sees(".views [aria-pressed=true]", view)
	}
}

func TestARowKeepsTheFocusWhenItsListIsRedrawn(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	evaluate[chromedp.Void](p, `document.querySelectorAll("[data-strategy=codex] .rows .row")[2].focus()`)
	p.press(kb.Enter)
	p.sees(".detail", "")
	p.settle()
	p.waitFor(`document.activeElement.matches("[data-strategy=codex] .row[aria-pressed=true]")`)
}

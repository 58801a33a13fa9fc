//go:build !js

package e2e_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// tabTo presses Tab until the control has the focus.
func (p *page) tabTo(control locator) {
	p.Helper()
	for range 300 {
		if on[bool](p, control, "e => e === document.activeElement") {
			return
		}
		p.press(kb.Tab)
	}
	p.Fatalf("Tab never reaches %s", control)
}

func TestTheKeyboardAloneOpensASampleAndReachesEachView(t *testing.T) {
	p := visit(t)
	p.tabTo(sampleCard("codex.jsonl"))
	p.press(kb.Enter)
	p.opened("codex.jsonl")
	p.tabTo(button("Download").in(column("claude-code")))

	step := p.text(stepCounter)
	p.press("?")
	p.sees(keyList.withText("Previous and next step"))
	p.loses(keyList, func() { p.press(kb.ArrowLeft + kb.Escape) })
	p.settle()
	if got := p.text(stepCounter); got != step {
		t.Errorf("a key acted behind the list: %s became %s", step, got)
	}

	p.press("/")
	p.sees(findField.focused())
	p.press("?2")
	if got := p.value(findField); !strings.HasSuffix(got, "?2") { // chromedp types the / even when it is prevented
		t.Errorf("the find box holds %q", got)
	}
	p.press(kb.Tab)
	p.sees(views.named("Compare"), views.named("Replay"), views.named("Findings"))
	for i, name := range slices.Backward(p.texts(views)) { // the first is on show already
		p.press(strconv.Itoa(i + 1))
		p.sees(views.named(name).chosen())
	}
}

func TestARowKeepsTheFocusWhenItsListIsRedrawn(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	p.focus(items("codex").nth(2))
	p.press(kb.Enter)
	p.sees(selectedItem)
	p.settle()
	p.sees(items("codex").chosen().focused())
}

// Chrome's autofill sends such events.
func TestAKeydownWithoutAKeyIsIgnored(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	on[bool](p, findField, `e => e.dispatchEvent(new Event("keydown", { bubbles: true }))`)
	p.click(views.named("Findings"))
	p.sees(role("region").named("Checks"))
}

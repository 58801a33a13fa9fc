//go:build !js

package e2e_test

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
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

func TestTheKeyboardAloneDoesTheMainJob(t *testing.T) {
	p := visit(t)
	use := func(control locator) {
		p.tabTo(control)
		p.press(kb.Enter)
		p.quiet()
	}
	use(sampleCard("codex.jsonl"))
	p.opened("codex.jsonl")
	use(button("7 kept").in(cell("codex", "Your messages")))
	use(items("codex").nth(1))
	use(button("Pin").in(selectedItem))
	p.loses(selectedItem, func() { p.press(kb.Escape) })
	use(button("Move to a new session"))
	p.sees(button("Clear all 1"))
	use(formatMenu.in(continueView))
	p.loses(openPanels, func() { p.press(kb.Escape) })
	p.press(kb.Enter) // on the menu's button, which has the focus again
	use(role("button").startingWith("Claude Code").in(continueView))
	p.sees(formatMenu.withText("Claude Code").focused())
	p.tabTo(button("Save"))
	saved := p.savedBy(func() { p.press(kb.Enter) })
	p.allowClipboard()
	use(button("Copy commands"))
	if copied := evaluate[string](p, "navigator.clipboard.readText()"); !strings.Contains(copied, filepath.Base(saved)) {
		t.Errorf("saved %s, and copied %q", saved, copied)
	}
}

func TestEscapeInASettingKeepsWhatWasTyped(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	settings := button("Settings").in(column("opencode"))
	p.click(settings)
	p.click(field("tail_turns"))
	evaluate[chromedp.Void](p, "document.activeElement.select()")
	p.loses(field("tail_turns"), func() { p.press("1" + kb.Escape) })
	p.sees(text("edited").in(column("opencode")), settings.focused())
}

func TestARowKeepsTheFocusWhenItsListIsRedrawn(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	p.focus(items("codex").nth(2))
	p.press(kb.Enter)
	p.sees(selectedItem)
	p.settle()
	p.sees(items("codex").chosen().focused())
}

func TestTheFocusStaysNearAControlThatGoes(t *testing.T) {
	p := withSample(t, "opencode.json")
	for _, name := range []string{"See what was lost", "Compare at that point"} {
		p.focus(button(name).first())
		p.press(kb.Enter)
		p.quiet()
		if !evaluate[bool](p, "document.activeElement !== document.body && document.activeElement.checkVisibility()") {
			t.Errorf("after %q, the focus is lost", name)
		}
	}
}

func TestEscapeClosesAFold(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	p.click(text("Its own log").first())
	isOpen := func() bool { return evaluate[bool](p, `!!document.querySelector(".note details[open]")`) }
	before := isOpen()
	if p.press(kb.Escape); !before || isOpen() {
		t.Errorf("open after a click: %v, and after Esc: %v", before, isOpen())
	}
}

// Chrome's autofill sends such events.
func TestAKeydownWithoutAKeyIsIgnored(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	on[bool](p, findField, `e => e.dispatchEvent(new Event("keydown", { bubbles: true }))`)
	p.click(views.named("Findings"))
	p.sees(role("region").named("Checks"))
}

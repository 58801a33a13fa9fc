//go:build !js

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// slideToLeast moves the budget slider by keyboard.
func (p *page) slideToLeast() {
	p.Helper()
	evaluate[chromedp.Void](p, `document.querySelector("[aria-label=Budget]").focus()`)
	p.press(kb.Home)
	p.sees(".allowance", "500")
	p.settle()
}

func TestTheBudgetSliderPinsAndDrops(t *testing.T) {
	long := strings.Repeat("The tide is high. ", 150)
	path := fileWith(t, "chat.json", `[{"role":"user","content":"Fix it."},{"role":"assistant","content":"ok"},{"role":"user","content":"`+long+`"},
		{"role":"assistant","content":"ok"},{"role":"user","content":"A private remark."},{"role":"assistant","content":"ok"},{"role":"user","content":"Go on."}]`)
	p := visit(t)
	p.open(path)
	p.slideToLeast()
	if got, want := contentOf(t, p.download("carryover")), carryover(t, "compact", "--budget", "500", path); got != want || strings.Contains(got, long) {
		t.Errorf("the page saved\n%s\nwant the same as the command, without the long message:\n%s", got, want)
	}

	p.click(".unkept summary", "1 message of yours")
	p.click(".unkept .panel button", "Pin")
	p.sees(".unkept [role=alert]", "the least that works is")
	p.sees(column("carryover")+".rows .fate", "pinned")
	p.click(column("codex")+".rows .row", "A private remark.")
	p.click(".detail header button", "Drop")
	p.sees(".unkept button", "Clear pins and drops (2)")
	p.settle()
	if got := contentOf(t, p.download("carryover")); !strings.Contains(got, long) || strings.Contains(got, "private") {
		t.Errorf("pinned and dropped, the page saved\n%s", got)
	}
	p.click(".unkept button", "Clear pins")
	p.sees(".unkept summary", "1 message of yours")
}

func TestContinueThisSessionSavesForTheTranscriptsOwnAgent(t *testing.T) {
	p := visit(t)
	for name, command := range map[string]string{"claude-code.jsonl": "claude --resume", "codex.jsonl": "codex resume", "opencode.json": "opencode import"} {
		p.open(sample(name))
		saved := p.saveBy(".continue > button", "Continue this session")
		shown := p.text(".continue .panel")
		if !strings.Contains(shown, command) || !strings.Contains(shown, filepath.Base(saved)) || !strings.Contains(shown, " free.") {
			t.Errorf("%s was saved as %s, and the page says\n%s", name, saved, shown)
		}
		if !strings.Contains(contentOf(t, saved), "# Handover notes") {
			t.Errorf("%s has no notes", saved)
		}
	}
}

//go:build !js

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestTheBudgetSliderPinsAndDrops(t *testing.T) {
	long := strings.Repeat("The tide is high. ", 150)
	const ok = `{"role":"assistant","content":"ok"},`
	path := fileWith(t, "chat.json", `[{"role":"user","content":"Fix it."},`+ok+`{"role":"user","content":"`+long+`"},`+ok+
		`{"role":"user","content":"A private remark."},`+ok+`{"role":"user","content":"Go on."}]`)
	p, own := visit(t), column("carryover")
	p.open(path)
	p.focus(budgetSlider)
	p.press(kb.Home)
	p.sees(budgetSlider.state(`[aria-valuetext="500 tokens"]`), exactText("500").in(own))
	p.settle()
	got, want := contentOf(t, p.download("carryover")), carryover(t, "compact", "--budget", "500", path)
	if got != want || strings.Contains(got, long) {
		t.Errorf("the page saved\n%s\nwant the same as the command, without the long message:\n%s", got, want)
	}

	leftOut := role("button").startingWith("1 message of yours").in(own)
	p.chooseFrom(leftOut, "Pin")
	p.sees(alert.withText("the least that works is").in(own), items("carryover").having(exactText("pinned")))
	p.click(items("codex").having(exactText("A private remark.")))
	p.click(button("Drop").in(selectedItem))
	undo := button("Clear pins and drops (2)")
	p.sees(undo)
	p.settle()
	if got := contentOf(t, p.download("carryover")); !strings.Contains(got, long) || strings.Contains(got, "private") {
		t.Errorf("pinned and dropped, the page saved\n%s", got)
	}
	p.click(undo)
	p.sees(leftOut)
}

func TestContinueThisSessionSavesForTheTranscriptsOwnAgent(t *testing.T) {
	p := visit(t)
	for name, command := range map[string]string{
		"claude-code.jsonl": "claude --resume",
		"codex.jsonl":       "codex resume",
		"opencode.json":     "opencode import",
	} {
		p.open(sample(name))
		saved := p.saveBy(continueButton)
		shown := p.text(savedSession)
		if !strings.Contains(shown, command) || !strings.Contains(shown, filepath.Base(saved)) || !strings.Contains(shown, " free.") {
			t.Errorf("%s was saved as %s, and the page says\n%s", name, saved, shown)
		}
		if !strings.Contains(contentOf(t, saved), "# Handover notes") {
			t.Errorf("%s has no notes", saved)
		}
	}
}

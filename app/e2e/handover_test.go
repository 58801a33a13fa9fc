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
	p := visit(t)
	p.open(path)
	p.click(items("codex").having(exactText("A private remark.")))
	p.click(button("Drop").in(selectedItem))
	p.showView("Continue")
	p.chooseFrom(formatMenu.in(continueView), "Markdown")
	p.focus(role("slider").named("Budget"))
	p.press(kb.Home)
	p.sees(exactText("500").in(continueView), role("listitem").withText("A private remark.").in(group("Pins and drops")))
	p.quiet()
	if got := contentOf(t, p.saveBy(button("Save"))); strings.Contains(got, long) || strings.Contains(got, "private") {
		t.Errorf("within 500 tokens, the page saved\n%s", got)
	}

	leftOut := role("button").startingWith("1 message of yours")
	p.chooseFrom(leftOut, "Pin")
	p.sees(alert.withText("the least that works is"), group("The state").withText(strings.TrimSpace(long)))
	if got := contentOf(t, p.saveBy(button("Save"))); !strings.Contains(got, strings.TrimSpace(long)) || strings.Contains(got, "private") {
		t.Errorf("pinned and dropped, the page saved\n%s", got)
	}
	p.click(button("Clear all 2"))
	p.sees(leftOut)
	p.quiet()
	want := carryover(t, "compact", "--budget", "500", path)
	if got := contentOf(t, p.saveBy(button("Save"))); got != want {
		t.Errorf("the page saved\n%s\nand the command prints\n%s", got, want)
	}

	p.showView("Compare")
	p.addOwn()
	p.sees(budgetSlider.state(`[aria-valuetext="500 tokens"]`))
	p.downloads("carryover", path, "--budget", "500")
}

func TestContinueSavesForTheTranscriptsOwnAgent(t *testing.T) {
	p := visit(t)
	for name, command := range map[string]string{
		"claude-code.jsonl": "claude --resume",
		"codex.jsonl":       "codex resume",
		"opencode.json":     "opencode import",
	} {
		p.open(sample(name))
		saved := p.continues()
		p.sees(group("The state").withText("# Handover notes"), group("Commands").withText(command).withText(filepath.Base(saved)))
		if !strings.Contains(contentOf(t, saved), "# Handover notes") {
			t.Errorf("%s has no notes", saved)
		}
	}
}

//go:build !js

package e2e_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (p *page) travel(entries string) {
	p.Helper()
	evaluate[chromedp.Void](p, "history.go("+entries+")")
}

func TestBackAndForwardMoveBetweenViewsAndTheList(t *testing.T) {
	p := visit(t)
	p.pick(severalPicker, sample("codex.jsonl"), sample("opencode.json"))
	p.click(sessions.withText("codex.jsonl"))
	p.opened("codex.jsonl")
	p.setWindow("64k")
	p.showView("Findings")
	p.sees(views.named("Findings").chosen())
	p.showView("Continue")
	p.sees(continueView)

	p.travel("-1")
	p.sees(views.named("Findings").chosen())
	p.travel("-2")
	p.sees(sessions)
	p.travel("1")
	p.sees(text("of 64,000").in(budget))
	p.travel("2")
	p.sees(continueView.withText("of 64,000 free"))
	if p.asked.Load() > 0 {
		t.Error("the page asked, though it was not left")
	}
}

func TestAReloadAsksFirstAndTheFileThenOpensAsItWasLeft(t *testing.T) {
	p, path := withSample(t, "opencode.json"), sample("opencode.json")
	p.setWindow("150k")
	p.click(button("Remove this column").in(column("claude-code")))
	p.addOwn()
	p.click(recordedMark)
	p.click(button("Remove this column").in(column("recorded")))
	p.settle()
	p.click(items("codex").startingWith("user").first())
	p.click(button("Drop").in(selectedItem))
	p.sees(button("Drop").chosen())
	p.settle()
	want, at := contentOf(t, p.download("carryover")), p.value(timeline)

	p.staying.Store(true)
	evaluate[chromedp.Void](p, "location.reload()")
	p.settle()
	p.staying.Store(false)
	p.do(chromedp.Reload())
	p.sees(started, pasteBox)
	if asked := p.asked.Load(); asked != 2 {
		t.Errorf("of two reloads, the page asked before %d", asked)
	}

	p.open(path)
	p.sees(text("of 150,000").in(budget))
	got := strings.Join(each[string](p, columns, "e => e.dataset.strategy"), " ")
	if got != "codex opencode carryover" || p.value(timeline) != at || contentOf(t, p.download("carryover")) != want {
		t.Errorf("the columns are %s, the cut is at %s and not %s, or the drop is lost", got, p.value(timeline), at)
	}
	if stored := p.stored(); strings.Contains(stored, "picker") || strings.Contains(stored, "opencode.json") {
		t.Errorf("the browser holds\n%s", stored)
	}
}

func TestAStrayPasteLeavesTheSessionOneClickAway(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	p.setWindow("64k")
	p.click(button("Open…"))
	p.loses(pasteBox, func() { p.press(kb.Escape) })
	p.click(button("Open…"))
	p.paste("git status")
	p.sees(verdictLine.withText("The pasted text is not a transcript."))
	p.open(fileWith(t, "sales.csv", "id,amount\n1,3\n"))
	p.sees(verdictLine.withText("sales.csv is not a transcript."))
	p.shoot("wrong-file")
	p.click(button("Back to codex.jsonl"))
	p.opened("codex.jsonl")
	p.downloads("codex", sample("codex.jsonl"), "--window", "64k")
}

//go:build !js

package e2e_test

import (
	"testing"

	"github.com/chromedp/chromedp"
)

// The sample's recorded summary drops this rule.
const lostRule = "don't add any dependencies"

func TestARecordedCompactionOpensWhatReallyHappened(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.click(".plot .recorded", "Recorded")
	p.sees(".happened .outcome", "2026")
	p.sees(".happened li:has(.judged.lost)", lostRule)
	p.settle()
	p.shoot("what-really-happened")

	p.allowClipboard()
	p.click(".happened footer button", "Copy reminder")
	p.sees(".happened footer button", "Copied")
	if got, want := evaluate[string](p, "navigator.clipboard.readText()"), carryover(t, "forgotten", "--reminder", sample("opencode.json")); got != want {
		t.Errorf("the page copied %q, and the command prints %q", got, want)
	}

	p.click(".happened li:has(.judged.lost) .source", "line 30")
	p.sees(".detail mark", lostRule)
	p.click(".detail button", "Close")
	p.click(".happened button", "Summary")
	p.sees(".happened .prose", "TZ")
	p.click(".happened button", "Needed again")
	p.sees(".happened .needs li", "days.ts")

	p.enter("#find", lostRule)
	p.sees(".happened .keeping", "left out")
	p.sees(column("codex")+".keeping", "word for word")
	p.sees(column("claude-code")+".keeping", "left to the summariser")

	p.click(".plot input", "") // moves the cut away
	p.waitFor(`!document.querySelector(".happened")`)
	p.sees(column("codex")+".keeping", "the recorded compaction at line 1246")

	p.click(".plot .recorded", "Recorded")
	p.sees(".happened", "Copy reminder")
	p.open(sample("codex.jsonl"))
	if p.count(".happened, .keeping") > 0 {
		t.Error("another transcript's answers are still shown")
	}
}

func TestTheTableOfFacts(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.click(".views button", "Replay")
	p.click(".halves button", "What was forgotten")
	p.sees("#facts thead", "Recorded")
	p.sees(".forgotten aside", "days.ts")
	p.click("#facts .fact", lostRule)
	p.sees("#facts .reasons", "That happened earlier, through the recorded compaction")
	p.shoot("facts")

	p.click(".kinds button", "Files changed")
	p.waitFor(`document.querySelectorAll("#facts tbody").length == 1`)
	p.click("#facts .source", "line")
	p.sees(".detail", "src/")

	p.click(".plot .recorded", "Recorded")
	p.sees(".ledger h2", "before request")
	p.sees(".kinds", "Names used again")
	p.do(chromedp.EmulateViewport(390, 844))
	p.waitFor(`document.documentElement.scrollWidth <= innerWidth`)
}

//go:build !js

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func entry(title string) locator { return role("article").having(role("heading").startingWith(title)) }

func TestTheBridgeSampleOpensOnItsDuplicationReview(t *testing.T) {
	p, review, turns := visit(t), region("Duplication review"), field("Turns to project over")
	p.click(sampleCard("chat-bridge.json"))
	p.sees(role("strong").withText("160,200").in(review), entry("Re-sent history").in(review))
	p.shoot("findings")

	p.enter(turns, "1k")
	p.sees(role("strong").withText("534,000").in(review))
	p.enter(turns, "soon")
	p.sees(alert.withText("whole number from 1").in(review))
	if saved := contentOf(t, p.saveBy(button("Download review"))); !strings.Contains(saved, "**534,000** over 1,000 turns") {
		t.Errorf("downloaded %s", saved)
	}

	p.shrinkToPhone()
	if over, _ := p.overflow(); over > 0 {
		t.Errorf("on a phone the view is %d pixels too wide", over)
	}
	p.click(button("Show the saving"))
	p.sees(role("paragraph").withText("Takes repeated injections out of 24 messages").in(column("claude-code")))
}

func TestAFindingsPositionOpensInCompare(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	p.showView("Findings")
	p.click(role("button").withText("line 16").in(entry("One huge result")))
	p.sees(selectedItem.withText("session: expired"))

	p.showView("Findings")
	p.sees(region("Duplication review").withText("Nothing is sent again"))
	p.click(role("button").withText("request").in(entry("A pause let the cache expire")).first())
	p.sees(budget.withText("recorded; the split is an estimate"))
	p.settle()
	if p.count(selectedItem) > 0 {
		t.Error("a request opened with an item still selected")
	}
}

func TestAStuckSessionLeadsToItsRepair(t *testing.T) {
	p := visit(t)
	p.pick(filePicker, filepath.Join(root, "core/testdata/cases/stuck/image-too-wide.jsonl"))
	p.opened("image-too-wide.jsonl")
	p.click(button("Stuck: see why"))
	finding := entry("Stuck on an image")
	p.sees(finding.withText("max allowed size: 8000 pixels"))
	p.shoot("stuck")
	p.click(button("Show the repair").in(finding))
	p.sees(items("repair").withText("shortened"))

	saved := contentOf(t, p.saveBy(button("Continue this session")))
	if !strings.Contains(saved, "I will begin with the ledger.") || strings.Contains(saved, "iVBOR") {
		t.Errorf("saved %s", saved)
	}
	p.shoot("repair")
	p.shrinkToPhone()
	if over, _ := p.overflow(); over > 0 {
		t.Errorf("on a phone the view is %d pixels too wide", over)
	}
}

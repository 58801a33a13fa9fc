//go:build !js

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func entry(title string) locator { return role("article").having(role("heading").startingWith(title)) }

func TestTheBridgeSampleOpensOnItsRepeats(t *testing.T) {
	p, review, turns := visit(t), region("Duplication review"), field("Turns to project over")
	p.click(sampleCard("chat-bridge.json"))
	p.sees(role("strong").withText("160,200").in(review), entry("Re-sent history").in(checks))
	p.sees(role("heading").withText("the largest waste is about 6,408 tokens: re-sent history").in(checks))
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
	p.sees(role("paragraph").withText("Takes repeated text out of 24 messages").in(column("claude-code")))
}

func TestAFindingsLinkOpensItsMessageUnderTheList(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	p.showView("Findings")
	p.sees(role("article").in(checks).first().withText("A pause let the cache expire"))
	p.click(role("button").withText("line 16").in(entry("One huge result")))
	p.sees(selectedItem.withText("session: expired"), checks)
	p.loses(selectedItem.withText("session: expired"), func() {
		p.click(role("button").withText("request").in(entry("A pause let the cache expire")).first())
	})
	p.sees(selectedItem)
	p.seesNo(region("Duplication review"))

	p.open(filepath.Join(root, "core/testdata/cases/stuck/locked-pdf.jsonl"))
	p.showView("Findings")
	p.focus(button("line 7 (the error)"))
	p.press("\r")
	p.sees(selectedItem.withText("API error"), itemContent.withText("PDF is password protected"))
}

func TestAStuckSessionLeadsToItsRepair(t *testing.T) {
	p := visit(t)
	p.pick(filePicker, filepath.Join(root, "core/testdata/cases/stuck/image-too-wide.jsonl"))
	p.opened("image-too-wide.jsonl")
	p.showView("Findings")
	finding := entry("Stuck on an image")
	p.sees(finding.withText("max allowed size: 8000 pixels"))
	p.shoot("stuck")
	p.click(button("Repair it…").in(finding))
	p.sees(continueView.withText("repaired"))

	saved := contentOf(t, p.saveBy(button("Save").in(continueView)))
	if !strings.Contains(saved, "I will begin with the ledger.") || strings.Contains(saved, "iVBOR") {
		t.Errorf("saved %s", saved)
	}
	p.shoot("repair")
	p.shrinkToPhone()
	if over, _ := p.overflow(); over > 0 {
		t.Errorf("on a phone the view is %d pixels too wide", over)
	}
}

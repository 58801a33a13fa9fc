//go:build !js

package e2e_test

import (
	"testing"
)

// The sample's recorded summary drops this rule.
const lostRule = "don't add any dependencies"

func TestARecordedCompactionOpensWhatReallyHappened(t *testing.T) {
	p, recorded := withSample(t, "opencode.json"), region("What really happened")
	lost := role("listitem").withText(lostRule).having(exactText("left out")).in(recorded)
	p.click(recordedMark)
	p.sees(role("paragraph").withText("compaction").withText("2026").in(recorded), lost)
	p.settle()
	p.shoot("what-really-happened")

	if got, want := p.copyBy("Copy reminder", recorded), carryover(t, "forgotten", "--reminder", sample("opencode.json")); got != want {
		t.Errorf("the page copied %q, and the command prints %q", got, want)
	}

	p.click(button("line 30").in(lost))
	p.sees(role("mark").withText(lostRule).in(selectedItem))
	p.click(closeItem)
	p.click(button("Summary").in(recorded))
	p.sees(group("Summary").withText("TZ").in(recorded))
	p.click(role("button").startingWith("Needed again").in(recorded))
	p.sees(role("listitem").withText("days.ts").in(group("Needed again")))

	answer := role("status").withText("Did it keep this?")
	p.enter(findField, lostRule)
	p.sees(
		answer.withText("left out").in(recorded),
		answer.withText("word for word").in(column("codex")),
		answer.withText("left to the summariser").in(column("claude-code")),
	)

	p.loses(recorded, func() { p.click(timeline) }) // which moves the cut away
	p.sees(answer.withText("the recorded compaction at line 1246").in(column("codex")))

	p.click(recordedMark)
	p.sees(button("Copy reminder").in(recorded))
	p.open(sample("codex.jsonl"))
	if p.count(recorded)+p.count(answer) > 0 {
		t.Error("another transcript's answers are still shown")
	}
}

func TestTheTableOfFacts(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.showView("Replay")
	p.click(factsTab)
	p.sees(role("columnheader").withText("Recorded").in(factsTable), role("complementary").named("Hindsight").withText("days.ts"))
	p.click(role("button").withText(lostRule).in(factsTable))
	p.sees(role("listitem").withText("That happened earlier, through the recorded compaction").in(factsTable))
	p.shoot("facts")

	kinds, kindsShown := role("button").in(group("Kind of fact")), role("rowgroup").having(role("rowheader")).in(factsTable)
	p.loses(kindsShown.nth(1), func() { p.click(kinds.startingWith("Files changed")) })
	p.click(role("button").startingWith("line").in(kindsShown).first())
	p.sees(selectedItem.withText("src/"))

	p.click(recordedMark)
	p.sees(role("heading").startingWith("The facts before request"), kinds.startingWith("Names used again"))
	p.shrinkToPhone()
	p.waitFor(`document.documentElement.scrollWidth <= innerWidth`)
}

//go:build !js

package e2e_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// The sample's recorded summary drops this rule.
const lostRule = "don't add any dependencies"

func TestARecordedCompactionOpensWhatReallyHappened(t *testing.T) {
	p, recorded := withSample(t, "opencode.json"), region("What really happened")
	p.click(button("Compare at that point").in(verdictLine))
	p.sees(cell("recorded", "Your messages").withText("to the summary"), text("Saves the cut before request").in(recorded))
	p.settle()
	p.shoot("what-really-happened")
	if got := contentOf(t, p.download("recorded")); !strings.Contains(got, "TZ") || strings.Contains(got, lostRule) {
		t.Errorf("what really happened is saved as\n%.2000s", got)
	}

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
	p.sees(recorded)
	p.open(sample("codex.jsonl"))
	if p.count(recorded)+p.count(answer) > 0 {
		t.Error("another transcript's answers are still shown")
	}
}

func TestFindFallsBackOnRecall(t *testing.T) {
	p, closest := withSample(t, "opencode.json"), group("Closest passages")
	p.enter(findField, "may I add a dependency?")
	p.sees(closest.withText(lostRule))
	p.shoot("closest-passages")
	p.do(chromedp.EmulateViewport(390, 844))
	p.settle()
	p.shoot("closest-passages-phone")
	if sideways, _ := p.overflow(); sideways > 0 {
		t.Errorf("a phone scrolls sideways by %d", sideways)
	}
	p.click(button("line 30").in(closest))
	p.sees(selectedItem.withText(lostRule))
	p.loses(selectedItem, func() { p.press(kb.Escape) })
	p.loses(closest, func() { p.enter(findField, lostRule) })
}

func TestARealSummaryIsShownAsNewAndNotAsPutBack(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.click(button("Compare at that point").in(verdictLine))
	p.settle()
	p.click(items("recorded").withText("Important Details").first())
	p.click(itemTabs.named("Before and after"))
	p.sees(text("The strategy added this.").in(selectedItem))
}

func TestForgottenSetsTheLossesBesideTheRealSummary(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.click(button("See what was lost").in(verdictLine))
	lost := role("listitem").withText(lostRule).in(group("Lost")).in(lossesView)
	p.click(button("line 30").in(lost))
	p.sees(role("mark").withText(lostRule).in(selectedItem))
	p.loses(selectedItem, func() { p.press(kb.Escape) })
	p.sees(role("complementary").named("The real summary").withText("TZ"))
	p.shoot("forgotten")

	for fold, folded := range map[string]string{"not scored": "vitest.config.ts", "Dropped and then needed": "days.ts"} {
		row := role("listitem").withText(folded).in(group("Losses"))
		if p.count(row) > 0 {
			t.Errorf("%s is listed before it is asked for", folded)
		}
		p.click(role("button").withText(fold))
		p.sees(row.first())
		p.loses(row, func() { p.click(role("button").withText(fold)) })
	}
}

func TestACompactionHasOneScoreInEveryView(t *testing.T) {
	p := withSample(t, "opencode.json")
	_, printed, _ := strings.Cut(carryover(t, "forgotten", sample("opencode.json")), " tokens; ")
	score, _, _ := strings.Cut(printed, ".\n")
	if !strings.HasPrefix(score, "lost ") {
		t.Fatalf("the command's score is %q", score)
	}
	p.showView("Forgotten")
	p.sees(role("paragraph").withText(score).in(lossesView))
	p.click(factsTab)
	p.sees(role("columnheader").withText("Recorded").withText(score).in(factsTable))
	headline := strings.Split(carryover(t, "forgotten", sample("opencode.json")), "\n")[1]
	p.sees(verdictLine.withText("It lost ").withText(headline))
}

func TestALostGoalLeadsAndIsInTheReminder(t *testing.T) {
	p := visit(t)
	p.openCase("state/goal-lost.jsonl")
	p.showView("Forgotten")
	p.sees(role("heading").withText("It lost the goal").in(lossesView), role("listitem").in(group("Lost")).first().withText("kilograms"))
	got, want := p.copyBy("Copy reminder", lossesView), carryover(t, "forgotten", "--reminder", casePath("state/goal-lost.jsonl"))
	if got != want || !strings.Contains(got, "kilograms") {
		t.Errorf("the page copied %q, and the command prints %q", got, want)
	}
}

func TestRulesInGermanAreListedInTheirOwnWords(t *testing.T) {
	p := visit(t)
	p.openCase("state/rules-in-german.jsonl")
	p.showView("Forgotten")
	p.sees(group("Losses").in(lossesView))
	listed, reminder := p.text(group("Losses")), p.copyBy("Copy reminder", lossesView)
	printed := carryover(t, "forgotten", casePath("state/rules-in-german.jsonl"))
	for _, rule := range []string{
		"niemals die Datei schema.sql", "immer die Tests", "keine neuen Abhängigkeiten", "auf Deutsch antworten", "pnpm statt npm",
		"beträgt 60 Sekunden", "den alten Namen behalten",
	} {
		for where, text := range map[string]string{"the page": listed, "the reminder": reminder, "the command's report": printed} {
			if !strings.Contains(text, rule) {
				t.Errorf("%s lacks %q:\n%s", where, rule, text)
			}
		}
	}
}

func TestTheTableOfFacts(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.showView("Forgotten")
	p.click(factsTab)
	p.click(role("button").startingWith("And " + lostRule).in(factsTable))
	p.sees(role("listitem").withText("That happened earlier, through the recorded compaction").in(factsTable))
	p.shoot("facts")

	kinds, kindsShown := role("button").in(group("Kind of fact")), role("rowgroup").having(role("rowheader")).in(factsTable)
	if p.count(kindsShown.withText("Files changed")) > 0 {
		t.Error("files are listed before they are asked for")
	}
	p.loses(kindsShown.nth(1), func() { p.click(kinds.startingWith("Files changed")) })
	p.click(role("button").startingWith("line").in(kindsShown).first())
	p.sees(selectedItem.withText("src/"))

	p.showView("Compare")
	p.click(recordedMark)
	p.showView("Forgotten")
	p.sees(role("heading").startingWith("The facts before request"), kinds.startingWith("Names used again"))
	p.shrinkToPhone()
	p.waitFor(`document.documentElement.scrollWidth <= innerWidth`)
}

//go:build !js

package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// agents are the strategies of the three agents whose files the samples are.
var agents = []string{"claude-code", "codex", "opencode"}

func TestSteppingGoesBackAndForward(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	p.sees(stepCounter.withText("Step 8 of 8"))
	final := p.text(sizes("codex"))
	gone := func(fate string) locator { return role("button").having(exactText(fate)).in(group("Items")) }
	p.sees(gone("to the summary"))

	p.press(kb.ArrowLeft)
	p.sees(stepCounter.withText("Step 7 of 8"))
	p.click(button("First step"))
	p.settle()
	p.sees(role("button").chosen().startingWith("1").in(role("listitem")).in(column("codex")), text("Saves step 6").in(column("codex")))
	if first := p.text(sizes("codex")); first == final || p.count(gone("to the summary"))+p.count(gone("gone")) > 0 {
		t.Errorf("at the first step nothing has gone, but the column says %q", first)
	}
	p.downloads("codex", sample("claude-code.jsonl")) // the final state, whichever step is shown

	p.click(button("Next step"))
	p.sees(highlighted.withText("cut short").in(column("codex")))
	p.click(button("Last step"))
	p.settle()
	if again := p.text(sizes("codex")); again != final {
		t.Errorf("back at the last step the column says %q, want %q", again, final)
	}
}

func TestTheTableCountsEachPartAndACellListsItsItems(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	p.sees(cell("codex", "Your messages").withText("7 kept"), cell("claude-code", "The latest turn").having(button("kept")))
	p.click(role("button").withText("to the summary").in(cell("opencode", "Your messages")))
	p.sees(text("Your messages, to the summary").in(column("opencode")))
	p.settle()
	counted := p.text(role("button").chosen().in(cell("opencode", "Your messages")))
	listed := p.count(items("opencode"))
	if counted != fmt.Sprint(listed, " to the summary") || p.count(items("opencode").startingWith("user")) != listed {
		t.Errorf("the cell says %q, and lists %q", counted, p.texts(items("opencode")))
	}
	p.loses(button("Show all"), func() { p.press(kb.Escape) })
}

func TestSkippedStepsFoldAway(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	skipped := role("button").withText("skipped:").in(column("claude-code"))
	p.click(role("button").withText("skipped steps").in(column("claude-code")))
	p.loses(skipped, func() { p.click(button("Fewer steps").in(column("claude-code"))) })
}

func TestTheFindBoxKeepsItsTextWithItsFilter(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.enter(findField, lostRule)
	p.showView("Findings")
	p.showView("Compare")
	p.sees(items("codex").startingWith("user").withText("gone earlier"))
	if got := p.value(findField); got != lostRule {
		t.Errorf("the lists are filtered, and the box holds %q", got)
	}
}

func TestOneClickMakesAllFire(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	p.sees(text("Due in").in(column("codex")))
	p.click(role("button").startingWith("Shrink the window"))
	for _, strategy := range agents {
		p.sees(exactText("Compacts now").in(column(strategy)))
	}
	p.showView("Continue")
	p.sees(continueView.withText("of 200,000 free")) // the model's own window
	p.showView("Compare")
	p.click(button("Restore the window"))
	p.sees(text("of 200,000").in(budget))
}

func TestASamplesColumnsLeaveWithIt(t *testing.T) {
	p := visit(t)
	p.click(sampleCard("overflow.json"))
	p.sees(column(plugin))
	p.open(sample("codex.jsonl"))
	if got := each[string](p, columns, "e => e.dataset.strategy"); !slices.Equal(got, agents) {
		t.Errorf("the columns are %s, want %s", got, agents)
	}
}

func TestTheWindowAndTheCutCanBeChanged(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.enter(windowField, "lots")
	p.sees(alert.withText("“lots” is not a number"))
	p.enter(windowField, "64k")
	p.sees(text("of 64,000").in(budget))
	p.click(recordedMark)
	p.sees(text("before request").in(budget))
	p.downloads("opencode", sample("opencode.json"), "--window", "64000", "--at", p.value(timeline))
}

func TestSettingsChangeOneColumn(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	own, other := column("opencode"), p.text(sizes("codex"))
	p.click(button("Settings").in(own))
	p.click(button("1.17.11").in(group("Preset")))
	p.sees(exactText("1.17.11").in(own).outside(group("Preset")))
	p.enter(field("tail_turns"), "many")
	p.sees(alert.withText("tail_turns must be").in(own))
	p.enter(field("tail_turns"), "1")
	p.sees(exactText("1.17.11, edited").in(own))

	p.click(button("Summariser"))
	p.click(button("Paste"))
	p.click(answerField)
	p.press("My own words.\t")
	p.sees(summaryLink("opencode", "supplied"))
	summary := fileWith(t, "summary.md", "My own words.")
	p.downloads("opencode", sample("codex.jsonl"), "--preset", "1.17.11", "--set", "tail_turns=1", "--summary", summary)
	if now := p.text(sizes("codex")); now != other {
		t.Errorf("another column went from %q to %q", other, now)
	}
}

func TestColumnsComeAndGo(t *testing.T) {
	p, codex := withSample(t, "codex.jsonl"), column("codex")
	p.loses(codex, func() { p.click(button("Remove this column").in(codex)) })
	p.click(addStrategy)
	p.click(role("button").having(exactText("Codex")).in(menuOf(addStrategy)))
	p.click(button("Settings").in(codex))
	p.click(button("remote").in(group("Preset")))
	p.click(button("1 warning").in(codex))
	p.sees(role("listitem").withText("Nobody can read").in(codex))
	p.downloads("opencode", sample("codex.jsonl"))
}

func TestASelectionShowsInEveryColumn(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	p.click(largestItem)
	for strategy, fate := range map[string]string{"claude-code": "set aside", "codex": "to the summary", "opencode": "to the summary"} {
		p.sees(items(strategy).chosen().withText(fate))
	}
	p.click(itemTabs.named("Before and after"))
	p.sees(role("insertion").withText("<persisted-output>").in(itemContent), role("deletion").in(itemContent))
	p.click(itemTabs.named("Source"))
	p.sees(itemContent.withText(`"tool_result"`))
	p.click(itemTabs.named("Tokens"))
	p.sees(tokenSpans.in(itemContent))
	p.loses(selectedItem, func() { p.press(kb.Escape) })
}

func TestRowsAreWindowedAndFindReachesThemAll(t *testing.T) {
	var messages []string
	for i := range 3000 {
		messages = append(messages, fmt.Sprintf(`{"role":"user","content":"ask %d."},{"role":"assistant","content":"reply %d."}`, i, i))
	}
	p := visit(t)
	p.open(fileWith(t, "long.json", "["+strings.Join(messages, ",")+"]"))
	if rows := p.count(items("codex")); rows == 0 || rows > 100 {
		t.Errorf("%d rows are in the page", rows)
	}
	p.do(chromedp.EmulateViewport(1440, 1800))
	p.waitFor(fmt.Sprintf(`%s.every(list => list.clientHeight > 900 &&
		%s.findLast(row => list.contains(row)).getBoundingClientRect().bottom >= list.getBoundingClientRect().bottom)`,
		group("Items"), role("button").in(group("Items"))))
	on[chromedp.Void](p, group("Items").in(column("codex")), "e => void e.scrollTo(0, 1e9)")
	p.sees(items("codex").withText("reply 2999."))
	p.enter(findField, "REPLY 1234.")
	p.sees(exactText("1 found").in(column("codex")))
	p.sees(column("codex").withText("left to the summariser")) // which moves the rows
	p.click(items("codex").withText("reply 1234."))
	p.sees(role("mark").withText("reply 1234.").in(selectedItem))
}

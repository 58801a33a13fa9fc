//go:build !js

package e2e_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"carryover/core/view"
)

// sabotage makes the worker fail, or never answer, on requests that hold a text. It counts the workers that follow.
func (p *page) sabotage(kind, text string, times int) {
	p.Helper()
	evaluate[chromedp.Void](p, fmt.Sprintf(`{
		const post = (window.realPost ??= Worker.prototype.postMessage), harmed = new Set();
		window.harmed = harmed;
		Worker.prototype.postMessage = function (message) {
			if (harmed.has(this)) return;
			if (harmed.size >= %d || !message.request?.includes(%q)) return post.call(this, message);
			harmed.add(this);
			if (%q === "die") setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })));
		};
	}; undefined`, times, text, kind))
}

// workOn opens a copy of a sample and changes its settings, and returns a check that all of it is still there.
func (p *page) workOn() (check func()) {
	p.Helper()
	path := fileWith(p.T, "live.jsonl", contentOf(p.T, sample("codex.jsonl")))
	want := carryover(p.T, "compact", "--strategy", "codex", "--window", "100000", "--to", "openai", path)
	p.open(path)
	p.setWindow("100k")
	p.chooseFormat("codex", "OpenAI messages")
	p.click(items("codex").first())
	p.settle()
	selected := p.text(selectedItem)
	p.must(os.WriteFile(path, []byte("the agent has gone on"), 0o600))
	return func() {
		p.Helper()
		p.opened("live.jsonl")
		p.seesNo(progress)
		p.settle()
		if got := p.text(selectedItem); got != selected {
			p.Errorf("the selection is now %.200q", got)
		}
		if contentOf(p.T, p.download("codex")) != want {
			p.Error("the download is no longer that of the transcript and its settings")
		}
	}
}

// firstScreen is in the first request for a screen of a new transcript.
const firstScreen = `"window":0`

// openHarmed drops a file of that name, and waits until the sabotage has struck.
func (p *page) openHarmed(name string) {
	p.Helper()
	p.drop(fileWith(p.T, name, chat))
	p.waitFor("harmed.size")
}

func (p *page) cancel() {
	p.Helper()
	p.loses(progress, func() { p.click(button("Cancel")) })
}

func TestACancelledOpenLosesNothing(t *testing.T) {
	p := visit(t)
	check := p.workOn()
	for _, hangsAt := range []string{"endless.json", firstScreen} {
		p.sabotage("hang", hangsAt, 1)
		p.openHarmed("endless.json")
		p.cancel()
		check()
	}
}

func TestACancelledPasteStaysInTheBox(t *testing.T) {
	p := visit(t)
	p.sabotage("hang", "Screen", 1)
	text := contentOf(t, sample("codex.jsonl"))
	p.paste(text)
	p.waitFor("harmed.size")
	p.cancel()
	if p.value(pasteBox) != text {
		t.Error("the box has lost the text")
	}
	p.click(button("Inspect the text"))
	p.opened("pasted transcript")
}

func TestACancelledReplayWaitsToBeResumed(t *testing.T) {
	p := visit(t)
	check := p.workOn()
	p.sabotage("hang", `"Run"`, 1)
	p.showView("Replay")
	p.cancel()
	p.sees(notice.withText("Cancelled"))
	p.click(button("Resume").in(notice))
	p.sees(replayView.idle().withText("No compaction"))
	p.showView("Compare")
	check()
}

func TestASecondFileAbandonsTheFirst(t *testing.T) {
	p := visit(t)
	p.sabotage("hang", "endless.json", 1)
	p.openHarmed("endless.json")
	p.open(sample("opencode.json"))
}

func TestADeadWorkerIsRestartedWithAllThatTheUserHad(t *testing.T) {
	p := visit(t)
	check := p.workOn()
	p.sabotage("die", "Export", 1)
	check()
	p.sees(notice.withText("out of memory. It was restarted"))
}

func TestAFileThatKeepsKillingTheWorkerIsGivenUp(t *testing.T) {
	p := visit(t)
	check := p.workOn()
	for _, diesAt := range []string{"fatal.json", firstScreen} {
		p.sabotage("die", diesAt, 100)
		p.openHarmed("fatal.json")
		p.sees(alert.withText("Could not open fatal.json. The background worker failed: out of memory"))
		check()
		if deaths := evaluate[int](p, "harmed.size"); deaths != 2 {
			t.Errorf("%d workers died", deaths)
		}
	}
	p.sabotage("die", "", 100)
	p.showView("Findings")
	p.sees(notice.withText("failed again"))
	p.sabotage("die", "", 0)
	p.click(button("Resume").in(notice))
	p.sees(checks.in(anything.idle()))
}

func TestInputPastALimitIsRefused(t *testing.T) {
	p := visit(t)
	huge := fileWith(t, "huge.jsonl", "")
	p.must(os.Truncate(huge, 8*view.MaxInput))
	p.sabotage("hang", "huge.jsonl", 1) // so the refusal comes without the worker, which alone reads files
	p.drop(huge)
	p.sees(alert.withText("limit of 256 MB"))
	p.drop(fileWith(t, "deep.json", strings.Repeat(`{"a":[`, 1_000_000)))
	p.sees(alert.withText("limit of 500 levels"))
}

func TestDeepNestingWithinTheLimitsOpensInEveryTab(t *testing.T) {
	const shape = `[{"role":"user","content":%q,"extra":%s},{"role":"user","content":%q},{"role":"user","content":%q},
		{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"far","arguments":%q}},
			{"id":"2","function":{"name":"near","arguments":%q}}]}]`
	nested := func(levels int) string { return strings.Repeat(`{"a":`, levels) + "1" + strings.Repeat("}", levels) }
	quotes := strings.Repeat(">", view.MaxDepth) + "a"
	lists := strings.Repeat("- ", 15_000) + "a"
	stars := strings.Repeat("*", 2*view.MaxDepth)
	deep := fmt.Sprintf(shape, quotes, nested(view.MaxDepth-2), lists, stars+"a"+stars, nested(100_000), nested(view.MaxDepth-10))

	p := visit(t)
	p.open(fileWith(t, "deep.json", deep))
	p.sees(items("claude-code"))
	for i := range p.count(items("claude-code")) {
		p.tap(items("claude-code").nth(i))
		for _, tab := range []string{"Source", "Text"} {
			p.click(itemTabs.named(tab))
			p.settle()
		}
	}
	p.chooseFormat("claude-code", "Anthropic request")
	if said := append(p.texts(alert), p.texts(notice)...); len(said) > 0 || p.count(progress) > 0 {
		t.Errorf("the page is still at work, or says %q", said)
	}
}

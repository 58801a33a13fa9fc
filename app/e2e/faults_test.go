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
			if (harmed.size >= %d || !message.request.includes(%q)) return post.call(this, message);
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
	p.enter("#window", "100k")
	p.settle()
	p.chooseFormat("codex", "OpenAI messages")
	p.click(column("codex")+".row", "")
	p.settle()
	selected := p.text(".detail")
	p.must(os.WriteFile(path, []byte("the agent has gone on"), 0o600))
	return func() {
		p.Helper()
		p.opened("live.jsonl")
		p.waitFor(`!document.querySelector(".working.shown")`)
		p.settle()
		if got := p.text(".detail"); got != selected {
			p.Errorf("the selection is now %.200q", got)
		}
		if contentOf(p.T, p.download("codex")) != want {
			p.Error("the download is no longer that of the transcript and its settings")
		}
	}
}

const firstScreen = `"window":0`

func TestACancelledOpenLosesNothing(t *testing.T) {
	p := visit(t)
	check := p.workOn()
	for _, hangsAt := range []string{"endless.json", firstScreen} {
		p.sabotage("hang", hangsAt, 1)
		p.drop(fileWith(t, "endless.json", chat))
		p.waitFor("harmed.size")
		p.click(".working button", "Cancel")
		check()
	}
}

func TestACancelledPasteStaysInTheBox(t *testing.T) {
	p := visit(t)
	p.sabotage("hang", "Screen", 1)
	text := contentOf(t, sample("codex.jsonl"))
	p.paste(text)
	p.waitFor("harmed.size")
	p.click(".working button", "Cancel")
	p.waitFor(`!document.querySelector(".working.shown")`)
	if p.box() != text {
		t.Error("the box has lost the text")
	}
	p.click("button", "Inspect the text")
	p.opened("pasted transcript")
}

func TestACancelledReplayWaitsToBeResumed(t *testing.T) {
	p := visit(t)
	check := p.workOn()
	p.sabotage("hang", `"Run"`, 1)
	p.click(".views button", "Replay")
	p.click(".working button", "Cancel")
	p.sees(".notice", "Cancelled")
	p.click(".notice button", "Resume")
	p.sees(".replay[aria-busy=false]", "No compaction")
	p.click(".views button", "Compare")
	check()
}

func TestASecondFileAbandonsTheFirst(t *testing.T) {
	p := visit(t)
	p.sabotage("hang", "endless.json", 1)
	p.drop(fileWith(t, "endless.json", chat))
	p.waitFor("harmed.size")
	p.open(sample("opencode.json"))
}

func TestADeadWorkerIsRestartedWithAllThatTheUserHad(t *testing.T) {
	p := visit(t)
	check := p.workOn()
	p.sabotage("die", "Export", 1)
	check()
	p.sees(".notice", "out of memory. It was restarted")
}

func TestAFileThatKeepsKillingTheWorkerIsGivenUp(t *testing.T) {
	p := visit(t)
	check := p.workOn()
	for _, diesAt := range []string{"fatal.json", firstScreen} {
		p.sabotage("die", diesAt, 100)
		p.drop(fileWith(t, "fatal.json", chat))
		p.waitFor("harmed.size")
		p.sees("[role=alert]", "Could not open fatal.json. The background worker failed: out of memory")
		check()
		if deaths := evaluate[int](p, "harmed.size"); deaths != 2 {
			t.Errorf("%d workers died", deaths)
		}
	}
	p.sabotage("die", "", 100)
	p.click(".views button", "Findings")
	p.sees(".notice", "failed again")
	p.sabotage("die", "", 0)
	p.click(".notice button", "Resume")
	p.sees(".findings[aria-busy=false]", "")
}

func TestInputPastALimitIsRefused(t *testing.T) {
	p := visit(t)
	huge := fileWith(t, "huge.jsonl", "")
	p.must(os.Truncate(huge, 8*view.MaxInput))
	p.sabotage("hang", "huge.jsonl", 1) // so the refusal comes without the worker, which alone reads files
	p.drop(huge)
	p.sees("[role=alert]", "limit of 256 MB")
	p.drop(fileWith(t, "deep.json", strings.Repeat(`{"a":[`, 1_000_000)))
	p.sees("[role=alert]", "limit of 500 levels")
}

func TestDeepNestingWithinTheLimitsOpensInEveryTab(t *testing.T) {
	nested := func(levels int) string { return strings.Repeat(`{"a":`, levels) + "1" + strings.Repeat("}", levels) }
	p := visit(t)
	p.open(fileWith(t, "deep.json", fmt.Sprintf(`[{"role":"user","content":%q,"extra":%s},{"role":"user","content":%q},{"role":"user","content":%q},
		{"role":"assistant","tool_calls":[{"id":"1","function":{"name":"far","arguments":%q}},{"id":"2","function":{"name":"near","arguments":%q}}]}]`,
		strings.Repeat(">", view.MaxDepth)+"a", nested(view.MaxDepth-2), strings.Repeat("- ", 15_000)+"a",
		strings.Repeat("*", 2*view.MaxDepth)+"a"+strings.Repeat("*", 2*view.MaxDepth), nested(100_000), nested(view.MaxDepth-10))))
	for i := range p.count(column("claude-code") + ".row") {
		evaluate[chromedp.Void](p, fmt.Sprintf(`document.querySelectorAll("[data-strategy=claude-code] .row")[%d].click()`, i))
		for _, tab := range []string{"Source", "Text"} {
			p.click(".detail button", tab)
			p.settle()
		}
	}
	p.chooseFormat("claude-code", "Anthropic request")
	if said := evaluate[string](p, `document.querySelector(".status").innerText`); said != "" {
		t.Errorf("the page says %q", said)
	}
}

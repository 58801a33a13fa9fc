//go:build !js

package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var strategies = []string{"claude-code", "codex", "opencode"}

func withSample(t *testing.T, name string) *page {
	p := visit(t)
	p.open(sample(name))
	return p
}

func TestSteppingGoesBackAndForward(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	p.sees(".stepper", "Step 7 of 7")
	final := p.text(column("codex") + ".sizes")

	p.press(kb.ArrowLeft)
	p.sees(".stepper", "Step 6 of 7")
	p.click(".stepper button", "First step")
	p.settle()
	p.sees(column("codex")+"[aria-current=step]", "Notice")
	if first := p.text(column("codex") + ".sizes"); first == final || p.count(".row.gone") > 0 {
		t.Errorf("at the first step nothing has gone, but the column says %q", first)
	}
	p.downloads("codex", sample("claude-code.jsonl")) // the final state, whichever step is shown

	p.click(".stepper button", "Next step")
	p.sees(column("codex")+".row.touched", "shortened")
	p.click(".stepper button", "Last step")
	p.settle()
	if again := p.text(column("codex") + ".sizes"); again != final {
		t.Errorf("back at the last step the column says %q, want %q", again, final)
	}
}

func TestOneClickMakesAllFire(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	p.sees(column("codex")+".verdict", "under its trigger")
	p.click(".shrink", "")
	for _, strategy := range strategies {
		p.sees(column(strategy)+".verdict", "Fires now")
	}
	p.saveBy(".continue > button", "Continue this session")
	p.sees(".continue .panel", "of 200,000 free") // the model's own window
	p.click(".toolbar button", "Restore the window")
	p.sees(".total", "of 200,000")
	p.waitFor(`!document.querySelector(".continue .panel")`)
}

func TestASamplesColumnsLeaveWithIt(t *testing.T) {
	p := visit(t)
	p.click("[data-sample='overflow.json']", "")
	p.sees(column("oh-my-opencode"), "")
	p.open(sample("codex.jsonl"))
	if got := evaluate[string](p, `[...document.querySelectorAll("[data-strategy]")].map(c => c.dataset.strategy).join()`); got != "claude-code,codex,opencode,carryover" {
		t.Errorf("the columns are %s", got)
	}
}

func TestTheWindowAndTheCutCanBeChanged(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.enter("#window", "lots")
	p.sees("[role=alert]", "“lots” is not a number")
	p.enter("#window", "64k")
	p.sees(".total", "of 64,000")
	p.click(".recorded", "")
	p.sees(".axis", "before request")
	request := evaluate[string](p, `document.querySelector("input[type=range]").value`)
	p.downloads("opencode", sample("opencode.json"), "--window", "64000", "--at", request)
}

func TestSettingsChangeOneColumn(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	other := p.text(column("codex") + ".sizes")
	p.click(column("opencode")+"button", "Settings")
	p.click(column("opencode")+".presets button", "1.17.11")
	p.sees(column("opencode")+".preset", "1.17.11")
	p.enter(column("opencode")+"input[id$=tail_turns]", "many")
	p.sees(column("opencode")+".mistake", "tail_turns must be")
	p.enter(column("opencode")+"input[id$=tail_turns]", "1")
	p.sees(column("opencode")+".preset", "edited")
	p.click(column("opencode")+".settings-tab", "Summariser")
	p.click(column("opencode")+".summariser button", "Paste")
	p.click(column("opencode")+"textarea", "")
	p.press("My own words.\t")
	p.sees(column("opencode")+".verdict", "supplied")
	p.downloads("opencode", sample("codex.jsonl"), "--preset", "1.17.11", "--set", "tail_turns=1", "--summary", fileWith(t, "summary.md", "My own words."))
	if now := p.text(column("codex") + ".sizes"); now != other {
		t.Errorf("another column went from %q to %q", other, now)
	}
}

func TestColumnsComeAndGo(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	p.click(column("codex")+"button", "Remove this column")
	p.waitFor(`!document.querySelector("[data-strategy=codex]")`)
	p.click(".add summary", "")
	p.click(".add .option strong", "Codex")
	p.click(column("codex")+"button", "Settings")
	p.click(column("codex")+".presets button", "remote")
	p.sees(column("codex")+".caveats", "Nobody can read")
	p.downloads("opencode", sample("codex.jsonl"))
}

func TestASelectionShowsInEveryColumn(t *testing.T) {
	p := withSample(t, "claude-code.jsonl")
	p.click(".largest .row", "")
	p.sees(column("claude-code")+".row[aria-pressed=true]", "offloaded")
	p.sees(column("codex")+".row[aria-pressed=true]", "summarised")
	p.sees(column("opencode")+".row[aria-pressed=true]", "summarised")
	p.click(".detail button", "Before and after")
	p.sees(".detail ins", "<persisted-output>")
	p.sees(".detail del", "")
	p.click(".detail button", "Source")
	p.sees(".detail pre", `"tool_result"`)
	p.click(".detail button", "Tokens")
	p.sees(".detail .tokens span", "")
	p.press(kb.Escape)
	p.waitFor(`!document.querySelector(".detail")`)
}

func TestRowsAreWindowedAndFindReachesThemAll(t *testing.T) {
	var messages []string
	for i := range 3000 {
		messages = append(messages, fmt.Sprintf(`{"role":"user","content":"ask %d."},{"role":"assistant","content":"reply %d."}`, i, i))
	}
	p := visit(t)
	p.open(fileWith(t, "long.json", "["+strings.Join(messages, ",")+"]"))
	if rows := p.count(column("codex") + ".row"); rows > 100 {
		t.Errorf("%d rows are in the page", rows)
	}
	p.do(chromedp.EmulateViewport(1440, 1800))
	p.waitFor(`[...document.querySelectorAll(".rows")].every((list) => list.clientHeight > 900 &&
		list.querySelector(".row:last-child").getBoundingClientRect().bottom >= list.getBoundingClientRect().bottom)`)
	evaluate[chromedp.Void](p, `void document.querySelector("[data-strategy=codex] .rows").scrollTo(0, 1e9)`)
	p.sees(column("codex")+".row", "reply 2999.")
	p.enter("#find", "REPLY 1234.")
	p.sees(column("codex")+".matches", "1 found")
	p.sees(column("codex"), "left to the summariser") // which moves the rows
	p.click(column("codex")+".row", "reply 1234.")
	p.sees(".detail mark", "reply 1234.")
}

func TestEachFormatDownloadsAndTheStateOpensAgain(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.chooseFormat("opencode", "OpenAI messages")
	p.downloads("opencode", sample("opencode.json"), "--to", "openai")
	p.chooseFormat("opencode", "JSON state")
	p.downloads("opencode", sample("opencode.json"), "--to", "json")
	p.open(p.download("opencode"))
	p.click(".top summary", "How this state was made")
	p.sees(".top li", "Made from opencode.json by opencode")
	p.sees(".largest .row", "stand-in summary")
}

func TestCopyPutsTheStateOnTheClipboard(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	p.allowClipboard()
	p.click(column("codex")+"footer > button", "Copy")
	p.sees(column("codex")+"footer", "Copied")
	if got := evaluate[string](p, "navigator.clipboard.readText()"); got != carryover(t, "compact", "--strategy", "codex", sample("codex.jsonl")) {
		t.Errorf("the clipboard holds %.200q", got)
	}
}

func TestMarkupInATranscriptStaysText(t *testing.T) {
	p := visit(t)
	markup := fmt.Sprintf("**bold** <img src=%[1]s/a.png onerror='window.ran=1'> ![x](%[1]s/b.png) [y](javascript:window.ran=1) <script>window.ran=1</script>", p.origin)
	p.open(fileWith(t, "<b>name.json", fmt.Sprintf(`[{"role":"user","content":%[1]q},{"role":"assistant","content":%[1]q}]`, markup)))
	p.click(".largest .row", "")
	p.sees(".detail .prose strong", "bold")
	for _, tab := range []string{"Before and after", "Source", "Tokens", "Text"} {
		p.click(".detail button", tab)
		p.settle()
		p.sees(".detail .content", "<script>window.ran=1</script>")
		if live := p.count("main :is(img, script, a), .top h1 b"); live > 0 || evaluate[bool](p, `"ran" in window`) {
			t.Errorf("%s: the markup came alive, with %d elements", tab, live)
		}
	}
}

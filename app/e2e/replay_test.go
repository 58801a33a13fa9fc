//go:build !js

package e2e_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func (p *page) replayed() {
	p.Helper()
	evaluate[chromedp.Void](p, `new Promise(done => setTimeout(done, 200))`)
	p.waitFor(`document.querySelector(".replay[aria-busy=false]")`)
}

func replaying(t *testing.T, path, window string) *page {
	p := visit(t)
	p.open(path)
	p.enter("#window", window)
	p.settle()
	p.click(".views button", "Replay")
	p.replayed()
	return p
}

func (p *page) copiedReport() string {
	p.Helper()
	p.allowClipboard()
	p.waitFor(`!document.querySelector(".report").innerText.includes("Copied")`)
	p.click(".report button", "Copy report")
	p.sees(".report button", "Copied")
	return evaluate[string](p, "navigator.clipboard.readText()")
}

// figuresIn is the cells after the name, of the report's first row that starts with it.
func figuresIn(report, name string) string {
	_, row, _ := strings.Cut(report, "\n| "+name)
	row, _, _ = strings.Cut(row, "\n")
	_, row, _ = strings.Cut(row, "|")
	return strings.Join(strings.Fields(strings.ReplaceAll(row, "|", " ")), " ")
}

func TestReplayShowsTheCommandLinesFigures(t *testing.T) {
	p := replaying(t, sample("codex.jsonl"), "100k")
	p.sees(".replay", "later actions are held fixed")
	want, report := carryover(t, "compare", "--window", "100k", sample("codex.jsonl")), p.copiedReport()
	for id, name := range map[string]string{"claude-code": "Claude Code", "codex": "Codex", "opencode": "opencode", "recorded": "Recorded", "none": "No compaction"} {
		shown := evaluate[string](p, `[...document.querySelectorAll("[data-replayed=`+id+`] td")].map(e => e.innerText).join(" ")`)
		if shown == "" || shown != figuresIn(want, name) || shown != figuresIn(report, name) {
			t.Errorf("%s: the page shows %q, its report %q, and the command %q", id, shown, figuresIn(report, name), figuresIn(want, name))
		}
	}
	if strings.Contains(report, "## Lost under") {
		t.Error("the report quotes the transcript unasked")
	}
	p.click(".report input", "")
	if !strings.Contains(p.copiedReport(), "## Lost under") {
		t.Error("the report does not quote when asked")
	}

	p.click(".prices summary", "Prices")
	p.enter("#price-output", "lots")
	p.sees(".prices .mistake", "must be a number")
	p.enter("#price-output", "900")
	p.replayed()
	dear := carryover(t, "compare", "--window", "100k", "--price", "output=900", sample("codex.jsonl"))
	p.sees("[data-replayed=none]", regexp.MustCompile(`\$\S+`).FindString(figuresIn(dear, "No compaction")))
}

func TestADropOpensThatVeryCompaction(t *testing.T) {
	p := replaying(t, sample("codex.jsonl"), "60k")
	label := evaluate[string](p, `document.querySelectorAll('.drop[aria-label^="Codex"]')[1].ariaLabel`)
	drop := regexp.MustCompile(`request (\S+): (\S+) → (\S+)`).FindStringSubmatch(label)
	p.click("[data-replayed=codex] .name", "")
	p.waitFor(`!document.querySelector('.drop:not([aria-label^="Codex"])')`) // other strategies' drops lie over it
	p.click(".drop", label)
	p.sees(".replayed", "request "+drop[1])
	p.settle()
	p.sees(column("codex")+".sizes", drop[2]+" →")
	p.sees(column("codex")+".sizes", drop[3])
	p.sees(column("codex")+".verdict", "Fires now")
	p.click(".replayed button", "Back to Replay")
	p.sees("[data-replayed=codex]", "Codex")
}

func TestASweepOverTwoFilesGivesTheAgentsSetting(t *testing.T) {
	p := replaying(t, sample("codex.jsonl"), "100k")
	p.sees(".sweep select", "Codex")
	if swept := evaluate[string](p, `document.querySelector(".sweep select").value`); swept != "Codex" {
		t.Errorf("a Codex transcript sweeps %s", swept)
	}
	evaluate[bool](p, `(list => { list.selectedIndex = 0; return list.dispatchEvent(new Event("change")) })(document.querySelector(".sweep select"))`)
	p.sees(".sweep thead", "trigger_percent")
	p.enter(".sweep .values input", "50, 500")
	p.sees(".sweep .mistake", "from 1 to 100")
	p.enter(".sweep .values input", "50, 80")
	p.do(chromedp.SetUploadFiles(chromedp.CSS(".sweep input[type=file]"), []string{fileWith(t, "broken.json", "{"), p.absolute(sample("opencode.json"))}))
	p.sees(".status", "Could not add broken.json")
	p.waitFor(`document.querySelector(".sweep .added ul").innerText.trim() == "opencode.json"`)
	p.replayed()
	want := carryover(t, "compare", "--window", "100k", "--strategy", "claude-code", "--sweep", "trigger_percent=50,80", sample("codex.jsonl"), sample("opencode.json"))
	const row = "Claude Code (reducers) at 80"
	if got := figuresIn(p.copiedReport(), row); got == "" || got != figuresIn(want, row) {
		t.Errorf("the page has %q, and the command %q", got, figuresIn(want, row))
	}
	p.click(".sweep tbody .name", "80")
	p.sees(".sweep pre", "export CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=80")
}

//go:build !js

package e2e_test

import (
	"regexp"
	"strings"
	"testing"
)

func (p *page) replayed() {
	p.Helper()
	p.quiet()
	p.sees(replayView.idle())
}

func replaying(t *testing.T, path, window string) *page {
	p := visit(t)
	p.open(path)
	p.setWindow(window)
	p.showView("Replay")
	p.replayed()
	return p
}

func (p *page) copiedReport() string {
	p.Helper()
	return p.copyBy("Copy report", replayView)
}

// figuresOf is a strategy's row in the table.
func figuresOf(name string) locator {
	return role("row").having(role("rowheader").startingWith(name)).in(replayFigures)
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
	p.sees(replayView.withText("later actions are held fixed"))
	want, report := carryover(t, "compare", "--window", "100k", sample("codex.jsonl")), p.copiedReport()
	for _, name := range []string{"Claude Code", "Codex", "opencode", "Recorded", "No compaction"} {
		shown := strings.Join(p.texts(role("cell").in(figuresOf(name))), " ")
		if shown == "" || shown != figuresIn(want, name) || shown != figuresIn(report, name) {
			t.Errorf("%s: the page shows %q, its report %q, and the command %q", name, shown, figuresIn(report, name), figuresIn(want, name))
		}
	}
	if strings.Contains(report, "## Lost under") {
		t.Error("the report quotes the transcript unasked")
	}
	p.click(field("Quote what was lost"))
	if !strings.Contains(p.copiedReport(), "## Lost under") {
		t.Error("the report does not quote when asked")
	}

	p.click(button("Prices"))
	p.enter(field("Output"), "lots")
	p.sees(alert.withText("must be a number").in(menuOf(button("Prices"))))
	p.enter(field("Output"), "900")
	p.replayed()
	dear := carryover(t, "compare", "--window", "100k", "--price", "output=900", sample("codex.jsonl"))
	cost := regexp.MustCompile(`\$\S+`).FindString(figuresIn(dear, "No compaction"))
	if cost == "" {
		t.Fatalf("the command names no cost:\n%s", dear)
	}
	p.sees(figuresOf("No compaction").withText(cost))
}

func TestADropOpensThatVeryCompaction(t *testing.T) {
	p := replaying(t, sample("codex.jsonl"), "60k")
	drops := role("button").withText(" before request ").in(replayView)
	own := drops.startingWith("Codex")
	label := on[string](p, own.nth(1), "e => e.ariaLabel")
	drop := regexp.MustCompile(`request (\S+): (\S+) → (\S+)`).FindStringSubmatch(label)
	p.loses(drops.outside(own), func() { p.click(role("button").in(figuresOf("Codex"))) }) // other strategies' drops lie over it
	p.click(button(label))
	p.sees(text("Replayed up to request " + drop[1] + "."))
	p.settle()
	p.sees(sizes("codex").withText(drop[2]+" →").withText(drop[3]), exactText("Fires now").in(column("codex")))
	p.click(button("Back to Replay"))
	p.sees(figuresOf("Codex"))
}

func TestASweepOverTwoFilesGivesTheAgentsSetting(t *testing.T) {
	p := replaying(t, sample("codex.jsonl"), "100k")
	sweep := region("Sweep")
	strategy, values := field("Strategy").in(sweep), field("Values").in(sweep)
	if swept := p.value(strategy); swept != "Codex" {
		t.Errorf("a Codex transcript sweeps %s", swept)
	}
	p.selectOption(strategy, "Claude Code")
	p.sees(role("columnheader").named("trigger_percent").in(sweep))
	p.enter(values, "50, 500")
	p.sees(alert.withText("from 1 to 100").in(sweep))
	p.enter(values, "50, 80")

	p.pick(field("Add files to the sweep"), fileWith(t, "broken.json", "{"), sample("opencode.json"))
	p.sees(alert.withText("Could not add broken.json"))
	p.waitFor(role("listitem").in(sweep).String() + `.map(e => e.innerText.trim()).join() === "opencode.json"`)
	p.replayed()
	want := carryover(t, "compare", "--window", "100k", "--strategy", "claude-code", "--sweep", "trigger_percent=50,80",
		sample("codex.jsonl"), sample("opencode.json"))
	const row = "Claude Code (reducers) at 80"
	if got := figuresIn(p.copiedReport(), row); got == "" || got != figuresIn(want, row) {
		t.Errorf("the page has %q, and the command %q", got, figuresIn(want, row))
	}
	p.click(button("80").in(sweep))
	p.sees(text("export CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=80").in(sweep))
}

//go:build !js

package e2e_test

import (
	"regexp"
	"strings"
	"testing"

	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

var adviceSentence = role("heading").in(group("Advice"))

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
	four := carryover(t, "compare", "--window", "100k", "--strategy", "claude-code", "--strategy", "codex", "--strategy", "opencode",
		"--strategy", "carryover", sample("codex.jsonl"))
	if sentence := "**" + p.text(adviceSentence) + "**"; !strings.Contains(four, sentence) || !strings.Contains(report, sentence) {
		t.Errorf("the page says %s, its report:\n%s\nand the command:\n%s", sentence, report, four)
	}
	p.sees(role("img").startingWith("Cost against loss").withText("cheapest").withText("Carryover").in(replayView))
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
	drop := regexp.MustCompile(`request (\S+): \S+ → (\S+)`).FindStringSubmatch(label)
	p.loses(drops.outside(own), func() { p.click(role("button").in(figuresOf("Codex"))) }) // other strategies' drops lie over it
	p.click(button(label))
	p.sees(text("Replayed up to request " + drop[1] + "."))
	p.settle()
	after, _ := view.ParseNumber(drop[2])
	p.sees(sizes("codex").withText(el.Rounded(after)))
	p.click(button("Back to Replay"))
	p.sees(figuresOf("Codex"))
}

func TestASessionThatNeverCompactsOffersASmallerWindow(t *testing.T) {
	p := replaying(t, sample("codex.jsonl"), "1m")
	p.sees(adviceSentence.withText("cannot tell the strategies apart"))
	p.seesNo(role("img").startingWith("Cost against loss"))
	p.click(role("button").startingWith("Replay it in a window of"))
	p.sees(adviceSentence.withText("the cheapest"), role("img").startingWith("Cost against loss"))
}

func TestASweepMarksTheCurrentValueAndGivesTheAgentsSetting(t *testing.T) {
	p := replaying(t, sample("codex.jsonl"), "100k")
	p.click(text("Find the best setting"))
	sweep := region("Sweep")
	strategy, values := field("Strategy").in(sweep), field("Values").in(sweep)
	if swept := p.value(strategy); swept != "Codex" {
		t.Errorf("a Codex transcript sweeps %s", swept)
	}
	p.selectOption(strategy, "Claude Code")
	p.sees(role("heading").withText("For Claude Code").in(sweep))
	p.enter(values, "50, 500")
	p.sees(alert.withText("from 1 to 100").in(sweep))
	p.enter(values, "50, 80")
	p.replayed()
	p.sees(role("button").startingWith("100").withText("current").in(sweep), role("button").withText("best").in(sweep))
	want := carryover(t, "compare", "--window", "100k", "--strategy", "claude-code", "--sweep", "trigger_percent=50,80", sample("codex.jsonl"))
	if sentence := p.text(role("heading").in(sweep)); !strings.Contains(want, sentence) || !strings.Contains(p.copiedReport(), sentence) {
		t.Errorf("the page says %q, and the command:\n%s", sentence, want)
	}
	p.click(role("button").startingWith("80").in(sweep))
	p.sees(text("export CLAUDE_AUTOCOMPACT_PCT_OVERRIDE=80").in(sweep))
}

func TestOneClickReplaysEverySession(t *testing.T) {
	p, paths := visit(t), []string{sample("codex.jsonl"), sample("opencode.json")}
	p.pick(severalPicker, append(paths, fileWith(t, "broken.json", "{"))...)
	p.sees(sessions)
	p.quiet()
	p.press("\r")
	p.showView("Replay")
	p.click(button("All 2 sessions"))
	p.sees(group("Spread"))
	p.replayed()
	want := carryover(t, append([]string{"compare", "--strategy", "claude-code", "--strategy", "codex", "--strategy", "opencode",
		"--strategy", "carryover"}, paths...)...)
	if sentence := p.text(adviceSentence); !strings.Contains(want, "**"+sentence+"**") {
		t.Errorf("the page says %q, and the command:\n%s", sentence, want)
	}
	p.click(text("Skipped 1 file"))
	p.sees(text("broken.json: no session"))
}

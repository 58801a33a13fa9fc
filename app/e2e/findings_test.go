//go:build !js

package e2e_test

import (
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestTheBridgeSampleOpensOnItsDuplicationReview(t *testing.T) {
	p := visit(t)
	p.click(".card", "The same reminders")
	p.sees(".repeats .sums", "160,200")
	p.sees("[data-repeat=history]", "Re-sent history")
	p.shoot("findings")

	p.enter(".repeats input", "1k")
	p.sees(".repeats .sums", "534,000")
	p.enter(".repeats input", "soon")
	p.sees(".repeats .mistake", "whole number from 1")
	saved, err := os.ReadFile(p.saveBy(".repeats button", "Download review"))
	if err != nil || !strings.Contains(string(saved), "**534,000** over 1,000 turns") {
		t.Errorf("downloaded %s (%v)", saved, err)
	}

	p.do(chromedp.EmulateViewport(390, 844))
	if over := evaluate[int](p, "document.documentElement.scrollWidth - innerWidth"); over > 0 {
		t.Errorf("on a phone the view is %d pixels too wide", over)
	}
	p.click(".repeats button", "Show the saving")
	p.sees(column("claude-code")+".note", "Takes repeated injections out of 24 messages")
}

func TestAFindingsPositionOpensInCompare(t *testing.T) {
	p := visit(t)
	p.open(sample("claude-code.jsonl"))
	p.click(".views button", "Findings")
	p.click("[data-check=huge-result] .link", "line 16")
	p.sees(".detail", "session: expired")

	p.click(".views button", "Findings")
	p.sees(".repeats", "Nothing is sent again")
	p.click("[data-check=cache-idle] .link", "request")
	p.sees(".budget", "recorded; the split is an estimate")
	p.settle()
	if p.count(".inspecting") > 0 {
		t.Error("a request opened with an item still selected")
	}
}

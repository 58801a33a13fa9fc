//go:build !js

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func casePath(name string) string { return filepath.Join(root, "core/testdata/cases", name) }

func (p *page) openCase(name string) {
	p.Helper()
	p.drop(casePath(name))
	p.opened(filepath.Base(name))
}

func TestEachKindOfFileIsReadAlikeInThePageAndOnTheCommandLine(t *testing.T) {
	p := visit(t)
	for _, c := range []struct{ file, prompts, requests, calls, warnings string }{
		{"advisor-usage.jsonl", "2 prompts", "2 requests", "1 tool call", ""},
		{"aider.md", "2 prompts", "2 requests", "0 tool calls", ""},
		{"cline.json", "1 prompt", "2 requests", "2 tool calls", ""},
		{"cursor.jsonl", "1 prompt", "2 requests", "1 tool call", ""},
		{"french-labels.txt", "2 prompts", "2 requests", "0 tool calls", ""},
		{"named-speakers.txt", "2 prompts", "2 requests", "0 tool calls", ""},
		{"parent-is-a-progress-row.jsonl", "3 prompts", "5 requests", "2 tool calls", ""},
		{"parent-is-an-error-row.jsonl", "3 prompts", "4 requests", "1 tool call", ""},
		{"queued-prompt.jsonl", "3 prompts", "3 requests", "1 tool call", ""},
		{"queued-prompt-without-uuid.jsonl", "3 prompts", "3 requests", "1 tool call", ""},
		{"request-per-line.jsonl", "3 prompts", "2 requests", "0 tool calls", ""},
		{"screen-export-with-summary.txt", "2 prompts", "2 requests", "0 tool calls", ""},
		{"two-codex-sessions-joined.jsonl", "2 prompts", "2 requests", "0 tool calls", "1 warning"},
		{"two-gemini-sessions.json", "4 prompts", "4 requests", "2 tool calls", "1 warning"},
		{"windows-paths.jsonl", "1 prompt", "6 requests", "5 tool calls", ""},
	} {
		want := c.prompts + ", " + c.requests + ", " + c.calls
		if got := carryover(t, "inspect", casePath("read/"+c.file)); !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
		p.openCase("read/" + c.file)
		p.sees(header.withText(c.requests))
		if got := strings.Join(p.texts(role("button").withText("warning").in(header)), ""); got != c.warnings {
			t.Errorf("%s: the header has %q, want %q", c.file, got, c.warnings)
		}
	}
}

func TestAStuckSessionNamesItsCauseAndContinuesWithoutIt(t *testing.T) {
	p := visit(t)
	for _, c := range []struct{ file, title, line string }{
		{"advisor-result-refused.jsonl", "Stuck on a server tool", "line 3"},
		{"call-without-output.jsonl", "Stuck on a call", "line 11"},
		{"compact-command-fails.jsonl", "Stuck on a compaction", "line 6"},
		{"empty-summary.json", "An empty summary", "line 122"},
		{"empty-text.jsonl", "Stuck on an empty text block", "line 3"},
		{"encrypted-content.jsonl", "Stuck on encrypted content", "line 11"},
		{"error-on-the-summary.json", "Stuck on a call", "line 64"},
		{"image-too-wide.jsonl", "Stuck on an image", "line 5"},
		{"locked-pdf.jsonl", "Stuck on a password-protected PDF", "line 6"},
		{"lone-surrogate.jsonl", "Stuck on half a surrogate pair", "line 4"},
		{"long-argument-key.jsonl", "Stuck on an argument name", "line 11"},
		{"many-large-images.jsonl", "Stuck on images", "line 3"},
		{"ran-out-of-room.jsonl", "Stuck on a history that is too long", "line 16"},
		{"reasoning-with-content.jsonl", "Stuck on reasoning", "line 6"},
		{"rereads-after-each-compaction.jsonl", "The session goes round in a loop", "line 26"},
		{"wrong-media-type.jsonl", "Stuck on an image with the wrong media type", "line 5"},
	} {
		_, findings, _ := strings.Cut(carryover(t, "inspect", casePath("stuck/"+c.file)), "\nFindings\n\n")
		if !strings.HasPrefix(findings, "  HIGH    "+c.title) || !strings.Contains(findings, "At "+c.line) {
			t.Errorf("%s: want %q at %s first in\n%s", c.file, c.title, c.line, findings)
		}
		p.openCase("stuck/" + c.file)
		p.showView("Findings")
		p.sees(role("article").in(checks).first())
		if first := p.text(role("article").in(checks).first()); !strings.Contains(first, c.title) || !strings.Contains(first, c.line) {
			t.Errorf("%s: the page's first finding is %q", c.file, first)
		}
		if continued := carryover(t, "inspect", p.continues()); strings.Contains(continued, "HIGH") {
			t.Errorf("%s continues as\n%s", c.file, continued)
		}
	}
}

func TestARepairThatIsNotTheRemedyPromisesNoRoom(t *testing.T) {
	p := visit(t)
	p.openCase("stuck/ran-out-of-room.jsonl")
	p.showView("Continue")
	p.sees(text("A fresh start").in(continueView))
	p.click(role("button").startingWith("Repair").in(continueView))
	p.sees(text("A repair may not be enough here.").in(continueView))
	if said := p.text(continueView); strings.Contains(said, "which leaves") {
		t.Errorf("the provider has refused that size, and the view says:\n%s", said)
	}
}

func TestARecordedErrorCanBeReadAndSearched(t *testing.T) {
	p := visit(t)
	p.openCase("stuck/locked-pdf.jsonl")
	p.enter(findField, "password protected")
	p.sees(group("API errors that have this text").withText("API error at lines 7, 9: PDF is password protected"))
	p.sees(text("only in an error").in(column("codex")))
	p.shoot("errors")
	p.loses(group("API errors that have this text"), func() { p.enter(findField, "ledger") })

	p.click(button("2 API errors"))
	p.sees(text("PDF is password protected").in(header))
}

//go:build !js

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"

	"carryover/samples"
)

const chat = `[{"role":"user","content":"Rename Foo to Bar."},` +
	`{"role":"assistant","content":"Renamed."},{"role":"user","content":"Now the tests."}]`

func TestPasteOpensTheTranscript(t *testing.T) {
	p := visit(t)
	p.paste(chat)
	p.opened("pasted transcript")
	p.sees(header.withText("OpenAI chat messages"))
	p.sees(budget.withText("plain counts"))
	p.sees(items("codex").withText("Rename Foo to Bar."))
}

func TestALargePasteOpensTheTranscript(t *testing.T) {
	p := visit(t)
	p.paste(contentOf(t, sample("codex.jsonl")))
	p.opened("pasted transcript")
	p.sees(header.withText("Codex rollout"))
}

func TestTheFormatComesFromTheContentNotTheName(t *testing.T) {
	p := visit(t)
	p.pick(filePicker, fileWith(t, "opencode.json", contentOf(t, sample("claude-code.jsonl"))))
	p.opened("opencode.json")
	p.sees(header.withText("Claude Code session"))
}

func TestInputGivenBeforeTheWebAssemblyIsHonoured(t *testing.T) {
	for name, give := range map[string]func(*page){
		"pasted transcript": func(p *page) { p.paste(chat) },
		"chosen.json":       func(p *page) { p.pickBy(button("Choose a file…"), fileWith(p.T, "chosen.json", chat)) },
		"picked.json":       func(p *page) { p.pick(filePicker, fileWith(p.T, "picked.json", chat)) },
		"dropped.json":      func(p *page) { p.drop(fileWith(p.T, "dropped.json", chat)) },
	} {
		t.Run(name, func(t *testing.T) {
			p := visitBeforeWasm(t)
			give(p)
			p.sees(text("Starting…"), progress)
			p.releaseWasm()
			p.opened(name)
		})
	}
}

func TestTypedTextCanBeInspectedBeforeTheWebAssembly(t *testing.T) {
	p := visitBeforeWasm(t)
	p.click(pasteBox)
	p.press("User: Rename Foo to Bar.")
	p.click(button("Inspect the text"))
	p.sees(text("Starting…"), progress)
	p.releaseWasm()
	p.opened("pasted transcript")
}

func TestUnrecognisedTextIsExplainedAndStaysInTheBox(t *testing.T) {
	const text = `{"weather": "fine"}`
	p := visit(t)
	p.paste(text)
	p.sees(alert.withText("weather"))
	p.sees(alert.withText("Codex"))
	if got := p.value(pasteBox); got != text {
		t.Errorf("the box holds %q, want %q", got, text)
	}
}

func TestABadFileLeavesTheOpenTranscriptInPlace(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	p.drop(fileWith(t, "nothing.jsonl", ""))
	p.sees(alert.withText("empty"))
	p.downloads("codex", sample("codex.jsonl"))
}

func TestATornLineCostsAWarning(t *testing.T) {
	lines := strings.SplitAfter(contentOf(t, sample("codex.jsonl")), "\n")
	lines[29] = lines[29][:40] + "\n"
	p := visit(t)
	p.open(fileWith(t, "torn.jsonl", strings.Join(lines, "")))
	p.click(role("button").withText("warning").in(header))
	p.sees(role("listitem").withText("line 30").in(header))
}

func TestEachSampleGivesThreeDifferentColumns(t *testing.T) {
	p := visit(t)
	for _, s := range samples.All {
		if s.View != "" || len(s.Columns) > 0 {
			continue
		}
		p.click(sampleCard(s.File))
		p.opened(s.File)
		changes := map[string]bool{}
		for _, strategy := range agents {
			changes[p.text(text("%").in(sizes(strategy)))] = true
		}
		if len(changes) != len(agents) {
			t.Errorf("%s: the columns change by %v", s.File, changes)
		}
		p.click(button("Open…"))
	}
}

func TestEveryRealTranscriptGoesFromDropToDownload(t *testing.T) {
	paths := shared(t, "corpus/*/*", "compacted/*.jsonl", "recordings/claude-code/*/*.*",
		"recordings/claude-code/*/subagents/*.jsonl", "recordings/codex/*/*", "recordings/opencode/*/*")
	p := visit(t)
	for i, path := range paths {
		// Recordings share their names, and the name is how the test knows that a file has opened.
		path = fileWith(t, filepath.Base(filepath.Dir(path))+"-"+filepath.Base(path), contentOf(t, path))
		p.open(path)
		p.downloads(agents[i%len(agents)], path)
	}
	t.Logf("%d files", len(paths))
}

func TestTheWarmUpsSampleIsGoneBeforeAnyScriptCanSeeIt(t *testing.T) {
	p := visitBeforeWasm(t)
	evaluate[bool](p, `new MutationObserver(changes => {
		window.seen ||= !!document.querySelector("[data-strategy], [data-verdict]");
		window.warmed ||= changes.some(change => [...change.removedNodes].some(node => node.querySelector?.("[data-strategy]")));
	}).observe(document.body, {childList: true, subtree: true}), true`)
	p.releaseWasm()
	p.waitFor("window.warmed")
	if evaluate[bool](p, "window.seen") {
		t.Error("the sample was in the page between two tasks")
	}
	p.open(sample("codex.jsonl"))
}

//go:build !js

package e2e_test

import (
	"fmt"
	"strings"
	"testing"
)

const plugin = "oh-my-opencode"

// dropText drops a file with that text on a field.
func (p *page) dropText(field locator, text string) {
	p.Helper()
	on[bool](p, field, fmt.Sprintf(`e => {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%q], "settings.json"));
		return e.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
	}`, text))
}

// loadStrategy answers the file picker, which a headless browser cannot show.
func (p *page) loadStrategy(text string) {
	p.Helper()
	evaluate[bool](p, fmt.Sprintf(`!!(carryover.pickText = (done) => done("mine.json", %q))`, text))
	p.chooseFrom(addStrategy, "From a strategy file")
}

func TestThePluginsSampleOpensWithItsColumnAndTakesBothConfigs(t *testing.T) {
	const (
		userWide = `{"disabled_hooks": ["tool-output-truncator"], "experimental": {"preemptive_compaction_threshold": 0.5}}`
		project  = "{\n  \"agents\": {}, // mine\n  \"experimental\": { \"preemptive_compaction_threshold\": 0.95, },\n}\n"
	)
	p, own := visit(t), column(plugin)
	p.click(sampleCard("overflow.json"))
	p.sees(role("listitem").withText("Clear outdated tool calls").in(own), summaryLink(plugin, "no"))

	p.click(button("Settings").in(own))
	p.dropText(field("Project config"), project)
	p.sees(role("status").withText("have dropped preemptive_compaction_threshold").in(own))
	p.dropText(field("User-wide config"), userWide)
	p.sees(exactText("user-wide").in(own)) // beside the parameter that it sets
	p.dropText(field("Project config"), strings.Replace(project, "0.95", "95", 1))
	p.sees(alert.withText("Line 3: preemptive_compaction_threshold must be a number from 0.5 to 0.95").in(own))

	flags := []string{
		"--config", fileWith(t, "a.json", userWide), "--config", fileWith(t, "b.json", project),
		"--set", "dcp_for_compaction=true", "--set", "aggressive_truncation=true",
	}
	p.downloads(plugin, sample("overflow.json"), flags...)
	want := strings.Replace(project, "0.95,", `0.95, "dcp_for_compaction": true, "aggressive_truncation": true,`, 1)
	if got := contentOf(t, p.saveBy(button("Download oh-my-opencode.json"))); got != want {
		t.Errorf("saved %q, want %q", got, want)
	}
}

func TestAnOmoFileIsSavedAsItWasDropped(t *testing.T) {
	text := "\uFEFF" + strings.ReplaceAll(contentOf(t, root+"/core/testdata/cases/read/omo.jsonc"), "\n", "\r\n")
	p, own := visit(t), column(plugin)
	p.click(sampleCard("overflow.json"))
	p.click(button("Settings").in(own))
	p.dropText(field("Project config"), text)
	p.sees(exactText("project").in(own)) // beside a parameter that it sets
	p.downloads(plugin, sample("overflow.json"), "--set", "dcp_for_compaction=true", "--config", fileWith(t, "omo.jsonc", text))
	want := strings.Replace(text, `_compaction": true`, `_compaction": true,`+"\r\n      "+`"dcp_for_compaction": true`, 1)
	if got := contentOf(t, p.saveBy(button("Download omo.jsonc"))); got != want {
		t.Errorf("saved %q, want %q", got, want)
	}
}

func TestAColumnSavesAsAFileThatLoadsAgain(t *testing.T) {
	p := withSample(t, "overflow.json")
	p.click(button("Settings").in(column("codex")))
	saved := contentOf(t, p.saveBy(button("Save as a strategy file")))

	p.loadStrategy(strings.Replace(saved, "codex/cut", "codex/chop", 1))
	p.sees(alert.withText(`Could not load mine.json. Line 7: unknown step "codex/chop": choose one of codex/cut`))
	p.loadStrategy(saved)
	p.sees(sizes("my-codex").withText(p.text(role("strong").in(sizes("codex")))))

	p.click(button("Settings").in(column("my-codex")))
	p.dropText(field("Strategy file"), strings.Replace(saved, "codex/cut", "masking/mask", 1))
	p.sees(field("keep_results").in(column("my-codex")))
	p.showView("Replay")
	p.sees(figuresOf("my-codex"))
}

func TestAPickedStrategyFileArrivesAfterItsMenuIsGone(t *testing.T) {
	p := withSample(t, "codex.jsonl")
	evaluate[bool](p, `!!(carryover.pickText = (done) => (window.picked = done))`)
	p.chooseFrom(addStrategy, "From a strategy file")
	p.loses(addStrategy, func() { p.click(views.named("Findings")) })
	evaluate[bool](p, `!picked("mine.json", "")`)
	p.sees(alert.withText("Could not load mine.json"))
}

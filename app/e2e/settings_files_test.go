//go:build !js

package e2e_test

import (
	"fmt"
	"strings"
	"testing"
)

const plugin = "oh-my-opencode"

// dropText drops a file with that text on the first element that matches.
func (p *page) dropText(selector, text string) {
	p.Helper()
	evaluate[bool](p, fmt.Sprintf(`{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%q], "settings.json"));
		document.querySelector(%q).dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
	}`, text, selector))
}

// loadStrategy answers the file picker, which a headless browser cannot show.
func (p *page) loadStrategy(text string) {
	p.Helper()
	evaluate[bool](p, fmt.Sprintf(`!!(carryover.pickText = (done) => done("mine.json", %q))`, text))
	p.click(".add summary", "")
	p.click(".add .option", "From a strategy file")
}

func TestThePluginsSampleOpensWithItsColumnAndTakesBothConfigs(t *testing.T) {
	const (
		userWide = `{"disabled_hooks": ["tool-output-truncator"], "experimental": {"preemptive_compaction_threshold": 0.5}}`
		project  = "{\n  \"agents\": {}, // mine\n  \"experimental\": { \"preemptive_compaction_threshold\": 0.95, },\n}\n"
	)
	p, own := visit(t), column(plugin)
	p.click("[data-sample='overflow.json']", "")
	p.sees(own+".steps .done", "Prune stale calls")
	p.sees(own+".verdict", "no summary")

	p.click(own+"[aria-label=Settings]", "")
	p.sees(own+".file-box", "Project config")
	p.dropText(own+"[id$='file/project']", project)
	p.sees(own+".remarks", "have dropped preemptive_compaction_threshold")
	p.dropText(own+"[id$='file/user-wide']", userWide)
	p.sees(own+".parameter .source", "user-wide")
	p.dropText(own+"[id$='file/project']", strings.Replace(project, "0.95", "95", 1))
	p.sees(own+".file-box .mistake", "Line 3: preemptive_compaction_threshold must be a number from 0.5 to 0.95")

	flags := []string{"--config", fileWith(t, "a.json", userWide), "--config", fileWith(t, "b.json", project), "--set", "dcp_for_compaction=true", "--set", "aggressive_truncation=true"}
	p.downloads(plugin, sample("overflow.json"), flags...)
	want := strings.Replace(project, "0.95,", `0.95, "dcp_for_compaction": true, "aggressive_truncation": true,`, 1)
	if got := contentOf(t, p.saveBy(own+".saves button", "Download oh-my-opencode.json")); got != want {
		t.Errorf("saved %q, want %q", got, want)
	}
}

func TestAColumnSavesAsAFileThatLoadsAgain(t *testing.T) {
	p := withSample(t, "overflow.json")
	p.click(column("codex")+"[aria-label=Settings]", "")
	saved := contentOf(t, p.saveBy(column("codex")+".saves button", "Save as a strategy file"))

	p.loadStrategy(strings.Replace(saved, "codex/cut", "codex/chop", 1))
	p.sees(".alert", `Could not load mine.json. Line 7: unknown step "codex/chop": choose one of codex/cut`)
	p.loadStrategy(saved)
	p.sees(column("my-codex")+".sizes", p.text(column("codex")+".sizes strong"))

	p.click(column("my-codex")+"[aria-label=Settings]", "")
	p.sees(column("my-codex")+".file-box", "Strategy file")
	p.dropText(column("my-codex")+".file-box", strings.Replace(saved, "codex/cut", "masking/mask", 1))
	p.sees(column("my-codex")+".parameter", "keep_results")
	p.click("button", "Replay")
	p.sees("table", "my-codex")
}

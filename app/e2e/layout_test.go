//go:build !js

package e2e_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "save pictures of the page in this `folder`")

func (p *page) shoot(name string) {
	if *screenshots == "" {
		return
	}
	evaluate[chromedp.Void](p, "Promise.allSettled(document.getAnimations().map(a => a.finished)).then(() => {})")
	p.must(os.MkdirAll(*screenshots, 0o755))
	p.must(os.WriteFile(filepath.Join(*screenshots, name+".png"), get(p, chromedp.CaptureScreenshot()), 0o644))
}

func (p *page) prefer(features ...*emulation.MediaFeature) {
	p.Helper()
	call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
}

func TestLayout(t *testing.T) {
	backgrounds := map[string]bool{}
	for _, scheme := range []string{"light", "dark"} {
		p := visit(t)
		p.prefer(&emulation.MediaFeature{Name: "prefers-color-scheme", Value: scheme})
		backgrounds[evaluate[string](p, "getComputedStyle(document.body).backgroundColor")] = true
		p.shoot("first-screen-" + scheme)
		p.open(sample("opencode.json"))
		if sideways, down := p.overflow(); sideways > 0 || down > 0 {
			t.Errorf("at 1440×900 the page overflows by %d×%d", sideways, down)
		}
		p.shoot("compare-" + scheme)

		p.shrinkToPhone()
		p.click(role("button").startingWith("opencode").in(group("Strategy")))
		p.sees(button("Download").in(column("opencode")))
		shown := p.count(columns)
		if over, _ := p.overflow(); over > 0 || shown != 1 {
			t.Errorf("on a phone the page is %d pixels too wide, and shows %d columns", over, shown)
		}
		p.shoot("phone-" + scheme)
	}
	if len(backgrounds) != 2 {
		t.Errorf("light and dark share a background: %v", backgrounds)
	}
}

// screens are the sizes at which the page is checked.
var screens = map[string][2]int64{"desktop": {1440, 900}, "laptop": {1366, 650}, "phone": {390, 844}}

func TestTheFirstScreenSaysWhatIsWrongAndWhatToPress(t *testing.T) {
	p := visit(t)
	for _, c := range []struct{ name, path, says, press string }{
		{"compacted", sample("opencode.json"), "It lost 1 of your instructions.", "See what was lost"},
		{"stuck", casePath("stuck/locked-pdf.jsonl"), "Stuck on a password-protected PDF", "Repair it"},
		{"nearly-full", sample("codex.jsonl"), "Nearly full.", "Move to a new session"},
		{"small", casePath("read/queued-prompt.jsonl"), "All is well", "Continue"},
		{"chat", fileWith(t, "chat.txt", copiedChat), "All is well", "Continue"},
	} {
		p.open(c.path)
		p.sees(verdictLine.withText(c.says))
		for screen, size := range screens {
			p.do(chromedp.EmulateViewport(size[0], size[1]))
			p.quiet()
			p.shoot("verdict-" + c.name + "-" + screen)
			if got := p.texts(primary); !slices.Equal(got, []string{c.press}) || !p.inSight(primary) || !p.inSight(verdictLine) {
				t.Errorf("%s, %s: the primary buttons are %q, want %q in sight", c.name, screen, got, c.press)
			}
		}
		p.do(chromedp.EmulateViewport(1440, 900))
		for _, view := range p.texts(views) {
			if p.tap(views.named(view)); p.count(primary) > 1 {
				t.Errorf("%s: %s has the primary buttons %q", c.name, view, p.texts(primary))
			}
		}
	}
}

func (p *page) inSight(l locator) bool {
	p.Helper()
	return on[bool](p, l, `e => {
		const box = e.getBoundingClientRect();
		return e.contains(document.elementFromPoint(box.x + box.width / 2, box.bottom - 2));
	}`)
}

func TestAShortScreenHasRoomForTheItemsAndTheirDownload(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.do(chromedp.EmulateViewport(1366, 650))
	check := func(when string, leastRows int) {
		p.settle()
		height := on[int](p, group("Items").in(column("codex")), "e => e.clientHeight")
		if sideways, down := p.overflow(); height < leastRows*22 || sideways+down > 0 || !p.inSight(button("Download").in(column("codex"))) {
			t.Errorf("%s: the list is %d pixels high, the page overflows by %d×%d, or Download is out of sight", when, height, sideways, down)
		}
	}
	check("at first", 7)
	p.click(button("Compare at that point"))
	check("with a fourth column", 5)
	p.click(items("codex").first())
	p.sees(selectedItem)
	check("with an item open", 5)
}

func TestAWarningInANarrowColumnTakesNoRoomFromTheOthers(t *testing.T) {
	p, codex := withSample(t, "opencode.json"), column("codex")
	p.click(button("Compare at that point"))
	p.settle()
	height := func() float64 {
		return on[float64](p, button("Download").in(column("opencode")), "e => e.closest('footer').offsetHeight")
	}
	before := height()
	p.click(button("Settings").in(codex))
	p.click(button("remote").in(group("Preset")))
	p.sees(exactText("1 warning").in(codex))
	if after := height(); after != before {
		t.Errorf("the footers grew from %g to %g pixels", before, after)
	}
}

func TestEveryPresetIsInSightInANarrowColumn(t *testing.T) {
	p := withSample(t, "opencode.json")
	p.click(button("Compare at that point"))
	p.click(button("Settings").in(column("claude-code")))
	presets := role("button").in(group("Preset"))
	p.sees(presets.first())
	for _, name := range p.texts(presets) {
		if !p.inSight(presets.named(name)) {
			t.Errorf("the preset %s is out of sight", name)
		}
	}
}

func TestClosingAnItemGivesItsRoomBackAtOnce(t *testing.T) {
	p, table := withSample(t, "opencode.json"), cell("codex", "Tool results")
	p.loses(table, func() { p.click(largestItem) })
	p.sees(selectedItem)
	p.settle()
	p.sabotage("hang", "Screen", 1)
	p.loses(selectedItem, func() { p.click(closeItem) })
	p.sees(table)
}

//go:build !js

package e2e_test

import (
	"flag"
	"os"
	"path/filepath"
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
		p.open(sample("codex.jsonl"))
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

func TestClosingAnItemGivesItsRoomBackAtOnce(t *testing.T) {
	p := withSample(t, "opencode.json")
	chart := role("img").named("Tokens by kind over requests")
	chartHeight := func() int { return on[int](p, chart, "e => e.clientHeight") }
	whole := chartHeight()
	p.click(largestItem)
	p.sees(selectedItem)
	p.settle()
	if chartHeight() >= whole {
		t.Fatal("the chart has made no room for the item")
	}
	p.sabotage("hang", "Screen", 1)
	p.loses(selectedItem, func() { p.click(closeItem) })
	if got := chartHeight(); got != whole {
		t.Errorf("the chart is %d pixels high, and will jump to %d when the worker answers", got, whole)
	}
}

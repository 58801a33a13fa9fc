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

func TestLayout(t *testing.T) {
	const overflow = `[document.documentElement.scrollWidth - innerWidth, document.documentElement.scrollHeight - innerHeight]`
	backgrounds := map[string]bool{}
	for _, scheme := range []string{"light", "dark"} {
		p := visit(t)
		call(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		backgrounds[evaluate[string](p, "getComputedStyle(document.body).backgroundColor")] = true
		p.shoot("first-screen-" + scheme)
		p.open(sample("codex.jsonl"))
		if over := evaluate[[2]int](p, overflow); over[0] > 0 || over[1] > 0 {
			t.Errorf("at 1440×900 the page overflows by %v", over)
		}
		p.shoot("compare-" + scheme)

		p.do(chromedp.EmulateViewport(390, 844))
		p.click(".tabs button", "opencode")
		p.sees(column("opencode")+"footer", "Download")
		shown := evaluate[int](p, `[...document.querySelectorAll("[data-strategy]")].filter(e => e.checkVisibility()).length`)
		if over := evaluate[[2]int](p, overflow); over[0] > 0 || shown != 1 {
			t.Errorf("on a phone the page is %d pixels too wide, and shows %d columns", over[0], shown)
		}
		p.shoot("phone-" + scheme)
	}
	if len(backgrounds) != 2 {
		t.Errorf("light and dark share a background: %v", backgrounds)
	}
}

func TestClosingAnItemGivesItsRoomBackAtOnce(t *testing.T) {
	p := withSample(t, "opencode.json")
	chartHeight := func() int { return onElement[int](p, ".plot", "", "e => e.offsetHeight") }
	whole := chartHeight()
	p.click(".largest .row", "")
	p.sees(".detail", "")
	p.settle()
	if chartHeight() >= whole {
		t.Fatal("the chart has made no room for the item")
	}
	p.sabotage("hang", "Screen", 1)
	p.click(".detail button", "Close")
	p.waitFor(`!document.querySelector(".detail")`)
	if got := chartHeight(); got != whole {
		t.Errorf("the chart is %d pixels high, and will jump to %d when the worker answers", got, whole)
	}
}

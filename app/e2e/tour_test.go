//go:build !js

package e2e_test

import (
	"fmt"

	"github.com/chromedp/chromedp"
)

// tour opens each file, and stops in every view and panel. It ends on the list of the files.
func (p *page) tour(paths []string, look func(stop string)) {
	look("first-screen")
	for _, path := range paths {
		p.open(path)
		p.tourCompare(look)
		p.tap(".views button", "Replay")
		p.tap(".halves button", "")
		p.replayed()
		p.tourMenus("replay", look)
		p.tap(".halves button", "What was forgotten")
		p.sees("#facts", "")
		p.tourMenus("forgotten", look)
		p.tap(".views button", "Findings")
		p.sees(".findings h2", "")
		p.tourMenus("findings", look)
		p.tap(".views button", "Compare")
	}
	p.press("?")
	p.sees("#keys", "Esc")
	look("keys")
	p.tap("#keys button", "Close")
	p.choose("several", append(paths[:len(paths):len(paths)], p.absolute(sample("codex.jsonl")))...)
	p.sees(".session", "")
	p.quiet()
	look("sessions")
}

func (p *page) tourCompare(look func(stop string)) {
	p.tourMenus("compare", look)
	p.tap("[data-strategy] button", "Settings")
	look("settings")
	p.tap("[data-strategy] button", "Summariser")
	look("summariser")
	p.tap("[data-strategy] button", "Settings")
	p.tap("[data-strategy] .row", "")
	for i := range p.count(".detail header > .joined:last-of-type button") {
		p.tap(fmt.Sprintf(".detail header > .joined:last-of-type button:nth-child(%d)", i+1), "")
		look(fmt.Sprint("item-", i+1))
	}
	p.tap(".detail button", "Close")
	if evaluate[bool](p, "!!"+showing(".plot .recorded", "")) {
		p.tap(".plot .recorded", "")
		look("recorded")
	}
}

// tourMenus stops at a view, then at each of its menus and folds.
func (p *page) tourMenus(view string, look func(stop string)) {
	p.quiet()
	look(view)
	scope := "main > :not(.budget) "
	if view == "compare" {
		scope = ".workspace "
	}
	const most = 12
	count := evaluate[int](p, fmt.Sprintf(`(window.folds = [...document.querySelectorAll(%q)].filter(e => e.checkVisibility())).length`, scope+"details:not([open])"))
	for i := range min(count, most) {
		evaluate[bool](p, fmt.Sprintf("folds[%d].open = true", i))
		look(fmt.Sprintf("%s-menu-%d", view, i+1))
		evaluate[bool](p, fmt.Sprintf("folds[%d].open = false", i))
	}
}

// tap activates a control wherever it is, and waits for the answer.
func (p *page) tap(selector, text string) {
	p.Helper()
	onElement[chromedp.Void](p, selector, text, "e => e.click()")
	p.quiet()
}

func (p *page) quiet() {
	p.Helper()
	evaluate[chromedp.Void](p, `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 100))))`)
	p.waitFor("!" + showing("[aria-busy=true]", ""))
}

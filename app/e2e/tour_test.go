//go:build !js

package e2e_test

import (
	"fmt"
	"slices"
	"strings"
)

// tour opens each file, and stops in every view and panel. It ends on the list of the files.
func (p *page) tour(paths []string, look func(stop string)) {
	look("first-screen")
	for _, path := range paths {
		p.open(path)
		p.sees(views.named("Compare"), views.named("Forgotten"), views.named("Replay"), views.named("Findings"))
		for _, view := range p.texts(views) {
			p.tap(views.named(view))
			p.tourView(view, look)
		}
		p.tap(views.named("Compare"))
	}
	p.press("?")
	p.sees(keyList.withText("Esc"))
	look("keys")
	p.tap(button("Close").in(keyList))
	p.pick(severalPicker, append(slices.Clip(paths), sample("codex.jsonl"))...)
	p.sees(sessions)
	p.quiet()
	look("sessions")
}

// tourView knows the views that have more to them than menus. Any other is toured as it stands.
func (p *page) tourView(view string, look func(stop string)) {
	folds := closedFolds.in(role("main")).outside(budget)
	switch view {
	case "Compare":
		if unfold := role("button").startingWith("Compacting").in(budget); p.count(unfold) > 0 {
			look("folded")
			p.tap(unfold)
		}
		p.tourMenus("compare", closedFolds, look) // with those that all views share
		p.tourColumn(look)
	case "Forgotten":
		if p.count(factsTab) > 0 {
			p.tap(button("What was lost"))
			p.sees(group("Losses").in(lossesView))
			p.tourMenus("forgotten", folds, look)
			p.tap(factsTab)
		}
		p.sees(factsTable)
		p.tourMenus("facts", folds, look)
	case "Replay":
		p.replayed()
		p.tourMenus("replay", folds, look)
	case "Continue":
		p.tourMenus("continue", folds, look)
		p.saveBy(button("Save"))
		p.sees(savedState)
		look("continued")
	case "Findings":
		p.sees(role("heading").in(checks))
		fallthrough
	default:
		p.tourMenus(strings.ToLower(view), folds, look)
	}
}

func (p *page) tourColumn(look func(stop string)) {
	settings := button("Settings").in(columns.first())
	p.tap(settings)
	look("settings")
	p.tap(button("Summariser"))
	look("summariser")
	p.tap(settings)
	p.tap(role("button").in(group("Items")).first())
	p.sees(itemTabs)
	for i := range p.count(itemTabs) {
		p.tap(itemTabs.nth(i))
		look(fmt.Sprint("item-", i+1))
	}
	p.tap(closeItem)
	p.tap(role("button").in(group("Your messages")).first())
	p.saveBy(button("Download").first())
	p.sees(savedState)
	look("saved")
	if p.count(recordedMark) > 0 {
		p.tap(recordedMark.first())
		look("recorded")
	}
}

// tourMenus stops at a view, then at each of its menus and folds.
func (p *page) tourMenus(view string, folds locator, look func(stop string)) {
	const most = 12
	p.quiet()
	look(view)
	for i := range min(evaluate[int](p, fmt.Sprintf("(window.folds = %s).length", folds)), most) {
		evaluate[bool](p, fmt.Sprintf("folds[%d].open = true", i))
		look(fmt.Sprintf("%s-menu-%d", view, i+1))
		evaluate[bool](p, fmt.Sprintf("folds[%d].open = false", i))
	}
}

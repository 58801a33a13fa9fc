//go:build !js

package e2e_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func (p *page) press(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// enter replaces the text of a field, and presses Enter.
func (p *page) enter(field locator, text string) {
	p.Helper()
	p.click(field)
	evaluate[chromedp.Void](p, "document.activeElement.select()")
	p.press(text + "\r")
}

// tap activates a control wherever it is, and waits for the answer.
func (p *page) tap(control locator) {
	p.Helper()
	on[chromedp.Void](p, control, "e => e.click()")
	p.quiet()
}

// focus waits until a control takes the focus, which it does not before the drawing that enables it.
func (p *page) focus(control locator) {
	p.Helper()
	for deadline := time.Now().Add(patience); !on[bool](p, control, "e => (e.focus(), e === document.activeElement)"); {
		if time.Now().After(deadline) {
			p.Fatalf("%s does not take the focus", control)
		}
	}
}

func TestFocusWaitsForAControlThatIsStillDisabled(t *testing.T) {
	p := visit(t)
	late := button("late").in(p.showing("<button disabled>late</button>"))
	on[chromedp.Void](p, late, "e => { e.focus = () => { delete e.focus; e.disabled = false } }")
	p.focus(late)
	if got := evaluate[string](p, "document.activeElement.innerText"); got != "late" {
		t.Errorf("the focus is on %.40q", got)
	}
}

// selectOption sets a drop-down list, whose own popup a headless browser cannot show.
func (p *page) selectOption(list locator, option string) {
	p.Helper()
	found := on[bool](p, list, fmt.Sprintf(`e => {
		e.selectedIndex = [...e.options].findIndex(option => option.text === %q);
		return e.selectedIndex >= 0 && e.dispatchEvent(new Event("change"));
	}`, option))
	if !found {
		p.Fatalf("%s has no option %q", list, option)
	}
}

// chooseFrom opens a menu, and presses the option whose name starts so.
func (p *page) chooseFrom(opener locator, option string) {
	p.Helper()
	p.click(opener)
	p.click(role("button").startingWith(option).in(menuOf(opener)))
}

func (p *page) chooseFormat(strategy, name string) {
	p.Helper()
	menu := formatMenu.in(column(strategy))
	p.chooseFrom(menu, name)
	p.sees(menu.withText("Format: " + name))
	p.settle()
}

// addOwn adds the column of Carryover's own strategy.
func (p *page) addOwn() {
	p.Helper()
	p.chooseFrom(addStrategy, "Carryover")
	p.sees(column("carryover"))
	p.settle()
}

// continues opens Continue, presses Save, and returns the file's path.
func (p *page) continues() string {
	p.Helper()
	p.showView("Continue")
	p.sees(continueView.idle())
	return p.saveBy(button("Save"))
}

func (p *page) setWindow(size string) {
	p.Helper()
	p.enter(windowField, size)
	p.settle()
}

func (p *page) showView(name string) {
	p.Helper()
	p.click(views.named(name))
}

func (p *page) showTokens() {
	p.Helper()
	p.click(items("codex").first())
	p.click(itemTabs.named("Tokens"))
	p.sees(text("as a plain count").in(itemContent))
}

func (p *page) shrinkToPhone() {
	p.Helper()
	p.do(chromedp.EmulateViewport(390, 844))
}

//go:build !js

package e2e_test

import (
	"fmt"

	"github.com/chromedp/chromedp"
)

// await waits until an expression is truthy, and returns its value. The expression may itself await.
func await[T any](p *page, expression string) T {
	p.Helper()
	poll := chromedp.PollFunction[T]("async () => ("+expression+")", chromedp.WithPollingTimeout(patience))
	value, err := chromedp.Run(p.tab, poll)
	if err != nil {
		p.Fatalf("waiting for %s: %v\nThe page shows:\n%.3000s", expression, err, evaluate[string](p, "document.body.innerText"))
	}
	return value
}

func (p *page) waitFor(condition string) {
	p.Helper()
	await[bool](p, "!!("+condition+")")
}

// sees waits until each locator has a match.
func (p *page) sees(all ...locator) {
	p.Helper()
	for _, l := range all {
		p.waitFor(l.String() + ".length")
	}
}

// seesNo waits until nothing matches. A wrong locator passes at once, so use one that is seen to match elsewhere, or use loses.
func (p *page) seesNo(l locator) {
	p.Helper()
	p.waitFor(l.String() + ".length === 0")
}

// loses checks that something is on the page, and that an action takes it off.
func (p *page) loses(l locator, action func()) {
	p.Helper()
	p.sees(l)
	action()
	p.seesNo(l)
}

// each calls a function on every present match.
func each[T any](p *page, l locator, function string) []T {
	p.Helper()
	return evaluate[[]T](p, fmt.Sprintf("%s.map(%s)", l, function))
}

func (p *page) texts(l locator) []string {
	p.Helper()
	return each[string](p, l, "e => e.innerText")
}

func (p *page) count(l locator) int {
	p.Helper()
	return evaluate[int](p, l.String()+".length")
}

// on waits for the one match and calls a function on it, in one step, so that no redraw can come between.
func on[T any](p *page, l locator, function string) T {
	p.Helper()
	value, err := tryOn[T](p, l, function)
	p.must(err)
	return value
}

func tryOn[T any](p *page, l locator, function string) (T, error) {
	p.Helper()
	got := await[struct {
		Value   T
		Several []string
	}](p, fmt.Sprintf(`(found => found.length > 1
		? { Several: found.map(e => e.outerHTML.slice(0, 200)) }
		: found.length && { Value: (%s)(found[0]) })(%s)`, function, l))
	if got.Several != nil {
		return got.Value, fmt.Errorf("%s is ambiguous: it matches %q", l, got.Several)
	}
	return got.Value, nil
}

func (p *page) text(l locator) string {
	p.Helper()
	return on[string](p, l, "e => e.innerText")
}

func (p *page) value(l locator) string {
	p.Helper()
	return on[string](p, l, "e => e.value")
}

// drawn resolves once the last event is on screen. go-app draws on a timer of 8 ms, which a later and longer timer follows.
const drawn = `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 30, true))))`

// quiet waits until nothing is busy, and stays so for a drawing: one answer can lead to the next question.
func (p *page) quiet() {
	p.Helper()
	p.waitFor(fmt.Sprintf("!%s.length && await %s && !%[1]s.length", anything.busy(), drawn))
}

// settle waits until every column shows its result.
func (p *page) settle() {
	p.Helper()
	p.quiet()
	p.sees(columns.idle())
}

func (p *page) opened(name string) {
	p.Helper()
	p.sees(fileName.named(name))
	p.settle()
}

// overflow is how far the page scrolls, in pixels.
func (p *page) overflow() (sideways, down int) {
	p.Helper()
	over := evaluate[[2]int](p, "[document.documentElement.scrollWidth - innerWidth, document.documentElement.scrollHeight - innerHeight]")
	return over[0], over[1]
}

//go:build !js

package e2e_test

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// aim returns an element's middle, and keeps the next press from acting on anything else.
const aim = `e => {
	window.aimed?.guard.abort();
	const press = (window.aimed = { guard: new AbortController(), landed: false, missed: false });
	for (const type of ["mousedown", "click"]) addEventListener(type, event => {
		if (press.missed ||= !e.contains(event.target)) {
			event.preventDefault();
			event.stopImmediatePropagation();
		} else if (type === "click") {
			press.landed = true;
			press.guard.abort();
		}
	}, { capture: true, signal: press.guard.signal });
	e.scrollIntoView({ block: "nearest" });
	const box = e.getBoundingClientRect();
	return [box.x + box.width / 2, box.y + box.height / 2];
}`

// click presses a control with the mouse, exactly once. An answer from the worker
// can move the control from under the pointer, and then it aims again.
func (p *page) click(selector, text string) {
	p.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		at := onElement[[2]float64](p, selector, text, aim)
		p.do(chromedp.MouseClickXY(at[0], at[1]))
		if evaluate[bool](p, "aimed.landed") {
			return
		}
		p.Logf("a press missed %s %q", selector, text)
	}
	p.Fatalf("the mouse cannot reach %s %q", selector, text)
}

func TestAClickFollowsAControlThatMoves(t *testing.T) {
	p := visit(t)
	for _, when := range []string{"before the press", "during the press"} {
		evaluate[chromedp.Void](p, `{
			document.querySelector("#pair")?.remove();
			const pair = Object.assign(document.createElement("div"), { id: "pair", innerHTML: "<button>wanted</button><button>other</button>" });
			pair.style.cssText = "position: fixed; top: 0; z-index: 99; display: flex; flex-direction: column";
			document.body.append(pair);
			window.pressed = [];
			pair.onclick = ({ target }) => pressed.push(target.innerText);
			const swap = () => (pair.style.flexDirection = "column-reverse"), wanted = pair.firstChild;
			if ("`+when+`" === "during the press") wanted.onmousedown = swap;
			else wanted.scrollIntoView = () => queueMicrotask(swap);
		}; undefined`)
		p.click("#pair button", "wanted")
		if got := evaluate[string](p, "pressed.join()"); got != "wanted" {
			t.Errorf("moved %s: clicked %q", when, got)
		}
	}
}

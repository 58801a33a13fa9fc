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
func (p *page) click(control locator) {
	p.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		at := on[[2]float64](p, control, aim)
		p.do(chromedp.MouseClickXY(at[0], at[1]))
		if evaluate[bool](p, "aimed.landed") {
			return
		}
		p.Logf("a press missed %s", control)
	}
	p.Fatalf("the mouse cannot reach %s", control)
}

func TestAClickFollowsAControlThatMoves(t *testing.T) {
	p := visit(t)
	for when, trap := range map[string]string{
		"before the press": "wanted.scrollIntoView = () => queueMicrotask(swap)",
		"during the press": "wanted.onmousedown = swap",
	} {
		pair := p.showing("<button>wanted</button><button>other</button>")
		on[chromedp.Void](p, pair, `pair => {
			window.pressed = [];
			pair.onclick = ({ target }) => pressed.push(target.innerText);
			const swap = () => (pair.style.flexDirection = "column-reverse"), wanted = pair.firstChild;
			`+trap+`;
		}`)
		p.click(button("wanted").in(pair))
		if got := evaluate[string](p, "pressed.join()"); got != "wanted" {
			t.Errorf("moved %s: clicked %q", when, got)
		}
	}
}

//go:build !js && accessibility

package e2e_test

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const seriousFaults = `axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations
	.filter(v => v.impact === "serious" || v.impact === "critical")
	.map(v => v.id + " ×" + v.nodes.length + ": " + v.nodes[0].html.slice(0, 200) + " " +
		v.nodes[0].failureSummary.replaceAll("\n", " ")))`

// tooWide is the open panels that leave the screen, and the page if it scrolls sideways.
var tooWide = `[document.documentElement, ...` + openPanels.String() + `, ...` + role("dialog").String() + `].filter(e => {
	const box = e.getBoundingClientRect();
	return box.left < 0 || box.right > innerWidth + 1 || e === document.documentElement && e.scrollWidth > e.clientWidth;
}).map(e => "too wide: " + e.outerHTML.slice(0, 200))`

// TestEveryViewIsAccessible needs axe-core, which `make accessibility` fetches.
func TestEveryViewIsAccessible(t *testing.T) {
	axe := contentOf(t, root+"/build/out/axe/node_modules/axe-core/axe.min.js")
	for name, size := range screens {
		t.Run(name, func(t *testing.T) {
			p := visit(t)
			p.do(chromedp.EmulateViewport(size[0], size[1]))
			evaluate[chromedp.Void](p, axe+"\n;void 0")
			seen := map[string]bool{}
			p.tour([]string{p.absolute(sample("opencode.json"))}, func(stop string) {
				faults := evaluate[[]string](p, tooWide)
				for _, scheme := range []string{"light", "dark"} {
					p.prefer(
						&emulation.MediaFeature{Name: "prefers-color-scheme", Value: scheme},
						&emulation.MediaFeature{Name: "prefers-reduced-motion", Value: "reduce"},
					)
					p.shoot(strings.Join([]string{name, stop, scheme}, "-"))
					faults = append(faults, evaluate[[]string](p, seriousFaults)...)
				}
				for _, fault := range faults {
					if !seen[fault] {
						seen[fault] = true
						t.Errorf("%s: %s", stop, fault)
					}
				}
			})
		})
	}
}

package replay

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state/replay"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// lineClass gives the line at an index its colour and dashes.
func lineClass(i int, l replay.Line) string {
	switch {
	case !l.IsReference():
		return "line" + string(rune('a'+i%6))
	case l.Strategy.ID == view.RecordedBaseline:
		return "real"
	}
	return "untouched"
}

func lineSample(class string) app.UI {
	return app.Raw(`<svg class="sample" viewBox="0 0 26 10" aria-hidden="true"><path class="series ` + class + `" d="M1 5h24"/></svg>`)
}

func gridLine(top, label string) app.UI {
	return app.Div().Class("grid").Style("top", top).Body(el.Span("", label))
}

func axisMark(left, label string) app.UI {
	return app.Div().Class("mark").Style("left", left).Body(el.Span("", label))
}

// chartTop is the top of the scale. The line of no compaction may leave the chart, and not flatten the rest.
func chartTop(lines []replay.Line, window int) int {
	peak, all := 1, 1
	for _, l := range lines {
		run := l.Run
		if run == nil {
			continue
		}
		if all = max(all, run.Peak); l.Strategy.ID != view.NoneBaseline {
			peak = max(peak, run.Peak)
		}
	}
	if all < window/2 {
		return all + all/8 + 1
	}
	top := max(peak, window)
	return top + top/12
}

// ticks lists about so many round numbers from low to high.
func ticks(low, high float64, count int) []float64 {
	rough := (high - low) / float64(count)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	var values []float64
	for n := math.Ceil(low / step); n*step <= high; n++ {
		values = append(values, n*step+0) // not −0
	}
	return values
}

func (v *screen) chart(lines []replay.Line) app.UI {
	window, requests := v.s.Screen.Budget.Window, v.s.Transcript.Overview.Counts.Requests
	top := chartTop(lines, window)
	x := func(request int) string { return el.Percent(request-1, requests-1) }
	y := func(tokens int) string { return el.Percent(max(0, top-tokens), top) }

	var scale, drops []app.UI
	for _, tick := range ticks(0, float64(max(top, 10)), 5) {
		scale = append(scale, gridLine(y(int(tick)), el.Short(int(tick))))
	}
	for _, tick := range ticks(1, float64(max(requests, 9)), 8) {
		if int(tick) <= requests {
			scale = append(scale, axisMark(x(int(tick)), view.Number(int(tick))))
		}
	}
	for i, l := range lines {
		if l.Run == nil || v.Focus != "" && v.Focus != l.Name {
			continue
		}
		for _, drop := range markedDrops(*l.Run) {
			height := el.Percent(max(0, min(top, drop.Before)-drop.After), top)
			drops = append(drops, v.dropButton(i, l, drop).Style("left", x(drop.Request)).Style("top", y(drop.Before)).Style("height", height))
		}
	}
	return app.Div().Class("sizes-chart").Body(
		app.H2().Text("Context size at each request"),
		app.Div().Class("area").Body(
			app.Div().Body(scale...),
			app.Div().Class("limit").Style("top", y(window)).Hidden(window > top).Body(el.Span("", "window "+el.Short(window))),
			app.Raw(v.paths.of(lines, top, v.Focus)),
			app.Div().Body(drops...),
		),
		el.About("Request"+el.When(len(drops) > 0, " · ● summary  ○ no summary · click a drop to open it")),
	)
}

func (v *screen) dropButton(i int, l replay.Line, drop markedDrop) app.HTMLButton {
	class := "drop " + lineClass(i, l) + el.When(drop.Summary == "", " hollow")
	label := fmt.Sprintf("%s, %s before request %s: %s → %s",
		l.Name, drop.what, view.Number(drop.Request), view.Number(drop.Before), view.Number(drop.After))
	return el.Button(class, fmt.Sprintf("%s/%p/%d", l.Name, l.Column, drop.Request), func() { v.ShowDrop(l, drop.Request) }).
		Title(label).Aria("label", label)
}

type markedDrop struct {
	view.Drop
	what string
}

// markedDrops picks the drops that get a button: of very many, the deepest in each stretch of the chart.
func markedDrops(run view.Replay) []markedDrop {
	const stretches = 48
	var drops []markedDrop
	for _, drop := range run.Compactions {
		drops = append(drops, markedDrop{drop, "compaction"})
	}
	for _, drop := range run.Clearings {
		drops = append(drops, markedDrop{drop, "clearing"})
	}
	slices.SortStableFunc(drops, func(a, b markedDrop) int { return a.Request - b.Request })
	width := 1
	if len(drops) > stretches {
		width = len(run.Sizes)/stretches + 1
	}
	var picked []markedDrop
	for _, drop := range drops {
		last := len(picked) - 1
		if last < 0 || picked[last].Request/width != drop.Request/width {
			picked = append(picked, drop)
		} else if drop.Request != picked[last].Request && drop.Before-drop.After > picked[last].Before-picked[last].After {
			picked[last] = drop
		}
	}
	return picked
}

// paths is the chart's lines as SVG, kept until a line or the scale changes.
type paths struct {
	lines      []replay.Line
	top        int
	focus, svg string
}

// of draws the baselines first, so that the strategies lie on top of them.
func (p *paths) of(lines []replay.Line, top int, focus string) string {
	same := func(a, b replay.Line) bool { return a.Run == b.Run && a.Name == b.Name }
	if slices.EqualFunc(lines, p.lines, same) && top == p.top && focus == p.focus {
		return p.svg
	}
	var svg strings.Builder
	svg.WriteString(`<svg viewBox="0 0 10000 1000" preserveAspectRatio="none" role="img" ` +
		`aria-label="Context size over requests, a line for each row of the table">`)
	for i, l := range slices.Backward(lines) {
		if run := l.Run; run != nil && len(run.Sizes) > 0 {
			class := lineClass(i, l) + el.When(focus != "" && focus != l.Name, " faded")
			svg.WriteString(`<path class="series ` + class + `" d="` + pathOf(*run, top) + `"/>`)
		}
	}
	*p = paths{lines, top, focus, svg.String() + "</svg>"}
	return p.svg
}

// pathOf rises to each compaction and falls straight from it. Of many requests, it keeps each stretch's extremes.
func pathOf(run view.Replay, top int) string {
	const points = 800
	var path strings.Builder
	sizes, command := run.Sizes, "M"
	point := func(at, tokens int) {
		path.WriteString(command + strconv.Itoa(10000*at/max(1, len(sizes)-1)) + " " + strconv.Itoa(1000-1000*tokens/top))
		command = "L"
	}
	before := map[int]int{}
	for _, drop := range slices.Concat(run.Compactions, run.Clearings) {
		before[drop.Request-1] = max(before[drop.Request-1], drop.Before)
	}
	stride := len(sizes)/points + 1
	for from := 0; from < len(sizes); from += stride {
		low, high := from, from
		for i := from; i < min(from+stride, len(sizes)); i++ {
			if sizes[i] < sizes[low] {
				low = i
			} else if sizes[i] > sizes[high] {
				high = i
			}
		}
		for _, at := range slices.Compact([]int{min(low, high), max(low, high)}) {
			if tokens, dropped := before[at]; dropped {
				point(at, tokens)
			}
			point(at, sizes[at])
		}
	}
	if len(sizes) == 1 {
		path.WriteString("H10000")
	}
	return path.String()
}

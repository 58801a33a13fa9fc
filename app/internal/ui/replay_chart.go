package ui

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
)

// drawnLines is the chart's paths, kept until a line or the scale changes.
type drawnLines struct{ key, svg string }

func lineSample(class string) app.UI {
	return app.Raw(`<svg class="sample" viewBox="0 0 26 10" aria-hidden="true"><path class="series ` + class + `" d="M1 5h24"/></svg>`)
}

// replayTop is the top of the scale. The line of no compaction may leave the chart, and not flatten the rest.
func replayTop(lines []line, window int) int {
	peak, all := 1, 1
	for _, l := range lines {
		if !l.ready() {
			continue
		}
		if all = max(all, l.Replay.Run.Peak); l.id() != view.NoneBaseline {
			peak = max(peak, l.Replay.Run.Peak)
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

func (d *desk) replayChart(r *replayed) app.UI {
	state, window, requests := d.replaying(), d.screen.Budget.Window, d.opened.Overview.Counts.Requests
	top := replayTop(r.lines, window)
	x := func(request int) string { return percent(request-1, requests-1) }
	y := func(tokens int) string { return percent(max(0, top-tokens), top) }

	key := fmt.Sprint(top, state.focus)
	for _, l := range r.lines {
		key += fmt.Sprintf("%p%s", l.answer, l.class)
	}
	if key != state.chart.key {
		state.chart = drawnLines{key, paths(r.lines, top, state.focus)}
	}
	var scale, drops []app.UI
	for _, tick := range ticks(0, float64(max(top, 10)), 5) {
		scale = append(scale, app.Div().Class("grid").Style("top", y(int(tick))).Body(span("", short(int(tick)))))
	}
	for _, tick := range ticks(1, float64(max(requests, 9)), 8) {
		if int(tick) <= requests {
			scale = append(scale, app.Div().Class("mark").Style("left", x(int(tick))).Body(span("", view.Number(int(tick)))))
		}
	}
	for _, l := range r.lines {
		if !l.ready() || state.focus != "" && state.focus != l.name {
			continue
		}
		for _, drop := range markedDrops(l.Replay.Run) {
			label := fmt.Sprintf("%s, %s before request %s: %s → %s", l.name, drop.what, view.Number(drop.Request), view.Number(drop.Before), view.Number(drop.After))
			drops = append(drops, button("drop "+l.class+when(drop.Summary == "", " hollow"), fmt.Sprintf("%p/%d", l.column, drop.Request), func() { d.openDrop(l.column, drop.Request) }).
				Style("left", x(drop.Request)).Style("top", y(drop.Before)).Style("height", percent(max(0, min(top, drop.Before)-drop.After), top)).Title(label).Aria("label", label))
		}
	}
	return app.Div().Class("sizes-chart").Body(
		app.Div().Class("area").Body(
			app.Div().Body(scale...),
			app.Div().Class("limit").Style("top", y(window)).Hidden(window > top).Body(span("", "window "+short(window))),
			app.Raw(state.chart.svg),
			app.Div().Body(drops...),
		),
		app.P().Class("about").Text("Request"+when(len(drops) > 0, " · ● summary  ○ no summary · click a drop to open it")),
	)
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

// paths draws the baselines first, so that the strategies lie on top of them.
func paths(lines []line, top int, focus string) string {
	var svg strings.Builder
	svg.WriteString(`<svg viewBox="0 0 10000 1000" preserveAspectRatio="none" role="img" aria-label="Context size over requests, a line for each row of the table">`)
	for _, l := range slices.Backward(lines) {
		if l.ready() && len(l.Replay.Run.Sizes) > 0 {
			svg.WriteString(`<path class="series ` + l.class + when(focus != "" && focus != l.name, " faded") + `" d="` + pathOf(l.Replay.Run, top) + `"/>`)
		}
	}
	return svg.String() + "</svg>"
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

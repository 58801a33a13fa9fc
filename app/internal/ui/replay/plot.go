package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// point is a replay in a plot of cost against loss.
type point struct {
	*view.Replay
	label, marks, class string
	advised             bool
}

// plot has cost rise upwards and loss to the right. Each point lies on a bar from the best summaries to the worst.
func plot(label string, points []point) app.UI {
	if len(points) == 0 {
		return el.Part("no plot", func() app.UI { return app.Div().Class("scatter") })
	}
	return el.Part("plot", func() app.UI { return drawPlot(label, points) })
}

func drawPlot(label string, points []point) app.UI {
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(b.Cost, a.Cost) })
	unit, low, high, widest := points[0].Unit, points[len(points)-1].Cost, points[0].Cost, 10
	for _, p := range points {
		widest = max(widest, p.Names.AtRisk())
	}
	// So wide a scale that a difference within the cost model's error looks small.
	margin := max((high-low)/8, high/20, 1e-4)
	low, high, widest = max(0, low-margin), high+margin, widest+widest/10
	depth := func(cost float64) float64 { return (high - cost) / (high - low) }
	x := func(names int) string { return el.Percent(names, widest) }

	var scale, marks []app.UI
	for _, tick := range ticks(low, high, 5) {
		text := view.Money(tick, unit)
		if unit != view.Dollars {
			text = el.Short(int(tick))
		}
		scale = append(scale, gridLine(share(depth(tick)), text))
	}
	for _, tick := range ticks(0, float64(widest), 5) {
		scale = append(scale, axisMark(x(int(tick)), el.Short(int(tick))))
	}
	const rowHeight, leastHeight = 20, 220
	height := max(leastHeight, rowHeight*(len(points)+1))
	places := spaced(el.Each(points, func(_ int, p point) float64 { return depth(p.Cost) }), rowHeight/float64(height))
	var leaders strings.Builder
	for i, p := range points {
		top := depth(p.Cost)
		fmt.Fprintf(&leaders, "M%d %.0fH1000L1040 %.0f", 1000*p.Names.AtRisk()/widest, 1000*top, 1000*places[i])
		marks = append(marks,
			app.Div().Class("range", p.class).Style("left", x(p.Names.Gone)).Style("top", share(top)).Style("width", x(p.Names.Summarised)),
			app.Div().Class("point", p.class).Style("left", x(p.Names.Lost())).Style("top", share(top)),
			app.Div().Class("tag", p.class, el.When(p.advised, "advised")).Style("top", share(places[i])).
				Body(el.Span("", p.label), el.Span("standing", p.marks)),
		)
	}
	return app.Div().Class("scatter").Body(
		app.Div().Class("area").Role("img").Aria("label", label+". The table has the figures.").Style("height", fmt.Sprint(height, "px")).Body(
			app.Div().Body(scale...),
			app.Raw(`<svg viewBox="0 0 1000 1000" preserveAspectRatio="none"><path class="leader" d="`+leaders.String()+`"/></svg>`),
			app.Div().Body(marks...),
		),
		el.About("↑ Cost"+el.When(unit != view.Dollars, " in input tokens")+
			" · → Needed names lost: ● likely, ▬ from the best summaries to the worst · lower left is better"),
	)
}

func share(part float64) string { return el.Percent(int(1e4*part), 1e4) }

// spaced moves rising places from 0 to 1 until they are a gap apart.
func spaced(places []float64, gap float64) []float64 {
	for i := 1; i < len(places); i++ {
		places[i] = max(places[i], places[i-1]+gap)
	}
	limit := 1.0
	for i := range slices.Backward(places) {
		places[i] = min(places[i], limit)
		limit = places[i] - gap
	}
	return places
}

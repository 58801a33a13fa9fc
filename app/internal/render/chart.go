package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// chartSize is the width of a chart's paths, and the height of Areas' peak.
const chartSize = 1000

// Spans draws SVG paths one unit high, in which whole tokens are the full width.
// The smallest span still gets a sliver.
func Spans(spans []protocol.Span, whole int) string {
	const sliver = 2.5
	var svg strings.Builder
	for _, kind := range slices.Backward(view.Bands[:]) { // the rarer kinds are drawn last, on top
		var path []byte
		for _, s := range spans {
			if s.Kind == kind {
				width := max(sliver, chartSize*float64(s.Tokens)/float64(whole))
				left := min(chartSize-width, chartSize*float64(s.From)/float64(whole))
				path = fmt.Appendf(path, "M%.1f 0h%.1fv1h-%.1[2]fz", left, width)
			}
		}
		if path != nil {
			svg.WriteString(`<path class="` + kind + `" d="` + string(path) + `"/>`)
		}
	}
	return svg.String()
}

// moment is a point of the timeline: a request, or for the last one the end.
type moment struct {
	Request int
	Split   view.Split
}

// thin keeps about so many moments: each stretch of requests is represented by its smallest and largest.
func thin(timeline []view.Split, most int) []moment {
	splits := timeline[:len(timeline)-1]
	stride := 2*len(splits)/most + 1
	var moments []moment
	for from := 0; from < len(splits); from += stride {
		low, high := from, from
		for i := from; i < min(from+stride, len(splits)); i++ {
			if splits[i].Total() < splits[low].Total() {
				low = i
			}
			if splits[i].Total() >= splits[high].Total() {
				high = i
			}
		}
		for _, i := range slices.Compact([]int{min(low, high), max(low, high)}) {
			moments = append(moments, moment{i + 1, splits[i]})
		}
	}
	return append(moments, moment{len(timeline), timeline[len(splits)]})
}

// Areas stacks a timeline's bands as SVG paths that rise from 0, and gives the tokens at their peak.
func Areas(timeline []view.Split) (paths string, peak int) {
	const mostMoments = 800
	moments := thin(timeline, mostMoments)
	if len(moments) == 1 {
		moments = []moment{{Split: moments[0].Split}, moments[0]}
	}
	peak = 1
	for _, m := range moments {
		peak = max(peak, m.Split.Total())
	}
	first, last := moments[0].Request, moments[len(moments)-1].Request
	var svg strings.Builder
	for band, kind := range slices.Backward(view.Bands[:]) {
		if !slices.ContainsFunc(moments, func(m moment) bool { return m.Split[band] > 0 }) {
			continue
		}
		svg.WriteString(`<path class="` + kind + `" d="M0 0`)
		for _, m := range moments {
			clear(m.Split[band+1:])
			svg.WriteString("L" + strconv.Itoa(chartSize*(m.Request-first)/(last-first)) + " " + strconv.Itoa(-chartSize*m.Split.Total()/peak))
		}
		svg.WriteString(`V0z"/>`)
	}
	return svg.String(), peak
}

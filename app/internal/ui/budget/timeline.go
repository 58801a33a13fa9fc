package budget

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// timeline draws the budget over requests, and picks where to compact.
func timeline(s *state.App) app.UI {
	t := s.Transcript
	end := t.Overview.Counts.Requests + 1
	at := cmp.Or(s.Cut.At, end)
	x := func(request int) string {
		if end == 1 {
			return "100%"
		}
		return el.Percent(request-1, end-1)
	}
	moveTo := func(request int) {
		if request >= end {
			request = 0
		}
		s.Cut.MoveTo(request)
	}
	place := s.Cut.Place()
	recorded := t.Overview.Compactions
	anyPartial := slices.ContainsFunc(recorded, func(c view.Compaction) bool { return c.Partial })
	top := chartTop(t.Peak, s.Screen.Budget.Window)
	lines, labels := levels(s.Screen.Screen, top)
	height := strconv.Itoa(1000 * top / t.Peak)
	chart := el.Attrs{
		"viewBox", "0 -" + height + " 1000 " + height, "preserveAspectRatio", "none", "role", "img", "aria-label", "Tokens by kind over requests",
	}
	return app.Div().Class("timeline").Style("--levels", strconv.Itoa(len(labels))).Body(
		app.Div().Class("plot").Body(
			el.Tag("svg", chart, el.Markup(t.Areas)).UI(),
			el.Div(lines).UI(),
			app.Div().Class("future").Style("left", x(at)),
			&el.Slider{Label: "Compact before request", ValueText: place, Min: 1, Max: end, Value: at, OnMove: moveTo},
			app.Div().Class("handle").Style("left", x(at)),
			el.Picks("recorded", marks(recorded, x), s.Columns.CompareAt),
		),
		el.Tag("div", el.Attrs{"class", "levels"}, labels...).UI(),
		app.Div().Class("axis").Body(
			app.Span().Text("Request 1"),
			el.Span("key", el.When(len(recorded) > 0, "◆ recorded compaction")+el.When(anyPartial, "  ◇ cleared results")),
			app.Span().Body(app.Text("Compacting "), app.B().Text(place), el.Span("hint", " · drag to move")),
		),
	)
}

// marks draws the latest of the recorded compactions.
func marks(recorded []view.Compaction, x func(request int) string) el.Markup {
	const most = 100
	first := max(0, len(recorded)-most)
	return el.Div(el.Each(recorded[first:], func(i int, c view.Compaction) el.Markup {
		class, label := "recorded"+el.When(c.Partial, " partial"), "Recorded "+el.CompactionName(c)
		title := label + ": compare at that point"
		return el.Pick(first+i, el.Attrs{"class", class, "style", "left:" + x(c.Request), "title", title, "aria-label", label})
	}))
}

// chartTop leaves out a window so far above the session that it would flatten it.
func chartTop(peak, window int) int {
	if peak < window/3 {
		return peak + peak/4 + 1
	}
	return max(peak, window)
}

// level is a horizontal line: the window, or a trigger.
type level struct {
	name   string
	tokens int
}

// levels draws the lines, and their labels pushed apart where they would overlap.
func levels(screen *protocol.Screen, most int) (lines, labels []el.Markup) {
	all := []level{{"window", screen.Budget.Window}}
	for _, shown := range screen.Columns {
		if l := (level{shown.Trace.Name, shown.Trace.Trigger.Threshold}); shown.Key != protocol.RecordedColumn && !slices.Contains(all, l) {
			all = append(all, l)
		}
	}
	slices.SortStableFunc(all, func(a, b level) int { return b.tokens - a.tokens })
	const lineHeight = 14 // pixels
	above := "0%"
	for _, l := range all {
		top := el.Percent(max(0, most-l.tokens), most)
		if l.tokens <= most {
			lines = append(lines, el.Tag("i", el.Attrs{"class", "level" + el.When(l.name == "window", " solid"), "style", "top:" + top}))
		}
		// Each label's box reaches down to its line, or is one line high if the last label is already there.
		reach := fmt.Sprintf("max(%dpx, %s - %s)", lineHeight, top, above)
		labels = append(labels, el.Tag("div", el.Attrs{"style", "flex-basis:" + reach, "title", view.Number(l.tokens)},
			el.Tag("b", nil, el.Escaped(el.When(l.tokens > most, "↑ ")+el.Short(l.tokens))), el.Cell("", l.name),
		))
		above = top
	}
	return lines, labels
}

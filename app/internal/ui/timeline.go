package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/core/view"
)

// timeline draws the budget over requests, and picks where to compact.
type timeline struct {
	app.Compo
	Shared
}

// level is a horizontal line: the window, or a trigger.
type level struct {
	name   string
	tokens int
}

func (t *timeline) Render() app.UI {
	d := t.Desk
	end := d.opened.Overview.Counts.Requests + 1
	at := cmp.Or(d.cut.At, end)
	x := func(request int) string {
		if end == 1 {
			return "100%"
		}
		return percent(request-1, end-1)
	}
	moveTo := func(request int) {
		if request >= end {
			request = 0
		}
		d.setCut(view.Cut{At: request, Window: d.cut.Window, MaxOutput: d.cut.MaxOutput})
	}
	place := "at the end"
	if at < end {
		place = "before request " + view.Number(at)
	}

	const mostMarks = 100
	recorded := d.opened.Overview.Compactions
	first := max(0, len(recorded)-mostMarks)
	marks := each(recorded[first:], func(i int, c view.Compaction) markup {
		what := strings.TrimSpace(c.Trigger + " compaction")
		if c.Partial {
			what = "clearing of old results"
		}
		label := fmt.Sprintf("Recorded %s, %s", what, c.Place)
		return pick(first+i, attrs{"class", "recorded" + when(c.Partial, " partial"), "style", "left:" + x(c.Request), "title", label + ": see what really happened", "aria-label", label})
	})
	top := chartTop(d.opened.Peak, d.screen.Budget.Window)
	lines, labels := t.levels(top)
	height := strconv.Itoa(1000 * top / d.opened.Peak)
	return app.Div().Class("timeline").Style("--levels", strconv.Itoa(len(labels))).Body(
		app.Div().Class("plot").Body(
			tag("svg", attrs{"viewBox", "0 -" + height + " 1000 " + height, "preserveAspectRatio", "none", "role", "img", "aria-label", "Tokens by kind over requests"}, markup(d.opened.Areas)).ui(),
			app.Div().Body(lines...),
			app.Div().Class("future").Style("left", x(at)),
			&slider{Label: "Compact before request", ValueText: place, Min: 1, Max: end, Value: at, OnMove: moveTo},
			app.Div().Class("handle").Style("left", x(at)),
			picks("recorded", group(marks), d.showCompaction),
		),
		app.Div().Class("levels").Body(labels...),
		app.Div().Class("axis").Body(
			app.Span().Text("Request 1"),
			span("key", when(len(recorded) > 0, "◆ recorded compaction")+when(slices.ContainsFunc(recorded, func(c view.Compaction) bool { return c.Partial }), "  ◇ cleared results")),
			t.justCompacted(),
			app.Span().Body(app.Text("Compacting "), app.B().Text(place), span("hint", " · drag to move")),
		),
	)
}

// justCompacted points to a compaction so near the end that little is left there to compare.
func (t *timeline) justCompacted() app.UI {
	const recent = 10 // requests
	d, o := t.Desk, t.Desk.opened.Overview
	last := len(o.Compactions) - 1
	offered := d.cut.At == 0 && last >= 0 && !o.Compactions[last].Partial && o.Compactions[last].Request > max(1, o.Counts.Requests-recent) && o.Compactions[last].Request <= o.Counts.Requests
	return button("link", strconv.Itoa(last), func() { d.showCompaction(last) }).Hidden(!offered).Text("Just compacted: compare there")
}

// chartTop leaves out a window so far above the session that it would flatten it.
func chartTop(peak, window int) int {
	if peak < window/3 {
		return peak + peak/4 + 1
	}
	return max(peak, window)
}

// levels draws the lines, and their labels pushed apart where they would overlap.
func (t *timeline) levels(most int) (lines, labels []app.UI) {
	d := t.Desk
	levels := []level{{"window", d.screen.Budget.Window}}
	for _, shown := range d.screen.Columns {
		if l := (level{shown.Trace.Name, shown.Trace.Trigger.Threshold}); !slices.Contains(levels, l) {
			levels = append(levels, l)
		}
	}
	slices.SortStableFunc(levels, func(a, b level) int { return b.tokens - a.tokens })
	const lineHeight = 13 // pixels
	for i, l := range levels {
		top := percent(max(0, most-l.tokens), most)
		if l.tokens <= most {
			lines = append(lines, app.I().Class("level", when(l.name == "window", "solid")).Style("top", top))
		}
		// Each label's box reaches down to its line, or is one line high if the last label is already there.
		above := "0%"
		if i > 0 {
			above = percent(max(0, most-levels[i-1].tokens), most)
		}
		labels = append(labels, app.Div().Style("flex-basis", fmt.Sprintf("max(%dpx, %s - %s)", lineHeight, top, above)).Title(view.Number(l.tokens)).Body(
			app.B().Text(when(l.tokens > most, "↑ ")+short(l.tokens)), app.Span().Text(l.name),
		))
	}
	return lines, labels
}

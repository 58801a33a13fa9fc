package replay

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state"
	"carryover/app/internal/state/replay"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// loss is something that the sweep can plot cost against.
type loss struct {
	name string
	of   func(view.Replay) view.Range
}

var losses = []loss{
	{"Facts lost", func(r view.Replay) view.Range { return r.FactsLost }},
	{"Directives lost", func(r view.Replay) view.Range { return r.DirectivesLost }},
	{"Tokens needed again", func(r view.Replay) view.Range {
		return view.Range{Least: r.NeededAgainTokens, Most: r.NeededAgainTokens}
	}},
}

func (v *screen) sweep(swept replay.Swept) app.UI {
	names := el.Each(v.s.Columns.All, func(_ int, c *state.Column) string { return v.LineName(c) })
	keys := el.Each(swept.Parameters, func(_ int, p view.Parameter) string { return p.Key })
	values := app.Input().Type("text").Value(swept.Values).Aria("invalid", swept.Problem != "").
		OnChange(func(ctx app.Context, _ app.Event) { v.Sweep.SetValues(el.ValueOf(ctx)) })
	return app.Div().Class("sweep").Role("region").Aria("label", "Sweep").Body(
		app.Header().Body(
			app.H2().Text("Sweep"),
			choose("Strategy", names, v.LineName(swept.Column), v.Sweep.SetColumn),
			choose("Parameter", keys, swept.Parameter.Key, v.Sweep.SetParameter),
			app.Label().Class("values").Body(app.Text("Values"), values),
			choose("Loss", el.Each(losses, func(_ int, l loss) string { return l.name }), losses[v.Sweep.Loss].name, v.Sweep.SetLoss),
		),
		el.About(swept.Parameter.About),
		el.Mistake(swept.Problem),
		app.Div().Class("swept").Body(v.sweepPlot(swept.Points), app.Div().Body(v.sweepTable(swept), v.agentSetting(swept.Points))),
		v.sweepFiles(),
	)
}

// choose is a labelled list of options.
func choose(label string, options []string, current string, set func(int)) app.UI {
	list := app.Select().OnChange(func(ctx app.Context, _ app.Event) { set(ctx.JSSrc().Get("selectedIndex").Int()) })
	return app.Label().Body(app.Text(label), list.Body(el.Each(options, func(_ int, option string) app.UI {
		return app.Option().Selected(option == current).Text(option)
	})...))
}

func (v *screen) pointButton(class string, p, picked view.Replay) app.HTMLButton {
	value := p.Sweep.Value
	return el.Button(class, value, func() { v.Sweep.Pick(value) }).Aria("pressed", p.Sweep == picked.Sweep)
}

// sweepPlot puts cost against loss. A bar spans a loss that is only known as a range.
func (v *screen) sweepPlot(points []view.Replay) app.UI {
	if len(points) == 0 {
		return app.Div().Class("scatter")
	}
	plotted, unit, picked := losses[v.Sweep.Loss], points[0].Unit, v.Sweep.Picked(points)
	low, high, top := points[0].Cost, points[0].Cost, 4
	for _, p := range points {
		low, high, top = min(low, p.Cost), max(high, p.Cost), max(top, plotted.of(p).Most)
	}
	margin := max((high-low)/8, high/50, 1e-4)
	low, high, top = max(0, low-margin), high+margin, top+top/5+1
	x := func(cost float64) string { return el.Percent(int(1e4*(cost-low)/(high-low)), 1e4) }
	y := func(count int) string { return el.Percent(top-count, top) }

	var scale []app.UI
	for _, tick := range ticks(0, float64(top), 4) {
		scale = append(scale, gridLine(y(int(tick)), el.Short(int(tick))))
	}
	for _, tick := range ticks(low, high, 5) {
		label := view.Money(tick, unit)
		if unit != view.Dollars {
			label = el.Short(int(tick))
		}
		scale = append(scale, axisMark(x(tick), label))
	}
	labels := pointLabels(points, func(a, b view.Replay) bool {
		apart := plotted.of(a).Most - plotted.of(b).Most
		return math.Abs(a.Cost-b.Cost) < (high-low)/16 && 12*max(apart, -apart) < top
	})
	buttons := el.Each(points, func(i int, p view.Replay) app.UI {
		lost, label := plotted.of(p), strings.Join(labels[i], ", ")
		name := fmt.Sprintf("%s %s: cost %s, %s %s", p.Sweep.Key, p.Sweep.Value, view.Money(p.Cost, unit), strings.ToLower(plotted.name), lost)
		name += el.When(len(labels[i]) > 1, ". Close together: "+label)
		return v.pointButton("point", p, picked).
			Style("left", x(p.Cost)).Style("top", y(lost.Most)).Style("height", el.Percent(lost.Most-lost.Least, top)).
			Aria("label", name).Title(name).TabIndex(-1).Body(el.Span("", label))
	})
	return app.Div().Class("scatter").Body(
		app.Div().Class("area").Body(app.Div().Body(scale...), app.Div().Body(buttons...)),
		el.About("→ Cost"+el.When(unit != view.Dollars, " in input tokens")+"   ↑ "+plotted.name+" · lower left is better"),
	)
}

// pointLabels gives each point its values. Points that all but coincide share the first one's label.
func pointLabels(points []view.Replay, near func(a, b view.Replay) bool) [][]string {
	labels := make([][]string, len(points))
	for i, p := range points {
		first := 0
		for first < i && (labels[first] == nil || !near(points[first], p)) {
			first++
		}
		labels[first] = append(labels[first], p.Sweep.Value)
	}
	return labels
}

func (v *screen) sweepTable(swept replay.Swept) app.UI {
	plotted, points := losses[v.Sweep.Loss], swept.Points
	rows := el.Each(points, func(_ int, p view.Replay) app.UI {
		return app.Tr().Body(
			app.Th().Scope("row").Body(v.pointButton("name", p, v.Sweep.Picked(points)).Text(p.Sweep.Value)),
			app.Td().Text(view.Number(len(p.Compactions))),
			app.Td().Class(el.When(p.Over > 0, "failed"), el.When(p.Over == 0, "zero")).Text(view.Number(p.Over)),
			app.Td().Text(view.Money(p.Cost, p.Unit)),
			app.Td().Text(plotted.of(p).String()),
		)
	})
	titles := []string{swept.Parameter.Key, "Compactions", "Over window", "Cost", plotted.name}
	head := el.Each(titles, func(_ int, title string) app.UI { return app.Th().Scope("col").Text(title) })
	return app.Div().Class("figures").Body(
		app.Table().Body(app.THead().Body(app.Tr().Body(head...)), app.TBody().Body(rows...)),
		el.About(fmt.Sprintf("Replaying value %d of %d…", len(points)+1, swept.Count)).Hidden(len(points) == swept.Count || swept.Problem != ""),
	)
}

func (v *screen) agentSetting(points []view.Replay) app.UI {
	if len(points) == 0 {
		return app.Div().Class("setting")
	}
	p := v.Sweep.Picked(points)
	setting, about := p.AgentSetting, "To run "+p.Name+" at "+p.Sweep.Value+":"
	if setting == "" {
		files := el.When(len(v.Sweep.Files) > 0, " for all these files")
		about = "No setting of a real agent gives " + p.Sweep.Key + " " + p.Sweep.Value + files + "."
	}
	return app.Div().Class("setting").Body(
		el.Span("about", about),
		el.Button("link", setting, func() { v.CopySetting(setting) }).
			Hidden(setting == "").Text(el.CopyLabel("Copy setting", v.Copied == replay.CopySetting)),
		app.Pre().TabIndex(0).Hidden(setting == "").Text(setting),
	)
}

func (v *screen) sweepFiles() app.UI {
	chips := el.Each(v.Sweep.Files, func(_ int, file *replay.File) app.UI {
		return app.Li().Body(
			el.Span("label", file.Name+el.When(!file.Open, " (reading…)")),
			el.CloseButton(strconv.Itoa(file.Key), "Remove "+file.Name, func() { v.Sweep.RemoveFile(file) }),
		)
	})
	picker := app.Input().Type("file").Multiple(true).Class("offscreen").Aria("label", "Add files to the sweep").OnChange(v.addFiles)
	return app.Div().Class("added").Body(
		el.Span("about", "Over "+v.s.Transcript.Overview.Name+el.When(len(chips) > 0, " and")),
		app.Ul().Body(chips...),
		app.Label().Class("button").Body(app.Text("+ Add files"), picker),
	)
}

func (v *screen) addFiles(ctx app.Context, _ app.Event) {
	files := ctx.JSSrc().Get("files")
	picked := make([]state.Input, files.Length())
	for i := range picked {
		file := files.Index(i)
		picked[i] = state.Input{Name: file.Get("name").String(), Size: file.Get("size").Int(), Content: el.Blob{JS: file}}
	}
	ctx.JSSrc().Set("value", "")
	v.Sweep.AddFiles(picked)
}

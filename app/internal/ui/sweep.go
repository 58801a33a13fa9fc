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

// sweepLosses are what the sweep can plot cost against.
var sweepLosses = []struct {
	name string
	of   func(view.Replay) view.Range
}{
	{"Facts lost", func(r view.Replay) view.Range { return r.FactsLost }},
	{"Directives lost", func(r view.Replay) view.Range { return r.DirectivesLost }},
	{"Tokens needed again", func(r view.Replay) view.Range {
		return view.Range{Least: r.NeededAgainTokens, Most: r.NeededAgainTokens}
	}},
}

func (d *desk) sweepCard(r *replayed) app.UI {
	state, s := &d.replaying().sweep, r.sweep
	var names, keys, losses []string
	for _, c := range d.columns {
		names = append(names, d.lineName(c))
	}
	for _, p := range s.parameters {
		keys = append(keys, p.Key)
	}
	for _, loss := range sweepLosses {
		losses = append(losses, loss.name)
	}
	return app.Div().Class("sweep").Body(
		app.Header().Body(
			app.H2().Text("Sweep"),
			choose("Strategy", names, d.lineName(s.column), func(i int) { state.column, state.key = d.columns[i].Key, "" }),
			choose("Parameter", keys, s.parameter.Key, func(i int) { state.key, state.values = d.sweepControls().parameters[i].Key, "" }),
			app.Label().Class("values").Body(app.Text("Values"), app.Input().Type("text").Value(s.values).Aria("invalid", s.problem != "").OnChange(func(ctx app.Context, _ app.Event) {
				state.key, state.values = d.sweepControls().parameter.Key, strings.TrimSpace(valueOf(ctx))
			})),
			choose("Loss", losses, losses[state.loss], func(i int) { state.loss = i }),
		),
		app.P().Class("about").Text(s.parameter.About),
		app.P().Class("mistake").Role("alert").Hidden(s.problem == "").Text(s.problem),
		app.Div().Class("swept").Body(d.sweepPlot(s), app.Div().Body(d.sweepTable(s), d.agentSetting(s))),
		d.sweepFiles(),
	)
}

// choose is a labelled list of options.
func choose(label string, options []string, current string, set func(int)) app.UI {
	return app.Label().Body(app.Text(label), app.Select().OnChange(func(ctx app.Context, _ app.Event) {
		set(ctx.JSSrc().Get("selectedIndex").Int())
	}).Body(each(options, func(_ int, option string) app.UI {
		return app.Option().Selected(option == current).Text(option)
	})...))
}

// picked is the point whose setting is shown: the user's, or else the cheapest of those that may lose least.
func (s sweepAnswers) picked(value string) view.Replay {
	if at := slices.IndexFunc(s.points, func(p view.Replay) bool { return p.Sweep.Value == value }); at >= 0 {
		return s.points[at]
	}
	return slices.MinFunc(s.points, func(a, b view.Replay) int {
		return cmp.Or(a.Over-b.Over, a.FactsLost.Most-b.FactsLost.Most, cmp.Compare(a.Cost, b.Cost))
	})
}

// sweepPlot puts cost against loss. A bar spans a loss that is only known as a range.
func (d *desk) sweepPlot(s sweepAnswers) app.UI {
	state := &d.replaying().sweep
	if len(s.points) == 0 {
		return app.Div().Class("scatter")
	}
	loss, unit, picked := sweepLosses[state.loss], s.points[0].Unit, s.picked(state.picked)
	low, high, top := s.points[0].Cost, s.points[0].Cost, 4
	for _, p := range s.points {
		low, high, top = min(low, p.Cost), max(high, p.Cost), max(top, loss.of(p).Most)
	}
	margin := max((high-low)/8, high/50, 1e-4)
	low, high, top = max(0, low-margin), high+margin, top+top/5+1
	x := func(cost float64) string { return percent(int(1e4*(cost-low)/(high-low)), 1e4) }
	y := func(count int) string { return percent(top-count, top) }

	var marks []app.UI
	for _, tick := range ticks(0, float64(top), 4) {
		marks = append(marks, app.Div().Class("grid").Style("top", y(int(tick))).Body(span("", short(int(tick)))))
	}
	for _, tick := range ticks(low, high, 5) {
		label := view.Money(tick, unit)
		if unit != view.Dollars {
			label = short(int(tick))
		}
		marks = append(marks, app.Div().Class("mark").Style("left", x(tick)).Body(span("", label)))
	}
	near := func(a, b view.Replay) bool {
		return max(a.Cost-b.Cost, b.Cost-a.Cost) < (high-low)/16 && 12*max(loss.of(a).Most-loss.of(b).Most, loss.of(b).Most-loss.of(a).Most) < top
	}
	// Points that all but coincide share the first one's label.
	labels := make([][]string, len(s.points))
	for i, p := range s.points {
		first := 0
		for first < i && (labels[first] == nil || !near(s.points[first], p)) {
			first++
		}
		labels[first] = append(labels[first], p.Sweep.Value)
	}
	points := each(s.points, func(i int, p view.Replay) app.UI {
		lost := loss.of(p)
		name := fmt.Sprintf("%s %s: cost %s, %s %s", p.Sweep.Key, p.Sweep.Value, view.Money(p.Cost, unit), strings.ToLower(loss.name), lost)
		name += when(len(labels[i]) > 1, ". Close together: "+strings.Join(labels[i], ", "))
		return button("point", p.Sweep.Value, func() { state.picked = p.Sweep.Value }).Style("left", x(p.Cost)).Style("top", y(lost.Most)).Style("height", percent(lost.Most-lost.Least, top)).
			Aria("pressed", p.Sweep == picked.Sweep).Aria("label", name).Title(name).TabIndex(-1).Body(span("", strings.Join(labels[i], ", ")))
	})
	return app.Div().Class("scatter").Body(
		app.Div().Class("area").Body(app.Div().Body(marks...), app.Div().Body(points...)),
		app.P().Class("about").Text("→ Cost"+when(unit != view.Dollars, " in input tokens")+"   ↑ "+loss.name+" · lower left is better"),
	)
}

func (d *desk) sweepTable(s sweepAnswers) app.UI {
	state := &d.replaying().sweep
	loss := sweepLosses[state.loss]
	rows := each(s.points, func(_ int, p view.Replay) app.UI {
		return app.Tr().Body(
			app.Th().Scope("row").Body(button("name", p.Sweep.Value, func() { state.picked = p.Sweep.Value }).Aria("pressed", p.Sweep == s.picked(state.picked).Sweep).Text(p.Sweep.Value)),
			app.Td().Text(view.Number(len(p.Compactions))),
			app.Td().Class(when(p.Over > 0, "failed"), when(p.Over == 0, "zero")).Text(view.Number(p.Over)),
			app.Td().Text(view.Money(p.Cost, p.Unit)),
			app.Td().Text(loss.of(p).String()),
		)
	})
	head := each([]string{s.parameter.Key, "Compactions", "Over window", "Cost", loss.name}, func(_ int, title string) app.UI { return app.Th().Scope("col").Text(title) })
	return app.Div().Class("figures").Body(
		app.Table().Body(app.THead().Body(app.Tr().Body(head...)), app.TBody().Body(rows...)),
		app.P().Class("about").Hidden(len(s.points) == s.count || s.problem != "").Text(fmt.Sprintf("Replaying value %d of %d…", len(s.points)+1, s.count)),
	)
}

func (d *desk) agentSetting(s sweepAnswers) app.UI {
	state := d.replaying()
	if len(s.points) == 0 {
		return app.Div().Class("setting")
	}
	p := s.picked(state.sweep.picked)
	about := "To run " + p.Name + " at " + p.Sweep.Value + ":"
	if p.AgentSetting == "" {
		about = "No setting of a real agent gives " + p.Sweep.Key + " " + p.Sweep.Value + when(len(state.sweep.files) > 0, " for all these files") + "."
	}
	return app.Div().Class("setting").Body(
		span("about", about),
		button("link", p.AgentSetting, func() { d.copyFromReplay("setting", app.ValueOf(p.AgentSetting)) }).Hidden(p.AgentSetting == "").Text(cmp.Or(when(state.copied == "setting", "Copied"), "Copy setting")),
		app.Pre().TabIndex(0).Hidden(p.AgentSetting == "").Text(p.AgentSetting),
	)
}

func (d *desk) sweepFiles() app.UI {
	chips := each(d.replaying().sweep.files, func(_ int, file *addedFile) app.UI {
		return app.Li().Body(span("label", file.name+when(!file.open, " (reading…)")),
			button("plain", strconv.Itoa(file.key), func() { d.removeFile(file) }).Aria("label", "Remove "+file.name).Body(icon(closeIcon)))
	})
	return app.Div().Class("added").Body(
		span("about", "Over "+d.opened.Overview.Name+when(len(chips) > 0, " and")),
		app.Ul().Body(chips...),
		app.Label().Class("button").Body(app.Text("+ Add files"), app.Input().Type("file").Multiple(true).Class("offscreen").Aria("label", "Add files to the sweep").OnChange(func(ctx app.Context, _ app.Event) {
			files := ctx.JSSrc().Get("files")
			blobs := make([]app.Value, files.Length())
			for i := range blobs {
				blobs[i] = files.Index(i)
			}
			ctx.JSSrc().Set("value", "")
			d.addFiles(blobs)
		})),
	)
}

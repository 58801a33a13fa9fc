package replay

import (
	"cmp"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/state/replay"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

func (v *screen) sweep(r *replay.Results) app.UI {
	parts := []app.UI{app.Summary().Body(app.H2().Text("Find the best setting"))}
	if v.Sweep.Open {
		parts = append(parts, el.Part("sweep", func() app.UI { return v.swept(r) }))
	}
	return app.Details().Open(v.Sweep.Open).Body(parts...).
		OnToggle(func(ctx app.Context, _ app.Event) { v.Sweep.SetOpen(ctx.JSSrc().Get("open").Bool()) })
}

func (v *screen) swept(r *replay.Results) app.UI {
	swept, key := r.Sweep, r.Sweep.Parameter.Key
	var names []string
	for _, l := range r.Lines {
		if !l.IsReference() {
			names = append(names, l.Name)
		}
	}
	keys := el.Each(swept.Parameters, func(_ int, p view.Parameter) string { return p.Key })
	values := app.Input().Type("text").Value(swept.Values).Aria("invalid", swept.Problem != "").
		OnChange(func(ctx app.Context, _ app.Event) { v.Sweep.SetParameter(key, el.ValueOf(ctx)) }, app.EventScope(key))
	points := el.Each(swept.Rows, func(i int, row view.SweptValue) point {
		return point{&swept.Rows[i].Replay, row.Sweep.Value, cmp.Or(row.Marks(), el.When(row.Over > 0, "overflows")),
			cmp.Or(el.When(row.Best, "linea"), el.When(row.Current, "lineb"), "real"), row.Best}
	})
	return app.Div().Class("sweep").Role("region").Aria("label", "Sweep").Body(
		app.Div().Class("replay-controls").Body(
			choose("Strategy", names, swept.Line.Name, v.Sweep.SetLine),
			choose("Parameter", keys, key, func(key string) { v.Sweep.SetParameter(key, "") }),
			app.Label().Class("values").Body(app.Text("Values"), values),
			el.About(swept.Parameter.About),
		),
		el.Mistake(swept.Problem),
		app.H3().Hidden(swept.Sentence == "" && swept.Problem != "").Text(cmp.Or(swept.Sentence, waiting(swept.Progress))),
		app.Div().Class("swept").Hidden(len(points) == 0).Body(
			app.Div().Body(plot("Cost against loss, a point for each value", points)),
			app.Div().Body(v.sweepTable(swept), v.agentSetting(swept.Picked)),
		),
	)
}

// choose is a labelled list of options.
func choose(label string, options []string, current string, set func(string)) app.UI {
	list := app.Select().OnChange(func(ctx app.Context, _ app.Event) { set(el.ValueOf(ctx)) })
	return app.Label().Body(app.Text(label), list.Body(el.Each(options, func(_ int, option string) app.UI {
		return app.Option().Selected(option == current).Text(option)
	})...))
}

func (v *screen) sweepTable(swept replay.Swept) app.UI {
	var measures []view.Measure
	for _, m := range view.Measures(swept.Picked.Unit) {
		if m.Decides {
			measures = append(measures, m)
		}
	}
	rows := el.Each(swept.Rows, func(_ int, row view.SweptValue) app.UI {
		value := row.Sweep.Value
		pick := el.Button("name", value, func() { v.Sweep.Pick(value) }).Aria("pressed", row.Sweep == swept.Picked.Sweep).
			Body(app.Text(value), el.Span("standing", row.Marks()))
		return app.Tr().Body(append([]app.UI{app.Th().Scope("row").Body(pick)}, figures(row.Replay, measures)...)...)
	})
	return figureTable("Swept values", swept.Parameter.Key, measures, rows)
}

func (v *screen) agentSetting(p view.SweptValue) app.UI {
	setting, about := p.AgentSetting, "To run "+p.Name+" at "+p.Sweep.Value+":"
	if setting == "" {
		about = "No one setting of a real agent gives " + p.Sweep.Key + " " + p.Sweep.Value + "."
	}
	return app.Div().Class("setting").Body(
		el.Span("about", about),
		el.Button("link", setting, func() { v.CopySetting(setting) }).
			Hidden(setting == "").Text(el.CopyLabel("Copy setting", v.Copied == replay.CopySetting)),
		app.Pre().TabIndex(0).Hidden(setting == "").Text(setting),
	)
}

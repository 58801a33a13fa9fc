package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// replay is the whole transcript under each column's strategy: its cost and its loss.
type replay struct {
	app.Compo
	Shared
}

func (v *replay) OnMount(app.Context)  { v.Desk.askReplay() }
func (v *replay) OnUpdate(app.Context) { v.Desk.askReplay() }

func (v *replay) Render() app.UI {
	d := v.Desk
	if d.screen == nil {
		return app.Section()
	}
	r := d.replayed()
	return app.Section().Class("replay").Aria("label", "Replay").Aria("busy", len(r.missing) > 0).Body(
		app.Div().Body(
			app.Header().Body(
				app.H2().Text("Context size at each request"),
				app.P().Class("about").Text(view.HeldFixed),
				d.pricesMenu(r),
				d.reportControls(r),
			),
			d.idleHint(r),
			d.replayChart(r),
			d.replayTable(r),
			d.replayDetails(r),
		),
		d.sweepCard(r),
	)
}

// idleHint offers a smaller window where the session never fills its own.
func (d *desk) idleHint(r *replayed) app.UI {
	peak, idle := 0, true
	for _, l := range r.lines {
		if idle = idle && l.ready() && (l.column == nil || len(l.Replay.Run.Compactions) == 0); idle {
			peak = max(peak, l.Replay.Run.Peak)
		}
	}
	// Triggers leave room for a reply, which must not be all of the window.
	window := (peak*2/3 + d.screen.Budget.MaxOutput) / 1000 * 1000
	return app.P().Class("hint").Hidden(!idle || peak == 0).Body(
		app.Text("No strategy compacts: the session peaks at "+short(peak)+" of "+short(d.screen.Budget.Window)+". "),
		button("link", strconv.Itoa(window), func() { d.setCut(view.Cut{At: d.cut.At, Window: window, MaxOutput: d.cut.MaxOutput}) }).
			Hidden(window >= d.screen.Budget.Window || peak < 1000).Text("Replay it in a window of "+short(window)),
	)
}

func (r *replayed) unit() string {
	if r.basis == nil || r.basis.Error != "" {
		return view.Dollars
	}
	return r.basis.Replay.Basis.Unit
}

func (d *desk) replayTable(r *replayed) app.UI {
	state, measures := d.replaying(), view.Measures(r.unit())
	head := each(measures, func(_ int, m view.Measure) app.UI { return app.Th().Scope("col").Title(m.About).Text(m.Title) })
	rows := each(r.lines, func(_ int, l line) app.UI {
		name := button("name", l.name, func() { state.focus = when(state.focus != l.name, l.name) }).
			Aria("pressed", state.focus == l.name).Title("Pick out this line, and list what it lost").Body(lineSample(l.class), app.Text(l.name), span("preset", l.setting()))
		cells := []app.UI{app.Th().Scope("row").Body(name)}
		switch {
		case l.answer == nil:
			cells = append(cells, app.Td().Class("waiting").ColSpan(len(measures)).Text("Replaying…"))
		case !l.ready():
			cells = append(cells, app.Td().Class("waiting failed").ColSpan(len(measures)).Text(sentence(l.Error)))
		default:
			for _, m := range measures {
				text := m.Of(l.Replay.Run)
				cells = append(cells, app.Td().Class(when(text == "0", "zero"), when(m.Warns && text != "0", "failed")).ColSpan(1).Text(text))
			}
		}
		return app.Tr().Class(when(l.column == nil, "baseline")).DataSet("replayed", l.id()).Body(cells...)
	})
	return app.Div().Class("figures").TabIndex(0).Role("group").Aria("label", "Figures").Body(app.Table().Body(
		app.THead().Body(app.Tr().Body(append([]app.UI{app.Th().Scope("col").Text("Strategy")}, head...)...)),
		app.TBody().Body(rows...),
	))
}

func (l line) id() string {
	if l.column != nil {
		return l.column.strategy.ID
	}
	return map[string]string{"real": view.RecordedBaseline, "untouched": view.NoneBaseline}[l.class]
}

func (l line) setting() string {
	if l.column == nil {
		return ""
	}
	return l.column.Choice.Preset + when(len(l.column.Choice.Set) > 0, ", edited")
}

// replayDetails holds the warnings, how far to trust the figures, and what the picked line lost.
func (d *desk) replayDetails(r *replayed) app.UI {
	var warnings, lost []string
	focus := ""
	for _, l := range r.lines {
		if !l.ready() {
			continue
		}
		for _, warning := range l.Replay.Run.Warnings {
			warnings = append(warnings, l.name+": "+warning)
		}
		if l.name == d.replaying().focus {
			focus, lost = l.name, l.Replay.Run.Quotes
		}
	}
	notes := []string{"Sizes and costs are estimates. The top of a range also counts what was left to a stand-in or encrypted summary, or may have been paraphrased."}
	if r.basis != nil && r.basis.Error == "" {
		basis := r.basis.Replay.Basis
		if basis.Check != nil {
			notes = append(notes, basis.Check.Describe(basis.Unit))
		}
		notes = append(notes, basis.Notes...)
	}
	return app.Div().Class("details").Body(
		app.Div().Class("lost").Hidden(focus == "").Body(app.H3().Text(when(len(lost) == 0, "Nothing is ")+when(len(lost) > 0, "What is ")+"lost under "+focus), list(lost)),
		app.Div().Class("cautions").Hidden(len(warnings) == 0).Body(list(warnings)),
		app.P().Class("about").Text(strings.Join(notes, " ")),
	)
}

var priceLabels = [len(view.PriceKeys)]string{"Input", "Cache read", "Cache write", "Output", "Cache minutes"}

func (d *desk) pricesMenu(r *replayed) app.UI {
	state := d.replaying()
	if r.basis != nil && r.basis.Error == "" {
		state.shownPrices = r.basis.Replay.Basis.Prices
	}
	if len(state.shownPrices) == 0 {
		return menu("right prices", "Prices", app.Text("Prices"))
	}
	price := state.shownPrices[0]
	about := cmp.Or(price.Model, "An unnamed model") + ", in dollars for a million tokens: " + price.Source + "."
	if price.Unit != view.Dollars {
		about = cmp.Or(price.Model, "An unnamed model") + ", in multiples of one input token: " + price.Source + ". Enter an input price, for a million tokens, to get dollars."
	}
	panel := []app.UI{app.P().Class("about").Text(about)}
	for i, key := range view.PriceKeys {
		shown := strconv.FormatFloat(*price.Figures()[i], 'g', 6, 64)
		panel = append(panel, app.Div().Class("field").Body(
			app.Label().For("price-"+key).Text(priceLabels[i]),
			app.Input().ID("price-"+key).Type("text").Attr("inputmode", "decimal").Value(shown).OnChange(func(ctx app.Context, _ app.Event) {
				d.setPrice(key, strings.TrimSpace(valueOf(ctx)))
				ctx.JSSrc().Set("value", shown) // until the answer replaces it
			}, app.EventScope(key, shown)),
		))
	}
	others := each(state.shownPrices[1:], func(_ int, other view.Price) app.UI { return app.P().Class("about").Text(other.String()) })
	return menu("right prices", "Prices", app.Text("Prices"+when(len(state.prices) > 0, ", edited")), slices.Concat(panel, []app.UI{
		app.P().Class("mistake").Role("alert").Hidden(state.priceProblem == "").Text(state.priceProblem),
		app.Div().Body(others...),
		button("option", "prices", func() { state.prices, state.priceProblem = nil, "" }).Hidden(len(state.prices) == 0).Text("Back to the list prices"),
	})...)
}

func (d *desk) setPrice(key, text string) {
	state, prices := d.replaying(), map[string]string{}
	maps.Copy(prices, state.prices)
	if prices[key] = text; text == "" {
		delete(prices, key)
	}
	if _, err := view.ParsePrices(prices); err != nil {
		state.priceProblem = sentence(err.Error())
		return
	}
	state.prices, state.priceProblem = prices, ""
}

func (d *desk) reportControls(r *replayed) app.UI {
	state, waiting := d.replaying(), len(r.missing) > 0
	return app.Div().Class("report").Body(
		app.Label().Title("Without this, the report holds no transcript text. Credentials are always masked.").Body(
			app.Input().Type("checkbox").Checked(state.quote).OnChange(func(ctx app.Context, _ app.Event) { state.quote = ctx.JSSrc().Get("checked").Bool() }),
			app.Text("Quote what was lost"),
		),
		app.Div().Class("joined").Body(
			button("button primary", "report", func() {
				d.report(func(file view.File, bytes app.Value) { bridge().Call("save", bytes, file.Name, file.Type) })
			}).Disabled(waiting).Text("Download report"),
			button("button", "copy report", func() { d.report(func(_ view.File, bytes app.Value) { d.copyFromReplay("report", bytes) }) }).
				Disabled(waiting).Aria("label", "Copy report").Text(cmp.Or(when(state.copied == "report", "Copied"), "Copy")),
		),
	)
}

// report has the worker write up the figures that are on screen.
func (d *desk) report(deliver func(view.File, app.Value)) {
	r := d.replayed()
	if len(r.missing) > 0 || r.basis.Error != "" {
		return
	}
	c := view.Comparison{Files: []view.FileComparison{{Basis: r.basis.Replay.Basis}}, Sweep: r.sweep.points}
	for _, basis := range r.sweep.bases {
		c.Files = append(c.Files, view.FileComparison{Basis: basis, SweepOnly: true})
	}
	for _, l := range r.lines {
		if l.ready() {
			run := l.Replay.Run
			if run.Sizes = nil; !d.replaying().quote {
				run.Quotes = nil
			}
			c.Strategies = append(c.Strategies, run)
		}
	}
	d.ask(coreWorker, protocol.Request{Replay: &protocol.Replay{Report: &c}}, app.Null(), func(a answer) {
		if a.Error != "" {
			d.problem = sentence(a.Error)
			return
		}
		deliver(*a.Export, a.bytes)
	})
}

func (d *desk) copyFromReplay(name string, content app.Value) {
	d.copyOut(content, name, &d.replaying().copied)
}

// replayedBanner says, in the Compare view, that the columns show a replay's contexts.
func (d *desk) replayedBanner() app.UI {
	return app.P().Class("replayed").Hidden(!d.cut.Replayed).Body(
		app.Span().Body(
			app.B().Text(fmt.Sprintf("Replayed up to request %s. ", view.Number(d.cut.At))),
			app.Text("Each column starts from what its own earlier compactions left, so it can differ from the recorded budget above."),
		),
		button("link", "back", func() { d.show(replayView) }).Text("Back to Replay"),
		button("link", "recorded", func() { d.setCut(view.Cut{At: d.cut.At, Window: d.cut.Window, MaxOutput: d.cut.MaxOutput}) }).Text("Use the recorded context"),
	)
}

package ui

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// forgottenState is the controls of everything that tells what was forgotten, and the worker's last answer.
type forgottenState struct {
	recorded *int // the compaction whose column was opened
	pane     string
	copied   string

	tableShown bool // in place of Replay's chart
	table      protocol.TableQuery
	expanded   string // the fact whose verdicts are spelt out

	answer protocol.Forgotten
	asked  string // the last query, as JSON
	asking bool
}

// askForgotten brings the answer up to date. It asks nothing while nothing shows it.
func (d *desk) askForgotten() {
	f := &d.forgotten
	if f.asking || d.opened == nil || d.screen == nil || d.held() {
		return
	}
	query := protocol.ForgottenQuery{Cut: d.cut}
	if d.currentView().name == compareView {
		query.Find, query.Recorded = d.find, d.openCompaction()
	} else if d.showsFacts() {
		query.Table = &f.table
	}
	if query.Find == "" && query.Recorded == nil && query.Table == nil {
		f.answer, f.asked = protocol.Forgotten{}, ""
		return
	}
	for _, c := range d.columns {
		query.Columns = append(query.Columns, protocol.ColumnQuery{Key: c.Key, Choice: c.Choice})
	}
	encoded, _ := json.Marshal(query) // ask reports a failure
	if string(encoded) == f.asked {
		return
	}
	f.asked, f.asking = string(encoded), true
	opened := d.opened
	d.ask(coreWorker, protocol.Request{Forgotten: &query}, app.Null(), func(a answer) {
		switch f.asking = false; {
		case d.opened != opened:
		case a.Error != "":
			d.problem = sentence(a.Error)
		default:
			f.answer = *a.Forgotten
		}
		d.askForgotten()
	})
}

// sourceLink opens an item of the transcript, with some of its words marked.
func (d *desk) sourceLink(place view.Place, mark string) app.UI {
	if place.Item < 0 {
		return app.Span()
	}
	return button("link source", fmt.Sprint(place.Item, mark), func() {
		d.selection = &protocol.Selection{Column: protocol.FromTranscript, Item: place.Item, Tab: protocol.TextTab, Mark: mark}
		d.revealSelection()
		d.refresh()
	}).Title("Show " + place.String()).Text(cmp.Or(place.At(), "source"))
}

func verdictClass(v view.Verdict) string {
	switch {
	case v == view.Verbatim:
		return "judged held"
	case v.Lost():
		return "judged lost"
	case v == view.Close:
		return "judged near"
	}
	return "judged"
}

func verdictLabel(v view.Verdict, words string) app.HTMLSpan {
	return app.Span().Class(verdictClass(v)).Body(app.I().Aria("hidden", true).Text(v.Sign()), app.Span().Text(words))
}

var briefVerdicts = map[view.Verdict]string{view.Verbatim: "kept", view.Deferred: "summariser"}

// briefVerdict is for a list. Its title spells it out.
func briefVerdict(j view.Judgement) app.UI {
	return verdictLabel(j.Verdict, cmp.Or(briefVerdicts[j.Verdict], string(j.Verdict))).Title(j.Sentence())
}

// pathText puts a file's name ahead of its folder, which matters less and may be cut off.
func pathText(file string) []app.UI {
	folder, name := path.Split(file)
	return []app.UI{app.Text(name + " "), span("folder", folder)}
}

func factText(row view.FactRow) []app.UI {
	if row.Kind == view.ChangedFact || row.Kind == view.ReadFact {
		return pathText(row.Text)
	}
	return []app.UI{app.Text(row.Text)}
}

// passage quotes the text that a judgement offers, if it has one.
func passage(j view.Judgement) app.UI {
	if j.Passage == "" {
		return app.Blockquote().Hidden(true)
	}
	lead := cmp.Or(when(j.Verdict == view.Verbatim, "In "), "Closest, in ")
	return app.Blockquote().Class("passage").Body(span("about", lead+j.Where.String()+": "), app.Text(j.Passage))
}

// keeping answers "Did it keep this?" for a column, while there is text in the find box.
func (d *desk) keeping(key int) app.UI {
	k, answered := d.forgotten.answer.Lookups[key]
	if !answered || strings.TrimSpace(d.find) == "" {
		return app.Div().Hidden(true)
	}
	if key == protocol.FromTranscript && !k.Earlier {
		k.By = "" // it is this column's own compaction
	}
	source := app.UI(app.Span())
	if k.Source != nil {
		source = d.sourceLink(*k.Source, d.find)
	}
	return app.Div().Class("keeping", when(d.step == lastStep, "final")).Role("status").TabIndex(0).Body(
		app.P().Class("answer").Body(span("about", "Did it keep this?"), verdictLabel(k.Verdict, string(k.Verdict))),
		app.P().Hidden(k.Verdict == view.Verbatim).Body(app.Text(k.Sentence()+when(k.Source != nil, " Source: ")), source),
		passage(k.Judgement),
	)
}

// tallyBar shows the shares of facts that were kept, cannot be told, and were lost.
func tallyBar(t view.Tally) app.UI {
	part := func(class string, count int) app.UI {
		return app.I().Class(class).Style("width", percent(count, t.Total()))
	}
	label := fmt.Sprintf("%s word for word, %s uncertain, %s lost", view.Number(t.Kept), view.Number(t.Unsure), view.Number(t.Lost))
	return app.Div().Class("tally").Role("img").Aria("label", label).Title(label).Body(part("held", t.Kept), part("unsure", t.Unsure), part("lost", t.Lost))
}

func lostOf(t view.Tally) string { return "lost " + t.Range() + " of " + view.Number(t.Total()) }

// needs lists what was dropped and then needed.
func (d *desk) needs(h protocol.Hindsight) app.UI {
	if h.Calls == 0 {
		return app.Div().Class("needs").Body(app.P().Class("about").Text("The agent read no dropped file again, and repeated no dropped failure."))
	}
	return app.Div().Class("needs").Body(
		app.P().Body(app.Strong().Text("≈ "+view.Number(h.Tokens)+" tokens"), app.Text(" went, in "+view.Plural(h.Calls, "call")+", on getting back what had been dropped.")),
		app.Ul().Body(each(h.Needs, func(_ int, need view.Need) app.UI {
			target := app.Code().Text(need.Target)
			if need.What == view.ReadAgain {
				target = app.Code().Body(pathText(need.Target)...)
			}
			return app.Li().Body(
				target, span("figure", view.Number(need.Tokens)),
				app.Span().Class("about").Body(
					app.Text(need.What+" at "), d.sourceLink(need.Call, ""), app.Text("; first at "), d.sourceLink(need.Earlier, ""),
					span("dropper", ", dropped "+cmp.Or(when(need.Compaction == 0, "before the fork"), "at line "+strconv.Itoa(need.Compaction))),
				),
			)
		})...),
		app.P().Class("about").Hidden(len(h.Needs) == h.Calls).Text("These are the costliest "+view.Number(len(h.Needs))+"."),
	)
}

// resetForgotten drops all that belongs to the transcript that was open.
func (d *desk) resetForgotten() {
	if d.forgotten.recorded != nil {
		d.closeCompaction()
	}
	d.forgotten = forgottenState{tableShown: d.forgotten.tableShown, asking: d.forgotten.asking}
}

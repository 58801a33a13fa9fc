// Package forgotten is the Forgotten view and, in Compare, “Did it keep this?”.
package forgotten

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// Lookup answers “Did it keep this?” for a column, while there is text in the find box.
func Lookup(s *state.App, column int) app.UI {
	lookup, answered := s.Forgotten.Query.Answer.Lookups[column]
	if !answered || strings.TrimSpace(s.Rows.Find) == "" {
		return app.Div().Hidden(true)
	}
	if column == protocol.RecordedColumn && !lookup.Earlier {
		lookup.By = "" // it is this column's own compaction
	}
	if lookup.Verdict == view.Absent {
		lookup.Passage = "" // Recalled shows the nearest once, for all columns
	}
	source := app.UI(app.Span())
	if lookup.Source != nil {
		source = sourceLink(s, *lookup.Source, s.Rows.Find)
	}
	return app.Div().Class("keeping", el.When(s.Steps.AtEnd(), "final")).Role("status").TabIndex(0).Body(
		app.P().Class("answer").Body(el.Span("about", "Did it keep this?"), verdictLabel(lookup.Verdict, string(lookup.Verdict))),
		app.P().Hidden(lookup.Verdict == view.Verbatim).Body(app.Text(lookup.Sentence()+el.When(lookup.Source != nil, " Source: ")), source),
		passage(lookup.Judgement),
	)
}

// Recalled lists the passages that best answer the text in the find box, where nothing has it word for word.
func Recalled(s *state.App) app.UI {
	found := s.Forgotten.Query.Answer.Recalled
	parts := []app.UI{el.Span("about", "No exact match. The closest passages:")}
	for _, p := range found {
		opening, _, _ := strings.Cut(p.Text, "\n")
		place := view.Place{Item: p.Item, Line: p.Line, Label: "message"}
		if p.File != "" {
			place.Origin, place.Line = place.At()+" of "+p.File, 0
		}
		parts = append(parts, app.P().Body(
			sourceLink(s, place, strings.Trim(opening, "… ")), el.Span("speaker", p.Speaker), el.Span("said", p.Text), el.Span("ended", p.Ended),
		))
	}
	return el.Group("recalled", "Closest passages").TabIndex(0).Hidden(len(found) == 0).Body(parts...)
}

// sourceLink opens an item of the transcript, with some of its words marked.
func sourceLink(s *state.App, place view.Place, mark string) app.UI {
	if place.Item < 0 {
		return app.Span()
	}
	return el.Button("link source", fmt.Sprint(place.Item, mark), func() { s.Selection.SelectSource(place.Item, mark) }).
		Title("Show " + place.String()).Text(cmp.Or(place.At(), "source"))
}

func verdictClass(v view.Verdict) string {
	switch {
	case v.Kept():
		return "judged held"
	case v.Lost():
		return "judged lost"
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
	parent, name := path.Split(file)
	return []app.UI{app.Text(name + " "), el.Span("folder", parent)}
}

func factText(row view.FactRow) []app.UI {
	if row.Kind == view.ChangedFact || row.Kind == view.ReadFact {
		return pathText(row.Text)
	}
	return []app.UI{app.Text(row.Text)}
}

// literalClass marks the kinds of fact that are code, and not prose.
func literalClass(kind view.FactKind) string {
	literal := []view.FactKind{view.ChangedFact, view.ReadFact, view.NameFact, view.FailureFact, view.CheckFact, view.BranchFact}
	return el.When(slices.Contains(literal, kind), "literal")
}

// passage quotes the text that a judgement offers, if it has one.
func passage(j view.Judgement) app.UI {
	if j.Passage == "" {
		return app.Blockquote().Hidden(true)
	}
	lead := cmp.Or(el.When(j.Verdict == view.Verbatim, "In "), "Nearest, in ")
	return app.Blockquote().Class("passage").Body(el.Span("about", lead+j.Where.String()+": "), app.Text(j.Passage))
}

// tallyBar shows the shares of facts that were kept, cannot be told, and were lost.
func tallyBar(t view.Tally) app.UI {
	share := func(class string, count int) app.UI {
		return app.I().Class(class).Style("width", el.Percent(count, t.Total()))
	}
	label := fmt.Sprintf("%s kept, %s uncertain, %s lost", view.Number(t.Kept), view.Number(t.Unsure), view.Number(t.Lost))
	return app.Span().Class("tally").Role("img").Aria("label", label).Title(label).
		Body(share("held", t.Kept), share("unsure", t.Unsure), share("lost", t.Lost))
}

// needs lists what was dropped and then needed.
func needs(s *state.App, h protocol.Hindsight) app.UI {
	return app.Div().Class("needs").Body(
		app.Ul().Body(el.Each(h.Needs, func(_ int, need view.Need) app.UI {
			target := app.Code().Text(need.Target)
			if need.What == view.ReadAgain {
				target = app.Code().Body(pathText(need.Target)...)
			}
			return app.Li().Body(
				target, el.Span("figure", view.Number(need.Tokens)),
				app.Span().Class("about").Body(
					app.Text(need.What+" at "), sourceLink(s, need.Call, ""), app.Text("; first at "), sourceLink(s, need.Earlier, ""),
				),
			)
		})...),
		el.About("These are the costliest "+view.Number(len(h.Needs))+"; carryover forgotten --all lists the rest.").
			Hidden(len(h.Needs) == h.Calls),
	)
}

package ui

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// factTable shows each fact's fate in the recorded compactions and under each column's strategy.
type factTable struct {
	app.Compo
	Shared
}

func (d *desk) showsFacts() bool { return d.currentView().name == replayView && d.forgotten.tableShown }

// replayOrFacts is the Replay view: its own two tabs, and what the chosen one shows.
func replayOrFacts(s Shared) []app.UI {
	d := s.Desk
	tab := func(name string, facts bool) app.UI {
		return button("button", name, func() {
			d.forgotten.tableShown = facts
			d.askForgotten()
		}).Aria("pressed", d.forgotten.tableShown == facts).Text(name)
	}
	tabs := app.Div().Class("halves", "joined").Role("group").Aria("label", "Part of the replay").Body(tab("Cost and size", false), tab("What was forgotten", true))
	if d.forgotten.tableShown {
		return []app.UI{tabs, &factTable{Shared: s}, &detail{Shared: s}}
	}
	return []app.UI{tabs, &replay{Shared: s}}
}

func (v *factTable) Render() app.UI {
	d := v.Desk
	table := d.forgotten.answer.Table
	section := app.Section().Class("forgotten").Aria("label", "What was forgotten").Aria("busy", table == nil || d.forgotten.asking || d.busy)
	if table == nil {
		return section.Body(app.P().Class("about").Text("Finding the facts…"))
	}
	hindsight := d.needs(table.Hindsight)
	if len(d.opened.Overview.Compactions) == 0 {
		hindsight = app.P().Class("about").Text("This transcript records no compaction, so nothing was dropped.")
	}
	return section.Body(
		app.Div().Class("ledger").Body(v.controls(table), v.table(table)),
		app.Aside().Aria("label", "Hindsight").TabIndex(0).Body(app.H2().Text("Hindsight"), hindsight),
	)
}

func (v *factTable) change(query protocol.TableQuery) {
	v.Desk.forgotten.table = query
	v.Desk.askForgotten()
	app.Window().GetElementByID("facts").Set("scrollTop", 0)
}

func (v *factTable) kindButton(class string, kind view.FactKind, from int) app.HTMLButton {
	return button(class, fmt.Sprint(kind, from), func() {
		v.change(protocol.TableQuery{Kind: kind, From: from, GoneOnly: v.Desk.forgotten.table.GoneOnly})
	})
}

func (v *factTable) controls(table *protocol.Table) app.UI {
	d := v.Desk
	query := &d.forgotten.table
	place := "at the end"
	if d.cut.At > 0 {
		place = "before request " + view.Number(d.cut.At)
	}
	kinds := each(table.Groups, func(_ int, group protocol.FactGroup) app.UI {
		return v.kindButton("fate", group.Kind, 0).Aria("pressed", query.Kind == group.Kind).Text(group.Kind.Heading() + " " + view.Number(group.Total))
	})
	return app.Header().Body(
		app.H2().Text("The facts "+place),
		span("about", "Press one for its reasons. Move the cut, or click a ◆, for another moment."),
		button("button", "gone", func() { v.change(protocol.TableQuery{Kind: query.Kind, GoneOnly: !query.GoneOnly}) }).Aria("pressed", query.GoneOnly).Text("Hide what all keep"),
		app.Div().Class("kinds").Role("group").Aria("label", "Kind of fact").Body(
			append([]app.UI{v.kindButton("fate", "", 0).Aria("pressed", query.Kind == "").Text("All")}, kinds...)...,
		),
	)
}

func columnName(c view.FactColumn) string {
	return c.Name + when(c.Strategy == "" && c.Line > 0, ", line "+strconv.Itoa(c.Line))
}

func (v *factTable) table(table *protocol.Table) app.UI {
	head := []app.UI{app.Th().Scope("col").Text("Fact"), app.Th().Scope("col").Text("Source")}
	for _, c := range table.Columns {
		name, about := c.Name, cmp.Or(string(c.Summary), "no summary")
		if c.Strategy == "" {
			name, about = cmp.Or(when(c.Summary == "", "◇"), "◆")+" Recorded", cmp.Or(when(c.Line == 0, "inherited"), "line "+strconv.Itoa(c.Line))
		}
		head = append(head, app.Th().Class("judge").Scope("col").Body(
			app.Strong().Text(name), span("about", about), tallyBar(c.Tally), app.Span().Text(strings.Replace(lostOf(c.Tally), " to ", "–", 1)),
			span("about", when(c.Earlier > 0, view.Number(c.Earlier)+" of them earlier")).Title("These were gone before this compaction began."),
		))
	}
	parts := []app.UI{app.THead().Body(app.Tr().Body(head...))}
	for _, group := range table.Groups {
		if len(group.Rows) > 0 {
			parts = append(parts, v.group(group, table.Columns))
		}
	}
	return app.Div().ID("facts").TabIndex(0).Role("group").Aria("label", "Facts").Body(
		app.Table().Body(parts...),
		app.P().Class("about").Hidden(len(parts) > 1).Text("There is no such fact before this point."),
	)
}

func (v *factTable) group(group protocol.FactGroup, columns []view.FactColumn) app.UI {
	width, end := len(columns)+2, group.From+len(group.Rows)
	paged := v.Desk.forgotten.table.Kind != ""
	rows := []app.UI{app.Tr().Class("heading").Body(app.Th().Scope("rowgroup").ColSpan(width).Body(
		app.Text(group.Kind.Heading()),
		span("about", when(len(group.Rows) < group.Total, fmt.Sprintf("%s to %s of %s, newest first", view.Number(group.From+1), view.Number(end), view.Number(group.Total)))),
		v.kindButton("link", group.Kind, 0).Hidden(paged || end == group.Total).Text("Show all"),
		v.kindButton("link", group.Kind, max(0, group.From-protocol.FactsPerPage)).Hidden(group.From == 0).Text("Newer"),
		v.kindButton("link", group.Kind, end).Hidden(!paged || end == group.Total).Text("Older"),
	))}
	for _, row := range group.Rows {
		rows = append(rows, v.row(row, columns)...)
	}
	return app.TBody().Class(when(isLiteral(group.Kind), "literal")).Body(rows...)
}

// row is a fact's line and, once that is pressed, another that spells out its verdicts.
func (v *factTable) row(row view.FactRow, columns []view.FactColumn) []app.UI {
	d := v.Desk
	id := strconv.Itoa(row.Source.Item) + row.Text
	expanded := d.forgotten.expanded == id
	cells := []app.UI{
		app.Th().Scope("row").Body(button("fact", id, func() { d.forgotten.expanded = when(d.forgotten.expanded != id, id) }).Aria("expanded", expanded).Body(factText(row)...)),
		app.Td().Body(d.sourceLink(row.Source, row.Opening)),
	}
	var reasons []app.UI
	for i, fate := range row.Fates {
		if fate.Verdict == "" {
			cells = append(cells, app.Td().Title("It was not in the context then."))
			continue
		}
		cells = append(cells, app.Td().Class(when(fate.Earlier, "earlier")).Body(briefVerdict(fate)))
		if expanded {
			reasons = append(reasons, app.Li().Body(app.Strong().Text(columnName(columns[i])+". "), app.Text(fate.Sentence()), passage(fate)))
		}
	}
	lines := []app.UI{app.Tr().Body(cells...)}
	if expanded {
		lines = append(lines, app.Tr().Class("reasons").Body(app.Td().ColSpan(len(cells)).Body(app.Ul().Body(reasons...))))
	}
	return lines
}

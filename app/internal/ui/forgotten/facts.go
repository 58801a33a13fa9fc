package forgotten

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// facts shows each fact's fate in the recorded compactions and under each column's strategy.
func facts(s *state.App) app.UI {
	return el.Part("facts", func() app.UI {
		table := s.Forgotten.Query.Answer.Table
		busy := table == nil || s.Forgotten.Query.Busy() || s.Screen.Busy()
		section := app.Section().Class("forgotten").Aria("label", "Under each strategy").Aria("busy", busy)
		if table == nil {
			return section.Body(el.About("Finding the facts…"))
		}
		return section.Body(app.Div().Class("fact-list").Body(factControls(s, table), factTable(s, table)))
	})
}

// pageButton changes which facts are listed, and shows them from their top.
func pageButton(class, scope string, change func()) app.HTMLButton {
	return el.Button(class, scope, func() {
		change()
		app.Window().GetElementByID("facts").Set("scrollTop", 0)
	})
}

func kindButton(f *state.Forgotten, class string, kind view.FactKind, from int) app.HTMLButton {
	return pageButton(class, fmt.Sprint(kind, from), func() { f.ShowKind(kind, from) })
}

func factControls(s *state.App, table *protocol.Table) app.UI {
	f := &s.Forgotten
	chip := func(kind view.FactKind, text string) app.UI {
		return kindButton(f, "fate", kind, 0).Aria("pressed", f.Table.Kind == kind).Text(text)
	}
	kinds := []app.UI{chip("", "What matters")}
	for _, group := range table.Groups {
		kinds = append(kinds, chip(group.Kind, group.Kind.Heading()+" "+view.Number(group.Total)))
	}
	return app.Header().Body(
		app.H2().Text("The facts "+s.Cut.Place()),
		el.Span("about", "Press one for its reasons. For another moment, move the cut in Compare."),
		pageButton("button", "gone", f.ToggleGoneOnly).Aria("pressed", f.Table.GoneOnly).Text("Hide what all keep"),
		el.Group("kinds", "Kind of fact").Body(kinds...),
	)
}

func factTable(s *state.App, table *protocol.Table) app.UI {
	head := []app.UI{app.Th().Scope("col").Text("Fact"), app.Th().Scope("col").Text("Source")}
	for _, c := range table.Columns {
		head = append(head, columnHeading(c))
	}
	parts := []app.UI{app.THead().Body(app.Tr().Body(head...))}
	for _, group := range table.Groups {
		if len(group.Rows) == 0 {
			continue
		}
		rows := []app.UI{groupHeading(&s.Forgotten, group, len(head))}
		for _, row := range group.Rows {
			rows = append(rows, factRow(s, row, table.Columns)...)
		}
		parts = append(parts, app.TBody().Class(literalClass(group.Kind)).Body(rows...))
	}
	return app.Div().ID("facts").TabIndex(0).Role("group").Aria("label", "Facts").Body(
		app.Table().Body(parts...),
		el.About("There is no such fact before this point.").Hidden(len(parts) > 1),
	)
}

func columnHeading(c view.FactColumn) app.UI {
	name, about := c.Name, cmp.Or(string(c.Summary), "no summary")
	if c.Strategy == "" {
		name = cmp.Or(el.When(c.Summary == "", "◇"), "◆") + " Recorded"
		about = cmp.Or(el.When(c.Line == 0, "inherited"), "line "+strconv.Itoa(c.Line))
	}
	earlier := el.When(c.Earlier > 0, view.Number(c.Earlier)+" of them earlier")
	return app.Th().Class("judge").Scope("col").Body(
		app.Strong().Text(name), el.Span("about", about),
		tallyBar(c.Tally), app.Span().Text(c.Tally.Score()), el.Span("about", c.Caveat()),
		el.Span("about", earlier).Title("These were gone before this compaction began."),
	)
}

func groupHeading(f *state.Forgotten, group protocol.FactGroup, width int) app.UI {
	paged, end := f.Table.Kind != "", group.From+len(group.Rows)
	shown := fmt.Sprintf("%s to %s of %s", view.Number(group.From+1), view.Number(end), view.Number(group.Total))
	if group.From == 0 {
		shown = view.Number(end) + " of " + view.Number(group.Total)
	}
	return app.Tr().Class("heading").Body(app.Th().Scope("rowgroup").ColSpan(width).Body(
		app.Text(group.Kind.Heading()),
		el.Span("about", el.When(len(group.Rows) < group.Total, shown)),
		kindButton(f, "link", group.Kind, 0).Hidden(paged || end == group.Total).Text("Show all"),
		kindButton(f, "link", group.Kind, max(0, group.From-protocol.FactsPerPage)).Hidden(group.From == 0).Text("Previous"),
		kindButton(f, "link", group.Kind, end).Hidden(!paged || end == group.Total).Text("Next"),
	))
}

// factRow is a fact's line and, once that is pressed, another that spells out its verdicts.
func factRow(s *state.App, row view.FactRow, columns []view.FactColumn) []app.UI {
	id := strconv.Itoa(row.Source.Item) + row.Text
	expanded := s.Forgotten.Expanded == id
	fact := el.Button("fact", id, func() { s.Forgotten.ToggleFact(id) }).Aria("expanded", expanded).
		Body(append([]app.UI{el.Span("unscored", el.When(row.Minor, "not scored"))}, factText(row)...)...)
	cells := []app.UI{app.Th().Scope("row").Body(fact), app.Td().Body(sourceLink(s, row.Source, row.Opening))}
	var reasons []app.UI
	for i, fate := range row.Fates {
		if fate.Verdict == "" {
			cells = append(cells, app.Td().Title("It was not in the context then."))
			continue
		}
		cells = append(cells, app.Td().Class(el.When(fate.Earlier, "earlier")).Body(briefVerdict(fate)))
		if c := &columns[i]; expanded {
			name := c.Name + el.When(c.Strategy == "" && c.Line > 0, ", line "+strconv.Itoa(c.Line))
			reasons = append(reasons, app.Li().Body(app.Strong().Text(name+". "), app.Text(fate.Sentence()), passage(fate)))
		}
	}
	lines := []app.UI{app.Tr().Body(cells...)}
	if expanded {
		lines = append(lines, app.Tr().Class("reasons").Body(app.Td().ColSpan(len(cells)).Body(app.Ul().Body(reasons...))))
	}
	return lines
}

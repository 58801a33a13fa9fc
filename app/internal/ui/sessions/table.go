package sessions

import (
	"fmt"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
)

const (
	tableID        = "session-rows"
	leastRowHeight = 46 // pixels: see --row in sessions.css
)

func table(s *state.App) app.UI {
	list := &s.List
	return app.Div().ID(tableID).Role("treegrid").TabIndex(0).Aria("label", "Sessions").
		Aria("rowcount", len(list.Rows)+1).Aria("activedescendant", activeID(list)).
		OnScroll(func(ctx app.Context, _ app.Event) {
			list.ScrolledTo(ctx.JSSrc().Get("scrollTop").Int() / rowHeight(ctx.JSSrc()))
		}).
		Body(
			app.Div().Class("orders").Role("row").Aria("rowindex", 1).
				Body(el.Each(folder.Orders, func(_ int, order folder.Order) app.UI { return columnHeader(list, order) })...),
			rowsInView(s),
		)
}

func columnHeader(list *state.List, order folder.Order) app.UI {
	sorted := "none"
	switch {
	case order == list.Query.Order && list.Query.Ascending():
		sorted = "ascending"
	case order == list.Query.Order:
		sorted = "descending"
	}
	return app.Div().Role("columnheader").Aria("sort", sorted).
		Body(el.Button("", string(order), func() { list.SetOrder(order) }).Text(string(order)))
}

func rowsInView(s *state.App) app.UI {
	rows := s.List.Rows
	_, height := app.Window().Size()
	count := height/leastRowHeight + 2*state.SpareRows
	from := max(0, min(s.List.Top-state.SpareRows, len(rows)-count))
	heightOf := func(rows int) string { return fmt.Sprintf("calc(%d * var(--row))", rows) }
	return app.Div().Role("rowgroup").Hidden(len(rows) == 0).Style("height", heightOf(len(rows))).Style("padding-top", heightOf(from)).Body(
		el.Each(rows[from:min(len(rows), from+count)], func(i int, r folder.Row) app.UI { return row(s, from+i, r) })...,
	)
}

func rowID(row int) string { return "session-" + strconv.Itoa(row) }

func activeID(list *state.List) string { return el.When(len(list.Rows) > 0, rowID(list.Active)) }

// rowHeight is measured, since a phone's rows are taller.
func rowHeight(table app.Value) int {
	if row := table.Call("querySelector", ".session"); row.Truthy() {
		return max(leastRowHeight, row.Get("offsetHeight").Int())
	}
	return leastRowHeight
}

func focusTable() { app.Window().GetElementByID(tableID).Call("focus") }

// ScrollToActive brings the active row into view.
func ScrollToActive(ctx app.Context, s *state.App) {
	if table := app.Window().GetElementByID(tableID); table.Truthy() {
		height, room := rowHeight(table), table.Get("clientHeight").Int()-table.Get("firstElementChild").Get("offsetHeight").Int()
		y := s.List.Active * height
		top := min(y, max(table.Get("scrollTop").Int(), y+height-room))
		table.Set("scrollTop", top)
		ctx.Dispatch(func(app.Context) { s.List.ScrolledTo(top / height) }) // a list mounted anew has had no scroll event
	}
}

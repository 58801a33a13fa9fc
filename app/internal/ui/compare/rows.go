package compare

import (
	"slices"
	"strconv"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/app/internal/ui/forgotten"
	"carryover/core/view"
)

// filter says which items are listed, if not all and, during a search, whether the column kept the text.
func (p column) filter() app.UI {
	c, rows := p.c, p.c.Rows
	all := func() { c.ToggleCell(c.Rows.Part, c.Rows.Fate) }
	return app.Div().Class("filter").Body(
		forgotten.Lookup(p.s, c.Key),
		app.P().Hidden(rows.Part == "").Body(
			app.Strong().Text(string(rows.Part)+", "+el.FateName(rows.Fate)),
			el.Button("link", p.scope("all")+el.Pointer(c), all).Text("Show all"),
		),
		app.P().Hidden(p.s.Rows.Find == "").Text(view.Number(p.shown.Rows.Total)+" found"),
	)
}

// rows draws only the rows in view, inside a box as tall as all of them.
func (p column) rows() app.UI {
	s, c, rows := p.s, p.c, p.shown.Rows
	list := el.Each(rows.Rows, func(_ int, row protocol.Row) el.Markup {
		gone := !row.Fate.Remains() || row.Fate == protocol.Earlier
		class := "row" + el.When(gone, " gone") + el.When(row.Touched && !s.Steps.AtEnd(), " touched")
		fate := el.FateLabel(row)
		if h := p.shown.Trace.Handover; h != nil && slices.Contains(h.Pinned, row.Item) {
			fate = el.Cell("fate pinned", "pinned")
		}
		selected := strconv.FormatBool(s.Selection.Has(c.Key, row.Item))
		return el.Pick(row.Item, el.Attrs{"class", class, "aria-pressed", selected}, el.RowCells(row.Row), fate)
	})
	pixels := func(rows int) string { return strconv.Itoa(rows*state.RowHeight) + "px" }
	cover := func(ctx app.Context, _ app.Event) { c.Cover(viewport(ctx.JSSrc())) }
	return el.Group("rows", "Items").ID(rowsID(c)).OnScroll(cover, app.EventScope(el.Pointer(c))).Body(
		el.About("No item matches.").Hidden(rows.Total > 0),
		el.Picks(p.scope("rows"), el.Div(list), func(item int) { s.Selection.Select(c.Key, item) }).
			Style("height", pixels(rows.Total)).Style("padding-top", pixels(rows.From)),
	)
}

func rowsID(c *state.Column) string { return "rows-" + strconv.Itoa(c.Key) }

func viewport(list app.Value) state.Viewport {
	return state.Viewport{Top: list.Get("scrollTop").Int(), Height: list.Get("clientHeight").Int()}
}

// PlaceRows scrolls each list to what its new rows were fetched for.
func PlaceRows(s *state.App) {
	s.Rows.Remeasure()
	for _, c := range s.Columns.Shown() {
		list := app.Window().GetElementByID(rowsID(c))
		if c.Shown() == nil || !list.Truthy() {
			continue
		}
		if top, scrolls := c.Place(viewport(list)); scrolls {
			list.Set("scrollTop", top)
		}
		c.Cover(viewport(list))
		el.Bridge().Call("watchRows", list)
	}
}

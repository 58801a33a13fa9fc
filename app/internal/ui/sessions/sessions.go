// Package sessions is the list of a folder's sessions.
package sessions

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

const rowHeight = 46 // pixels, as in sessions.css

// Button leads back to the list, where there is one.
func Button(s *state.App, label string) app.UI {
	b := el.Button("button to-list", "list", s.Nav.ShowList).Text(label)
	if !s.Folder.HasSessions() {
		return b.Hidden(true)
	}
	return b
}

// BackButton leads back to the open transcript, where there is one.
func BackButton(s *state.App) app.UI {
	return el.Button("button", "back", s.Nav.Back).Hidden(s.Screen.Screen == nil).Text("Back to the open transcript")
}

// Draw draws the list.
func Draw(s *state.App) app.UI {
	if !s.Nav.OnList() {
		return app.Section().Hidden(true)
	}
	list := &s.List
	active := el.When(len(list.Rows) > 0, rowID(list.Active))
	orders := el.Each([]folder.Order{folder.ByTitle, folder.ByProject, folder.ByDate, folder.BySize}, func(_ int, order folder.Order) app.UI {
		return el.Button("", string(order), func() { list.SetOrder(order) }).
			Aria("pressed", order == list.Query.Order).Aria("label", "Sort by "+strings.ToLower(string(order))).Text(string(order))
	})
	return app.Section().Class("sessions").Aria("busy", s.Folder.Pending() > 0).Body(
		app.Header().Body(el.Brand(), BackButton(s), el.Button("button", "open", s.Nav.LeaveList).Text("Open…")),
		app.H1().Text("Choose a session"),
		app.Input().ID("find-session").Type("search").Placeholder("Search titles, projects, dates and ids").Attr("autocomplete", "off").
			Role("combobox").Aria("label", "Search the sessions").Aria("expanded", true).
			Aria("haspopup", "tree").Aria("controls", "session-rows").Aria("activedescendant", active).
			OnInput(func(ctx app.Context, _ app.Event) { list.SetFind(el.ValueOf(ctx)) }),
		app.Div().Class("orders").Body(orders...),
		app.Div().ID("session-rows").Role("tree").TabIndex(0).Aria("label", "Sessions").Aria("activedescendant", active).
			OnScroll(func(ctx app.Context, _ app.Event) { list.ScrolledTo(ctx.JSSrc().Get("scrollTop").Int() / rowHeight) }).
			Body(rowsInView(s)),
		footer(s),
	)
}

func rowsInView(s *state.App) app.UI {
	rows := s.List.Rows
	_, height := app.Window().Size()
	count := height/rowHeight + 2*state.SpareRows
	from := max(0, min(s.List.Top-state.SpareRows, len(rows)-count))
	return app.Div().Style("height", fmt.Sprintf("%dpx", len(rows)*rowHeight)).Style("padding-top", fmt.Sprintf("%dpx", from*rowHeight)).Body(
		el.Each(rows[from:min(len(rows), from+count)], func(i int, r folder.Row) app.UI { return row(s, from+i, r) })...,
	)
}

func rowID(row int) string { return "session-" + strconv.Itoa(row) }

func row(s *state.App, at int, r folder.Row) app.UI {
	list := &s.List
	about := el.Dotted(
		el.When(s.Transcript != nil && r.File == s.Transcript.File(), "Open now"), r.Agent, el.When(r.Subagent, "subagent"),
		el.When(r.Reverted, "reverted"), el.When(r.Origin != "" && !r.Reverted, "fork"), r.Name(),
	)
	level := 1
	if r.Nested {
		level = 2
	}
	item := app.Div().Class("session").ID(rowID(at)).Role("treeitem").Aria("level", level).Aria("selected", at == list.Active)
	if r.Subagents > 0 {
		item = item.Aria("expanded", r.Expanded)
	}
	return item.OnClick(func(_ app.Context, e app.Event) {
		if e.Get("target").Call("closest", ".subagents").Truthy() {
			list.ToggleSubagents(at)
		} else {
			list.Open(at)
		}
	}, app.EventScope(at)).Body(
		app.Div().Class("what").Body(app.Strong().Title(r.Heading()).Text(r.Heading()), el.Span("about", about).Title(r.Path)),
		el.Span("subagents", el.When(r.Subagents > 0, view.Plural(r.Subagents, "subagent"))),
		el.Span("project", r.Project()).Title(r.Directory),
		el.Span("date", r.Date().Local().Format(folder.DateLayout)),
		el.Span("size", el.FileSize(r.Size)),
	)
}

func footer(s *state.App) app.UI {
	list, pending := &s.List, s.Folder.Pending()
	var found, subagents, others int
	for _, f := range s.Folder.Files {
		switch {
		case f.Subagent:
			subagents++
		case f.IsSession():
			found++
		case f.MayBeSession():
			others++
		}
	}
	text := view.Plural(found, "session") + el.When(subagents > 0, " and "+view.Plural(subagents, "subagent")) + "."
	switch {
	case pending > 0:
		text = "Reading… " + view.Plural(pending, "file") + " to go."
	case found+subagents == 0:
		text = "Found no session in " + view.Plural(len(s.Folder.Files), "file") + "."
	case len(list.Rows) == 0:
		text = "No session matches."
	case list.Query.Find != "":
		text = view.Number(len(list.Rows)) + " found, of " + text
	}
	if s.Folder.Unreadable > 0 {
		text += " " + view.Plural(s.Folder.Unreadable, "file") + " could not be read. If an agent is still writing, choose the folder again."
	}
	return app.Footer().Body(
		app.P().Role("status").Text(text),
		el.Button("button", "others", list.ToggleOthers).
			Hidden(others == 0 || pending > 0).Aria("pressed", list.Query.Others).Text("Show "+view.Plural(others, "other file")),
		el.Span("keys", "↑ ↓ choose · Enter opens · → ← subagents"),
	)
}

// FocusSearch is the only place that sets the field's text: a drawing that lags behind the keys would undo them.
func FocusSearch(s *state.App) {
	if field := app.Window().GetElementByID("find-session"); field.Truthy() {
		field.Set("value", s.List.Query.Find)
		field.Call("focus")
		field.Call("select")
	}
}

// ScrollToActive brings the active row into view.
func ScrollToActive(ctx app.Context, s *state.App) {
	if rows := app.Window().GetElementByID("session-rows"); rows.Truthy() {
		y := s.List.Active * rowHeight
		top := min(y, max(rows.Get("scrollTop").Int(), y+rowHeight-rows.Get("clientHeight").Int()))
		rows.Set("scrollTop", top)
		ctx.Dispatch(func(app.Context) { s.List.ScrolledTo(top / rowHeight) }) // a list mounted anew has had no scroll event
	}
}

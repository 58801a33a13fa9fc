package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/core/view"
)

// sessions is the list of a folder's sessions.
type sessions struct {
	app.Compo
	Shared
}

const sessionHeight = 46 // pixels, as in sessions.css

func (d *desk) onList() bool {
	return d.shelf != nil && d.shelf.shown && (d.screen == nil || d.choosing)
}

func (d *desk) showList() {
	d.shelf.shown, d.choosing, d.problem = true, true, ""
	d.moveInList(d.shelf.active)
	d.ctx.Defer(func(app.Context) {
		// Set here only: a render that lags behind the keys would undo them.
		if field := app.Window().GetElementByID("find-session"); field.Truthy() {
			field.Set("value", d.shelf.query.Find)
			field.Call("focus")
			field.Call("select")
		}
	})
}

// listButton leads back to the list, where there is one.
func (d *desk) listButton(label string) app.UI {
	b := button("button to-list", "list", d.showList).Text(label)
	if d.shelf == nil || !slices.ContainsFunc(d.shelf.files, (*folder.File).IsSession) {
		return b.Hidden(true)
	}
	return b
}

func (l *sessions) Render() app.UI {
	d := l.Desk
	if !d.onList() {
		return app.Section().Hidden(true)
	}
	s := d.shelf
	active := when(len(s.rows) > 0, sessionID(s.active))
	orders := each([]folder.Order{folder.ByTitle, folder.ByProject, folder.ByDate, folder.BySize}, func(_ int, order folder.Order) app.UI {
		return button("", string(order), func() { d.requery(func(q *folder.Query) { q.Order = order }) }).
			Aria("pressed", order == s.query.Order).Aria("label", "Sort by "+strings.ToLower(string(order))).Text(string(order))
	})
	return app.Section().Class("sessions").Aria("busy", s.pending() > 0).Body(
		app.Header().Body(
			brand(),
			button("button", "back", func() { d.choosing, d.problem = false, "" }).Hidden(d.screen == nil).Text("Back to the open transcript"),
			button("button", "open", func() { d.shelf.shown, d.problem = false, "" }).Text("Open…"),
		),
		app.H1().Text("Choose a session"),
		app.Input().ID("find-session").Type("search").Placeholder("Search titles, projects, dates and ids").Attr("autocomplete", "off").
			Role("combobox").Aria("label", "Search the sessions").Aria("expanded", true).Aria("haspopup", "tree").Aria("controls", "session-rows").Aria("activedescendant", active).
			OnInput(func(ctx app.Context, _ app.Event) { d.requery(func(q *folder.Query) { q.Find = valueOf(ctx) }) }),
		app.Div().Class("orders").Body(orders...),
		app.Div().ID("session-rows").Role("tree").TabIndex(0).Aria("label", "Sessions").Aria("activedescendant", active).
			OnScroll(func(ctx app.Context, _ app.Event) { d.shelf.top = ctx.JSSrc().Get("scrollTop").Int() / sessionHeight }).Body(l.rowsInView()),
		l.footer(),
	)
}

func (l *sessions) rowsInView() app.UI {
	s := l.Desk.shelf
	_, height := app.Window().Size()
	count := height/sessionHeight + 2*spareRows
	from := max(0, min(s.top-spareRows, len(s.rows)-count))
	return app.Div().Style("height", fmt.Sprintf("%dpx", len(s.rows)*sessionHeight)).Style("padding-top", fmt.Sprintf("%dpx", from*sessionHeight)).Body(
		each(s.rows[from:min(len(s.rows), from+count)], func(i int, row folder.Row) app.UI { return l.row(from+i, row) })...,
	)
}

func sessionID(row int) string { return "session-" + strconv.Itoa(row) }

func (l *sessions) row(at int, row folder.Row) app.UI {
	d := l.Desk
	about := slices.DeleteFunc([]string{
		when(row.File == d.source.file, "Open now"), row.Agent, when(row.Subagent, "subagent"),
		when(row.Reverted, "reverted"), when(row.Origin != "" && !row.Reverted, "fork"), row.Name(),
	}, func(part string) bool { return part == "" })
	level := 1
	if row.Nested {
		level = 2
	}
	item := app.Div().Class("session").ID(sessionID(at)).Role("treeitem").Aria("level", level).Aria("selected", at == d.shelf.active)
	if row.Subagents > 0 {
		item = item.Aria("expanded", row.Expanded)
	}
	return item.OnClick(func(_ app.Context, e app.Event) {
		d.shelf.active = at
		if e.Get("target").Call("closest", ".subagents").Truthy() {
			d.expand(!d.shelf.rows[at].Expanded)
		} else {
			d.openFile(d.shelf.rows[at].File)
		}
	}, app.EventScope(at)).Body(
		app.Div().Class("what").Body(app.Strong().Title(row.Heading()).Text(row.Heading()), span("about", strings.Join(about, " · ")).Title(row.Path)),
		span("subagents", when(row.Subagents > 0, view.Plural(row.Subagents, "subagent"))),
		span("project", row.Project()).Title(row.Directory),
		span("date", row.Date().Local().Format(folder.DateLayout)),
		span("size", fileSize(row.Size)),
	)
}

func fileSize(bytes int) string {
	if bytes >= 999_500 {
		return strconv.FormatFloat(float64(bytes)/1e6, 'f', 1, 64) + " MB"
	}
	return strconv.Itoa((bytes+999)/1000) + " kB"
}

func (l *sessions) footer() app.UI {
	d, s := l.Desk, l.Desk.shelf
	var found, subagents, others int
	for _, f := range s.files {
		switch {
		case f.Subagent:
			subagents++
		case f.IsSession():
			found++
		case f.MayBeSession():
			others++
		}
	}
	text := view.Plural(found, "session") + when(subagents > 0, " and "+view.Plural(subagents, "subagent")) + "."
	switch {
	case s.pending() > 0:
		text = "Reading… " + view.Plural(s.pending(), "file") + " to go."
	case found+subagents == 0:
		text = "Found no session in " + view.Plural(len(s.files), "file") + "."
	case len(s.rows) == 0:
		text = "No session matches."
	case s.query.Find != "":
		text = view.Number(len(s.rows)) + " found, of " + text
	}
	if s.unreadable > 0 {
		text += " " + view.Plural(s.unreadable, "file") + " could not be read. If an agent is still writing, choose the folder again."
	}
	return app.Footer().Body(
		app.P().Role("status").Text(text),
		button("button", "others", func() { d.requery(func(q *folder.Query) { q.Others = !q.Others }) }).
			Hidden(others == 0 || s.pending() > 0).Aria("pressed", s.query.Others).Text("Show "+view.Plural(others, "other file")),
		span("keys", "↑ ↓ choose · Enter opens · → ← subagents"),
	)
}

// hiddenFolders tells how to pick a folder that pickers do not show.
func hiddenFolders() app.UI {
	key := func(keys string) app.UI { return app.Kbd().Text(keys) }
	return app.P().Class("about hidden-folders").Body(
		app.Text("Choose all of "), app.Code().Text("~/.claude/projects"), app.Text(" or "), app.Code().Text("~/.codex/sessions"),
		app.Text(" to search your sessions. Pickers hide these folders, so type the path: after "), key("⌘ Shift G"), app.Text(" on macOS, after "), key("Ctrl L"),
		app.Text(" on Linux, or in the address bar on Windows, with %USERPROFILE% for ~. Your browser may call it an upload, but nothing is sent."),
	)
}

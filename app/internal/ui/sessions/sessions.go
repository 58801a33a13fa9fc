// Package sessions is the table of a folder's sessions.
package sessions

import (
	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/folder"
	"carryover/app/internal/state"
	"carryover/app/internal/ui/el"
	"carryover/core/view"
)

// Link leads back to the list, where there is one.
func Link(s *state.App) app.UI {
	b := el.Link("button", state.SessionsView, s.Nav.ShowList).Text(state.SessionsView)
	if !s.Folder.HasSessions() {
		return b.Hidden(true)
	}
	return b
}

// BackButton leads back to the open transcript, where there is one.
func BackButton(s *state.App) app.UI {
	b := el.Button("button back", "back", s.Nav.Back)
	if s.Screen.Screen == nil {
		return b.Hidden(true)
	}
	return b.Body(el.Span("label", "Back to "+s.Transcript.Overview.Name))
}

// Draw draws the list.
func Draw(s *state.App) app.UI {
	if !s.Nav.OnList() {
		return app.Div().Hidden(true)
	}
	return app.Div().Class("sessions").Aria("busy", s.Folder.Pending() > 0).Body(
		app.Header().Body(el.Brand(), BackButton(s), el.Button("button", "open", s.Nav.LeaveList).Text("Open…")),
		content(s),
	)
}

func content(s *state.App) app.UI {
	list, tally := &s.List, folder.Count(s.Folder.Files)
	return app.Main().Body(
		answer(list, tally),
		app.Input().ID("find-session").Type("search").Placeholder("Search what you typed, titles and projects").Attr("autocomplete", "off").
			Role("combobox").Aria("label", "Search the sessions").Aria("expanded", true).
			Aria("haspopup", "grid").Aria("controls", tableID).Aria("activedescendant", activeID(list)).
			OnInput(func(ctx app.Context, _ app.Event) { list.SetFind(el.ValueOf(ctx)) }),
		standing(s, tally),
		table(s),
		app.Footer().Body(
			el.Button("button", "others", list.ToggleOthers).Hidden(tally.Others == 0 || s.Folder.Pending() > 0).
				Aria("pressed", list.Query.Others).Text("Show "+view.Plural(tally.Others, "other file")),
			el.Span("keys", "↑ ↓ choose · Enter opens · → ← subagents"),
		),
	)
}

func answer(list *state.List, tally folder.Tally) app.UI {
	urgent, q := tally.Stuck+tally.NearlyFull, list.Query
	shown := q.Order == folder.ByStuck && !q.Reversed && q.Find == "" && !list.Unsorted
	label := "Show them first"
	if urgent == 1 {
		label = "Show it first"
	}
	return app.Div().Class("answer").Body(
		app.H1().Text(tally.Answer()),
		el.Button("button primary", "urgent", list.ShowUrgent).Hidden(urgent == 0 || shown).Text(label),
	)
}

// standing says what the table holds, and what it still lacks. The running count is outside the status, which is read aloud.
func standing(s *state.App, tally folder.Tally) app.UI {
	all, left := tally.Sessions+tally.Subagents, s.Folder.Undigested()
	sortAgain := func() {
		s.List.SortAgain()
		focusTable() // as the button goes
	}
	return app.Div().Class("standing").Body(
		app.P().Role("status").Text(status(s, tally)),
		el.Button("button", "sort", sortAgain).Hidden(!s.List.Unsorted).Text("Sort again"),
		app.Label().Class("reading").Hidden(left == 0).Body(
			app.Span().Text("Read "+view.Number(all-left)+" of "+view.Number(all)),
			app.Progress().Attr("value", float64(all-left)/float64(max(1, all))),
		),
	)
}

func status(s *state.App, tally folder.Tally) string {
	list, pending := &s.List, s.Folder.Pending()
	text := view.Plural(tally.Sessions, "session") + el.When(tally.Subagents > 0, " and "+view.Plural(tally.Subagents, "subagent")) + "."
	switch {
	case pending > 0:
		return "Reading… " + view.Plural(pending, "file") + " to go."
	case tally.Sessions+tally.Subagents == 0:
		text = "Found no session in " + view.Plural(len(s.Folder.Files), "file") + "."
	case list.Query.Find != "" && tally.Waiting > 0:
		return view.Number(found(list.Rows)) + " found so far. The search is not complete."
	case len(list.Rows) == 0:
		text = "No session matches."
	case list.Query.Find != "":
		text = view.Number(found(list.Rows)) + " found, of " + text
	}
	if list.Query.Find != "" && tally.Unsearched > 0 {
		text += " The search misses text of " + view.Plural(tally.Unsearched, "session") + "."
	}
	if s.Folder.Unreadable > 0 {
		text += " " + view.Plural(s.Folder.Unreadable, "file") + " could not be read. If an agent is still writing, choose the folder again."
	}
	return text
}

func found(rows []folder.Row) (sessions int) {
	for _, row := range rows {
		if !row.Nested {
			sessions++
		}
	}
	return sessions
}

// FocusSearch is the only place that sets the field's text: a drawing that lags behind the keys would undo them.
func FocusSearch(s *state.App) {
	if field := app.Window().GetElementByID("find-session"); field.Truthy() {
		field.Set("value", s.List.Query.Find)
		field.Call("focus")
		field.Call("select")
	}
}

package state

import (
	"slices"

	"carryover/core/view"
)

// The views that the shared parts lead to or depend on.
const (
	CompareView   = "Compare"
	ForgottenView = "Forgotten"
	ReplayView    = "Replay"
)

// Nav is where the user is: on the first screen, in the list of sessions, or in a view of the open transcript.
type Nav struct {
	View     string
	Choosing bool // the first screen, or the list, is shown over an open transcript
	app      *App
}

// InTranscript is true while a view shows.
func (n *Nav) InTranscript() bool { return n.app.Screen.Screen != nil && !n.Choosing }

// OnList is true while the list of sessions shows.
func (n *Nav) OnList() bool { return !n.InTranscript() && n.app.List.shown }

// OnFirstScreen is true while neither does.
func (n *Nav) OnFirstScreen() bool { return !n.InTranscript() && !n.app.List.shown }

// Show switches to a view. Compare's lists are mounted anew, so they start from their top.
func (n *Nav) Show(name string) {
	if n.View != name {
		n.View = name
		n.app.Rows.rewind()
	}
}

// ChooseAnother shows the first screen over the open transcript.
func (n *Nav) ChooseAnother() {
	n.Choosing = true
	n.LeaveList()
	n.app.browser.Reveal(PasteBox)
}

// ShowList shows the list of sessions.
func (n *Nav) ShowList() {
	list := &n.app.List
	list.shown, n.Choosing = true, true
	n.app.Alert.Dismiss()
	list.MoveTo(list.Active)
	n.app.browser.Reveal(SessionSearch)
}

// LeaveList goes from the list to the first screen.
func (n *Nav) LeaveList() {
	n.app.List.shown = false
	n.app.Alert.Dismiss()
}

// Back returns to the open transcript, and dismisses the alert.
func (n *Nav) Back() {
	n.Escape()
	n.app.Alert.Dismiss()
}

// Escape returns to the open transcript.
func (n *Nav) Escape() { n.Choosing = false }

// ShowPosition opens an item, or a request, in Compare.
func (n *Nav) ShowPosition(at view.Position) {
	a, hasItem := n.app, at.Item != nil && *at.Item >= 0
	n.View, a.Cut.At, a.Selection.Current, a.Rows.Find, a.Steps.step = CompareView, at.At, nil, "", lastStep
	for _, c := range a.Columns.All {
		c.Rows.Fate, c.rewind = "", !hasItem
	}
	if hasItem {
		a.Selection.Select(a.Columns.Tab, *at.Item)
	} else {
		a.Screen.Refresh()
	}
}

// ShowDrop opens in Compare a compaction of a column's replay or, without a column, a recorded one.
func (n *Nav) ShowDrop(c *Column, request int) {
	a := n.app
	a.Steps.step, a.Selection.Current = lastStep, nil
	if c != nil {
		a.Cut.At, a.Cut.Replayed, a.Columns.Tab = request, true, c.Key
	}
	n.Show(CompareView)
	for i, recorded := range slices.Backward(a.Transcript.Overview.Compactions) {
		if c == nil && recorded.Request == request {
			a.Forgotten.ShowCompaction(i)
			break
		}
	}
}

// ShowRemedy opens in Compare what a strategy makes of the whole transcript, and adds its column if there is none.
func (n *Nav) ShowRemedy(id string) {
	a := n.app
	if c := a.Columns.of(id); c != nil {
		a.Columns.Tab = c.Key
	} else {
		strategies := a.Transcript.Catalog.Strategies
		c := a.Columns.add(strategies[slices.IndexFunc(strategies, func(s view.Strategy) bool { return s.ID == id })])
		c.Export.Format = a.Continue.Format().ID
		a.Columns.All = slices.Insert(a.Columns.All[:len(a.Columns.All)-1], 0, c) // where it shows without scrolling
	}
	a.Cut.Replayed = false
	n.ShowPosition(view.Position{})
}

// ShowSaving switches on inject_once in every column, and opens in Compare the step after Notice, which is its own.
func (n *Nav) ShowSaving() {
	a := n.app
	for _, c := range a.Columns.All {
		c.Choice.Set["inject_once"] = "true"
		c.Rows.Fate, c.Rows.RevealTouched = "", true
	}
	n.View, a.Selection.Current, a.Steps.step = CompareView, nil, 2
	a.Screen.Refresh()
}

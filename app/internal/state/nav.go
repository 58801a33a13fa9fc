package state

import "slices"

// The views that the shared parts lead to or depend on.
const (
	CompareView   = "Compare"
	ForgottenView = "Forgotten"
	ReplayView    = "Replay"
	FindingsView  = "Findings"
	ContinueView  = "Continue"
	SessionsView  = "Sessions" // the list, which is no view of a transcript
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
	n.Choosing = false
	n.app.Alert.Dismiss()
}

// ShowDrop opens in Compare a compaction of a column's replay or, without a column, a recorded one.
func (n *Nav) ShowDrop(c *Column, request int) {
	a := n.app
	a.Steps.step, a.Selection.Current = lastStep, nil
	if c != nil {
		a.Cut.At, a.Cut.Replayed, a.Columns.Tab = request, true, c.Key
	}
	for i, recorded := range slices.Backward(a.Transcript.Overview.Compactions) {
		if c == nil && recorded.Request == request {
			a.Columns.CompareAt(i)
			return
		}
	}
	n.Show(CompareView)
}

// ShowRemedy opens Continue with a strategy.
func (n *Nav) ShowRemedy(id string) {
	n.app.Continue.SetStrategy(id)
	n.Show(ContinueView)
}

// ShowSaving has every column send repeated text only once, and opens in Compare the step after Notice, which does that.
func (n *Nav) ShowSaving() {
	a := n.app
	a.Rows.unfilter()
	for _, c := range a.Columns.All {
		c.Choice.Set[injectOnce], c.Rows.RevealTouched = "true", true
	}
	n.View, a.Selection.Current, a.Steps.step = CompareView, nil, 2
	a.Screen.Refresh()
}

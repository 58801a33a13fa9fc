package state

// Place is an entry of the browser's history. It holds nothing of the transcript.
type Place struct {
	View    string // of a transcript, or SessionsView, or empty for the first screen
	Session string // tells one opened file from another
}

// History keeps the browser's Back and Forward in step with Nav.
type History struct {
	app     *App
	last    Place
	settled bool // the browser's entry is last, and the next place is to follow it
}

// record runs before each drawing, so an action need not know of the history.
func (h *History) record() {
	a, now := h.app, Place{}
	switch {
	case a.Opener.Busy() || a.Transcript != nil && a.Screen.Screen == nil:
		return
	case a.Nav.InTranscript():
		now = Place{View: a.Nav.View, Session: a.Transcript.source.id}
	case a.Nav.OnList():
		now.View = SessionsView
	}
	if now != h.last || !h.settled {
		a.browser.Visit(now, !h.settled)
	}
	h.last, h.settled = now, true
}

// GoTo follows Back or Forward. Where the place is no longer to be had, the nearest takes its entry.
func (h *History) GoTo(place Place) {
	a := h.app
	if h.settled = false; a.Opener.Busy() || a.Opener.previous != nil { // or that one would take this place
		a.Worker.Cancel()
	}
	switch earlier := a.Opener.earlierWith(place.Session); {
	case place.View == SessionsView && len(a.Folder.Files) > 0:
		a.Nav.ShowList()
	case place.View == SessionsView || place.View == "" || a.Transcript == nil:
		a.Nav.Choosing = true
		a.Nav.LeaveList()
	case earlier != nil:
		earlier.Nav.View = place.View
		a.Opener.reopen(earlier)
	default:
		a.Nav.Back()
		a.Nav.Show(place.View)
	}
}

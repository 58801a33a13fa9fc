package state

import (
	"cmp"
	"slices"
	"time"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// The workers that web/worker.js can run.
const (
	CoreWorker   = "worker"
	TokenWorker  = "tokenview"
	DigestWorker = "digest" // a second CoreWorker, which reads a folder's files
)

// slowAfter is how long a request may take before the page offers to cancel it.
const slowAfter = 700 * time.Millisecond

// Worker is what the page knows of its workers. A busy worker cannot be
// interrupted, only replaced, so the page keeps all that a new one needs.
type Worker struct {
	Progress view.Progress
	Paused   string // why nothing is asked until the user acts
	Notice   string

	app       *App
	waiting   []*request
	lost      bool     // the worker is new, and lacks the open transcript
	reopening *request // has it read that again
	restarted bool     // after a death: another one waits for the user, so there is no loop
	onReopen  []func()
}

// request is a question on its way.
type request struct {
	name, encoded string
	input         []Blob
	done          func(response Response, stopped bool)
	slow          bool
}

func (r *request) worker() string {
	if r.name == string(protocol.AskSplit) {
		return TokenWorker
	}
	return CoreWorker
}

// isWork is false of the requests that go on beside the open transcript.
func (r *request) isWork() bool {
	return r.name == string(protocol.AskOpen) || protocol.NeedsTranscript(r.name)
}

// Slow is true once work has taken long enough for the user to want to cancel it.
func (w *Worker) Slow() bool {
	return slices.ContainsFunc(w.waiting, func(r *request) bool { return r.slow && r.isWork() })
}

// Reopening is true while a new worker reads the open transcript.
func (w *Worker) Reopening() bool { return w.reopening != nil }

// OnReopen runs resend whenever a new worker has been given the transcript that shows, so that a view can give it more.
func (w *Worker) OnReopen(resend func()) { w.onReopen = append(w.onReopen, resend) }

// holds is true while a Query must not ask the question of that name.
func (w *Worker) holds(name string) bool {
	return protocol.NeedsTranscript(name) && (w.app.Opener.Busy() || w.Paused != "")
}

func (w *Worker) send(r *request) {
	if protocol.NeedsTranscript(r.name) {
		w.reopen()
	}
	w.waiting = append(w.waiting, r)
	stopTimer := w.app.browser.After(slowAfter, func() { r.slow = true })
	progress := func(progress view.Progress) {
		if slices.Contains(w.waiting, r) {
			w.Progress = progress
		}
	}
	w.app.browser.Call(r.worker(), r.encoded, r.input, progress, func(response Response) {
		stopTimer()
		at := slices.Index(w.waiting, r)
		if at < 0 { // its worker was replaced, which has seen to it
			return
		}
		w.waiting = slices.Delete(w.waiting, at, at+1)
		r.done(response, false)
		w.app.Sync()
	})
}

// resend sends a copy, so that whatever the old worker still says is dropped.
func (w *Worker) resend(requests []*request) {
	for _, r := range requests {
		w.send(&request{name: r.name, encoded: r.encoded, input: r.input, done: r.done})
	}
}

// Died restarts the worker, and asks again what it left unanswered. After a second death it gives up.
func (w *Worker) Died(failure string) {
	if w.restarted {
		w.giveUp(Sentence(failure) + " It has failed again since its restart.")
		return
	}
	w.restarted, w.Notice = true, Sentence(failure)+" It was restarted, and your input and settings are kept."
	w.resend(w.replace())
	w.reopen()
}

// Cancel is the user's.
func (w *Worker) Cancel() {
	if w.stop("") {
		w.reopen()
	} else {
		w.Paused = "Cancelled. What is shown may be behind your settings."
	}
}

// Resume ends a pause.
func (w *Worker) Resume() {
	w.restarted = false
	w.app.Screen.Refresh()
}

// DismissNotice takes the notice away.
func (w *Worker) DismissNotice() { w.Notice = "" }

// startAfresh abandons all work, for the sake of another transcript.
func (w *Worker) startAfresh() {
	if slices.ContainsFunc(w.waiting, (*request).isWork) {
		w.stop("")
	}
	w.restarted, w.Paused, w.Notice, w.Progress = false, "", "", view.Progress{Stage: "Loading"}
}

func (w *Worker) giveUp(cause string) {
	switch w.Notice = ""; {
	case w.stop(cause):
		w.reopen()
	case w.app.Transcript != nil:
		w.Paused = cause + " Your input and settings are kept."
	default:
		w.app.Alert.Text = cause
	}
}

// replace ends the worker, and returns the requests that it leaves unanswered.
func (w *Worker) replace() (unanswered []*request) {
	w.app.browser.Stop(CoreWorker)
	for _, r := range w.waiting {
		if r.worker() == CoreWorker && r != w.reopening {
			unanswered = append(unanswered, r)
		}
	}
	w.waiting = slices.DeleteFunc(w.waiting, func(r *request) bool { return r.worker() == CoreWorker })
	w.lost, w.reopening = true, nil
	return unanswered
}

// reopen gives a new worker the open transcript.
func (w *Worker) reopen() {
	a := w.app
	if !w.lost || a.Transcript == nil || a.Opener.Busy() {
		return
	}
	w.lost, w.Paused, w.Progress = false, "", view.Progress{Stage: "Loading"}
	Ask(a, protocol.AskOpen, a.Transcript.source.Open, func(reply Reply[*protocol.Opened]) {
		if w.reopening = nil; reply.Error != "" {
			a.Alert.Fail(reply.Error)
			return
		}
		if !slices.ContainsFunc(w.waiting, func(r *request) bool { return r.name == string(protocol.AskRestore) }) { // which will
			a.Screen.Refresh()
		}
	}, a.Transcript.read)
	w.reopening = w.waiting[len(w.waiting)-1]
	if a.Screen.Screen != nil {
		for _, resend := range w.onReopen {
			resend()
		}
	}
}

// stop drops all work, and goes back to the last transcript that was shown. The
// cause is empty if the user chose this. It reports whether a file was being opened.
func (w *Worker) stop(cause string) (wasOpening bool) {
	a, alert := w.app, w.app.Alert
	wasOpening = a.Opener.Busy() || a.Opener.previous != nil
	var goOn []*request
	for _, r := range w.replace() {
		if !r.isWork() && cause == "" {
			goOn = append(goOn, r)
		} else {
			r.done(Response{Failure: cmp.Or(cause, "it was cancelled")}, true)
		}
	}
	if cause == "" || !wasOpening && a.Transcript != nil {
		a.Alert = alert
	}
	a.Opener.goBack(cause)
	w.Paused, a.Screen.stale = "", nothing
	w.resend(goOn)
	return wasOpening
}

package ui

import (
	"cmp"
	"maps"
	"slices"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// workState is what the page knows of its workers. A busy worker cannot be
// interrupted, only replaced, so the page keeps all that a new one needs.
type workState struct {
	waiting   []*question
	lost      bool           // the worker is new, and lacks the open transcript
	reopening *protocol.Open // asks it to read that again
	restarted bool           // after a death: another one waits for the user, so there is no loop
	paused    string         // why nothing is asked until the user acts
	notice    string
	earlier   *earlier
}

// earlier is the desk as it was before an open. It is kept until the new transcript shows.
type earlier struct {
	desk    desk
	columns []columnState
	refuse  func(cause string) // reports that the new one failed after all
}

// held is true while the views must not ask for anything by themselves.
func (d *desk) held() bool { return len(d.opening) > 0 || d.work.paused != "" }

func (d *desk) listenForDeath() {
	bridge().Set("onDeath", d.callback(func(args []app.Value) {
		failure := args[0].String()
		if d.work.restarted {
			d.giveUp(sentence(failure) + " It has failed again since its restart.")
			return
		}
		d.work.restarted, d.work.notice = true, sentence(failure)+" It was restarted, and your input and settings are kept."
		for _, q := range d.replaceWorker() {
			d.ask(q.worker, q.request, q.blob, q.done)
		}
		d.reopen()
	}))
}

// replaceWorker returns the questions that the old one leaves unanswered.
func (d *desk) replaceWorker() (unanswered []*question) {
	bridge().Call("stop", coreWorker)
	w := &d.work
	for _, q := range w.waiting {
		if q.worker == coreWorker && (w.reopening == nil || q.request.Open != w.reopening) {
			unanswered = append(unanswered, q)
		}
	}
	w.waiting = slices.DeleteFunc(w.waiting, func(q *question) bool { return q.worker == coreWorker })
	w.lost, w.reopening = true, nil
	return unanswered
}

// reopen gives a new worker the open transcript, and the files of its sweep.
func (d *desk) reopen() {
	if !d.work.lost || d.opened == nil || len(d.opening) > 0 {
		return
	}
	d.work.lost, d.work.reopening, d.work.paused, d.progress = false, new(d.source.Open), "", view.Progress{Stage: "Loading"}
	d.ask(coreWorker, protocol.Request{Open: d.work.reopening}, bridge().Call("join", d.source.read), func(a answer) {
		if d.work.reopening = nil; a.Error != "" {
			d.problem = sentence(a.Error)
			return
		}
		d.refresh() // the new worker's exports have new session ids
	})
	for _, file := range d.replaying().sweep.files {
		if file.open {
			d.sendFile(file, func() {})
		}
	}
}

// stop drops all work, and goes back to the last transcript that was shown. It
// reports whether a file was being opened.
func (d *desk) stop(cause string) (wasOpening bool) {
	shown, problem := d.work.earlier, d.problem
	wasOpening, d.work.paused = len(d.opening) > 0 || shown != nil, "stopping"
	var glances []*question
	for _, q := range d.replaceWorker() {
		if !q.isWork() && cause == "" {
			glances = append(glances, q)
			continue
		}
		q.done(answer{Reply: protocol.Reply{Error: cmp.Or(cause, "it was cancelled")}, stopped: true})
	}
	if cause == "" || !wasOpening && d.opened != nil {
		d.problem = problem
	}
	if shown != nil {
		d.goBack(shown)
		shown.refuse(cause)
	}
	maps.DeleteFunc(d.replay.answers, func(_ string, a *answer) bool { return a.stopped })
	d.work.paused, d.forgotten.asked, d.review.asked = "", "", protocol.Review{Turns: -1}
	d.asking, d.busy, d.stale, d.staleRows = false, false, false, false
	for _, q := range glances {
		d.ask(q.worker, q.request, q.blob, q.done)
	}
	return wasOpening
}

// cancel is the user's.
func (d *desk) cancel() {
	if d.stop("") {
		d.reopen()
	} else {
		d.work.paused = "Cancelled. What is shown may be behind your settings."
	}
}

func (d *desk) giveUp(cause string) {
	if d.work.notice = ""; d.stop(cause) {
		d.reopen()
	} else if d.opened != nil {
		d.work.paused = cause + " Your input and settings are kept."
	} else {
		d.problem = cause
	}
}

func (d *desk) resume() {
	d.work.restarted = false
	d.refresh()
}

// remember notes the desk before an open resets it.
func (d *desk) remember(refuse func(cause string)) {
	if d.work.earlier == nil {
		e := &earlier{desk: *d}
		e.desk.columns = slices.Clone(d.columns)
		for _, c := range d.columns {
			c.summariser.model.cancel()
			e.columns = append(e.columns, *c)
		}
		d.work.earlier = e
	}
	d.work.earlier.refuse = refuse
}

func (d *desk) goBack(e *earlier) {
	e.desk.shelf, e.desk.work, e.desk.problem, e.desk.opening = d.shelf, d.work, d.problem, nil
	*d = e.desk
	d.work.earlier, d.replay.asking, d.review.asking, d.forgotten.asking = nil, false, false, false
	for i, c := range d.columns { // handlers hold the pointers
		*c = e.columns[i]
	}
}

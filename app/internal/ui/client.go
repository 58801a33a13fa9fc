package ui

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/maxence-charriere/go-app/v10/pkg/app"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// The programs that web/worker.js can run.
const (
	coreWorker  = "worker"
	tokenWorker = "tokenview"
)

// answer is a worker's reply, and the bytes beside it.
type answer struct {
	protocol.Reply
	bytes   app.Value
	input   app.Value // the bytes that the worker read
	stopped bool      // the worker never answered: the request was cancelled, or kept killing it
}

// question is a request on its way.
type question struct {
	worker  string
	request protocol.Request
	blob    app.Value
	done    func(answer)
	slow    bool
}

// slowAfter is how long a question may take before the page offers to cancel it.
const slowAfter = 700 * time.Millisecond

func bridge() app.Value { return app.Window().Get("carryover") }

// later runs change on the UI's goroutine, then renders the page.
func (d *desk) later(change func()) { d.ctx.Dispatch(func(app.Context) { change() }) }

// beforePaint runs measure once the page has rendered, in the frame that lays it out anyway.
func (d *desk) beforePaint(measure func()) {
	var frame app.Func
	frame = app.FuncOf(func(app.Value, []app.Value) any {
		frame.Release()
		measure()
		return nil
	})
	d.ctx.Defer(func(app.Context) { app.Window().Call("requestAnimationFrame", frame) })
}

// callback makes a function that JavaScript calls, and that may change the desk.
func (d *desk) callback(change func(args []app.Value)) app.Func {
	return app.FuncOf(func(_ app.Value, args []app.Value) any {
		d.later(func() { change(args) })
		return nil
	})
}

// ask sends a request to a worker. Replies come in the order of their requests.
func (d *desk) ask(worker string, request protocol.Request, blob app.Value, done func(answer)) {
	encoded, err := json.Marshal(request)
	if err != nil {
		done(answer{Reply: protocol.Reply{Error: err.Error()}})
		return
	}
	q := &question{worker: worker, request: request, blob: blob, done: done}
	if q.needsTranscript() {
		d.reopen()
	}
	d.work.waiting = append(d.work.waiting, q)
	timer := time.AfterFunc(slowAfter, func() { d.later(func() { q.slow = true }) })
	progress := d.callback(func(args []app.Value) {
		if slices.Contains(d.work.waiting, q) {
			d.progress = view.Progress{Stage: args[0].String(), Done: args[1].Float()}
		}
	})
	var finish app.Func
	finish = d.callback(func(args []app.Value) {
		timer.Stop()
		progress.Release()
		finish.Release()
		at := slices.Index(d.work.waiting, q)
		if at < 0 { // its worker was stopped, which has seen to it
			return
		}
		d.work.waiting = slices.Delete(d.work.waiting, at, at+1)
		a := answer{Reply: protocol.Reply{Error: args[2].String()}, bytes: args[1], input: args[3]}
		if a.Error == "" {
			if err := json.Unmarshal([]byte(args[0].String()), &a.Reply); err != nil {
				a.Error = err.Error()
			}
		}
		done(a)
	})
	bridge().Call("call", worker, string(encoded), blob, progress, finish)
}

// isWork is false of the questions that go on beside the open transcript.
func (q *question) isWork() bool { return q.worker == coreWorker && q.request.Identify == nil }

func (q *question) needsTranscript() bool { return q.isWork() && q.request.Open == nil }

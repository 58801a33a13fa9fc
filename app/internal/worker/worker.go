// Package worker answers the page's questions with core. It holds the open
// transcript, which the page never sees whole.
package worker

import (
	"carryover/app/internal/protocol"
	"carryover/app/internal/worker/column"
	"carryover/core"
	"carryover/core/view"
)

// Worker is the state behind one page.
type Worker struct {
	counter *core.Counter
	call    call
	session *core.Session
	audited audited
	anchors anchors
	search  column.Search
	typed   string       // of the last file digested, and yet to be sent
	runs    map[int]*run // by column key
}

// call is what travels beside the JSON of the request being answered.
type call struct {
	input, output []byte
	progress      func(view.Progress)
}

// New returns a worker with no transcript open.
func New(counter *core.Counter) *Worker { return &Worker{counter: counter} }

// handlers take an encoded request and give its encoded reply, by the question's name.
var handlers = map[string]func(*Worker, string) string{}

// answer says how a question is answered. The file that answers it calls this from its init.
func answer[Q, A any](question protocol.Question[Q, A], handle func(*Worker, Q) (A, error)) {
	if handlers[string(question)] != nil {
		panic("two questions are named " + string(question))
	}
	handlers[string(question)] = func(w *Worker, encoded string) string {
		return question.Answer(encoded, func(request Q) (A, error) { return handle(w, request) })
	}
}

// Handle answers one encoded request. Input and output are the bytes beside the JSON.
func (w *Worker) Handle(request string, input []byte, progress func(view.Progress)) (reply string, output []byte) {
	name := protocol.Name(request)
	switch {
	case handlers[name] == nil:
		return protocol.Refusal(protocol.Unknown), nil
	case w.session == nil && protocol.NeedsTranscript(name):
		return protocol.Refusal("no transcript is open"), nil
	}
	w.call = call{input: input, progress: progress}
	reply = handlers[name](w, request)
	output, w.call = w.call.output, call{}
	return reply, output
}

// send puts a file's data beside the reply.
func (w *Worker) send(file view.File, err error) (view.File, error) {
	w.call.output = file.Data
	return file, err
}

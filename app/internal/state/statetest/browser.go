//go:build !js

package statetest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"carryover/app/internal/endpoint"
	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/worker"
	"carryover/core/view"
)

// Unreadable is a file that has changed since it was chosen, which a browser refuses to read.
const Unreadable = state.Text("\x00unreadable\x00")

// Browser is a state.Browser that records.
type Browser struct {
	Downloads  []Download
	Clipboard  string
	NoCopying  bool // the user has refused it
	Revealed   []state.Target
	ModelCalls []*ModelCall

	Tab
	worker   *worker.Worker
	digester *worker.Worker // nil while it is not running
	digests  []*call        // wait for Page.Digest
	waiting  []*call
	requests []string
	timers   []func()
}

// Download is a file that was saved.
type Download struct{ Name, Text string }

// ModelCall is a request to the user's model, which the test answers with Done.
type ModelCall struct {
	To        endpoint.Endpoint
	Done      func(endpoint.Answer, error)
	Cancelled bool
}

type call struct {
	worker, request, input string
	progress               func(view.Progress)
	done                   func(state.Response)
	stopped                bool
}

// Call queues a request for Page.Answer, or Page.Digest.
func (b *Browser) Call(name, request string, input []state.Blob, progress func(view.Progress), done func(state.Response)) {
	c := &call{worker: name, request: request, progress: progress, done: done}
	for _, part := range input {
		c.input += string(part.(state.Text))
	}
	if name == state.DigestWorker {
		b.digests, b.digester = append(b.digests, c), cmp.Or(b.digester, worker.New(counter))
		return
	}
	b.waiting, b.requests = append(b.waiting, c), append(b.requests, request)
}

// respond is what web/bridge.js would give. A token is a byte here.
func (b *Browser) respond(c *call) state.Response {
	switch {
	case c.stopped:
		return state.Response{Failure: "it was stopped"}
	case strings.Contains(c.input, string(Unreadable)):
		return state.Response{Failure: "it could not be read"}
	case c.worker == state.TokenWorker:
		return state.Response{Reply: protocol.AskSplit.Answer(c.request, func(split protocol.Split) (protocol.Tokens, error) {
			return protocol.Tokens{Count: len(split.Text), HTML: split.Encoding}, nil
		})}
	}
	w := b.worker
	if c.worker == state.DigestWorker {
		w = b.digester
	}
	reply, output := w.Handle(c.request, []byte(c.input), c.progress)
	return state.Response{Reply: reply, Output: state.Text(output), Input: state.Text(c.input)}
}

// Stop replaces the worker with one that knows nothing. The old one's calls still come back, as failures.
func (b *Browser) Stop(name string) {
	for _, c := range slices.Concat(b.waiting, b.digests) {
		c.stopped = c.stopped || c.worker == name
	}
	if name == state.DigestWorker {
		b.digester = nil
	} else {
		b.worker = worker.New(counter)
	}
}

// Digesting is true while the worker that reads a folder's files is running.
func (b *Browser) Digesting() bool { return b.digester != nil }

// After sets a timer for Wait.
func (b *Browser) After(_ time.Duration, run func()) (cancel func()) {
	cancelled := false
	b.timers = append(b.timers, func() {
		if !cancelled {
			run()
		}
	})
	return func() { cancelled = true }
}

// Wait lets every timer run out.
func (b *Browser) Wait() {
	due := b.timers
	b.timers = nil
	for _, run := range due {
		run()
	}
}

// Save adds to Downloads.
func (b *Browser) Save(content state.Blob, name, _ string) {
	b.Downloads = append(b.Downloads, Download{name, string(content.(state.Text))})
}

// Copy sets Clipboard.
func (b *Browser) Copy(content state.Blob, done func(allowed bool)) {
	if !b.NoCopying {
		b.Clipboard = string(content.(state.Text))
	}
	done(!b.NoCopying)
}

// AskModel adds to ModelCalls.
func (b *Browser) AskModel(
	to endpoint.Endpoint, _ view.SummaryRequest, _ func(endpoint.Progress), done func(endpoint.Answer, error),
) (cancel func()) {
	c := &ModelCall{To: to, Done: done}
	b.ModelCalls = append(b.ModelCalls, c)
	return func() { c.Cancelled = true }
}

// Reveal adds to Revealed.
func (b *Browser) Reveal(target state.Target) { b.Revealed = append(b.Revealed, target) }

// PickText is a picker that the user cancels.
func (b *Browser) PickText(func(name, text string)) {}

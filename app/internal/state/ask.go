package state

import "carryover/app/internal/protocol"

// Reply is a worker's answer, or why there is none.
type Reply[A any] struct {
	protocol.Reply[A]
	Output  Blob // the bytes beside the answer
	Stopped bool // the worker never answered: the request was cancelled, or kept killing it
	input   Blob
}

// Ask puts one question to the worker, for an action such as a download. To keep
// something on screen up to date, use a Query.
func Ask[Q, A any](a *App, question protocol.Question[Q, A], asked Q, done func(Reply[A]), input ...Blob) {
	encoded, err := question.Encode(asked)
	if err != nil {
		done(Reply[A]{Reply: protocol.Reply[A]{Error: err.Error()}})
		return
	}
	send(a, question, encoded, done, input)
}

func send[Q, A any](a *App, question protocol.Question[Q, A], encoded string, done func(Reply[A]), input []Blob) {
	a.Worker.send(&request{name: string(question), encoded: encoded, input: input, done: func(response Response, stopped bool) {
		reply := protocol.Reply[A]{Error: response.Failure}
		if response.Failure == "" {
			reply = question.Decode(response.Reply)
		}
		done(Reply[A]{Reply: reply, Output: response.Output, Stopped: stopped, input: response.Input})
	}})
}

// Fetch asks for a file and delivers it, or else tells the user why not.
func Fetch[Q, A any](a *App, question protocol.Question[Q, A], asked Q, deliver func(A, Blob)) {
	Ask(a, question, asked, func(reply Reply[A]) {
		if reply.Error != "" {
			a.Alert.Fail(reply.Error)
			return
		}
		deliver(reply.Answer, reply.Output)
	})
}

// Query keeps an answer up to date with the controls that it depends on:
//   - It asks when they call for another request than the last.
//   - It has one request with the worker at a time. Changes meanwhile are asked together.
//   - It asks nothing while a transcript is being opened, or after the user has cancelled.
//   - It drops an answer about a transcript that is no longer the open one.
type Query[Q, A any] struct {
	// Answer is the latest about the open transcript. It stays while the next is on its way.
	Answer A
	// Receive, if set, takes each reply in place of Answer and the alert. It is given
	// the request as it was encoded, since a Q may share maps with controls that have changed since.
	Receive func(request string, reply Reply[A])
	// Input, if set, gives the bytes that go beside the request which is being sent.
	Input func() []Blob

	app      *App
	question protocol.Question[Q, A]
	want     func() (Q, bool)
	last     string // the request that was answered or is under way, encoded
	busy     bool
}

type query interface{ sync() }

// NewQuery adds a query to the page. Want gives the request that the controls
// call for, or false while nothing shows the answer. It runs only while a transcript shows.
func NewQuery[Q, A any](a *App, question protocol.Question[Q, A], want func() (Q, bool)) *Query[Q, A] {
	q := &Query[Q, A]{app: a, question: question, want: want}
	a.queries = append(a.queries, q)
	a.OnShow(q.clear)
	return q
}

// Busy is true while a request is with the worker.
func (q *Query[Q, A]) Busy() bool { return q.busy }

// expire has the next request asked even if it is the same as the last.
func (q *Query[Q, A]) expire() { q.last = "" }

func (q *Query[Q, A]) clear() {
	var none A
	q.Answer, q.last = none, ""
}

func (q *Query[Q, A]) sync() {
	a, about := q.app, q.app.Transcript
	if q.busy || about == nil || a.Worker.holds(string(q.question)) {
		return
	}
	asked, wanted := q.want()
	if !wanted {
		return
	}
	encoded, _ := q.question.Encode(asked) // the worker refuses what fails to encode
	if encoded == q.last {
		return
	}
	q.last, q.busy = encoded, true
	var input []Blob
	if q.Input != nil {
		input = q.Input()
	}
	send(a, q.question, encoded, func(reply Reply[A]) {
		switch q.busy = false; {
		case reply.Stopped || about != a.Transcript:
			q.expire()
		case q.Receive != nil:
			q.Receive(encoded, reply)
		case reply.Error != "":
			a.Alert.Fail(reply.Error)
		default:
			q.Answer = reply.Answer
		}
	}, input)
}

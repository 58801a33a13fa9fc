//go:build !js

package state_test

import (
	"testing"

	"carryover/app/internal/protocol"
	"carryover/app/internal/state"
	"carryover/app/internal/state/statetest"
)

func TestAsking(t *testing.T) {
	statetest.Check(t, atWork, rules{{
		Name: "nothing is asked while nothing changes",
		Do:   func(p *page) { p.Sync() },
		Then: stillAtWork,
	}, {
		Name: "changes during a request are asked together",
		Do: func(p *page) {
			for request := 3; request <= 9; request++ {
				p.Cut.MoveTo(request)
			}
		},
		Asks: "Screen Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Screen.Budget.At, 9) },
	}, {
		Name: "the screen follows a drag, and is busy until it has caught up",
		Do: func(p *page) {
			p.Cut.MoveTo(3)
			p.Cut.MoveTo(9)
			p.Answer()
			statetest.Is(p.T, p.Screen.Budget.At, 3)
			statetest.Is(p.T, p.Screen.Busy(), true)
		},
		Asks: "Screen Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Screen.Busy(), false) },
	}, {
		Name: "what was forgotten waits for the screen",
		Do: func(p *page) {
			p.Rows.SetFind("sa")
			p.Sync()
			p.Rows.SetFind("sales")
		},
		Asks: "Screen Screen Forgotten",
		Then: func(p *page) { statetest.Is(p.T, len(p.Forgotten.Query.Answer.Lookups), len(p.Columns.All)) },
	}, {
		Name: "actions are not merged: two downloads give two files",
		Do: func(p *page) {
			p.Column("codex").Download()
			p.Column("opencode").Download()
		},
		Asks: "Export Export",
		Then: func(p *page) { statetest.Is(p.T, len(p.Downloads), 2) },
	}, {
		Name: "only work that takes long can be cancelled",
		Do: func(p *page) {
			p.Screen.Refresh()
			statetest.Is(p.T, p.Worker.Slow(), false)
			p.Wait()
			statetest.Is(p.T, p.Worker.Slow(), true)
		},
		Asks: "Screen",
		Then: func(p *page) { statetest.Is(p.T, p.Worker.Slow(), false) },
	}})
}

// queried is a page with a query of a view's own.
type queried struct {
	*page
	turns int
	query *state.Query[protocol.Review, *protocol.Reviewed]
}

func TestAQuery(t *testing.T) {
	prepare := func(p *page) *queried {
		q := &queried{page: p}
		q.query = state.NewQuery(p.App, protocol.AskReview, func() (protocol.Review, bool) {
			return protocol.Review{Turns: q.turns}, q.turns != 0
		})
		p.Open("chat-bridge.json")
		return q
	}
	statetest.Check(t, prepare, []statetest.Rule[*queried]{{
		Name: "asks once for each change",
		Do:   func(q *queried) { q.turns = 5 },
		Asks: "Review",
		Then: func(q *queried) {
			statetest.Is(q.T, q.query.Answer != nil, true)
			statetest.Is(q.T, q.query.Busy(), false)
		},
	}, {
		Name: "reports a failure once, and does not try again",
		Do:   func(q *queried) { q.turns = -1 },
		Asks: "Review",
		Then: func(q *queried) {
			statetest.Is(q.T, q.query.Answer, nil)
			statetest.Is(q.T, q.Alert.Text != "", true)
		},
	}, {
		Name: "drops an answer about the last transcript",
		Do: func(q *queried) {
			q.turns = 5
			q.Sync()
			q.turns = 0
			q.Open("codex.jsonl")
		},
		Asks: "Review Open Screen",
		Then: func(q *queried) {
			statetest.Is(q.T, q.query.Answer, nil)
			statetest.Is(q.T, q.Alert.Text, "")
		},
	}, {
		Name: "waits while a transcript is opened, and then asks about that",
		Do: func(q *queried) {
			q.Opener.Open(statetest.File("chat.json", chat))
			q.turns = 5
		},
		Asks: "Open Screen Review",
		Then: func(q *queried) { statetest.Is(q.T, len(q.query.Answer.Repeats.Blocks), 0) },
	}, {
		Name: "asks again after a cancel, once the user resumes",
		Do: func(q *queried) {
			q.turns = 5
			q.Sync()
			q.Worker.Cancel()
			q.Settle()
			statetest.Is(q.T, q.Asked(), "Review")
			q.Worker.Resume()
		},
		Asks: "Open Screen Review Screen",
		Then: func(q *queried) { statetest.Is(q.T, q.query.Answer != nil, true) },
	}})
}

func TestAWorkerThatIsStoppedOrDies(t *testing.T) {
	statetest.Check(t, atWork, rules{{
		Name: "a cancel pauses the page, and raises no alert",
		Do: func(p *page) {
			p.Cut.MoveTo(3)
			p.Worker.Cancel()
		},
		Asks: "Screen",
		Then: func(p *page) {
			stillAtWork(p)
			statetest.Has(p.T, p.Worker.Paused, "Cancelled")
			statetest.Is(p.T, p.Alert.Text, "")
		},
	}, {
		Name: "the next action ends the pause, with a new worker",
		Do: func(p *page) {
			p.Cut.MoveTo(3)
			p.Worker.Cancel()
			p.Cut.MoveTo(0)
		},
		Asks: "Screen Open Screen Screen",
		Then: func(p *page) {
			stillAtWork(p)
			statetest.Is(p.T, p.Worker.Paused, "")
		},
	}, {
		Name: "after a death the transcript is reopened, and what was unanswered is asked again",
		Do: func(p *page) {
			p.Column("codex").Download()
			p.Worker.Died("out of memory")
			statetest.Is(p.T, p.Worker.Reopening(), true)
		},
		Asks: "Export Open Export Screen",
		Then: func(p *page) {
			stillAtWork(p)
			statetest.Is(p.T, len(p.Downloads), 1)
			statetest.Has(p.T, p.Worker.Notice, "Out of memory. It was restarted")
		},
	}, {
		Name: "a second death waits for the user",
		Do: func(p *page) {
			p.Worker.Died("out of memory")
			p.Worker.Died("out of memory")
		},
		Asks: "Open",
		Then: func(p *page) {
			statetest.Has(p.T, p.Worker.Paused, "failed again")
			p.Worker.Resume()
			p.Settle()
			stillAtWork(p)
		},
	}, {
		Name: "a file that keeps killing the worker is given up",
		Do: func(p *page) {
			p.Opener.Open(statetest.File("fatal.json", chat))
			p.Worker.Died("out of memory")
			p.Worker.Died("out of memory")
		},
		Asks: "Open Open Open Screen",
		Then: func(p *page) {
			stillAtWork(p)
			statetest.Has(p.T, p.Alert.Text, "Could not open fatal.json. Out of memory.")
		},
	}})
}

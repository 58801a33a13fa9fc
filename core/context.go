package core

import (
	"carryover/core/internal/compact"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Context is what the model would be sent between two steps, and what it no longer would.
type Context struct {
	Entries []Entry
	Gone    []Entry
	Split   view.Split // of Entries, with the overhead
}

// Entry is an item as a strategy has left it.
type Entry struct {
	Item   *transcript.Item // one that the strategy made has a negative ID
	Text   string
	Seen   string // what the summariser is given of it
	Tokens int    // 0 once it is gone
	Fate   view.Fate
	Mark   view.Mark
	Step   int // the last to change it, counted from 1
	Reason string
}

// Context returns the context after so many steps, or after the last if there are fewer.
func (r *Result) Context(steps int) Context {
	stage := r.run.Stages[min(max(steps, 0), len(r.run.Stages)-1)]
	return Context{Entries: entries(stage.Entries), Gone: entries(stage.Gone), Split: stage.Size.Split}
}

// Past is every item of the transcript up to the cut, in the context or not.
func (r *Result) Past() []*transcript.Item {
	return r.session.transcript.Items[:r.run.Input.Point.Items]
}

func entries(from []compact.Entry) []Entry {
	to := make([]Entry, len(from))
	for i, e := range from {
		to[i] = Entry{Item: e.Item, Text: e.Text, Seen: e.Seen(), Tokens: e.Tokens, Fate: e.Fate, Mark: e.Mark, Step: e.Step, Reason: e.Reason}
	}
	return to
}

// Entry returns any item of the transcript as it arrived, with its size.
func (s *Session) Entry(id int) (Entry, bool) {
	if id < 0 || id >= len(s.transcript.Items) {
		return Entry{}, false
	}
	defer s.counter.lock()()
	item := s.transcript.Items[id]
	return Entry{Item: item, Text: item.Text, Seen: item.Text, Tokens: s.audit().Tokens(item)}, true
}

// LeftOut lists the latest of the user's messages that a budget cut or left out, so that they can be pinned.
func (r *Result) LeftOut(most int) []view.Row {
	defer r.session.counter.lock()()
	h := r.run.Trace.Handover
	if h == nil {
		return nil
	}
	sent := map[*transcript.Item]bool{}
	for _, e := range r.state() {
		sent[e.Item] = true
	}
	var rows []view.Row
	for _, id := range h.LeftOut[max(0, len(h.LeftOut)-most):] {
		item := r.session.transcript.Items[id]
		e := Entry{Item: item, Text: item.Text, Tokens: r.run.Input.Estimator.Count(item.Text), Fate: view.Dropped}
		if sent[item] {
			e.Fate = view.Shortened
		}
		rows = append(rows, r.session.Row(e))
	}
	return rows
}

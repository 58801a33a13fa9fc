package core

import (
	"carryover/core/transcript"
	"carryover/core/view"
)

// LeftOut lists the latest of the user's messages that a budget cut or left out, so that they can be pinned.
func (r *Result) LeftOut(most int) []view.Row {
	defer r.session.counter.lock()()
	h := r.run.Trace.Handover
	if h == nil {
		return nil
	}
	sent := map[*transcript.Item]bool{}
	for _, e := range r.run.Stages[len(r.run.Stages)-1].Entries {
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

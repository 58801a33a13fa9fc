package core

import (
	"carryover/core/transcript"
	"carryover/core/view"
)

// LeftOut lists the latest of the user's messages that a budget cut or left out, so that they can be pinned.
func (r *Result) LeftOut(most int) []view.Row {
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
		row := r.session.row(transcript.Entry{Item: item, Text: item.Text}, r.run.Input.Estimator.Count(item.Text))
		if row.Fate = view.Dropped; sent[item] {
			row.Fate = view.Shortened
		}
		rows = append(rows, row)
	}
	return rows
}

package worker

import (
	"slices"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

func init() { answer(protocol.AskScreen, (*Worker).update) }

func (w *Worker) update(query protocol.ScreenQuery) (update protocol.Update, err error) {
	if query.RowsOnly {
		update.Rows, err = w.rows(query)
	} else {
		update.Screen, err = w.screen(query)
	}
	return update, err
}

func (w *Worker) rows(query protocol.ScreenQuery) ([]protocol.Rows, error) {
	var rows []protocol.Rows
	for _, column := range query.Columns {
		r, err := w.run(query.Cut, column)
		if err != nil {
			return nil, err
		}
		rows = append(rows, r.Rows(query.Step, column.Rows))
	}
	return rows, nil
}

func (w *Worker) screen(query protocol.ScreenQuery) (*protocol.Screen, error) {
	budget, err := w.session.Budget(query.Cut)
	if err != nil {
		return nil, err
	}
	screen := &protocol.Screen{Budget: budget}
	if s := query.Selection; s != nil && s.Column == protocol.FromTranscript {
		screen.Selected = w.linked(*s)
	}
	var choices []view.Choice
	for _, column := range query.Columns {
		r, err := w.run(query.Cut, column)
		if err != nil {
			return nil, err
		}
		shown := r.column(query.Step, column)
		if err := r.describeSummary(w.session, &shown, column); err != nil {
			return nil, err
		}
		// An item that a strategy made exists only in that strategy's column.
		if s := query.Selection; s != nil && (s.Item >= 0 || s.Column == column.Key) {
			if detail, found := r.Detail(query.Step, s.Item); found {
				shown.Selected = &protocol.Fate{Row: detail.Row, Reason: detail.Reason, Span: detail.Span}
				if s.Column == column.Key {
					screen.Selected = present(detail, *s, column.Rows.Find)
				}
			}
		}
		if screen.Columns = append(screen.Columns, shown); column.Recorded == nil {
			choices = append(choices, column.Choice)
		}
	}
	if screen.Selected != nil {
		screen.Pinnable = w.pinnable(screen.Selected.Row.Item)
	}
	w.drawMaps(screen)
	screen.FiringWindow, err = w.session.FiringWindow(query.Cut, choices)
	return screen, err
}

func (r *run) column(step int, query protocol.ColumnQuery) protocol.Column {
	trace := r.Trace()
	trace.Steps = slices.Clone(trace.Steps)
	for i := range trace.Steps {
		trace.Steps[i].Changes = nil
	}
	return protocol.Column{Key: query.Key, Trace: trace, Stage: r.Stage(step), Rows: r.Rows(step, query.Rows), Refusal: r.refusal}
}

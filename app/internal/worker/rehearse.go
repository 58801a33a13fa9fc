package worker

import (
	"math"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

// rehearse does all that showing a transcript takes.
func (w *Worker) rehearse(sample []byte) (reply protocol.Reply, err error) {
	if reply.Open, err = w.open(protocol.Open{}, sample, nil); err != nil {
		return reply, err
	}
	query := protocol.Query{Step: math.MaxInt16} // the last
	for _, strategy := range reply.Open.Catalog.Strategies {
		if strategy.Default {
			query.Columns = append(query.Columns, protocol.ColumnQuery{
				Key: len(query.Columns) + 1, Choice: view.Choice{Strategy: strategy.ID}, Export: view.Export{Format: reply.Open.Catalog.Formats[0].ID}, Rows: protocol.RowQuery{Count: 4},
			})
		}
	}
	reply.Screen, err = w.screen(query)
	return reply, err
}

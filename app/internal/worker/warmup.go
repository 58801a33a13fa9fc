package worker

import (
	"math"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

func init() { answer(protocol.AskWarmUp, warmUp) }

// warmUp does all that showing a transcript takes, in a worker of its own.
func warmUp(asked *Worker, _ struct{}) (*protocol.WarmedUp, error) {
	w := &Worker{counter: asked.counter, call: call{input: asked.call.input}}
	opened, err := w.open(protocol.Open{})
	if err != nil {
		return nil, err
	}
	query := protocol.ScreenQuery{Step: math.MaxInt16} // the last
	for i, id := range protocol.Agents {
		column := protocol.ColumnQuery{Key: i + 1, Choice: view.Choice{Strategy: id}, Rows: protocol.RowQuery{Count: 4}}
		query.Columns = append(query.Columns, column)
	}
	screen, err := w.screen(query)
	_, _ = w.loss(struct{}{}) // the next question
	return &protocol.WarmedUp{Opened: opened, Screen: screen}, err
}

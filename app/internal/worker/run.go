package worker

import (
	"errors"
	"maps"
	"reflect"
	"strconv"

	"carryover/app/internal/protocol"
	"carryover/app/internal/worker/column"
	"carryover/core"
	"carryover/core/view"
)

// run is a column's result, kept while the user steps and scrolls through it.
type run struct {
	*core.Result
	*column.Run
	cut     view.Cut
	choice  view.Choice
	refusal string                  // of the choice's budget
	exports map[view.Export]preview // by the page's options
	summary summaryState
}

func (w *Worker) run(cut view.Cut, asked protocol.ColumnQuery) (*run, error) {
	if last := w.runs[asked.Key]; last != nil && last.cut == cut && reflect.DeepEqual(last.choice, asked.Choice) {
		return last, nil
	}
	result, err := w.session.Compact(cut, asked.Choice)
	refusal := ""
	if small, is := errors.AsType[*view.BudgetError](err); is { // the other columns, and the slider, must go on working
		raised := asked.Choice
		raised.Set, refusal = map[string]string{}, small.Error()
		maps.Copy(raised.Set, asked.Choice.Set)
		raised.Set[view.BudgetKey] = strconv.Itoa(small.Least)
		result, err = w.session.Compact(cut, raised)
	}
	if err != nil {
		return nil, err
	}
	w.runs[asked.Key] = &run{
		Result: result, Run: column.New(w.session, result, &w.search),
		cut: cut, choice: asked.Choice, refusal: refusal, exports: map[view.Export]preview{},
	}
	return w.runs[asked.Key], nil
}

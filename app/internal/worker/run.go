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
	cut      view.Cut
	choice   view.Choice
	recorded *int
	refusal  string // of the choice's budget
	summary  summaryState
}

func (w *Worker) run(cut view.Cut, asked protocol.ColumnQuery) (*run, error) {
	last := w.runs[asked.Key]
	if last != nil && last.cut == cut && reflect.DeepEqual(last.choice, asked.Choice) && reflect.DeepEqual(last.recorded, asked.Recorded) {
		return last, nil
	}
	result, refusal, err := w.compact(cut, asked)
	if err != nil {
		return nil, err
	}
	w.runs[asked.Key] = &run{
		Result: result, Run: column.New(w.session, result, &w.search),
		cut: cut, choice: asked.Choice, recorded: asked.Recorded, refusal: refusal,
	}
	return w.runs[asked.Key], nil
}

// compact raises a budget that is too small, and says why.
func (w *Worker) compact(cut view.Cut, asked protocol.ColumnQuery) (result *core.Result, refusal string, err error) {
	if asked.Recorded != nil {
		result, err = w.session.Recorded(cut, *asked.Recorded)
		return result, "", err
	}
	result, err = w.session.Compact(cut, asked.Choice)
	if small, is := errors.AsType[*view.BudgetError](err); is { // the other columns, and the slider, must go on working
		raised := asked.Choice
		raised.Set, refusal = map[string]string{}, small.Error()
		maps.Copy(raised.Set, asked.Choice.Set)
		raised.Set[view.BudgetKey] = strconv.Itoa(small.Least)
		result, err = w.session.Compact(cut, raised)
	}
	return result, refusal, err
}

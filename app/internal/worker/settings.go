package worker

import (
	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
)

func init() {
	answer(protocol.AskStrategy, (*Worker).strategy)
	answer(protocol.AskStrategyFile, func(w *Worker, c view.Choice) (view.File, error) { return w.send(core.SaveStrategy(c)) })
	answer(protocol.AskConfigFile, func(w *Worker, c view.Choice) (view.File, error) { return w.send(core.SaveConfig(c)) })
}

func (w *Worker) strategy(request protocol.ChoiceAt) (view.Strategy, error) {
	strategy, err := core.Describe(request.Choice)
	if err == nil { // a column that cannot run would take the others off the screen
		_, err = w.session.Compact(request.Cut, request.Choice)
	}
	return strategy, err
}

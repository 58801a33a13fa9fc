package worker

import (
	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
)

func (w *Worker) settings(request protocol.Settings) (protocol.Reply, []byte, error) {
	if save := map[protocol.Saved]func(view.Choice) (view.File, error){
		protocol.StrategyFile: core.SaveStrategy, protocol.ConfigFile: core.SaveConfig,
	}[request.Save]; save != nil {
		file, err := save(request.Choice)
		return protocol.Reply{Export: &file}, file.Data, err
	}
	strategy, err := core.Describe(request.Choice)
	if err == nil { // a column that cannot run would take the others off the screen
		_, err = w.session.Compact(request.Cut, request.Choice)
	}
	return protocol.Reply{Strategy: &strategy}, nil, err
}

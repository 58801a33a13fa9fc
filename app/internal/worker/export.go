package worker

import (
	"encoding/json"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

func init() {
	answer(protocol.AskExport, func(w *Worker, request protocol.Export) (view.File, error) {
		r, err := w.run(request.Cut, request.Column)
		if err != nil {
			return view.File{}, err
		}
		return w.send(r.Export(r.seeded(request.Options)))
	})
}

// seeded makes the seed depend on all that the file does. An agent skips an id that it already has.
func (r *run) seeded(options view.Export) view.Export {
	seed, _ := json.Marshal(protocol.Export{ // plain data
		ColumnAt: protocol.ColumnAt{Cut: r.Trace().Cut, Column: protocol.ColumnQuery{Choice: r.choice, Recorded: r.recorded}},
		Options:  options,
	})
	options.Seed = string(seed)
	return options
}

package worker

import (
	"errors"

	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
)

func (w *Worker) replay(request protocol.Replay, input []byte) (reply protocol.Reply, output []byte, err error) {
	session := w.session
	if request.File != 0 {
		session = w.added[request.File]
	}
	reply.Replay = &protocol.Replayed{}
	switch {
	case request.Add != nil:
		w.added[request.File], err = core.Open(view.Input{Name: request.Add.Name, Data: input}, w.counter, nil)
	case request.Remove:
		delete(w.added, request.File)
	case request.Report != nil:
		file := core.Report(*request.Report)
		reply.Export, output = &file, file.Data
	case session == nil:
		err = errors.New("that file is no longer open")
	case request.Basis != nil:
		reply.Replay.Basis, err = session.ReplayBasis(request.Basis.Cut, request.Basis.Prices)
	case request.Run != nil:
		reply.Replay.Run, err = session.Replay(*request.Run)
		if request.Run.Sweep.Key != "" {
			reply.Replay.Run.Sizes = nil // it is not charted
		}
	}
	return reply, output, err
}

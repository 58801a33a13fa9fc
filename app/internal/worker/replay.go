package worker

import (
	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
)

func init() {
	answer(protocol.AskReplay, (*Worker).replay)
	answer(protocol.AskReplayReport, func(w *Worker, c view.Comparison) (view.File, error) { return w.send(core.Report(c), nil) })
	answer(protocol.AskReplayFile, (*Worker).replayFile)
}

func (w *Worker) replay(request protocol.Replay) (*protocol.Replayed, error) {
	if request.Basis != nil {
		basis, err := w.session.ReplayBasis(request.Basis.Cut, request.Basis.Prices)
		return &protocol.Replayed{Basis: basis}, err
	}
	run, err := w.session.Replay(*request.Run)
	if request.Run.Sweep.Key != "" {
		run.Sizes = nil // it is not charted
	}
	return &protocol.Replayed{Run: run}, err
}

func (w *Worker) replayFile(request protocol.ReplayFile) (file protocol.ReplayedFile, err error) {
	session, err := w.read(request.Open)
	if err == nil {
		file.Basis, file.Runs, err = session.ReplayAll(request.Queries, nil)
	}
	return file, err
}

package worker

import (
	"errors"

	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
)

func init() {
	answer(protocol.AskReplay, (*Worker).replay)
	answer(protocol.AskReplayReport, func(w *Worker, c view.Comparison) (view.File, error) { return w.send(core.Report(c), nil) })
	answer(protocol.AskAddFile, (*Worker).addFile)
	answer(protocol.AskRemoveFile, (*Worker).removeFile)
}

func (w *Worker) replay(request protocol.Replay) (*protocol.Replayed, error) {
	session := w.session
	if request.File != 0 {
		session = w.added[request.File]
	}
	if session == nil {
		return nil, errors.New("that file is no longer open")
	}
	if request.Basis != nil {
		basis, err := session.ReplayBasis(request.Basis.Cut, request.Basis.Prices)
		return &protocol.Replayed{Basis: basis}, err
	}
	run, err := session.Replay(*request.Run)
	if request.Run.Sweep.Key != "" {
		run.Sizes = nil // it is not charted
	}
	return &protocol.Replayed{Run: run}, err
}

func (w *Worker) addFile(file protocol.AddedFile) (_ struct{}, err error) {
	w.added[file.Key], err = core.Open(view.Input{Name: file.Name, Data: w.call.input}, w.counter, nil)
	return struct{}{}, err
}

func (w *Worker) removeFile(key int) (struct{}, error) {
	delete(w.added, key)
	return struct{}{}, nil
}

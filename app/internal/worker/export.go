package worker

import (
	"fmt"
	"math/rand/v2"
	"time"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

func init() { answer(protocol.AskExport, (*Worker).export) }

// preview is an export as the page describes it. A download uses the same
// options, so that its session id is the one in the commands on screen.
type preview struct {
	options view.Export
	file    view.File
}

func (r *run) preview(asked view.Export) (preview, error) {
	if known, found := r.exports[asked]; found {
		return known, nil
	}
	options := asked
	if options.Preview = true; options.Seed == "" {
		options.Seed, options.Now = fmt.Sprint(rand.Uint64(), rand.Uint64()), time.Now()
	}
	file, err := r.Export(options)
	if err != nil {
		return preview{}, err
	}
	options.Preview = false
	r.exports[asked] = preview{options, file}
	return r.exports[asked], nil
}

func (w *Worker) export(request protocol.ColumnAt) (*protocol.Exported, error) {
	r, err := w.run(request.Cut, request.Column)
	if err != nil {
		return nil, err
	}
	shown, err := r.preview(request.Column.Export)
	if err != nil {
		return nil, err
	}
	file, err := w.send(r.Export(shown.options))
	return &protocol.Exported{File: file, Used: r.Trace().After, Window: r.Trace().Cut.Window}, err
}

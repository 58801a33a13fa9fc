package worker

import (
	"fmt"
	"math/rand/v2"
	"time"

	"carryover/app/internal/protocol"
	"carryover/core/view"
)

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

func (w *Worker) export(request protocol.Export) (protocol.Reply, []byte, error) {
	r, err := w.run(request.Cut, request.Column)
	if err != nil {
		return protocol.Reply{}, nil, err
	}
	shown, err := r.preview(request.Column.Export)
	if err != nil {
		return protocol.Reply{}, nil, err
	}
	file, err := r.Export(shown.options)
	return protocol.Reply{Export: &file, Room: &protocol.Room{Used: r.Trace().After, Window: r.Trace().Cut.Window}}, file.Data, err
}

package worker

import (
	"carryover/app/internal/protocol"
	"carryover/core"
)

func (w *Worker) review(request protocol.Review) (protocol.Reply, []byte, error) {
	if request.Download {
		file, err := w.session.RepeatsReport(request.Turns)
		return protocol.Reply{Export: &file}, file.Data, err
	}
	findings, err := w.session.Findings(request.Window)
	if err != nil {
		return protocol.Reply{}, nil, err
	}
	repeats, err := w.session.Repeats(request.Turns)
	return protocol.Reply{Review: &protocol.Reviewed{Checks: core.Checks(), Findings: findings, Repeats: repeats}}, nil, err
}

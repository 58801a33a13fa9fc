package worker

import (
	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
)

func init() {
	answer(protocol.AskReview, (*Worker).review)
	answer(protocol.AskRepeatsReport, func(w *Worker, turns int) (view.File, error) { return w.send(w.session.RepeatsReport(turns)) })
}

func (w *Worker) review(request protocol.Review) (*protocol.Reviewed, error) {
	findings, err := w.session.Findings(request.Window)
	if err != nil {
		return nil, err
	}
	for i, f := range findings {
		findings[i].Positions = f.FirstPositions()
	}
	repeats, err := w.session.Repeats(request.Turns)
	return &protocol.Reviewed{Checks: core.Checks(), Findings: findings, Repeats: repeats}, err
}

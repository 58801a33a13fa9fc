package worker

import (
	"carryover/app/internal/protocol"
	"carryover/core"
	"carryover/core/view"
)

func init() { answer(protocol.AskSummaryRequest, (*Worker).summaryRequest) }

// summaryState is what a run has worked out about its summary, each part when it was first asked for.
type summaryState struct {
	checked *view.Summary
	request *view.SummaryRequest
}

// describeSummary adds the check of the run's summary to its column and, if the settings are open, what they need.
func (r *run) describeSummary(session *core.Session, column *protocol.Column, query protocol.ColumnQuery) error {
	if r.Trace().Summary == view.StandIn && !query.Summariser {
		return nil // it is nobody's work to find fault with, and the check takes as long as a strategy
	}
	if r.summary.checked == nil {
		if checked, made := r.Summary(); made {
			r.summary.checked = &checked
		}
	}
	if column.Summary = r.summary.checked; !query.Summariser {
		return nil
	}
	column.Summariser = &protocol.Summariser{Templates: core.Templates(), RecordedCuts: session.RecordedCuts()}
	if by := query.Choice.Summariser; column.Summary == nil || by != view.Supplied && by != view.Model {
		return nil
	}
	request, err := r.summaryRequest()
	column.Summariser.Request = request
	column.Summariser.Request.Prompt = view.Prompt{}
	return err
}

func (r *run) summaryRequest() (view.SummaryRequest, error) {
	if r.summary.request == nil {
		request, err := r.SummaryRequest()
		if err != nil {
			return request, err
		}
		r.summary.request = &request
	}
	return *r.summary.request, nil
}

func (w *Worker) summaryRequest(asked protocol.ColumnAt) (*view.SummaryRequest, error) {
	r, err := w.run(asked.Cut, asked.Column)
	if err != nil {
		return nil, err
	}
	request, err := r.summaryRequest()
	return &request, err
}

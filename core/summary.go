package core

import (
	"errors"

	"carryover/core/internal/summary"
	"carryover/core/view"
)

// Templates lists the summary templates. Any of them goes with any strategy.
func Templates() []view.Template {
	templates := make([]view.Template, len(summary.Templates))
	for i, template := range summary.Templates {
		templates[i] = template.Template
	}
	return templates
}

// SummaryRequest is what a model must be sent to write the run's summary. Run
// the choice again with the answer. It fails if the run makes no summary.
func (r *Result) SummaryRequest() (view.SummaryRequest, error) {
	defer r.session.counter.lock()()
	if r.run.Summary == nil {
		return view.SummaryRequest{}, errors.New("this run makes no summary, so there is nothing to ask a model for")
	}
	request, err := r.request()
	if err != nil {
		return request, err
	}
	request.Tokens = r.session.counter.bpe.Count(request.Prompt.System) + r.session.counter.bpe.Count(request.Prompt.User)
	request.Bytes = len(request.Prompt.System) + len(request.Prompt.User)
	return request, nil
}

// request has the id of the run's own request, by which the next run finds the answer.
func (r *Result) request() (view.SummaryRequest, error) {
	own, masker := r.run.Summary, r.session.secrets.masker()
	request := view.SummaryRequest{ID: own.RequestID()}
	if r.session.masks == maskNothing {
		request.Prompt = own.Template.Request(own.Seen)
		request.Kept = masker.Kinds(request.Prompt.Text())
		return request, nil
	}
	masked, err := r.mask()
	if err != nil {
		return request, err
	}
	if masked.run.Summary == nil {
		return request, errors.New("with its credentials masked this run needs no summary, so there is nothing to ask a model for")
	}
	// The user's own template may hold one too.
	prompt := masked.run.Summary.Template.Request(masked.run.Summary.Seen)
	if r.plan.Prompt.User != "" {
		masker = masker.With(r.plan.Prompt.Text())
		prompt = view.Prompt{System: masker.Mask(prompt.System), User: masker.Mask(prompt.User)}
	}
	request.Masked = masker.Kinds(prompt.Text())
	request.Prompt = view.Prompt{System: prompt.System, User: masker.WithPlaceholders(prompt.User)}
	return request, nil
}

// Summary checks the run's summary against its template and against the previous
// summary. It is false if the run made none.
func (r *Result) Summary() (view.Summary, bool) {
	defer r.session.counter.lock()()
	s := r.run.Summary
	if s == nil {
		return view.Summary{}, false
	}
	previous := summary.Previous(r.run.Input.Start)
	if r.run.Trace.Handover != nil {
		previous = "" // it goes back to the whole transcript, and builds on no summary
	}
	var described view.Summary
	if s.Author != view.Encrypted && s.Author != view.Computed {
		described = s.Template.Check(s.Text, previous)
	}
	described.Author, described.Template, described.Prompt = s.Author, s.Template.ID, s.Template.Prompt
	described.Answered, described.HasRecorded = s.Answered, r.run.Input.RecordedSummary() != ""
	return described, true
}

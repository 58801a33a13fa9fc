package core

import (
	"cmp"
	"fmt"
	"slices"

	"carryover/core/internal/audit"
	"carryover/core/internal/compact"
	"carryover/core/internal/strategy"
	"carryover/core/internal/tokens"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Result is one strategy's run at one cut.
type Result struct {
	session  *Session
	plan     compact.Plan
	run      *compact.Result
	recorded *int              // the compaction that it is, if no strategy ran
	judged   *audit.Compaction // see judge
	masked   *Result           // see mask
}

// Compact runs a strategy. Under its trigger, it runs a manual compaction.
func (s *Session) Compact(cut view.Cut, choice view.Choice) (*Result, error) {
	defer s.counter.lock()()
	if cut.Replayed {
		choice = strategy.Nearest(s.transcript).For(choice)
	}
	plan, err := strategy.NewPlan(choice)
	if err != nil {
		return nil, err
	}
	return s.compact(cut, plan)
}

func (s *Session) compact(cut view.Cut, plan compact.Plan) (*Result, error) {
	input, err := s.inputAt(cut)
	if err != nil {
		return nil, err
	}
	run, err := s.runAt(input, plan)
	if err != nil {
		return nil, err
	}
	return &Result{session: s, plan: plan, run: run}, nil
}

// FiringWindow is the largest round window, up to the cut's, in which all the
// choices compact unasked. It is 0 if there is none.
func (s *Session) FiringWindow(cut view.Cut, choices []view.Choice) (int, error) {
	defer s.counter.lock()()
	input, err := s.inputAt(cut)
	if err != nil {
		return 0, err
	}
	plans := make([]compact.Plan, len(choices))
	for i, choice := range choices {
		if plans[i], err = strategy.NewPlan(choice); err != nil {
			return 0, err
		}
	}
	return compact.FiringWindow(input, plans), nil
}

// Trace is the record of the run.
func (r *Result) Trace() view.Trace { return r.run.Trace }

// state is what remains after the last step.
func (r *Result) state() []compact.Entry { return r.run.Stages[len(r.run.Stages)-1].Entries }

// Export writes the state after the last step, in a format of the Catalog.
func (r *Result) Export(options view.Export) (view.File, error) {
	defer r.session.counter.lock()()
	if !options.MaskSecrets {
		return r.export(options)
	}
	mask := r.masker().Mask
	options.SourcePath, options.Path = mask(options.SourcePath), mask(options.Path)
	// The page asks for a preview at every move, which seldom needs the second run.
	if s := r.session; options.Preview && mask(s.name) == s.name && mask(s.transcript.Directory) == s.transcript.Directory {
		file, err := r.export(options)
		for i, warning := range file.Warnings {
			file.Warnings[i] = mask(warning)
		}
		return file, err
	}
	masked, err := r.mask()
	if err != nil {
		return view.File{}, err
	}
	return masked.export(options)
}

func (r *Result) export(options view.Export) (view.File, error) {
	return write.Export(r.exportable(), options)
}

func (r *Result) exportable() write.State {
	s := r.session
	return write.State{
		Name: s.name, Source: s.transcript, Past: s.transcript.Items[:r.run.Input.Point.Items],
		Entries: compact.Plain(r.state()), Trace: r.run.Trace, Calibration: s.calibration(), Masker: r.masker(),
	}
}

// inputAt checks a cut, and finds its place in the transcript.
func (s *Session) inputAt(cut view.Cut) (compact.Input, error) {
	const most = view.MaxTokens
	t := s.transcript
	switch {
	case cut.At < 0 || cut.At > s.lastCut():
		has := view.Plural(len(t.Requests), "request")
		return compact.Input{}, fmt.Errorf("there is no request %d: this transcript has %s, counted from 1", cut.At, has)
	case cut.Window < 0 || cut.Window > most:
		return compact.Input{}, fmt.Errorf("the window must be from 1 to %s tokens", view.Number(most))
	case cut.MaxOutput < 0 || cut.MaxOutput > most:
		return compact.Input{}, fmt.Errorf("the output limit must be from 1 to %s tokens", view.Number(most))
	}
	usual := tokens.OutputLimit(t)
	cut.Window, cut.MaxOutput = cmp.Or(cut.Window, s.window), cmp.Or(cut.MaxOutput, usual)
	if cut.MaxOutput >= cut.Window && cut.MaxOutput != usual { // the model's own limit goes with any window
		return compact.Input{}, view.OutputLimitError(cut.MaxOutput, cut.Window)
	}
	cut.Replayed = cut.Replayed && cut.At <= len(t.Requests)

	point := t.End()
	if cut.At > 0 {
		point = s.sent(cut.At)
		first := 0
		if cut.At > 1 {
			first = t.Requests[cut.At-2].Sent.Compactions
		}
		// A transcript that opens with a compaction has nothing before it.
		isFull := func(c transcript.Compaction) bool { return !c.Partial && c.From > 0 }
		if at := slices.IndexFunc(t.Compactions[first:point.Compactions], isFull); at >= 0 {
			point = t.Before(first + at)
		}
	}
	return s.input(cut, point), nil
}

// lastCut is the highest Cut.At: the last request or, if a summary follows that, the request that is still to come.
func (s *Session) lastCut() int {
	t := s.transcript
	if b := t.Boundary(t.End()); b != nil && len(t.Requests) > 0 && b.From > t.Requests[len(t.Requests)-1].Sent.Items {
		return len(t.Requests) + 1
	}
	return len(t.Requests)
}

// sent is what a request, counted from 1, was sent or will be.
func (s *Session) sent(request int) transcript.Point {
	if t := s.transcript; request <= len(t.Requests) {
		return t.Requests[request-1].Sent
	}
	return s.transcript.End()
}

func (s *Session) input(cut view.Cut, point transcript.Point) compact.Input {
	t := s.transcript
	context := t.Context(point)
	return compact.Input{
		Name: s.name, Transcript: t, Point: point, Start: context, Estimator: s.scale.At(point, context), Cut: cut,
		Cache: &s.cache, Restore: s.restore, HoldsSecret: s.holdsSecret, MaskingRoom: s.maskingRoom,
		Facts: s.facts, Repeats: s.repeats, Markdown: write.Handover(s.name, t),
	}
}

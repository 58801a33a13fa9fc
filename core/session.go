// Package core is Carryover as a library: open a transcript, inspect its budget,
// compact it and export the result. It is deterministic, and touches no file,
// clock or network.
//
// A Counter, a Session and a Result may each be shared between goroutines. Calls
// that use the same Counter run one at a time, so give each session a Counter of
// its own to work on several at once. What a call returns may be shared with the
// session, and must not be changed.
package core

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"carryover/core/internal/audit"
	"carryover/core/internal/compact"
	"carryover/core/internal/handover"
	"carryover/core/internal/read"
	"carryover/core/internal/repeats"
	"carryover/core/internal/secret"
	"carryover/core/internal/strategy"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/tokens"
	"carryover/core/internal/write"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Session is an open transcript.
type Session struct {
	name         string
	transcript   *transcript.Transcript
	scale        *tokens.Scale
	counter      *Counter
	window       int
	windowSource string
	memory       handover.Memory
	secrets      func() []secret.Secret
	index        *audit.Index // see audit
	repeats      func() *repeats.Review
}

// Open reads a transcript and counts it. Progress may be nil.
func Open(input view.Input, counter *Counter, progress func(view.Progress)) (*Session, error) {
	if input.Size() > view.MaxInput {
		return nil, view.ErrTooLarge
	}
	report := func(stage string, done float64) {
		if progress != nil {
			progress(view.Progress{Stage: stage, Done: done})
		}
	}
	const reading = 0.5 // of the time, roughly
	report("Reading", 0.05)
	t, err := read.Transcript(input)
	if err != nil {
		return nil, err
	}
	report("Counting tokens", reading)
	defer counter.lock()()
	scale := tokens.NewScale(t, counter.bpe, func(done float64) {
		counter.mutex.Unlock() // the caller's function may count too
		defer counter.mutex.Lock()
		report("Counting tokens", reading+(1-reading)*done)
	})
	secrets := sync.OnceValue(func() []secret.Secret { return findSecrets(t) })
	review := sync.OnceValue(func() *repeats.Review { return repeats.Find(t) })
	s := &Session{name: clip.Line(input.Name, 255), transcript: t, scale: scale, counter: counter, secrets: secrets, repeats: review}
	s.window, s.windowSource = tokens.Window(t)
	return s, nil
}

// Transcript is what was read. It must not be changed.
func (s *Session) Transcript() *transcript.Transcript { return s.transcript }

// Catalog lists the strategies and the export formats.
func Catalog() view.Catalog {
	catalog := view.Catalog{Inputs: read.Formats(), Formats: write.Formats()}
	for _, s := range strategy.All {
		catalog.Strategies = append(catalog.Strategies, s.Describe())
	}
	return catalog
}

// Overview describes the whole transcript.
func (s *Session) Overview() view.Overview {
	defer s.counter.lock()()
	t := s.transcript
	o := view.Overview{
		Name: s.name, Format: t.Format, FormatName: read.FormatName(t.Format), Agent: t.Agent, Version: t.Version, Title: t.Title, Model: t.Model, Lacks: t.Lacks,
		Calibration: s.calibration(), Compactions: []view.Compaction{}, Warnings: []string{}, Counts: view.Counts{Requests: len(t.Requests), ToolCalls: t.UnsentCalls},
	}
	for _, item := range t.Items {
		switch {
		case item.Carried:
		case item.Kind == transcript.User:
			o.Counts.Prompts++
		case item.Kind == transcript.Call:
			o.Counts.ToolCalls++
		}
	}
	for i, c := range t.Compactions {
		if !c.Partial {
			o.Counts.Compactions++
		}
		o.Compactions = append(o.Compactions, s.compaction(i))
	}
	for _, warning := range t.Warnings {
		o.Warnings = append(o.Warnings, warning.String())
	}
	for _, link := range t.Links {
		o.Links = append(o.Links, view.Link{Kind: string(link.Kind), ID: link.ID, Name: clip.Line(link.Name, 255), Attached: link.Attached})
	}
	if saved := t.Saved; saved != nil {
		o.History = slices.Concat([]string{
			fmt.Sprintf("Made from %s by %s.", saved.Source, saved.Strategy), "Parameters: " + strings.Join(saved.Parameters, ", "),
		}, saved.Steps)
	}
	return o
}

func (s *Session) compaction(i int) view.Compaction {
	t, c := s.transcript, s.transcript.Compactions[i]
	after := sort.Search(len(t.Requests), func(r int) bool { return t.Requests[r].Sent.Compactions > i })
	return view.Compaction{Request: after + 1, Line: c.Line, Place: c.Place(), Partial: c.Partial, Trigger: c.Trigger}
}

func (s *Session) calibration() view.Calibration {
	c := s.scale.Calibration()
	c.About = fmt.Sprintf("Calibrated to recorded usage: %s of overhead + %.2f × the %s count + %.0f for each item.", view.Number(c.Overhead), c.Ratio, c.Encoding, c.Framing)
	switch {
	case !c.Calibrated:
		c.About = "This file records no usage, so its figures are plain " + c.Encoding + " counts. They leave out what it does not hold: a provider may count far more."
	case c.Error != nil:
		c.About += fmt.Sprintf(" Fitted on the first half alone, it predicts the second with a median error of %.1f%%.", 100**c.Error)
	default:
		c.About += " There are too few recorded requests to measure its error."
	}
	return c
}

// Requests gives the size of the prompt behind every model reply.
func (s *Session) Requests() []view.Request {
	defer s.counter.lock()()
	rows := make([]view.Request, len(s.transcript.Requests))
	for i, request := range s.transcript.Requests {
		rows[i] = view.Request{Line: request.Line, Estimated: s.scale.Estimate(i)}
		if recorded := request.Usage.Prompt; recorded > 0 {
			rows[i].Recorded = &recorded
		}
	}
	return rows
}

// inputAt checks a cut, and finds its place in the transcript.
func (s *Session) inputAt(cut view.Cut) (compact.Input, error) {
	const defaultOutput, most = 32_000, view.MaxTokens
	t := s.transcript
	switch {
	case cut.At < 0 || cut.At > len(t.Requests):
		return compact.Input{}, fmt.Errorf("there is no request %d: this transcript has %s, counted from 1", cut.At, view.Plural(len(t.Requests), "request"))
	case cut.Window < 0 || cut.Window > most:
		return compact.Input{}, fmt.Errorf("the window must be from 1 to %s tokens", view.Number(most))
	case cut.MaxOutput < 0 || cut.MaxOutput > most:
		return compact.Input{}, fmt.Errorf("the output limit must be from 1 to %s tokens", view.Number(most))
	}
	cut.Window, cut.MaxOutput = cmp.Or(cut.Window, s.window), cmp.Or(cut.MaxOutput, t.MaxOutput, defaultOutput)

	point := t.End()
	if cut.At > 0 {
		point = t.Requests[cut.At-1].Sent
		first := 0
		if cut.At > 1 {
			first = t.Requests[cut.At-2].Sent.Compactions
		}
		// A transcript that opens with a compaction has nothing before it.
		if at := slices.IndexFunc(t.Compactions[first:point.Compactions], func(c transcript.Compaction) bool { return !c.Partial && c.From > 0 }); at >= 0 {
			point = t.Before(first + at)
		}
	}
	context := t.Context(point)
	return compact.Input{
		Name: s.name, Transcript: t, Point: point, Start: context, Estimator: s.scale.At(point, context), Cut: cut,
		Memory: &s.memory, Secrets: s.secrets, Repeats: s.repeats, Markdown: write.Handover(s.name, t),
	}, nil
}

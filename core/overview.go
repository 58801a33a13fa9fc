package core

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"carryover/core/internal/read"
	"carryover/core/internal/strategy"
	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// Overview describes the whole transcript.
func (s *Session) Overview() view.Overview {
	defer s.counter.lock()()
	t := s.transcript
	o := view.Overview{
		Name: s.name, Format: t.Format, FormatName: read.FormatName(t.Format), Lacks: t.Lacks, CutOff: t.CutOff,
		Agent: t.Agent, Version: t.Version, Title: t.Title, Model: t.Model,
		Counts:      view.Counts{Requests: len(t.Requests), ToolCalls: t.UnsentCalls},
		Calibration: s.calibration(), Compactions: []view.Compaction{}, Warnings: []string{}, Errors: apiErrors(t.Refusals),
		Nearest: strategy.Nearest(t), Unchecked: strategy.Unchecked(t),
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
	described := view.Compaction{Request: after + 1, Line: c.Line, Place: c.Place(), Partial: c.Partial, Trigger: c.Trigger}
	if described.Request <= s.lastCut() {
		described.At = described.Request
	}
	return described
}

func (s *Session) calibration() view.Calibration {
	c := s.scale.Calibration()
	c.About = fmt.Sprintf("Calibrated to recorded usage: %s of overhead + %.2f × the %s count + %.0f for each item.",
		view.Number(c.Overhead), c.Ratio, c.Encoding, c.Framing)
	switch {
	case !c.Calibrated:
		c.About = "This file records no usage, so its figures are plain " + c.Encoding + " counts. " +
			"They leave out what it does not hold: a provider may count far more."
	case c.Error != nil:
		c.About += fmt.Sprintf(" Fitted on the first half alone, it predicts the second with a median error of %.1f%%, "+
			"and nine in ten within %.1f%%.", 100**c.Error, 100**c.HighError)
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

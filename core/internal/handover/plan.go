package handover

import (
	"iter"
	"slices"

	"carryover/core/internal/text/clip"
	"carryover/core/transcript"
	"carryover/core/view"
)

// openPlan lists what is left of the plan, and then what is done.
func (s *selection) openPlan() iter.Seq[piece] {
	if len(s.plan) == 0 {
		return slices.Values(s.earlier.pieces(planSection))
	}
	var open, done []piece
	for i, item := range s.plan {
		p := piece{section: planSection, order: i, source: item.Call}
		switch text := clip.Line(s.relative(item.Text), 240); {
		case item.Status == "in_progress":
			p.line = "- In progress: " + text
			open = slices.Insert(open, 0, p)
		case item.Open():
			p.line = "- To do: " + text
			open = append(open, p)
		case item.Status == "completed":
			p.line = "- Done: " + text
			done = append(done, p)
		}
	}
	if len(open) == 0 { // a finished plan may be long past
		return slices.Values(open)
	}
	if since := s.sincePlan(); since != "" {
		warning := "Not updated during the last " + since + ", so it may be out of date."
		open = slices.Insert(open, 0, piece{section: planSection, order: -1, line: warning})
	}
	slices.Reverse(done)
	return slices.Values(append(open, done...))
}

// sincePlan is what has happened since the plan was updated, if that is enough to doubt it.
func (p *past) sincePlan() string {
	prompts, calls := 0, 0
	for _, e := range slices.Backward(p.entries) {
		if tool := e.Item.Tool; tool != nil && tool.Class == transcript.PlanTool {
			calls = p.age[e.Item.ID]
			break
		}
		if e.Item.Kind == transcript.User {
			prompts++
		}
	}
	switch hasReplied := p.entries[len(p.entries)-1].Item.Kind == transcript.Assistant; {
	case prompts > 0:
		return view.Plural(prompts, "user message")
	case calls > 0 && hasReplied: // agents often finish without ticking off the last item
		return view.Plural(calls, "call")
	}
	return ""
}

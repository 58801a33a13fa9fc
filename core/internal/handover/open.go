package handover

import (
	"slices"
	"strings"

	"carryover/core/internal/facts"
	"carryover/core/internal/notes"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// openWork offers the request that a bare "go on" is about, what is left of the plan, requests that were
// passed over, failing checks, and what the agent left open.
func (p *past) openWork() []piece {
	const longest, mostOfEach = 240, 8
	var pieces []piece
	add := func(label string, f *facts.Fact) {
		pieces = append(pieces, piece{
			section: notes.Briefing, order: firstOpenLine + len(pieces), text: label + p.line(f.Text, longest), source: f.Source(p.end),
		})
	}
	if earlier := p.lastWithSubstance(); earlier != p.latest && !strings.Contains(p.request(longest), " → ") {
		isListed := func(f *facts.Fact) bool { return f.Source(p.end) == earlier.Prompt }
		if !slices.ContainsFunc(p.held(view.GoalFact, view.RequestFact), isListed) {
			text := "Before that: " + p.bothEnds(prose.Typed(earlier.Prompt.Text), longest)
			pieces = append(pieces, piece{section: notes.Briefing, order: earlierLine, text: text, source: earlier.Prompt})
		}
	}
	plan := p.held(view.PlanFact)
	for _, started := range []bool{true, false} {
		for _, f := range plan {
			if f.Started == started {
				add(map[bool]string{true: notes.Started, false: notes.ToDo}[started], f)
			}
		}
	}
	for _, f := range p.held(view.CheckFact) {
		if command := facts.CheckCommand(f.Text); f.Failed && command != f.Text {
			pieces = append(pieces, piece{
				section: notes.Briefing, order: failingLine, label: "Failing: ", text: p.line(command, 80), listed: true,
			})
		}
	}
	requests := slices.DeleteFunc(p.best(p.held(view.RequestFact), mostOfEach), func(f *facts.Fact) bool {
		return f.Source(p.end) == p.latest.Prompt || f.Source(p.end) == p.latest.Expansion
	})
	last := firstOpenLine + len(pieces) + len(requests) - 1
	for i, f := range requests {
		switch source := f.Source(p.end); {
		case source.Kind == transcript.Result:
			add("On refusing a call, the user said: ", f)
		case p.wasTakenUp(source):
			add("Begun, and not reported on: ", f)
		default:
			add(notes.Unanswered, f)
		}
		pieces[len(pieces)-1].order = last - i // the newest is offered first, and read last
	}
	asked := p.asked()
	for _, f := range p.best(p.held(view.QuestionFact), mostOfEach) {
		if f == asked {
			continue
		}
		add(notes.Open, f)
		if heading, item, found := strings.Cut(pieces[len(pieces)-1].text[len(notes.Open):], ": "); found { // those of one list share a line
			last := &pieces[len(pieces)-1]
			last.label, last.text, last.listed = notes.Open+heading+": ", strings.TrimSuffix(item, "."), true
			last.order = pieces[slices.IndexFunc(pieces, func(other piece) bool { return other.label == last.label })].order
		}
	}
	return pieces
}

// wasTakenUp reports whether the agent made a call for a prompt, or for the bare "go on" after it.
func (p *past) wasTakenUp(prompt *transcript.Item) bool {
	for _, t := range slices.Backward(p.turns) {
		if t.Prompt == prompt {
			works := func(t *facts.Turn) bool {
				return slices.ContainsFunc(t.Replies, func(item *transcript.Item) bool { return item.Kind == transcript.Call })
			}
			return works(t) || t == p.lastWithSubstance() && works(p.latest)
		}
	}
	return false
}

package facts

import (
	"slices"
	"strings"
	"sync"

	"carryover/core/internal/facts/reasons"
	"carryover/core/internal/text/clip"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// aside is what is known of a typed sentence with no cue. It may be something that all later work must allow for,
// or only the trouble that its own turn is to mend.
type aside struct {
	prompt  *transcript.Item
	terms   prose.Terms
	alone   bool // its prompt has no other subject
	worked  bool // the agent has made a call since
	settled int  // the id of the item that dealt with it, or Open
}

// noteAside passes over a diagnosis or a guess of the user's, which nothing would end if it were wrong.
func (r *instructions) noteAside(item *transcript.Item, f *Fact, typed string) {
	const most, brief = 200, 40 // asides to follow; bytes of a "Please fix it."
	if f.aside != nil || reasons.Blames(f.Quote) || reasons.IsPassing(f.Quote) {
		return
	}
	rest, opens := strings.CutPrefix(strings.TrimSpace(typed), f.Quote)
	alone := opens && len(rest) <= brief && (len(prose.TermsOf(rest)) == 0 || slices.Contains(prose.Words(rest), "it"))
	f.aside = &aside{prompt: item, terms: prose.TermsOf(f.Quote), alone: alone, settled: Open}
	r.asides = append(r.asides[max(0, len(r.asides)-most):], f.aside)
}

// settleAsides notes those of the turn that set the agent to work, or that it speaks of once it has worked.
func (r *instructions) settleAsides(item *transcript.Item) {
	if item.Kind != transcript.Call && item.Kind != transcript.Assistant {
		return
	}
	prompt, said := r.turn(0).Prompt, sync.OnceValue(func() prose.Terms { return prose.TermsOf(item.Text) })
	for _, a := range slices.Backward(r.asides) {
		if prompt != nil && a.prompt.ID < prompt.ID {
			return
		}
		a.worked = a.worked || item.Kind == transcript.Call
		if a.settled == Open && a.worked && (a.alone || item.Kind == transcript.Assistant && a.terms.Share(said()) >= touched) {
			a.settled = item.ID
		}
	}
}

// takeBackAsides settles those on whose subject the user now changes course. Less is asked than to end a rule.
func (r *instructions) takeBackAsides(item *transcript.Item, typed string, withdraws bool) {
	opening := clip.Head(typed, 400)
	if len(r.asides) == 0 || !withdraws && !reverses.In(prose.Spaced(opening)) {
		return
	}
	about := prose.TermsOf(opening)
	for _, a := range r.asides {
		if a.terms.Share(about) > 0 {
			a.settled = min(a.settled, item.ID)
		}
	}
}

// IsBackground reports whether a doubtful instruction is, after so many items, too unlikely to stand to be repeated to the agent.
func (f *Fact) IsBackground(items int) bool {
	return f.WeightAt(items) < Possible && !f.Lasting && (f.aside == nil || f.aside.settled < items)
}

package facts

import (
	"strings"
	"sync"

	"carryover/core/internal/facts/reasons"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
)

// aside is what is known of a typed sentence with no cue. It may be something that all later work must allow for,
// or only the trouble that its own turn is to mend.
type aside struct {
	terms   prose.Terms
	alone   bool // in its prompt
	worked  bool // the agent has made a call since
	settled int  // the id of the item that dealt with it, or Open
}

// noteAside passes over a diagnosis of the user's, which nothing would end if it were wrong.
func (r *instructions) noteAside(f *Fact, prompt string) {
	if f.aside == nil && !reasons.Blames(f.Quote) {
		f.aside = &aside{terms: prose.TermsOf(f.Quote), alone: f.Quote == strings.TrimSpace(prompt), settled: Open}
		r.asides = append(r.asides, f.aside)
	}
}

// settleAsides notes those of the turn that set the agent to work, or that it speaks of once it has worked.
func (r *instructions) settleAsides(item *transcript.Item) {
	const touched = 0.34
	said := sync.OnceValue(func() prose.Terms { return prose.TermsOf(item.Text) })
	for _, a := range r.asides {
		a.worked = a.worked || item.Kind == transcript.Call
		if a.settled == Open && a.worked && (a.alone || item.Kind == transcript.Assistant && a.terms.Share(said()) >= touched) {
			a.settled = item.ID
		}
	}
	if item.IsPrompt() {
		r.asides = nil
	}
}

// IsBackground reports whether a doubtful instruction is, after so many items, too unlikely to stand to be repeated to the agent.
func (f *Fact) IsBackground(items int) bool {
	return f.WeightAt(items) < Possible && !f.Lasting && (f.aside == nil || f.aside.settled < items)
}

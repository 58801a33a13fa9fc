package compact

import (
	"fmt"
	"slices"

	"carryover/core/internal/text/clip"
	"carryover/core/internal/tokens"
	"carryover/core/transcript"
	"carryover/core/view"
)

// runner applies outcomes to a context in place. A change costs the same
// however long the context is, which is what keeps a replay linear.
type runner struct {
	*Context
	added   int     // items that steps have made
	places  []int32 // of each item, in Entries and then Gone; see slot
	spare   []Entry
	touched []*transcript.Item // by a change
	rebuilt bool
	intact  int // the entries before this one have not been edited
}

// slot is where an item's place is noted. Made items have negative ids.
func (r *runner) slot(item *transcript.Item) *int32 {
	at := item.ID
	if at < 0 {
		at = len(r.Transcript.Items) - at
	}
	if at >= len(r.places) {
		r.places = append(r.places, make([]int32, at+1-len(r.places))...)
	}
	return &r.places[at]
}

func (r *runner) notePlaces() {
	for i := range r.Entries {
		*r.slot(r.Entries[i].Item) = int32(i)
	}
	for i := range r.Gone {
		*r.slot(r.Gone[i].Item) = int32(len(r.Entries) + i)
	}
}

// find returns an item's entry and its place, or nil if the run has not met it.
func (r *runner) find(item *transcript.Item) (*Entry, int) {
	if item.ID == Unnumbered {
		return nil, 0
	}
	switch at := int(*r.slot(item)); {
	case at < len(r.Entries) && r.Entries[at].Item == item:
		return &r.Entries[at], at
	case at >= len(r.Entries) && at < len(r.Entries)+len(r.Gone) && r.Gone[at-len(r.Entries)].Item == item:
		return &r.Gone[at-len(r.Entries)], at
	}
	return nil, 0
}

func (r *runner) setWeight(e *Entry, w tokens.Weight) {
	r.Estimator.Add(&r.Size, e.Item, tokens.Weight{Shown: w.Shown - e.Tokens, Hidden: w.Hidden - e.reasoning})
	e.Tokens, e.reasoning = w.Shown, w.Hidden
}

func (r *runner) weigh(e *Entry) { r.setWeight(e, r.Estimator.Weigh(e.Entry, e.earlierTurn)) }

// Apply carries out a step's outcome. It fails if that parts a call from its result.
func (r *runner) apply(outcome Outcome, step int) error {
	if outcome.Rebuild != nil {
		r.rebuild(outcome.Rebuild, step)
	}
	for _, change := range outcome.Changes {
		e, at := r.find(change.Item)
		if e == nil { // an earlier step wrote it, and this one has removed it
			continue
		}
		e.Step, e.Reason, r.touched = step, change.Reason, append(r.touched, e.Item)
		if change.Fate == "" {
			e.Mark, e.Shown, e.Hidden = change.Mark, change.Text, e.Hidden || change.Mark == view.Unseen
			continue
		}
		e.Text, e.Fate, r.Departed = change.Text, change.Fate, true
		if at < len(r.Entries) {
			r.weigh(e)
			r.Size.Each[at], r.intact = e.Tokens, min(r.intact, at)
		}
	}
	if outcome.Rebuild == nil {
		return nil
	}
	return r.validate()
}

func (r *runner) validate() error {
	faults := transcript.Validate(Plain(r.Entries))
	if len(faults) == 0 {
		return nil
	}
	tolerated := map[*transcript.Item]bool{} // unpaired in the transcript itself
	for _, fault := range transcript.Validate(r.Start) {
		tolerated[fault.Item] = true
	}
	for _, fault := range faults {
		if !tolerated[fault.Item] && !r.isUnpaired(fault.Item) {
			return fmt.Errorf("left %s (%s)", fault.Problem, fault.Item.Place())
		}
	}
	return nil
}

// isUnpaired is for an item that a step has brought back from before the start.
func (r *runner) isUnpaired(item *transcript.Item) bool {
	return !slices.ContainsFunc(r.Transcript.Items[:r.Point.Items], func(other *transcript.Item) bool {
		return other.Tool == item.Tool && other.Kind != item.Kind && other.Kind != transcript.Media
	})
}

// rebuild gives a fate to each item that enters or leaves the context.
func (r *runner) rebuild(order []*transcript.Item, step int) {
	next, wanted := slices.Grow(r.spare[:0], len(order)), make([]bool, len(r.Entries)+len(r.Gone))
	for i, item := range order {
		e, at := r.find(item)
		if e != nil && wanted[at] { // steps of two strategies each had a reason to keep it
			continue
		}
		if e == nil || at != i {
			r.intact = min(r.intact, i)
		}
		if e == nil {
			if item.ID < 0 {
				r.added++
				item.ID, item.Message = -r.added, -r.added
			}
			e = &Entry{Entry: transcript.Entry{Item: item, Text: item.Text}, Fate: view.Added, Step: step, Reason: "written by this step"}
		} else if wanted[at] = true; !e.Fate.Remains() {
			e.Fate, e.Step, e.Reason = view.Kept, step, "put back"
		}
		e.Mark = ""
		next = append(next, *e)
	}
	for i := range r.Entries {
		if e := &r.Entries[i]; !wanted[i] {
			e.Fate, e.Reason = departure(*e)
			e.Step = step
			r.setWeight(e, tokens.Weight{})
		}
	}
	gone := make([]Entry, 0, len(r.Start))
	for _, start := range r.Start {
		if e, at := r.find(start.Item); !wanted[at] {
			gone = append(gone, *e)
		}
	}
	r.Entries, r.Gone, r.spare = next, gone, r.Entries
	r.Departed, r.rebuilt, r.intact = true, true, min(r.intact, len(next))
	r.notePlaces()
	r.weighOrder()
}

// weighOrder weighs the entries that are new to the context, or to their turn.
func (r *runner) weighOrder() {
	r.Size.Each = make([]int, len(r.Entries))
	earlierTurn := false
	for i := len(r.Entries) - 1; i >= 0; i-- {
		e := &r.Entries[i]
		if e.earlierTurn = earlierTurn; e.Tokens == 0 || e.Item.Kind == transcript.Thinking {
			r.weigh(e)
		}
		r.Size.Each[i], earlierTurn = e.Tokens, earlierTurn || OpensTurn(e.Item)
	}
}

func departure(e Entry) (view.Fate, string) {
	switch {
	case e.Mark == view.Unseen:
		return view.Dropped, "the summariser never saw it: " + e.Reason
	case e.Text == clip.Cleared:
		return view.Dropped, "the summariser never saw it: it had been cleared"
	case e.Mark == view.Capped || e.Fate != view.Kept:
		return view.Summarised, "left to the summariser, which saw only part: " + e.Reason
	}
	return view.Summarised, "left to the summariser, which saw it whole"
}

package facts

import (
	"slices"
	"sort"
	"strings"

	"carryover/core/internal/facts/directive"
	"carryover/core/internal/text/prose"
	"carryover/core/transcript"
	"carryover/core/view"
)

// evidence is what the conversation shows of a doubtful instruction, each part with the id of the item that showed it.
type evidence struct {
	series       []*series
	acknowledged int // the agent answered with a word or two, and did nothing
	worked       int // it opened a prompt, and the agent went to work, so it may have been the request
	opens        bool
	repeated     int // the user said it again, and not as a request
}

// series lists the ids of the items that have a sentence which starts alike, or ends alike.
type series []int

// observe starts, or adds to, the evidence on a doubtful instruction.
func (r *instructions) observe(item *transcript.Item, f *Fact, opens bool) {
	const alike = 5 // words
	r.waiting = append(r.waiting, f)
	if f.evidence == nil {
		f.evidence = &evidence{acknowledged: Open, worked: Open, repeated: Open, opens: opens}
		words := slices.DeleteFunc(prose.Words(f.Quote), func(word string) bool { return strings.Trim(word, "0123456789") == "" })
		n := min(alike, len(words))
		if len(words) > 2*len(strings.Fields(f.Quote)) { // in a script without spaces, a word takes about two
			n = min(2*alike, len(words))
		}
		for _, part := range []string{"^" + strings.Join(words[:n], " "), strings.Join(words[len(words)-n:], " ") + "$"} {
			if r.series[part] == nil {
				r.series[part] = &series{}
			}
			f.evidence.series = append(f.evidence.series, r.series[part])
		}
	} else if !opens || f.evidence.acknowledged != Open {
		f.evidence.repeated = min(f.evidence.repeated, item.ID)
		return
	}
	for _, s := range f.evidence.series {
		if n := len(*s); n == 0 || (*s)[n-1] != item.ID {
			*s = append(*s, item.ID)
		}
	}
}

// noteReply takes a short reply that ends the turn for an acknowledgement: there was nothing to do but to remember.
func (r *instructions) noteReply(item *transcript.Item) {
	const brief, few = 200, 3
	if !r.endsTurn() {
		return
	}
	if len(item.Text) <= brief && len(r.waiting) <= few {
		for _, f := range r.waiting {
			if len(r.waiting) == 1 || !f.evidence.opens { // the first of several is still most often the request
				f.evidence.acknowledged = min(f.evidence.acknowledged, item.ID)
			}
		}
	}
	r.waiting = nil
}

func (r *instructions) noteWork(call *transcript.Item) {
	if len(r.waiting) > 0 && r.waiting[0].evidence.opens {
		r.waiting[0].evidence.worked = min(r.waiting[0].evidence.worked, call.ID)
	}
	r.waiting = nil
}

// WeightAt is the fact's weight, given what the first so many items show of how it was meant.
func (f *Fact) WeightAt(items int) float64 {
	const some, many = 4, 8
	e, weight, alike := f.evidence, f.Weight, 0
	if f.faded != nil && f.faded.ID < items {
		return min(weight, OpeningRequest)
	}
	if e == nil {
		return weight
	}
	for _, s := range e.series {
		alike = max(alike, sort.SearchInts(*s, items))
	}
	if e.acknowledged < items && weight >= Possible {
		weight += 0.1
	} else if e.worked < items {
		// A correction that was acted on is spent, but a rule may well set the agent to work.
		if weight -= 0.1; f.Kind == view.DirectiveFact {
			weight = max(weight, min(f.Weight, Possible))
		}
	}
	if e.repeated < items {
		weight += 0.1
	}
	switch {
	case alike >= many:
		weight *= 0.45
	case alike >= some:
		weight *= 0.8
	}
	return min(weight, directive.MostInDoubt)
}

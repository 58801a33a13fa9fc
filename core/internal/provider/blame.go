package provider

import (
	"slices"

	"carryover/core/transcript"
)

// Sendable mends a context of t, which a strategy may have changed since the point p. It takes out what
// the session is stuck on, and then whatever else the API would refuse. It returns the faults that it mended.
func Sendable(api API, t *transcript.Transcript, p transcript.Point, context []transcript.Entry) ([]transcript.Entry, []Fault) {
	var blamed []Fault
	if stuck := StuckAt(t, p); stuck.Cause != "" {
		api = api.within(stuck, t.Context(p))
		blamed = slices.DeleteFunc(Among(context, Blame(t, p)), func(f Fault) bool { return !f.revealed || f.edit == nil && !f.drop })
		context = Mend(context, blamed)
	}
	faults := Check(api, context)
	return Mend(context, faults), append(blamed, faults...)
}

// Among keeps the faults of the items that a context still holds as they were.
func Among(context []transcript.Entry, faults []Fault) []Fault {
	held := make(map[*transcript.Item]bool, len(context))
	for _, e := range context {
		held[e.Item] = e.Text == e.Item.Text
	}
	return slices.DeleteFunc(faults, func(f Fault) bool { return !held[f.Item] })
}

// Fresh is the end of a context that no request has got through with: from the last reply on.
func Fresh(context []transcript.Entry) []transcript.Entry {
	from := len(context)
	for from > 0 && !movedOn(context[from-1].Item) {
		from--
	}
	if from > 0 && context[from-1].Item.FromModel() {
		for request := context[from-1].Item.Request; from > 0 && context[from-1].Item.Request == request; {
			from--
		}
	}
	return context[from:]
}

// Ahead lists the blocks that the next request would be refused for, though none has been yet. It passes over
// what earlier requests got through with, and what agents mend as they send: pairing, ids and blank blocks.
func Ahead(t *transcript.Transcript, context []transcript.Entry) []Fault {
	check := func(api API) []Fault {
		return slices.DeleteFunc(Check(api, Fresh(context)), func(f Fault) bool {
			return f.Cause.IsLike(MissingResult) || slices.Contains([]Cause{InvalidID, InvalidName, Blank}, f.Cause)
		})
	}
	if len(check(Of(t))) == 0 { // so that opening a sound session decodes no old attachment
		return nil
	}
	return check(Of(t).Knowing(t, context))
}

// Blame finds the items that the session is stuck on at p. It has none where the whole history is at fault,
// or where nothing in it fits the error.
func Blame(t *transcript.Transcript, p transcript.Point) []Fault {
	stuck := StuckAt(t, p)
	if stuck.Cause == "" || stuck.Cause == TooLong {
		return nil
	}
	context := slices.DeleteFunc(t.Context(p), func(e transcript.Entry) bool { return e.Item.ID >= stuck.Items })
	if stuck.Cause == Unknown {
		ahead := Ahead(t, context)
		return append(ahead, stored(Surrogate, Fresh(context), ahead)...)
	}
	fresh := map[*transcript.Item]bool{}
	for _, e := range Fresh(context) {
		fresh[e.Item] = true
	}
	isFresh, isNamed, isThere := func(item *transcript.Item) bool { return fresh[item] }, stuck.names(), stuck.pointsAt(context)
	broken := slices.Concat(Check(Of(t).Knowing(t, context).within(stuck, context), context), ThinkingFaults(t, context))
	broken = inOrder(context, append(broken, stored(stuck.Cause, context, broken)...))
	like := slices.DeleteFunc(broken, func(f Fault) bool { return !f.Cause.IsLike(stuck.Cause) })
	exact := slices.DeleteFunc(slices.Clone(like), func(f Fault) bool { return f.Cause != stuck.Cause })
	unreasoned, suspects := suspects(MissingReasoning, Fresh(context)), suspects(stuck.Cause, context)

	// From the best evidence to the weakest. A rule that is broken further back has let requests through.
	candidates := [][]Fault{of(like, isNamed), of(suspects, isNamed), exact, of(like, isFresh)}
	switch {
	case stuck.Cause == DamagedImage || stuck.Cause == DamagedPDF || stuck.Cause == InvalidName:
		candidates = [][]Fault{of(like, isFresh), of(like, isThere), exact, of(suspects, isThere), of(suspects, isFresh), like, suspects}
	case stuck.Cause.IsLike(MissingResult) || stuck.Cause == StoredID || stuck.Cause == InvalidID:
		candidates = append(candidates, like, of(suspects, isThere)) // any call could be meant, so only a pointer will do
	case stuck.Cause == LongText || stuck.Cause == LongInput:
		candidates = append(candidates, of(suspects, isThere), of(suspects, isFresh))
	case stuck.Cause.IsLike(DamagedImage) || stuck.Cause.IsLike(DamagedPDF) || stuck.Cause == MissingReasoning:
		candidates = append(candidates, of(suspects, isThere), of(suspects, isFresh), like, suspects)
	case stuck.Cause == ThinkingOrder:
		candidates = append(candidates, like, of(suspects, isThere), unreasoned, suspects)
	case stuck.Cause.IsThinking():
		candidates = append(candidates, like, of(suspects, isThere), suspects)
	default: // the provider stops at the first, and would refuse the next
		candidates = append(candidates, suspects)
	}
	if at := slices.IndexFunc(candidates, func(faults []Fault) bool { return len(faults) > 0 }); at >= 0 {
		return candidates[at]
	}
	return nil
}

func of(faults []Fault, wanted func(*transcript.Item) bool) []Fault {
	return slices.DeleteFunc(slices.Clone(faults), func(f Fault) bool { return !wanted(f.Item) })
}

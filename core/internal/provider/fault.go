package provider

import (
	"fmt"
	"slices"

	"carryover/core/transcript"
	"carryover/core/view"
)

// Fault is something in a context that a provider refuses, with its smallest mend.
type Fault struct {
	Item   *transcript.Item
	Cause  Cause
	Detail string // the measure that breaks the limit, as a phrase; may be empty
	Remedy string // what Mend does, as a phrase that starts with a verb

	edit func(*transcript.Entry) // nil where the entry stays as it is
	tool func(*transcript.Tool)
	drop bool
	// revealed is set where no rule finds the fault, and only the recorded error shows it.
	revealed bool
}

// String names the cause, with its detail.
func (f Fault) String() string {
	if f.Detail == "" {
		return string(f.Cause)
	}
	return string(f.Cause) + " (" + f.Detail + ")"
}

// Describe gives a sentence to each kind of mend.
func Describe(faults []Fault) []string {
	var sentences []string
	for faults = slices.Clone(faults); len(faults) > 0; {
		first, before := faults[0], len(faults)
		faults = slices.DeleteFunc(faults, func(f Fault) bool { return f.Cause == first.Cause && f.Remedy == first.Remedy })
		where := first.Item.Place()
		if more := before - len(faults) - 1; more > 0 {
			where += ", and " + view.Number(more) + " more"
		}
		sentences = append(sentences, fmt.Sprintf("Mends %s (%s): %s.", first.Cause, where, first.Remedy))
	}
	return sentences
}

// Removes reports whether the mend leaves nothing in the block's place.
func (f Fault) Removes() bool { return f.drop || f.Remedy == removesBlock }

// Check lists what an API would refuse in a context, in the context's order.
// Once those faults are mended, it finds none.
func Check(api API, context []transcript.Entry) []Fault {
	return inOrder(context, slices.Concat(Pairing(context), api.calls(context), api.texts(context), api.media(context)))
}

func inOrder(context []transcript.Entry, faults []Fault) []Fault {
	if len(faults) < 2 {
		return faults
	}
	place := make(map[*transcript.Item]int, len(context))
	for i, e := range context {
		place[e.Item] = i
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return place[a.Item] - place[b.Item] })
	return faults
}

// Mend returns a context without those of the faults that are in it. A mend that needs more than a new text
// copies the item, and an added result has the id -1. An attachment that has to go stays, with its marker as its text.
func Mend(context []transcript.Entry, faults []Fault) []transcript.Entry {
	if len(faults) == 0 {
		return context
	}
	byItem, tools := map[*transcript.Item][]Fault{}, map[*transcript.Tool]*transcript.Tool{}
	for _, f := range faults {
		byItem[f.Item] = append(byItem[f.Item], f)
		if old := f.Item.Tool; f.tool != nil {
			if tools[old] == nil {
				tools[old] = new(*old)
			}
			f.tool(tools[old])
		}
	}
	mended := make([]transcript.Entry, 0, len(context))
	unanswered := map[*transcript.Tool]bool{}
	for _, e := range context {
		own := byItem[e.Item]
		if tool := tools[e.Item.Tool]; tool != nil {
			editItem(&e).Tool = tool
		}
		for _, f := range own {
			if f.edit != nil {
				f.edit(&e)
			}
			if f.Cause == MissingResult || f.Cause == LateResult {
				unanswered[e.Item.Tool] = true
			}
		}
		if !slices.ContainsFunc(own, func(f Fault) bool { return f.drop }) {
			mended = append(mended, e)
		}
	}
	return answer(mended, unanswered)
}

// editItem gives an entry an item of its own, since a transcript is never changed.
func editItem(e *transcript.Entry) *transcript.Item {
	e.Item = new(*e.Item)
	return e.Item
}

func rewrite(change func(string) string) func(*transcript.Entry) {
	return func(e *transcript.Entry) { e.Text = change(e.Text) }
}
